"""The dataset reader for sentence pairs."""

import json
import logging
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, Dict, List, Optional, Union

from allennlp.common import Params
from allennlp.data import DatasetReader, Field, Instance, Token, TokenIndexer, Tokenizer
from allennlp.data.fields import LabelField, TensorField, TextField
from allennlp.data.token_indexers import SingleIdTokenIndexer
from more_itertools import chunked

from adventure_allennlp.classifiers.windows import may_exceed, split_into_windows, warn_of_cut
from adventure_allennlp.dataset_readers.augmenters import RuleSource
from adventure_allennlp.dataset_readers.logic_features.reading import FeatureReader
from adventure_allennlp.dataset_readers.tokenizer import QuickSpacyTokenizer
from adventure_allennlp.dataset_readers.word_relations import relate_words
from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath
from adventure_allennlp.generation.augmenter import Augmenter
from adventure_allennlp.pairs import Pair, pair_from_record, read_pairs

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

    Registered as `nli`; docs/reference.md lists the options. `augmenters` and `fraction` act only
    on training data, when the `adventure` callback asks the `augmenting` loader for them.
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
        self._indexers = token_indexers or {"tokens": SingleIdTokenIndexer(lowercase_tokens=True)}
        self._combine_input_fields = combine_input_fields
        self._word_relations = word_relations
        self._max_tokens = max_tokens
        self._rule_sources = [
            RuleSource.from_params(Params({"type": name, **options}, f"augmenters.{name}."))
            for name, options in (augmenters or {}).items()
            if options is not None
        ]
        self._mode, self._alpha = mode, alpha
        self._fraction, self._fraction_seed = fraction, fraction_seed
        self._reading: dict[str, Any] = {
            "columns": columns,
            "label_names": label_names,
            "encoding": encoding,
        }
        # A predictor sets this, to put the part of a long premise that decides in its place.
        self.shorten: Callable[[Sequence[Pair]], Sequence[Pair]] | None = None
        # The training loader sets this, and a validation loader that shares the reader sees it.
        self.is_training = False
        self._run = run_config(self.serialization_dir)
        self._require_callback()

    @cached_property
    def augmenter(self) -> Augmenter:
        rules = [rule for source in self._rule_sources for rule in source.rules(self._mode)]
        return Augmenter(rules, mode=self._mode, alpha=self._alpha)

    def labelled_pairs(self, path: StrPath) -> list[Pair]:
        pairs = islice(read_pairs(path, **self._reading), self.max_instances)
        # SNLI's other columns, with their parse trees, take several times the room of its pairs.
        return [replace(pair, extras={}) if pair.extras else pair for pair in pairs]

    def training_sample(self, pairs: Sequence[Pair]) -> list[Pair]:
        """The seeded `fraction` of these pairs. A smaller one lies within a larger."""
        order = list(range(len(pairs)))
        random.Random(self._fraction_seed).shuffle(order)
        return [pairs[i] for i in sorted(order[: max(1, round(self._fraction * len(pairs)))])]

    def vocabulary_instances(self, path: StrPath, pairs: Sequence[Pair]) -> Iterator[Instance]:
        """What a vocabulary should count: for training data, also the words that rules bring."""
        is_training_file = self._run.get("train_data_path", path) == path
        if is_training_file:
            pairs = self.training_sample(pairs)
        yield from self.to_training_instances(pairs)
        if is_training_file and self._rule_sources:
            self.augmenter.prepare(pairs)
            words = self._tokenizer.tokenize(
                " ".join(sorted(self.augmenter.replacement_words(pairs)))
            )
            yield Instance({"replacement_words": TextField(words, self._indexers)})

    def to_instances(self, pairs: Sequence[Pair]) -> list[PairInstance]:
        return self.to_cut_instances(self.shorten(pairs) if self.shorten else pairs)

    def to_training_instances(self, pairs: Sequence[Pair]) -> list[PairInstance]:
        """Spares the logic's verdicts, which no model is given while it trains."""
        if self.logic:
            return self._parsed_instances(self.logic, pairs, prove=False)
        return self.to_instances(pairs)

    def windows(self, premise: str) -> list[str]:
        """The parts in which a model can read all of `premise`."""
        if may_exceed(premise, self._max_tokens) and self._count([premise])[0] > self._max_tokens:
            return split_into_windows(premise, self._max_tokens, self._count)
        return [premise]

    def to_cut_instances(self, pairs: Sequence[Pair]) -> list[PairInstance]:
        """Instances with the first `max_tokens` of each sentence."""
        if self.logic:
            return self._parsed_instances(self.logic, pairs, prove=True)
        sentences = list(
            dict.fromkeys(s for pair in pairs for s in (pair.premise, pair.hypothesis))
        )
        tokens = dict(zip(sentences, self._tokenizer.batch_tokenize(sentences), strict=True))
        return [
            self._instance(pair, tokens[pair.premise], tokens[pair.hypothesis]) for pair in pairs
        ]

    def text_to_instance(self, premise: str, hypothesis: str, label: str | None = None) -> Instance:
        record = {"premise": premise, "hypothesis": hypothesis, "label": label}
        return self.to_instances([pair_from_record(record)])[0]

    def read_to_predict(self, path: StrPath) -> Iterator[Instance]:
        """Like `read`, but a label that cannot be read is no fault, since none is needed."""
        options = {"labelled": False, "strict_labels": False, **self._reading}
        for pairs in chunked(islice(read_pairs(path, **options), self.max_instances), 1024):
            yield from self.to_instances(pairs)

    def _read(self, file_path: StrPath) -> Iterable[Instance]:
        # A file with no labels at all can only be meant for prediction.
        labelled = any(p.label for p in read_pairs(file_path, labelled=False, **self._reading))
        for pairs in chunked(read_pairs(file_path, labelled=labelled, **self._reading), 1024):
            yield from self.to_instances(pairs)

    def _instance(self, pair: Pair, premise: list[Token], hypothesis: list[Token]) -> PairInstance:
        premise, hypothesis = (
            self._cut(premise, pair, "premise"),
            self._cut(hypothesis, pair, "hypothesis"),
        )
        fields: dict[str, Field]
        if self._combine_input_fields:
            tokens = self._tokenizer.add_special_tokens(premise, hypothesis)
            fields = {"tokens": TextField(tokens, self._indexers)}
        else:
            fields = {
                "premise": TextField(self._tokenizer.add_special_tokens(premise), self._indexers),
                "hypothesis": TextField(
                    self._tokenizer.add_special_tokens(hypothesis), self._indexers
                ),
            }
        if self._word_relations:
            words = ([token.text.lower() for token in side] for side in (premise, hypothesis))
            fields["relations"] = TensorField(relate_words(*words))
        return _labelled(fields, pair)

    def _parsed_instances(
        self, logic: FeatureReader, pairs: Sequence[Pair], *, prove: bool
    ) -> list[PairInstance]:
        cut = [
            replace(
                p, premise=self._cut_text(p, "premise"), hypothesis=self._cut_text(p, "hypothesis")
            )
            for p in pairs
        ]
        instances = []
        for pair, found in zip(pairs, logic.read(cut, prove=prove), strict=True):
            fields: dict[str, Field] = {
                "premise": TextField(found.premise, self._indexers),
                "hypothesis": TextField(found.hypothesis, self._indexers),
                **{name: TensorField(matrix) for name, matrix in found.matrices.items()},
            }
            instances.append(_labelled(fields, pair))
        return instances

    def _cut_text(self, pair: Pair, field: str) -> str:
        """So that the parser never reads much more than the model will."""
        text = getattr(pair, field)
        if may_exceed(text, self._max_tokens):
            tokens = self._tokenizer.tokenize(text)
            if len(tokens) > self._max_tokens:
                text = " ".join(token.text for token in self._cut(tokens, pair, field))
        return text[:_LONGEST_PARSED]

    def _count(self, texts: list[str]) -> list[int]:
        return [len(tokens) for tokens in self._tokenizer.batch_tokenize(texts)]

    def _cut(self, tokens: list[Token], pair: Pair, field: str) -> list[Token]:
        """Attention grows with the square of the longest sentence, for the whole batch."""
        if len(tokens) <= self._max_tokens:
            return tokens
        if pair.rule is None:
            warn_of_cut(pair, field, len(tokens), self._max_tokens, "the reader's `max_tokens`")
        return tokens[: self._max_tokens]

    def _require_callback(self) -> None:
        if "trainer" not in self._run or not (self._rule_sources or self._fraction < 1):
            return
        if not has_callback(self._run):
            raise InputError(
                "The reader has `augmenters` or a `fraction`, which do nothing without their "
                'callback. Add {"type": "adventure"} to `trainer.callbacks`.'
            )


def _labelled(fields: dict[str, Field], pair: Pair) -> PairInstance:
    if pair.label is not None:
        fields["label"] = LabelField(pair.label.value)
    return PairInstance(fields, pair)


def has_callback(config: dict[str, Any]) -> bool:
    """Whether a run's config has the `adventure` callback."""
    callbacks = config.get("trainer", {}).get("callbacks") or []
    return "adventure" in (
        each if isinstance(each, str) else each.get("type") for each in callbacks
    )


def run_config(serialization_dir: StrPath | None) -> dict[str, Any]:
    """The config of the run in this folder, if any. AllenNLP shows a component only its own."""
    if serialization_dir is None or not (path := Path(serialization_dir, "config.json")).exists():
        return {}
    return json.loads(path.read_bytes())
