"""Tasks that only tell "entailed" from "not entailed", and how their labels meet three-class ones.

HANS calls the negative class `not_entailment`, and SciTail calls it `neutral`.
"""

from collections.abc import Iterable

from adventure_allennlp.pairs.pair import Label


def negative_label(labels: Iterable[Label | None]) -> Label | None:
    """What a model or training set with these labels calls "not entailed". None with three."""
    present = set(labels)
    if Label.NOT_ENTAILMENT in present:
        return Label.NOT_ENTAILMENT
    return Label.NEUTRAL if present == {Label.ENTAILMENT, Label.NEUTRAL} else None


def is_two_class(labels: Iterable[Label | None]) -> bool:
    """Whether a model or training set with these labels has one class for all "not entailed"."""
    return negative_label(labels) is not None


def is_two_class_set(labels: Iterable[Label | None], name: str) -> bool:
    """The same for a test set. SciTail's "neutral" is that class and MoNLI's is not, so labels
    alone cannot tell, and `name` holds whatever the set and its file are called.
    """
    present = set(labels)
    is_scitail = "scitail" in name.lower() and Label.CONTRADICTION not in present
    return is_scitail or Label.NOT_ENTAILMENT in present


def fold(label: Label | str | None) -> Label:
    """`entailment`, or `not_entailment` for any other label."""
    return Label.ENTAILMENT if label == Label.ENTAILMENT else Label.NOT_ENTAILMENT


def agree(one: Label | None, other: Label | None, *, two_class: bool = False) -> bool:
    """Whether two labels say the same, as far as the coarser of them tells."""
    if two_class or Label.NOT_ENTAILMENT in (one, other):
        return fold(one) == fold(other)
    return one == other


def scorable_labels(model_labels: Iterable[Label], two_class_set: bool = False) -> set[Label]:
    """The gold labels that a model has an answer for."""
    labels, negative = set(model_labels), set(Label) - {Label.ENTAILMENT}
    if (two_class_set or is_two_class(labels)) and labels & negative:
        return labels | negative
    return labels
