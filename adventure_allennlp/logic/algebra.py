"""The seven relations between sets, and their join (MacCartney and Manning 2009)."""

from collections.abc import Iterable, Set
from functools import cache, reduce
from itertools import product

from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.pairs import Label

# What may hold, where a chain of edits does not settle on one relation.
Relations = frozenset[Relation]

SAME: Relations = frozenset([Relation.EQUIVALENT])

_CONVERSES = {Relation.ENTAILED: Relation.ENTAILING, Relation.ENTAILING: Relation.ENTAILED}
_ENTAILING = {Relation.EQUIVALENT, Relation.ENTAILED}
_CONTRADICTING = {Relation.NEGATED, Relation.EXCLUSIVE}


def converse(relation: Relation) -> Relation:
    """What the old is to the new."""
    return _CONVERSES.get(relation, relation)


def relation_of_sets(old: Set[object], new: Set[object], everything: Set[object]) -> Relation:
    """Neither set may be empty, or be everything."""
    if old == new:
        return Relation.EQUIVALENT
    if old < new or new < old:
        return Relation.ENTAILED if old < new else Relation.ENTAILING
    if old | new == everything:
        return Relation.COVER if old & new else Relation.NEGATED
    return Relation.INDEPENDENT if old & new else Relation.EXCLUSIVE


@cache
def _join_table() -> dict[tuple[Relation, Relation], set[Relation]]:
    """Three sets cut a world into eight regions. Every way to leave some of them empty is tried."""
    table: dict[tuple[Relation, Relation], set[Relation]] = {}
    for filled in product((False, True), repeat=8):
        world = {region for region in range(8) if filled[region]}
        x, y, z = sets = [{region for region in world if region >> bit & 1} for bit in range(3)]
        if all(each and each != world for each in sets):
            first, second = relation_of_sets(x, y, world), relation_of_sets(y, z, world)
            table.setdefault((first, second), set()).add(relation_of_sets(x, z, world))
    return table


@cache
def join(so_far: Relations, then: Relation) -> Relations:
    """What may hold after one more edit.

    Projection gives INDEPENDENT wherever it can promise nothing, so after that anything may hold.
    """
    if so_far == SAME:
        return frozenset([then])
    if then is Relation.EQUIVALENT:
        return so_far
    if then is Relation.INDEPENDENT or Relation.INDEPENDENT in so_far:
        return frozenset(Relation)
    return frozenset().union(*(_join_table()[first, then] for first in so_far))


def join_all(relations: Iterable[Relation]) -> Relations:
    return reduce(join, relations, SAME)


def label_of(relations: Set[Relation]) -> Label | None:
    """The label that all of these agree on."""
    if relations <= _ENTAILING:
        return Label.ENTAILMENT
    if relations <= _CONTRADICTING:
        return Label.CONTRADICTION
    if not relations.isdisjoint(_ENTAILING):
        return None
    return Label.NEUTRAL if relations.isdisjoint(_CONTRADICTING) else Label.NOT_ENTAILMENT
