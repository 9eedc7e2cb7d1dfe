"""Projecting an edit through the operators above it, and saying why."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from adventure_allennlp.knowledge.operators import Operator
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.logic.algebra import converse, join_all
from adventure_allennlp.pairs.step import Step

# The operators between a place and the root, innermost first.
Context = tuple[Operator, ...]

ONE_SCENE = "one_scene"
GOLD_LABEL = "gold_label"

# Derivations recur, and a training set's worth must fit in memory.
_SHARED = 100_000
_REASONS = {
    Relation.EQUIVALENT: "'{old}' and '{new}' say the same",
    Relation.ENTAILED: "'{old}' says more than '{new}'",
    Relation.ENTAILING: "'{new}' says more than '{old}'",
    Relation.EXCLUSIVE: "'{old}' and '{new}' exclude each other",
    Relation.NEGATED: "just one of '{old}' and '{new}' holds",
    Relation.COVER: "one of '{old}' and '{new}' holds, or both",
    Relation.INDEPENDENT: "neither of '{old}' and '{new}' settles the other",
}


class Fact(NamedTuple):
    """An edit by itself. `reason` says why its sides have their relation, and reads either way."""

    old: str
    new: str
    relation: Relation
    reason: str = ""
    # Whether that relation already takes both sentences to tell of one scene.
    one_scene: bool = False

    def reversed(self) -> "Fact":
        return self._replace(old=self.new, new=self.old, relation=converse(self.relation))


class Derivation(NamedTuple):
    """What the new sentence is to the old, and the steps that show it."""

    relation: Relation
    steps: tuple[Step, ...]

    @property
    def one_scene(self) -> bool:
        return any(step.rests_on == ONE_SCENE for step in self.steps)


def project(relation: Relation, context: Context, *, one_scene: bool = True) -> Relation | None:
    """The sentences' relation. It is INDEPENDENT if none survives, and None if that is unknown."""
    for operator in context:
        projected = (operator.in_one_scene if one_scene else operator.strict)[relation]
        if projected is None:
            return None
        relation = projected
    return relation


def blocker(relation: Relation, context: Context) -> Operator | None:
    """The operator under which a relation is no longer known."""
    return next((op for n, op in enumerate(context, 1) if not project(relation, context[:n])), None)


def without_rivals(context: Context) -> Context:
    """For an edit that denies the old words outright, so that no rival can hold beside them."""
    return tuple(each for each in context if not each.allows_rivals)


@lru_cache(_SHARED)
def derive(fact: Fact, context: Context) -> Derivation | None:
    """One step. It rests on the convention of one scene only where strict logic gives less."""
    relation = project(fact.relation, context)
    if relation is None:
        return None
    one_scene = fact.one_scene or relation != project(fact.relation, context, one_scene=False)
    reason = fact.reason or _REASONS[fact.relation].format(old=fact.old, new=fact.new)
    step = Step(
        fact.old,
        fact.new,
        fact.relation.name.lower(),
        tuple(operator.word for operator in context if operator.word),
        relation.name.lower(),
        "; ".join([reason, *_effects(fact.relation, context)]),
        ONE_SCENE if one_scene else None,
    )
    return Derivation(relation, (step,))


def _effects(relation: Relation, context: Context) -> list[str]:
    """What each operator does that a reader would not expect."""
    effects = []
    for operator in context:
        after = operator.in_one_scene[relation] or relation
        name = f"'{operator.word}'" if operator.word else "a statement of this kind"
        if after is Relation.INDEPENDENT is not relation:
            effects.append(f"under {name}, neither sentence settles the other")
        elif after is Relation.COVER is not relation:
            effects.append(f"under {name}, both sentences can hold")
        elif after is not relation and (after is converse(relation) or relation is Relation.COVER):
            effects.append(f"{name} turns that round")
        relation = after
    return effects


def chained(derivations: Sequence[Derivation]) -> Derivation | None:
    """One edit after another, if their join is a single relation."""
    relations = join_all(each.relation for each in derivations)
    if len(relations) > 1:
        return None
    [relation] = relations
    return Derivation(relation, tuple(step for each in derivations for step in each.steps))


@lru_cache(_SHARED)
def backwards(steps: tuple[Step, ...]) -> tuple[Step, ...]:
    """The steps from the new sentence to the old."""

    def turned(name: str) -> str:
        return converse(Relation[name.upper()]).name.lower()

    return tuple(
        step._replace(
            old=step.new, new=step.old, words=turned(step.words), sentences=turned(step.sentences)
        )
        for step in reversed(steps)
    )
