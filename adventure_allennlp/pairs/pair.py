"""A sentence pair and its label."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from adventure_allennlp.pairs.step import Step


class Label(StrEnum):
    ENTAILMENT = "entailment"
    NEUTRAL = "neutral"
    CONTRADICTION = "contradiction"
    # The negative class of sets that say so outright, such as HANS. SciTail calls it "neutral".
    NOT_ENTAILMENT = "not_entailment"


NEGATIVE = frozenset(Label) - {Label.ENTAILMENT}
PASSAGE_BREAK = "\n\n"


@dataclass(frozen=True, slots=True)
class Pair:
    """A premise and a hypothesis. Two pairs are equal when their sentences and labels are."""

    premise: str
    hypothesis: str
    label: Label | None = None
    # Where the pair, or the pair that it was made from, stands in its file.
    line: int | None = field(default=None, compare=False)
    pair_id: str | int | None = field(default=None, compare=False)
    category: str | None = field(default=None, compare=False)
    # How a generated pair was made. `edit` is the old text and the new.
    rule: str | None = field(default=None, compare=False)
    order: int | None = field(default=None, compare=False)
    edit: tuple[str, str] | None = field(default=None, compare=False)
    # Why the label holds.
    steps: tuple[Step, ...] | None = field(default=None, compare=False)
    # The record's other columns, which are written out again with the pair.
    extras: dict[str, Any] = field(default_factory=dict, compare=False)
    # Other answers that count as right, such as contradiction for a swapped name.
    also_right: frozenset[Label] = field(default=frozenset(), compare=False)
    # What the hypothesis answers, and the passages that were joined to make the premise.
    question: str | None = field(default=None, compare=False)
    passages: tuple[str, ...] = field(default=(), compare=False)

    @property
    def sources(self) -> tuple[str, ...]:
        """The passages, unless the premise was edited since; or the premise alone; or nothing."""
        if self.passages and PASSAGE_BREAK.join(self.passages) == self.premise:
            return self.passages
        return (self.premise,) if self.premise.strip() else ()

    @property
    def right_labels(self) -> frozenset[Label]:
        """Every answer that is right. `not_entailment` is, wherever one of its two kinds is."""
        given = self.also_right | {self.label} if self.label else frozenset()
        if Label.NOT_ENTAILMENT in given:
            return given | NEGATIVE
        return given | {Label.NOT_ENTAILMENT} if given & NEGATIVE else given
