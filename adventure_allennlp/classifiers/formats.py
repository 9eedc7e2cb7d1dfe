"""Checkers that read a pair as one prompt, and answer no or yes."""

import re
from dataclasses import dataclass
from typing import Any

from transformers.modeling_outputs import SequenceClassifierOutput

from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Pair


@dataclass(frozen=True)
class Format:
    template: str
    # The stock class of transformers that takes the weights.
    loader: str = "AutoModelForSequenceClassification"
    # For a seq2seq model, how its no and its yes start: as token ids, or as text.
    answers: tuple[int, int] | tuple[str, str] | None = None

    def prompts(self, pairs: list[Pair], tokenizer: Any) -> list[str]:
        """The template's special tokens are read as such, so a space breaks any in the text."""
        tokens = [t.content for t in tokenizer.added_tokens_decoder.values() if t.special]
        special = re.compile("|".join(map(re.escape, tokens)))

        def plain(text: str) -> str:
            return special.sub(lambda found: f"{found[0][0]} {found[0][1:]}", text)

        eos = tokenizer.eos_token or tokenizer.sep_token
        return [
            self.template.format(premise=plain(p.premise), hypothesis=plain(p.hypothesis), eos=eos)
            for p in pairs
        ]

    def give_two_logits(self, model: Any, tokenizer: Any) -> None:
        """Change `model` in place, to be called as a sequence classifier is."""
        columns = [0, 1]
        if self.answers:
            columns = [
                tokenizer.encode(each, add_special_tokens=False)[0]
                if isinstance(each, str)
                else each
                for each in self.answers
            ]
            model.register_forward_pre_hook(_with_one_decoder_step, with_kwargs=True)
        if self is PROMPTED:
            _require_yes_or_no(model, tokenizer, columns)
        if self.answers or self is HHEM:
            model.register_forward_hook(
                lambda _model, _inputs, out: SequenceClassifierOutput(
                    logits=out.logits[:, 0, columns]
                )
            )


_SEQ2SEQ = "AutoModelForSeq2SeqLM"
MINICHECK = Format("{premise}{eos}{hypothesis}")
MINICHECK_T5 = Format("predict: {premise}{eos}{hypothesis}", _SEQ2SEQ, (3, 209))
TRUE = Format("premise: {premise} hypothesis: {hypothesis}", _SEQ2SEQ, ("0", "1"))
PROMPTED = Format(
    "Premise: {premise}\nHypothesis: {hypothesis}\nDoes the premise entail the hypothesis? "
    "Answer yes or no.",
    _SEQ2SEQ,
    ("no", "yes"),
)
HHEM = Format(
    "<pad> Determine if the hypothesis is true given the premise?\n\n"
    "Premise: {premise}\n\nHypothesis: {hypothesis}",
    "T5ForTokenClassification",
)
# HHEM has no tokenizer or T5 config of its own.
HHEM_FOUNDATION = "google/flan-t5-base"


def format_of(name: str, config: dict[str, Any]) -> Format | None:
    """None for a model that reads a pair as two texts. Only their names tell some formats apart."""
    if str(config.get("model_type")).lower().startswith("hhem"):
        return HHEM
    is_t5 = any("T5ForConditionalGeneration" in kind for kind in config.get("architectures") or [])
    if "minicheck" in name.lower():
        return MINICHECK_T5 if is_t5 else MINICHECK
    if is_t5:
        return TRUE if re.search("(?<![a-z])true", name.lower()) else PROMPTED
    return None


def _with_one_decoder_step(model: Any, args: Any, inputs: dict[str, Any]) -> tuple[Any, Any]:
    start = inputs["input_ids"][:, :1] * 0 + model.config.pad_token_id  # As every T5 starts.
    encoded = {name: inputs[name] for name in ("input_ids", "attention_mask")}
    return args, encoded | {"decoder_input_ids": start, "use_cache": False, "return_dict": True}


def _require_yes_or_no(model: Any, tokenizer: Any, columns: list[int]) -> None:
    """A T5 that follows no instructions still has odds for the two words, which mean nothing."""
    prompt = PROMPTED.prompts([Pair("A dog runs.", "An animal moves.")], tokenizer)
    odds = model(**tokenizer(prompt, return_tensors="pt")).logits[0, 0].softmax(-1)
    if odds.max() > 100 * odds[columns].sum():
        raise InputError(
            f"The model {model.name_or_path} does not answer a question with yes or no. Give a "
            "T5 that follows instructions, such as google/flan-t5-base. For MiniCheck's or TRUE's "
            "format, keep that word in the folder's name."
        )
