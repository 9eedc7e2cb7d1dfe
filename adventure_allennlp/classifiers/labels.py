"""What a model's classes mean: by their names, by the user's word, or by how the model acts."""

import logging
from collections.abc import Callable, Mapping, Sequence
from itertools import permutations
from pathlib import Path

import numpy as np

from adventure_allennlp.classifiers.classifier import Classifier
from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Label, Pair, read_pairs
from adventure_allennlp.pairs.labels import LabelNames, LabelParser
from adventure_allennlp.pairs.two_class import meanings

logger = logging.getLogger(__name__)

Order = tuple[Label, ...]
Scorer = Callable[[list[Pair]], np.ndarray]

NO_AND_YES = [Label.NOT_ENTAILMENT, Label.ENTAILMENT]
_USUAL = {2: NO_AND_YES, 3: [Label.ENTAILMENT, Label.NEUTRAL, Label.CONTRADICTION]}
_CLEAR_ON_PLAIN_PAIRS = 0.8
# Another order is "far better" when it is this good, this much better, and not so by chance.
_GOOD, _FAR_HIGHER, _STANDARD_ERRORS = 0.6, 0.25, 3
_ENOUGH_PAIRS = 10_000


def own_labels(names: Sequence[object]) -> list[Label] | None:
    """The labels that a model's names for its classes spell, if they do."""
    try:
        return _if_sound([LabelParser()(name) for name in names])
    except InputError:
        return None


def find_labels(
    model: str, names: Sequence[object], given: LabelNames | str | None, score: Scorer
) -> list[Label]:
    """The labels of classes with these `names`. The user's go in order, or by those names."""
    own = own_labels(names)
    problem = f"The model {model} calls its classes {', '.join(map(str, names[:6]))}"
    if not given:
        if own is None:
            raise InputError(f"{problem}. {_advice(len(names), score)}")
        return own
    given = given.split(",") if isinstance(given, str) else given
    by_name = isinstance(given, Mapping) and all(name in given for name in names)
    keys = names if by_name else range(len(names))
    if len(given) != len(names) or not (labels := _if_sound([*map(LabelParser(given), keys)])):
        raise InputError(
            f"{problem}, and was given the labels {','.join(given)}. Give --model-labels a "
            f"different label for each of the {len(names)}, one of them entailment."
        )
    if own != labels and (order := plain_order(labels, score)) and order != labels:
        raise InputError(
            f"The model {model} was given the labels {','.join(labels)}, but its answers to plain "
            f"pairs point to --model-labels {','.join(order)}. Give that instead."
        )
    if own and own != labels:
        logger.warning("%s. They are read as %s, as you asked.", problem, ",".join(labels))
    return labels


def plain_order(labels: Sequence[Label], score: Scorer) -> list[Label] | None:
    """The order of `labels` in which the model answers plain pairs rightly, if there is one."""
    best, accuracy = max(_plain_scores(labels, score).items(), key=lambda each: each[1])
    return list(best) if accuracy >= _CLEAR_ON_PLAIN_PAIRS else None


def plain_pairs() -> list[Pair]:
    """A few pairs that any NLI model should get right."""
    return list(read_pairs(Path(__file__).with_name("plain_pairs.tsv")))


def require_label_order(
    model: Classifier,
    pairs: Sequence[Pair],
    probabilities: np.ndarray | Sequence[np.ndarray],
    name: str = "",
    renamed: bool = False,
) -> list[Label] | None:
    """Stop if the model's classes, or labels that the user `renamed`, are probably out of order.

    Hard data can look the same. So where the model proves its order on plain pairs, and the data
    spells its own labels, this only warns, and returns the order that would score higher.
    """
    if not (found := _far_better_order(model.labels, pairs, np.asarray(probabilities))):
        return None
    order, finding = found[0], f"The model {name}".strip() + f" {found[1]}"
    if not _proves_its_order(model, order):
        raise InputError(
            f"{finding}. Give --model-labels {','.join(order)}, or correct the data's labels "
            "(--label-names, if they are numbers)."
        )
    finding += ", though its own order is sound"
    if renamed:
        raise InputError(
            f"{finding}. Correct --label-names or, if it is right, spell the labels in the file."
        )
    logger.warning("%s. Unless these pairs were chosen to be hard, check their labels.", finding)
    return list(order)


def _proves_its_order(model: Classifier, rival: Order) -> bool:
    if getattr(model, "learned_its_labels", False):
        return True
    right = _plain_scores(model.labels, model.probabilities)
    return right[tuple(model.labels)] > right[rival]


def _plain_scores(labels: Sequence[Label], score: Scorer) -> dict[Order, float]:
    """The accuracy on plain pairs of each order."""
    pairs = plain_pairs()
    try:
        return {o: r.mean() for o, r in _right_by_order(labels, pairs, score(pairs)).items()}
    except InputError:  # A function may know only the user's own pairs.
        return dict.fromkeys(permutations(labels), 0)


def _advice(classes: int, score: Scorer) -> str:
    """How to name unknown classes, with the order that the answers to plain pairs point to."""
    if classes not in _USUAL:
        return "Give an NLI classifier, which has two or three."
    if order := plain_order(_USUAL[classes], score):
        return f"Its answers to plain pairs point to --model-labels {','.join(order)}. Give that."
    return (
        "It does not answer plain pairs as an NLI classifier would. If it is one, name its "
        f"classes in order, as in --model-labels {','.join(_USUAL[classes])}."
    )


def _far_better_order(
    labels: Sequence[Label], pairs: Sequence[Pair], rows: np.ndarray
) -> tuple[Order, str] | None:
    """The order, and its figures. Generated pairs are meant to be hard: they are left out."""
    known = [i for i, pair in enumerate(pairs) if pair.label and not pair.rule]
    if not (known := known[:: 1 + len(known) // _ENOUGH_PAIRS]):
        return None
    pairs = [pairs[i] for i in known]
    right = _right_by_order(labels, pairs, rows[known])
    best = max(right, key=lambda order: right[order].sum())
    now, better = right[tuple(labels)], right[best]
    noise = _STANDARD_ERRORS * np.sqrt((better != now).sum())
    # On a challenge set a model can give one wrong answer throughout, which renaming would "mend".
    commonest = _is_right(labels, pairs).mean(0).max()
    is_far_better = better.sum() - now.sum() > max(_FAR_HIGHER * len(pairs), noise)
    if not is_far_better or better.mean() < max(_GOOD, commonest + 0.1):
        return None
    return best, (
        f"gets {now.mean():.0%} right with its classes read as {','.join(labels)}, and would get "
        f"{better.mean():.0%} as {','.join(best)}"
    )


def _right_by_order(
    labels: Sequence[Label], pairs: Sequence[Pair], rows: np.ndarray
) -> dict[Order, np.ndarray]:
    """Which answers are right, for each way to give the model's classes these labels."""
    is_right, answers = _is_right(labels, pairs), rows.argmax(1)
    return {
        tuple(labels[i] for i in order): is_right[range(len(pairs)), np.array(order)[answers]]
        for order in permutations(range(len(labels)))
    }


def _is_right(labels: Sequence[Label], pairs: Sequence[Pair]) -> np.ndarray:
    meant = meanings(labels)
    return np.array([[label in pair.right_labels for label in meant] for pair in pairs])


def _if_sound(found: Sequence[Label | None]) -> list[Label] | None:
    labels = [label for label in found if label]
    return labels if Label.ENTAILMENT in labels and len(set(labels)) == len(found) > 1 else None
