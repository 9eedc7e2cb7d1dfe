"""A pretrained Hugging Face encoder and decoder, in the place of the LSTMs and their vocabulary."""

from collections.abc import Sequence
from typing import Self

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer
from transformers.modeling_outputs import BaseModelOutput

from adventure_allennlp.errors import InputError
from adventure_allennlp.training.seq2seq import choose

_MAX_TOKENS = 80


class TransformerVocabulary:
    def __init__(self, model_name: str) -> None:
        # A "</s>" in a sentence is text.
        self._tokenizer = AutoTokenizer.from_pretrained(
            model_name, split_special_tokens=True, trust_remote_code=False
        )

    def encode(self, sentences: Sequence[str]) -> torch.Tensor:
        return self._tokenizer(
            list(sentences),
            padding=True,
            truncation=True,
            max_length=_MAX_TOKENS,
            return_tensors="pt",
        ).input_ids

    def decode(self, ids: Sequence[int]) -> str:
        return self._tokenizer.decode(ids, skip_special_tokens=True).strip()

    def is_finished(self, ids: Sequence[int]) -> bool:
        return self._tokenizer.eos_token_id in ids


class TransformerSeq2Seq(torch.nn.Module):
    """Only the decoder's layers learn. For T5 that more than halves what a checkpoint holds."""

    def __init__(self, model_name: str, bfloat16: bool) -> None:
        super().__init__()
        self.model = AutoModelForSeq2SeqLM.from_pretrained(model_name, trust_remote_code=False)
        self.model.requires_grad_(False).get_decoder().requires_grad_(True)
        self.model.get_decoder().get_input_embeddings().requires_grad_(False)
        self._bfloat16 = bfloat16
        if bfloat16:  # Autocast would convert a frozen weight anew for every word.
            for parameter in self.model.parameters():
                if not parameter.requires_grad:
                    parameter.data = parameter.data.bfloat16()
        config = self.model.config
        self._padding, self._end = config.pad_token_id, config.eos_token_id
        self._start = config.decoder_start_token_id

    def train(self, mode: bool = True) -> Self:
        """Dropout stays off: REINFORCE needs the distribution that a sentence was drawn from."""
        return super().train(False)

    def log_likelihoods(
        self, premises: torch.Tensor, hypotheses: torch.Tensor, temperature: float | None = None
    ) -> torch.Tensor:
        """Each hypothesis's log-probability; with a `temperature`, as `decode` would draw it."""
        previous = self.model.prepare_decoder_input_ids_from_labels(hypotheses)
        with self._precision(premises):
            scores = self.model(
                **self._encode(premises), decoder_input_ids=previous, use_cache=False
            ).logits
        ends = hypotheses == self._end
        written = ends.cumsum(1) - ends.long() == 0
        losses = torch.nn.functional.cross_entropy(
            scores[written].float() / (temperature or 1), hypotheses[written], reduction="none"
        )
        return -losses.new_zeros(written.shape).masked_scatter(written, losses).sum(1)

    @torch.no_grad()
    def decode(self, premises: torch.Tensor, temperature: float, max_words: int) -> torch.Tensor:
        """Padded hypotheses: sampled, or greedy at temperature 0.

        `generate` is slower, and would obey the model's own settings, such as beams.
        """
        word = torch.full_like(premises[:, :1], self._start)
        ended = torch.zeros_like(word, dtype=torch.bool)
        words: list[torch.Tensor] = []
        with self._precision(premises):
            memory, past = self._encode(premises), None
            while len(words) < max_words and not ended.all():
                step = self.model(
                    **memory, decoder_input_ids=word, past_key_values=past, use_cache=True
                )
                past = step.past_key_values
                word = choose(step.logits[:, -1].float(), temperature)
                words.append(word.masked_fill(ended, self._padding))
                ended |= word == self._end
        return torch.cat(words, 1)

    def _precision(self, premises: torch.Tensor) -> torch.autocast:
        return torch.autocast(premises.device.type, torch.bfloat16, enabled=self._bfloat16)

    @torch.no_grad()
    def _encode(self, premises: torch.Tensor) -> dict[str, BaseModelOutput | torch.Tensor]:
        # A premise comes once for each attempt.
        distinct, rows = premises.unique(dim=0, return_inverse=True)
        states = self.model.get_encoder()(distinct, attention_mask=distinct != self._padding)
        return {
            "encoder_outputs": BaseModelOutput(states.last_hidden_state[rows]),
            "attention_mask": premises != self._padding,
        }


def load_transformer(
    model_name: str, bfloat16: bool
) -> tuple[TransformerSeq2Seq, TransformerVocabulary]:
    try:
        return TransformerSeq2Seq(model_name, bfloat16), TransformerVocabulary(model_name)
    except Exception as error:  # Missing and damaged files raise all kinds.
        reason = str(error).strip().partition("\n")[0].partition(". ")[0].rstrip(".")
        raise InputError(
            f"A generator's `model_name`, {model_name}, cannot be loaded ({reason}). Give the name "
            "or folder of a Hugging Face encoder and decoder, such as google-t5/t5-small."
        ) from error
