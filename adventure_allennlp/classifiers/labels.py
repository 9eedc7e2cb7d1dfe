"""What a model's classes mean: by their names, by the user's word, or by how the model acts."""

import logging
from collections.abc import Callable, Sequence
from itertools import permutations
from pathlib import Path

import numpy as np

from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Label, Pair, read_pairs
from adventure_allennlp.pairs.labels import LabelNames, LabelParser
from adventure_allennlp.pairs.two_class import agree, is_two_class

logger = logging.getLogger(__name__)

_USUAL = {
    2: (Label.ENTAILMENT, Label.NOT_ENTAILMENT),
    3: (Label.ENTAILMENT, Label.NEUTRAL, Label.CONTRADICTION),
}
_CLEAR_ON_PLAIN_PAIRS = 0.8
# Another order is "far higher" when it is this good, this much better, and not so by chance.
_GOOD, _FAR_HIGHER, _STANDARD_ERRORS = 0.6, 0.25, 3


def own_labels(names: Sequence[object]) -> list[Label] | None:
    """The labels that a model's names for its classes spell, if they do."""
    try:
        return _if_sound([LabelParser()(name) for name in names])
    except InputError:
        return None


def given_labels(model: str, names: Sequence[object], given: LabelNames | str) -> list[Label]:
    """The user's labels for a model's classes: in order, or by the model's `names` for them."""
    given = given.split(",") if isinstance(given, str) else given
    parse = LabelParser(given)
    labels = None
    if len(given) == len(names):
        keys = [
            name if name in given and not isinstance(given, Sequence) else i
            for i, name in enumerate(names)
        ]
        labels = _if_sound([parse(key) for key in keys])
    if labels is None:
        raise InputError(
            f"The model {model} has {len(names)} classes ({_listed(names)}), and was given the "
            f"labels {','.join(given)}. Give --model-labels a different label for each class, one "
            "of them entailment."
        )
    return labels


def unknown_labels(
    model: str, names: Sequence[object], score: Callable[[list[Pair]], np.ndarray]
) -> InputError:
    """The error that asks for labels, with the order that the answers to plain pairs point to."""
    problem = f"The model {model} calls its classes {_listed(names)}"
    if len(names) not in _USUAL:
        return InputError(f"{problem}. Give an NLI classifier, which has two or three.")
    pairs, usual = plain_pairs(), _USUAL[len(names)]
    order, correct = _best_order(usual, score(pairs), [pair.label for pair in pairs], False)
    if correct.mean() >= _CLEAR_ON_PLAIN_PAIRS:
        return InputError(
            f"{problem}, so name them in order. Its answers to {len(pairs)} plain pairs point to "
            f"--model-labels {','.join(order)} ({correct.sum()} right)."
        )
    return InputError(
        f"{problem}, and does not answer plain pairs as an NLI classifier would. If it is one, "
        f"name its classes in order, as in --model-labels {','.join(usual)}."
    )


def plain_pairs() -> list[Pair]:
    """A few pairs that any NLI model should get right."""
    return list(read_pairs(Path(__file__).with_name("plain_pairs.tsv")))


def warn_of_label_order(
    labels: Sequence[Label],
    probabilities: np.ndarray,
    gold: Sequence[Label | None],
    *,
    model: str = "",
    two_class: bool = False,
) -> list[Label] | None:
    """If another order of `labels` would score far higher, log a warning and return that order."""
    known = [i for i, label in enumerate(gold) if label is not None]
    gold, probabilities = [gold[i] for i in known], np.asarray(probabilities)[known]
    two_class = two_class or is_two_class(labels)
    order, better = _best_order(labels, probabilities, gold, two_class)
    now = _correct(labels, probabilities, gold, two_class)
    gain = int(better.sum() - now.sum())
    if gain <= max(_FAR_HIGHER * len(gold), _STANDARD_ERRORS * np.sqrt((better != now).sum())):
        return None
    # On a challenge set a model can give one wrong answer throughout, which renaming would "mend".
    commonest = max(
        np.mean([agree(g, label, two_class=two_class) for g in gold]) for label in labels
    )
    if better.mean() < max(_GOOD, commonest + 0.1):
        return None
    logger.warning(
        "%s gets %.0f%% right with its classes read as %s, and would get %.0f%% as %s. Check "
        "--model-labels, and --label-names if the data numbers its labels.",
        *(f"The model {model}".strip(), 100 * now.mean(), ",".join(labels)),
        *(100 * better.mean(), ",".join(order)),
    )
    return order


def _best_order(
    labels: Sequence[Label], rows: np.ndarray, gold: Sequence[Label | None], two_class: bool
) -> tuple[list[Label], np.ndarray]:
    tried = [(list(o), _correct(o, rows, gold, two_class)) for o in permutations(labels)]
    return max(tried, key=lambda each: each[1].sum())


def _correct(
    labels: Sequence[Label], rows: np.ndarray, gold: Sequence[Label | None], two_class: bool
) -> np.ndarray:
    answers = zip(rows.argmax(1).tolist(), gold, strict=True)
    return np.array([agree(labels[i], label, two_class=two_class) for i, label in answers], bool)


def _if_sound(found: Sequence[Label | None]) -> list[Label] | None:
    labels = [label for label in found if label]
    return labels if Label.ENTAILMENT in labels and len(set(labels)) == len(found) > 1 else None


def _listed(names: Sequence[object]) -> str:
    return ", ".join(map(str, names[:6])) + (" and more" if len(names) > 6 else "")
