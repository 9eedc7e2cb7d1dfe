"""Tasks that only tell "entailed" from "not entailed", and how their labels meet three-class ones.

HANS calls the negative class `not_entailment`, and SciTail calls it `neutral`.
"""

from collections.abc import Iterable
from dataclasses import replace

from adventure_allennlp.pairs.pair import NEGATIVE, Label, Pair


def settled(pairs: Iterable[Pair]) -> list[Pair]:
    """A set, ready to be scored by `Pair.right_labels`.

    Where people's labels are only entailment and neutral, neutral is all that is not entailed.
    A generated pair already says what is right for it.
    """
    pairs = list(pairs)
    given = {pair.label for pair in pairs if pair.label and not pair.rule}
    if given != {Label.ENTAILMENT, Label.NEUTRAL}:
        return pairs
    return [
        replace(pair, also_right=NEGATIVE) if pair.label in NEGATIVE and not pair.rule else pair
        for pair in pairs
    ]


def meanings(model_labels: Iterable[Label]) -> list[Label]:
    """A model's classes, as they meet `Pair.right_labels`: of two, neutral is "not entailed"."""
    labels = list(model_labels)
    return [fold(label) for label in labels] if negative_label(labels) else labels


def negative_label(labels: Iterable[Label | None]) -> Label | None:
    """What a model or training set with these labels calls "not entailed". None with three."""
    present = set(labels)
    if Label.NOT_ENTAILMENT in present:
        return Label.NOT_ENTAILMENT
    return Label.NEUTRAL if present == {Label.ENTAILMENT, Label.NEUTRAL} else None


def fold(label: Label | str | None) -> Label:
    """`entailment`, or `not_entailment` for any other label."""
    return Label.ENTAILMENT if label == Label.ENTAILMENT else Label.NOT_ENTAILMENT
