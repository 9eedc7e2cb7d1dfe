"""Ordering the edits so that their join gives a label."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from adventure_allennlp.knowledge.operators import Operator
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.logic.algebra import join_all, label_of
from adventure_allennlp.logic.derivation import Context, Derivation, Fact, blocker, derive
from adventure_allennlp.pairs import Label
from adventure_allennlp.pairs.step import Step

# Each edit doubles the orders to try.
MAX_EDITS = 8

SURE = (Label.ENTAILMENT, Label.CONTRADICTION)

_DENYING = (Relation.NEGATED, Relation.EXCLUSIVE)
# What an edit does if it is made early, and if late.
_Outcome = list[Derivation | None]


class Unexplained(Exception):
    """Two views differ in a way that the logic has no relation for."""

    def __init__(
        self, why: str = "they differ in a way that the logic has no relation for"
    ) -> None:
        super().__init__(why)


class Difference(NamedTuple):
    """An edit, made `early` under the premise's operators or `late` under the hypothesis's.

    So no sentence between the two needs parsing.
    """

    fact: Fact
    early: Context | None
    late: Context | None
    # Whether it changes an operator, and so the contexts of the others.
    is_operator: bool = False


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
        raise Unexplained(f"they differ by over {MAX_EDITS} edits")
    outcomes = [
        [None if above is None else derive(each.fact, above) for above in (each.early, each.late)]
        for each in differences
    ]
    shifting = sum(each.is_operator for each in differences)
    for each, (early, late) in zip(differences, outcomes, strict=True):
        stops = [
            op
            for c in (each.early, each.late)
            if c is not None and (op := blocker(each.fact.relation, c))
        ]
        if stops and (len(differences) == 1 or not (early or late) or any(op.why for op in stops)):
            raise Unexplained(_why_closed(each.fact, max(stops, key=lambda op: bool(op.why))))
        # With no other operator changed, the two parses must agree on what the edit does.
        if shifting == each.is_operator and early and late and early.relation is not late.relation:
            return None
    times = product(*([late for late in (False, True) if both[late]] for both in outcomes))
    chains = [(*before, *_ordered(differences, outcomes, late), *after) for late in times]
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


def _why_closed(fact: Fact, stop: Operator) -> str:
    place = f"under '{stop.word}'" if stop.word else "in that place"
    edit = f"'{fact.old}' to '{fact.new}'" if fact.old and fact.new else f"'{fact.old}{fact.new}'"
    return f"{edit}: {stop.why or f'the logic does not know what an edit does {place}'}"


def _changes_topic(difference: Difference, outcome: _Outcome) -> bool:
    """That the dog barks does not show that the cat does not: "cat" is outside the negation."""
    excludes = all(each is None or each.relation is Relation.EXCLUSIVE for each in outcome)
    return excludes and not difference.is_operator


def _ordered(
    differences: Sequence[Difference], outcomes: Sequence[_Outcome], late: Sequence[bool]
) -> list[Derivation]:
    """Early edits go from the inside out, and late ones from the outside in.

    So each finds the operators above it just as one of the two parses has them.
    """

    def turn(i: int) -> tuple[bool, float]:
        depth = len((differences[i].late if late[i] else differences[i].early) or ())
        inside = depth + 0.5 * (not differences[i].is_operator)
        return late[i], inside if late[i] else -inside

    return [found for i in sorted(range(len(late)), key=turn) if (found := outcomes[i][late[i]])]


def _short_of_proof(
    differences: Sequence[Difference], outcomes: Sequence[_Outcome], fixed: Sequence[Derivation]
) -> Label | None:
    """Edits in different places do not make up for one another. Two that oppose might."""
    opposed = (*_DENYING, Relation.COVER)
    opposing = [i for i, each in enumerate(differences) if each.fact.relation in opposed]
    if len(opposing) + sum(each.relation in _DENYING for each in fixed) > 1:
        return None
    if any(each.one_scene and each.relation is Relation.EXCLUSIVE for each in fixed):
        return Label.NOT_ENTAILMENT  # In one scene, "an animal" may be the horse that was ridden.
    if not opposing or any(each.relation is Relation.INDEPENDENT for each in fixed):
        return Label.NEUTRAL
    # "Some dog barked" and "some dog did not" can both hold, but a reader may think of one dog.
    survives = any(found and found.relation in _DENYING for found in outcomes[opposing[0]])
    edit = differences[opposing[0]]
    # "Cannot" says more than "does not", and so may deny what lies outside the clause: "is able".
    is_sure = (
        survives and edit.is_operator and not (fixed and edit.fact.relation is Relation.EXCLUSIVE)
    )
    return Label.NEUTRAL if is_sure else Label.NOT_ENTAILMENT
