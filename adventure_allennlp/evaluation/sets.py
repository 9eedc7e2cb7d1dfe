"""The sets that models are scored on, and which of them have only two classes."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from adventure_allennlp.errors import InputError
from adventure_allennlp.evaluation.challenge import CHALLENGES, build_challenge
from adventure_allennlp.pairs import Label, Pair, read_pairs


@dataclass(frozen=True)
class PairSet:
    """Labelled pairs. In a `two_class` set, any label but entailment means "not entailed"."""

    name: str
    pairs: list[Pair]
    two_class: bool = False
    path: str = ""
    description: str = ""

    @property
    def labels(self) -> list[Label]:
        present = {pair.label for pair in self.pairs}
        return [label for label in Label if label in present]


@dataclass(frozen=True)
class SetFile:
    """Where a set comes from: a pair file, or the `challenge` set that is built from it."""

    name: str
    path: str
    challenge: str | None = None
    two_class: bool = False
    columns: Mapping[str, str] | None = None
    label_names: list[str] | Mapping[str, str] | None = None
    encoding: str = "utf-8"

    def __post_init__(self) -> None:
        if self.challenge not in (None, *CHALLENGES):
            raise InputError(
                f"the challenge {self.challenge!r} is not one of {', '.join(CHALLENGES)}."
            )

    def read(self) -> PairSet:
        pairs = list(
            read_pairs(
                self.path,
                columns=self.columns,
                label_names=self.label_names,
                encoding=self.encoding,
            )
        )
        labels = {pair.label for pair in pairs}
        two_class = self.two_class or Label.NOT_ENTAILMENT in labels
        # SciTail's "neutral" means "not entailed" and MoNLI's does not, so labels cannot tell.
        names = " ".join([self.name, *Path(self.path).parts[-2:]])
        two_class |= "scitail" in names.lower() and Label.CONTRADICTION not in labels
        if self.challenge:
            pairs = build_challenge(self.challenge, pairs, self.path)
        return PairSet(self.name, pairs, two_class, self.path)
