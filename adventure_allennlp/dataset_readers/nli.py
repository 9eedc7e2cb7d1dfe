"""The dataset reader for sentence pairs."""

import json
import logging
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, Dict, List, Optional, Union

from allennlp.common import Params
from allennlp.data import DatasetReader, Field, Instance, Token, TokenIndexer, Tokenizer
from allennlp.data.fields import LabelField, TensorField, TextField
from allennlp.data.token_indexers import SingleIdTokenIndexer
from allennlp.data.tokenizers import PretrainedTransformerTokenizer
from more_itertools import chunked

from adventure_allennlp.classifiers.checkpoint import keep_special_tokens_as_text
from adventure_allennlp.dataset_readers.augmenters import RuleSource
from adventure_allennlp.dataset_readers.logic_features.reading import FeatureReader
from adventure_allennlp.dataset_readers.tokenizer import QuickSpacyTokenizer
from adventure_allennlp.dataset_readers.word_relations import relate_words
from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath
from adventure_allennlp.generation.augmenter import Augmenter
from adventure_allennlp.generation.documents import claims_about, read_documents
from adventure_allennlp.pairs import Label, Pair, pair_from_record, read_pairs
from adventure_allennlp.pairs.two_class import fold, settled

logger = logging.getLogger(__name__)

# In characters. Only a stretch without a space is so long in so few tokens.
_LONGEST_PARSED = 100_000


class PairInstance(Instance):
    """An instance that knows its pair. A metadata field would reach the model, and upset some."""

    __slots__ = ["pair"]

    def __init__(self, fields: dict[str, Field], pair: Pair) -> None:
        super().__init__(fields)
        self.pair = pair


@DatasetReader.register("nli")
class NliReader(DatasetReader):
    """Reads SNLI, SciTail, SICK, the challenge sets and users' own pair files.

    Registered as `nli`. `augmenters` are rules by name, as in `{negate: {}, ppdb: {path: "FILE"}}`;
    null turns one off, and a `type` frees the key. `alpha` is the most generated pairs for each
    original. `fraction` is the part of the file to use, drawn by `fraction_seed` alone.
    `documents` are files, folders or logs, whose generated claims join the pairs. These act
    only on training data, when the `adventure` callback asks the `augmenting` loader for them.
    `combine_input_fields` gives one field, `tokens`, as transformers take it. `word_relations` and
    `logic_features` add what our models read; with the latter, the parser replaces `tokenizer`.
    """

    def __init__(
        self,
        tokenizer: Optional[Tokenizer] = None,
        token_indexers: Optional[Dict[str, TokenIndexer]] = None,
        combine_input_fields: bool = False,
        word_relations: bool = False,
        max_tokens: int = 250,
        augmenters: Optional[Dict[str, Any]] = None,
        mode: str = "sound",
        alpha: float = 1.0,
        fraction: float = 1.0,
        fraction_seed: int = 0,
        columns: Optional[Dict[str, str]] = None,
        label_names: Optional[Union[List[str], Dict[str, str]]] = None,
        encoding: str = "utf-8",
        logic_features: bool = False,
        documents: Optional[List[str]] = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if not 0 < fraction <= 1:
            raise InputError(f"`fraction` is {fraction}. Give a number above 0, and at most 1.")
        if max_tokens < 1:
            raise InputError(f"`max_tokens` is {max_tokens}. Give a number of 1 or more.")
        logic_features = logic_features and word_relations
        if logic_features and combine_input_fields:
            raise InputError(
                "`logic_features` marks the words of each sentence, so it cannot go with "
                "`combine_input_fields`. Set one of them to false."
            )
        if logic_features and tokenizer:
            logger.warning("With `logic_features` the parser makes the tokens, not `tokenizer`.")
        self.logic = FeatureReader(max_tokens) if logic_features else None
        self._tokenizer = tokenizer or QuickSpacyTokenizer()
        if isinstance(tokenizer, PretrainedTransformerTokenizer):
            keep_special_tokens_as_text(tokenizer.tokenizer)
        self._indexers = token_indexers or {"tokens": SingleIdTokenIndexer(lowercase_tokens=True)}
        self._combine_input_fields = combine_input_fields
        self._word_relations = word_relations
        self._max_tokens = max_tokens
        self._rule_sources = [
            RuleSource.from_params(Params({"type": name, **options}, f"augmenters.{name}."))
            for name, options in (augmenters or {}).items()
            if options is not None
        ]
        self._mode, self._alpha, self._documents = mode, alpha, documents
        self._fraction, self._fraction_seed = fraction, fraction_seed
        self._reading: dict[str, Any] = {
            "columns": columns,
            "label_names": label_names,
            "encoding": encoding,
        }
        # The training loader sets this, and a validation loader that shares the reader sees it.
        self.is_training = False
        # The predictor sets this. It reads a long pair in parts, so it must be given every one.
        self.serves_predictor = False
        self._run = run_config(self.serialization_dir)
        callbacks = self._run.get("trainer", {}).get("callbacks") or []
        kinds = [each if isinstance(each, str) else each.get("type") for each in callbacks]
        self.has_callback = "adventure" in kinds
        if (
            "trainer" in self._run
            and not self.has_callback
            and (self._rule_sources or documents or fraction < 1)
        ):
            raise InputError(
                "The reader has `augmenters`, `documents` or a `fraction`, which do nothing "
                'without their callback. Add {"type": "adventure"} to `trainer.callbacks`.'
            )

    @cached_property
    def augmenter(self) -> Augmenter:
        rules = [rule for source in self._rule_sources for rule in source.rules(self._mode)]
        return Augmenter(rules, mode=self._mode, alpha=self._alpha)

    def labelled_pairs(self, path: StrPath) -> list[Pair]:
        pairs = islice(read_pairs(path, **self._reading), self.max_instances)
        # SNLI's other columns, with their parse trees, take several times the room of its pairs.
        return settled(replace(pair, extras={}) for pair in pairs)

    def training_sample(self, pairs: Sequence[Pair]) -> list[Pair]:
        """The seeded `fraction` of these pairs. A smaller one lies within a larger. Then claims."""
        order = list(range(len(pairs)))
        random.Random(self._fraction_seed).shuffle(order)
        chosen = sorted(order[: max(1, round(self._fraction * len(pairs)))])
        return [*(pairs[i] for i in chosen), *self._claims]

    @cached_property
    def _claims(self) -> list[Pair]:
        """About the `documents`, with labels that suit a model of two classes or of three."""
        documents = read_documents(self._documents or (), encoding=self._reading["encoding"])
        made = (pair for document in documents for pair in claims_about(document))
        return [Pair(p.premise, p.hypothesis, fold(p.label)) for p in made if self.fits(p)]

    def vocabulary_instances(self, path: StrPath, pairs: Sequence[Pair]) -> Iterator[Instance]:
        """What a vocabulary should count: for training data, also the words that rules bring."""
        is_training_file = self._run.get("train_data_path", path) == path
        if is_training_file:
            pairs = self.training_sample(pairs)
        has_neutral = any(pair.label == Label.NEUTRAL for pair in pairs)
        for instance in self.to_training_instances(pairs):
            if has_neutral and instance.pair.label == Label.NOT_ENTAILMENT:
                del instance.fields["label"]  # It is no class of its own: any negative is right.
            yield instance
        if is_training_file and self._rule_sources:
            self.augmenter.prepare(pairs)
            words = self._tokenizer.tokenize(
                " ".join(sorted(self.augmenter.replacement_words(pairs)))
            )
            yield Instance({"replacement_words": TextField(words, self._indexers)})

    def fits(self, pair: Pair) -> bool:
        """Whether a model reads all of both sentences."""
        return all(self._start_of(text) == text for text in (pair.premise, pair.hypothesis))

    def whole_pairs(self, pairs: Iterable[Pair], path: StrPath) -> Iterator[Pair]:
        """Those that fit, counting the rest: what is cut off may be what the label rests on."""
        kept, lines = 0, []
        for pair in pairs:
            if self.fits(pair):
                kept += 1
                yield pair
            else:
                lines.append(pair.line)
        if lines:
            message = (
                f"{path}: {len(lines):,} of {kept + len(lines):,} pairs, the first on line "
                f"{lines[0]}, have a text of over {self._max_tokens} tokens. To train on them, "
                "raise `dataset_reader.max_tokens`. To score them, use `adventure evaluate`."
            )
            if len(lines) > kept:
                raise InputError(message)
            logger.warning("%s They are left out.", message)

    def to_instances(self, pairs: Sequence[Pair]) -> list[PairInstance]:
        """Each has the first `max_tokens` of its sentences, so ask first whether a pair `fits`."""
        if self.logic:
            return self._parsed_instances(self.logic, pairs, prove=True)
        texts = list(dict.fromkeys(s for pair in pairs for s in (pair.premise, pair.hypothesis)))
        tokens = (each[: self._max_tokens] for each in self._tokenizer.batch_tokenize(texts))
        by_text = dict(zip(texts, tokens, strict=True))
        return [self._instance(p, by_text[p.premise], by_text[p.hypothesis]) for p in pairs]

    def to_training_instances(self, pairs: Sequence[Pair]) -> list[PairInstance]:
        """Spares the logic's verdicts, which no model is given while it trains."""
        if self.logic:
            return self._parsed_instances(self.logic, pairs, prove=False)
        return self.to_instances(pairs)

    def text_to_instance(self, premise: str, hypothesis: str, label: str | None = None) -> Instance:
        record = {"premise": premise, "hypothesis": hypothesis, "label": label}
        return self.to_instances([pair_from_record(record)])[0]

    def _read(self, file_path: StrPath) -> Iterable[Instance]:
        # A file with no labels at all can only be meant for prediction.
        labelled = any(p.label for p in read_pairs(file_path, labelled=False, **self._reading))
        pairs = read_pairs(file_path, labelled=labelled, **self._reading)
        if labelled and not self.serves_predictor:
            pairs = self.whole_pairs(pairs, file_path)
        for some in chunked(pairs, 1024):
            yield from self.to_instances(some)

    def _instance(self, pair: Pair, premise: list[Token], hypothesis: list[Token]) -> PairInstance:
        mark = self._tokenizer.add_special_tokens
        if self._combine_input_fields:
            texts = {"tokens": mark(premise, hypothesis)}
        else:
            texts = {"premise": mark(premise), "hypothesis": mark(hypothesis)}
        matrices = {}
        if self._word_relations:
            words = ([token.text.lower() for token in side] for side in (premise, hypothesis))
            matrices["relations"] = relate_words(*words)
        return self._with_fields(pair, texts, matrices)

    def _parsed_instances(
        self, logic: FeatureReader, pairs: Sequence[Pair], *, prove: bool
    ) -> list[PairInstance]:
        cut = [
            replace(p, premise=self._start_of(p.premise), hypothesis=self._start_of(p.hypothesis))
            for p in pairs
        ]
        return [
            self._with_fields(pair, {"premise": premise, "hypothesis": hypothesis}, matrices)
            for pair, (premise, hypothesis, matrices) in zip(
                pairs, logic.read(cut, prove=prove), strict=True
            )
        ]

    def _with_fields(self, pair: Pair, texts: dict, matrices: dict) -> PairInstance:
        fields = {name: TextField(tokens, self._indexers) for name, tokens in texts.items()}
        fields |= {name: TensorField(matrix) for name, matrix in matrices.items()}
        if pair.label is not None:
            fields["label"] = LabelField(pair.label.value)
        return PairInstance(fields, pair)

    def _start_of(self, text: str) -> str:
        """What a model reads. Attention grows with the square of a batch's longest sentence."""
        # A token takes at least a byte, which spares most texts the count.
        if len(text.encode(errors="replace")) + 2 > self._max_tokens:
            tokens = self._tokenizer.tokenize(text)
            if len(tokens) > self._max_tokens:
                text = " ".join(token.text for token in tokens[: self._max_tokens])
        return text[:_LONGEST_PARSED]


def run_config(serialization_dir: StrPath | None) -> dict[str, Any]:
    """The config of the run in this folder, if any. AllenNLP shows a component only its own."""
    if serialization_dir is None or not (path := Path(serialization_dir, "config.json")).exists():
        return {}
    return json.loads(path.read_bytes())
