"""The label that a pair has once one of its sides is edited, as tables.

A first-order pair starts from a sentence against itself, which has no label. A second-order pair
starts from an original pair, and inherits from its label.
"""

from collections import defaultdict
from enum import IntEnum
from functools import cache

from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.logic.algebra import converse, label_of
from adventure_allennlp.pairs import Label
from adventure_allennlp.pairs.two_class import negative_label

E, N, C = Label.ENTAILMENT, Label.NEUTRAL, Label.CONTRADICTION
NOT_E = Label.NOT_ENTAILMENT


class Side(IntEnum):
    PREMISE = 0
    HYPOTHESIS = 1


P, H = Side
# (The edited side, the label before, the edit's relation) -> the label after.
Table = dict[tuple[Side, Label | None, Relation], Label]

_FORWARD: Table = {(H, None, each): label_of({each}) or N for each in Relation}
_BACKWARD: Table = {(P, None, each): _FORWARD[H, None, converse(each)] for each in Relation}

_SAME, _WEAKER, _STRONGER = Relation.EQUIVALENT, Relation.ENTAILED, Relation.ENTAILING
# What follows by logic, less what leans on a negation being exact, or on two opposites cancelling.
# Those hold on paper, and often not in English.
LOGIC: Table = {
    **{(side, label, _SAME): label for side in Side for label in Label},
    (H, E, _WEAKER): E,
    (P, E, _STRONGER): E,
    (H, E, Relation.EXCLUSIVE): C,
    (H, E, Relation.NEGATED): C,
    (H, C, _STRONGER): C,
    (P, C, _STRONGER): C,
    (P, N, _WEAKER): N,
    (P, NOT_E, _WEAKER): NOT_E,
    (H, NOT_E, _STRONGER): NOT_E,
}
# An original's label is only as good as its labeller. Of these forms a blind reading found 95% or
# more right, which no inherited entailment reached: docs/results.md has the counts.
_INHERITED: Table = {
    (side, before, relation): after
    for (side, before, relation), after in LOGIC.items()
    if after in (N, NOT_E) or (after is C and side is H and relation is not _SAME)
}

# Kang et al. (2018), Table 3: (original label, generator's label) -> label.
_TABLE_3 = {
    H: {(E, E): E, (E, C): C, (E, N): N, (C, N): N, (N, E): N, (N, C): N, (N, N): N},
    P: {(E, N): N, (C, N): N, (N, E): N, (N, C): N, (N, N): N},
}
_PAPER: Table = {
    (side, before, relation): after
    for side, cells in _TABLE_3.items()
    for (before, generated), after in cells.items()
    for relation in Relation
    if _FORWARD[H, None, relation] == generated
}


class Composition:
    """A mode's tables, by the order of the pair, in the labels of one data set.

    `relations[side, label before, label after]` are those with which a first edit does that.
    """

    def __init__(self, mode: str, labels: frozenset[Label]) -> None:
        self.is_paper = mode == "paper"
        self.negative = negative_label(labels)
        # One label alone says nothing about which others the task has.
        three = [label for label in (E, N, C) if label in labels or len(labels) < 2]
        self.labels = [E, self.negative] if self.negative else three
        first, second = (_FORWARD, _PAPER) if self.is_paper else (_BACKWARD | LOGIC, _INHERITED)
        self.tables = {1: self._in_labels(_FORWARD | first), 2: self._in_labels(second)}
        self.relations: dict[tuple[Side, Label | None, Label], set[Relation]] = defaultdict(set)
        for order, table in self.tables.items():
            for (side, before, relation), after in table.items():
                if (before is None) == (order == 1):
                    self.relations[side, before, after].add(relation)

    def _in_labels(self, table: Table) -> Table:
        if not self.negative:
            return {case: after for case, after in table.items() if after in self.labels}
        # Section 3.5 takes the negative class for contradiction, and makes no neutral pair.
        names = {None: None, E: E, C if self.is_paper else NOT_E: self.negative}
        return {
            (side, names[before], relation): E if after is E else self.negative
            for (side, before, relation), after in table.items()
            if before in names and not (self.is_paper and after is N)
        }


composition_for = cache(Composition)
