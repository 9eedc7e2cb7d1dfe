"""What one amount is to another in the same place."""

from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.quantities import Kind, Monotony, Quantity, relate
from adventure_allennlp.logic.contexts import BOUND
from adventure_allennlp.logic.derivation import Context, Fact

_REASONS = {
    Relation.EQUIVALENT: "'{old}' is the same as '{new}'",
    Relation.ENTAILED: "'{old}' lies within '{new}'",
    Relation.ENTAILING: "'{new}' lies within '{old}'",
    Relation.EXCLUSIVE: "no value is both '{old}' and '{new}'",
    Relation.NEGATED: "every value is either '{old}' or '{new}', and none is both",
    Relation.COVER: "'{old}' and '{new}' overlap",
    Relation.INDEPENDENT: "'{old}' and '{new}' overlap",
}


def between(old: Quantity | None, new: Quantity | None, above: Context) -> Context:
    """The operators that bear on these two, of those over an amount."""
    if old and new and Monotony.PLAIN not in (old.monotony, new.monotony):
        return above
    return tuple(each for each in above if each is not BOUND)


def amount_fact(old: Quantity, new: Quantity, old_text: str, new_text: str) -> Fact | None:
    """The relation of their sets. It holds of sentences only if they tell of one amount."""
    relation = relate(old, new)
    if relation is None:
        return None
    monotonies = {old.monotony, new.monotony}
    if old.kind is Kind.COUNT:  # In strict logic, whoever has five dogs has three.
        one_scene = Monotony.PLAIN in monotonies and not (
            Monotony.LOWER in monotonies and relation in (Relation.ENTAILED, Relation.ENTAILING)
        )
    else:  # And whoever paid $5 may also have paid $6.
        one_scene = relation in (Relation.EXCLUSIVE, Relation.NEGATED)
    reason = _REASONS[relation].format(old=old_text, new=new_text)
    return Fact(
        old_text, new_text, relation, reason, one_scene and relation is not Relation.EQUIVALENT
    )
