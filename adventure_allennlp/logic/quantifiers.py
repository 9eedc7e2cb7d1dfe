"""What one quantifier is to another in the same place, and one modal to another."""

from adventure_allennlp.knowledge.operators import DUTIES, QUANTIFIERS, SHARES, Quantifier
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.logic.algebra import converse, join_all, relation_of_sets

_ALL_SHARES = frozenset(SHARES)
_OPPOSITE = dict(zip(SHARES, reversed(SHARES), strict=True))
_STATES = frozenset().union(*DUTIES.values())


def quantifier_relation(old: Quantifier, new: Quantifier) -> Relation | None:
    """Taking the noun to name at least one thing, so that "every" says more than "some"."""
    if old.name == new.name and old.name:
        return Relation.EQUIVALENT
    if old.shares and new.shares:
        relation = relation_of_sets(old.shares, new.shares, _ALL_SHARES)
        if old.exact and new.exact:
            return relation
        if relation is Relation.EQUIVALENT:  # "Both" says all that "all" does, and more.
            return Relation.ENTAILED if new.exact else Relation.ENTAILING if old.exact else None
        return Relation.EXCLUSIVE if relation is Relation.NEGATED else relation
    if old.some and new.shares:
        from_some = quantifier_relation(QUANTIFIERS["some"], new)
        found = join_all([Relation.ENTAILED, from_some or Relation.INDEPENDENT])
        return next(iter(found)) if len(found) == 1 else None
    if new.some and old.shares:
        backwards = quantifier_relation(new, old)
        return backwards and converse(backwards)
    return None


def with_not(quantifier: Quantifier) -> Quantifier:
    """The quantifier and a "not" after it, as one: "every ... not" is "no"."""
    shares = quantifier.shares and frozenset(_OPPOSITE[share] for share in quantifier.shares)
    return quantifier._replace(name=f"{quantifier.name} ... not", shares=shares, some=False)


def modal_relation(old: str, new: str) -> Relation | None:
    """Between modals of duty and permission, with any "not": "must", "need not", "can not"."""
    if old not in DUTIES or new not in DUTIES:
        return None
    return relation_of_sets(DUTIES[old], DUTIES[new], _STATES)
