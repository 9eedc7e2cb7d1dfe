"""The reader for a model that brings its own tokenizer."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from allennlp.data import DatasetReader, Field, Instance
from allennlp.data.fields import LabelField, MetadataField

from adventure_allennlp.dataset_readers.nli import NliReader, PairInstance
from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath
from adventure_allennlp.pairs import Label, Pair, read_pairs


@DatasetReader.register("nli_text")
class TextReader(NliReader):
    """Hands the model plain text. Registered as `nli_text`, with the options of `nli`.

    A pair in a file may have `targets`, a probability for each label, beside its label or in its
    place. Without a label it gives no second-order pairs.
    """

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        # Kept apart from the pairs, since a generated pair takes its original's columns.
        self._targets: dict[Pair, dict[str, float]] = {}

    def labelled_pairs(self, path: StrPath) -> list[Pair]:
        pairs = []
        for pair in islice(read_pairs(path, labelled=False, **self._reading), self.max_instances):
            if (targets := pair.extras.get("targets")) is not None:
                if not _are_probabilities(targets):
                    raise InputError(
                        f"{path}, line {pair.line}: `targets` is {targets!r}. Give a probability "
                        'for each label, as in {"entailment": 0.9, "neutral": 0.1}.'
                    )
                self._targets[pair] = targets
            if pair.label or targets:
                pairs.append(replace(pair, extras={}))
        if not pairs:
            raise InputError(f"{path}: no pair has a label or `targets`. Use `adventure harden`.")
        return pairs

    def vocabulary_instances(self, path: StrPath, pairs: Sequence[Pair]) -> Iterator[Instance]:
        return iter(())  # The model names the labels.

    def to_instances(self, pairs: Sequence[Pair]) -> list[PairInstance]:
        instances = []
        for pair in pairs:
            targets = self._targets.get(pair, {})
            fields: dict[str, Field] = {
                "premise": MetadataField(pair.premise),
                "hypothesis": MetadataField(pair.hypothesis),
                "targets": MetadataField(targets),
            }
            if label := pair.label or max(targets, key=targets.__getitem__, default=None):
                fields["label"] = LabelField(str(label))
            instances.append(PairInstance(fields, pair))
        return instances


def _are_probabilities(targets: object) -> bool:
    return (
        isinstance(targets, dict)
        and targets.keys() <= set(Label)
        and all(isinstance(value, int | float) and value >= 0 for value in targets.values())
        and math.isclose(sum(targets.values()), 1, abs_tol=0.01)
    )
