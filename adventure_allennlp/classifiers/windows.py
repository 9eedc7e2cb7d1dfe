"""Pairs that do not fit a model: the premise is read in windows, and one of them decides."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, chain
from typing import Any

import numpy as np

from adventure_allennlp.language.paragraphs import sentence_spans
from adventure_allennlp.pairs import Label, Pair

logger = logging.getLogger(__name__)


def score_in_windows(model: Any, pairs: Sequence[Pair]) -> np.ndarray:
    """A `Classifier`'s probabilities for pairs of any length."""
    too_long = {i for i, pair in enumerate(pairs) if not model.fits(pair)}
    model.windowed += len(too_long)
    groups = [windows(p, model.fits) if i in too_long else [p] for i, p in enumerate(pairs)]
    rows = model.score_fitting(list(chain.from_iterable(groups)))
    if not too_long:
        return rows
    by_pair = np.split(rows, list(accumulate(map(len, groups[:-1]))))
    return np.array([each[deciding_window(each, model.labels)] for each in by_pair])


def windows(pair: Pair, fits: Callable[[Pair], bool]) -> list[Pair]:
    """The pair with runs of whole sentences as premises, each starting with the last one's end."""

    def has_room(text: str) -> bool:
        # However long the hypothesis, the premise keeps a quarter of the window.
        return fits(Pair(text, pair.hypothesis)) or fits(Pair(text, " ".join([text] * 3)))

    sentences = (pair.premise[start:end] for start, end in sentence_spans(pair.premise))
    runs: list[list[str]] = [[]]
    for piece in (piece for sentence in sentences for piece in _pieces(sentence, has_room)):
        if runs[-1] and not has_room(" ".join([*runs[-1], piece])):
            runs.append(runs[-1][-1:] if has_room(f"{runs[-1][-1]} {piece}") else [])
        runs[-1].append(piece)
    found = [replace(pair, premise=" ".join(run)) for run in runs]
    if not all(map(fits, found)):
        where = f"on line {pair.line}" if pair.line else repr(f"{pair.hypothesis[:30]}...")
        logger.warning("The hypothesis %s is too long, and the model reads its start.", where)
    return found


def deciding_window(rows: np.ndarray, labels: Sequence[Label]) -> int:
    """Which window's probabilities stand for the whole premise.

    What a part entails, the whole entails, and so for contradiction. Entailment goes first, since
    models often call unrelated text a contradiction. Failing both, the nearest to entailing it.
    """
    for label in (Label.ENTAILMENT, Label.CONTRADICTION):
        if label in labels and (says := rows.argmax(1) == labels.index(label)).any():
            return int((rows[:, labels.index(label)] * says).argmax())
    return (
        int(rows[:, labels.index(Label.ENTAILMENT)].argmax()) if Label.ENTAILMENT in labels else 0
    )


def _pieces(text: str, has_room: Callable[[str], bool]) -> Iterator[str]:
    """The text itself, or else its quarters, split at spaces where it has them."""
    if len(text) == 1 or has_room(text):
        yield text
        return
    units, gap = (words, " ") if len(words := text.split()) > 1 else (list(text.strip()), "")
    step = max(1, len(units) // 4)
    for start in range(0, len(units), step):
        yield from _pieces(gap.join(units[start : start + step]), has_room)
