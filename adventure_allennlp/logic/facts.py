"""The facts about words that edits start from, with their reasons."""

from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.logic.derivation import Fact


def word_fact(old: str, new: str, relation: Relation, pos: str = "n") -> Fact:
    """One word or phrase for another, each in its dictionary form."""
    narrow, broad = (old, new) if relation is Relation.ENTAILED else (new, old)
    if relation not in (Relation.ENTAILED, Relation.ENTAILING) or pos not in ("n", "v"):
        return Fact(old, new, relation)
    kind = f"{narrow} is a kind of {broad}" if pos == "n" else f"to {narrow} is a way to {broad}"
    return Fact(old, new, relation, kind)


def modifier_fact(modifier: str, head: str, *, added: bool) -> Fact:
    reason = f"'{modifier}' narrows '{head}'"
    if added:
        return Fact("", modifier, Relation.ENTAILING, reason)
    return Fact(modifier, "", Relation.ENTAILED, reason)


def negation_fact(old: str, new: str, negator: str = "not") -> Fact:
    return Fact(old, new, Relation.NEGATED, f"'{negator}' denies what follows it")


def order_fact(old: str, new: str) -> Fact:
    return Fact(old, new, Relation.EQUIVALENT, "the order of these words changes nothing")


def aside_fact(aside: str) -> Fact:
    """An aside is asserted apart from its sentence, so no operator within that bears on it."""
    return Fact(aside, "", Relation.ENTAILED, f"'{aside}' is a remark apart from the rest")
