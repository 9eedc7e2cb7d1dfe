"""Ordering the edits so that their join gives a label."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.logic.algebra import join_all, label_of
from adventure_allennlp.logic.derivation import Derivation
from adventure_allennlp.logic.explaining.difference import Difference
from adventure_allennlp.pairs import Label
from adventure_allennlp.pairs.step import Step

# Each edit doubles the orders to try.
MAX_EDITS = 8

SURE = (Label.ENTAILMENT, Label.CONTRADICTION)


class Proof(NamedTuple):
    label: Label
    derivations: tuple[Derivation, ...]

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(step for each in self.derivations for step in each.steps)

    @property
    def one_scene(self) -> bool:
        return any(each.one_scene for each in self.derivations)


def prove(
    differences: Sequence[Difference], before: Sequence[Derivation], after: Sequence[Derivation]
) -> Proof | None:
    """A label for these edits, made between the steps that are fixed `before` and `after`."""
    if len(differences) > MAX_EDITS:
        return None
    outcomes = [each.derivations() for each in differences]
    shifting = sum(each.is_operator for each in differences)
    for each, (early, late) in zip(differences, outcomes, strict=True):
        if not (early or late):
            return None
        # With no other operator changed, the two parses must agree on what the edit does.
        if shifting == each.is_operator and early and late and early.relation is not late.relation:
            return None
        if len(differences) == 1 and None not in (each.early, each.late) and not (early and late):
            return None
    orders = [_ordered(differences, outcomes, late) for late in product(*map(_times, outcomes))]
    chains = [(*before, *order, *after) for order in orders]
    proofs = [
        Proof(label, chain)
        for chain in chains
        if (label := label_of(join_all(each.relation for each in chain))) in SURE
    ]
    if proofs:
        if len({proof.label for proof in proofs}) > 1:
            return None
        if proofs[0].label is Label.ENTAILMENT and any(map(_changes_topic, differences, outcomes)):
            return None
        return min(proofs, key=lambda proof: proof.one_scene)
    # To say that there is no proof, every order must have been open to us.
    unsure = (
        shifting > each.is_operator and None in both
        for each, both in zip(differences, outcomes, strict=True)
    )
    label = None if any(unsure) else _short_of_proof(differences, outcomes, [*before, *after])
    return Proof(label, chains[0]) if label else None


def _changes_topic(difference: Difference, outcome: tuple[Derivation | None, ...]) -> bool:
    """That the dog barks does not show that the cat does not: "cat" is outside the negation."""
    excludes = all(each is None or each.relation is Relation.EXCLUSIVE for each in outcome)
    return excludes and not difference.is_operator


def _times(outcome: tuple[Derivation | None, Derivation | None]) -> list[bool]:
    return [late for late in (False, True) if outcome[late]]


def _ordered(
    differences: Sequence[Difference],
    outcomes: Sequence[tuple[Derivation | None, Derivation | None]],
    late: Sequence[bool],
) -> list[Derivation]:
    """Early edits go from the inside out, and late ones from the outside in.

    So each finds the operators above it just as one of the two parses has them.
    """

    def turn(i: int) -> tuple[bool, int]:
        depth = len((differences[i].late if late[i] else differences[i].early) or ())
        return late[i], depth if late[i] else -depth

    return [found for i in sorted(range(len(late)), key=turn) if (found := outcomes[i][late[i]])]


def _short_of_proof(
    differences: Sequence[Difference],
    outcomes: Sequence[tuple[Derivation | None, Derivation | None]],
    fixed: Sequence[Derivation],
) -> Label | None:
    """Edits in different places do not make up for one another. Two that oppose might."""
    opposing = [i for i, each in enumerate(differences) if each.opposes]
    denials = [each for each in fixed if each.relation in (Relation.NEGATED, Relation.EXCLUSIVE)]
    if len(opposing) + len(denials) > 1:
        return None
    if not opposing:
        return Label.NEUTRAL
    # "Some dog barked" and "some dog did not" can both hold, but a reader may think of one dog.
    relations = {found.relation for found in outcomes[opposing[0]] if found}
    survives = not relations.isdisjoint((Relation.NEGATED, Relation.EXCLUSIVE))
    is_open = any(each.relation is Relation.INDEPENDENT for each in fixed)
    return (
        Label.NEUTRAL
        if is_open or (survives and differences[opposing[0]].is_operator)
        else Label.NOT_ENTAILMENT
    )
