"""Premises that are longer than a model reads: splitting them, and combining the answers."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np

from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.resources import is_too_long_to_split

logger = logging.getLogger(__name__)

# The number of tokens that a model sees in each text.
TokenCounter = Callable[[list[str]], list[int]]

_OVERLAP = 0.25


def split_into_windows(text: str, room: int, count: TokenCounter) -> list[str]:
    """Runs of whole sentences, of at most `room` tokens, each starting within the one before."""
    pieces = list(_pieces(list(_sentences(text)), room, count))
    sizes = [size for _, size in pieces]
    windows, start, end = [], 0, 0
    while end < len(pieces):
        end += 1
        while end < len(pieces) and sum(sizes[start : end + 1]) <= room:
            end += 1
        windows.append(" ".join(piece for piece, _ in pieces[start:end]))
        # Keep the last sentence, and more up to the overlap, while the next one still fits.
        start = end - 1
        while start > 0 and sum(sizes[start - 1 : end]) <= _OVERLAP * room:
            start -= 1
        while start < end and sum(sizes[start : end + 1]) > room:
            start += 1
    return windows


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


def may_exceed(text: str, tokens: int) -> bool:
    """Spares most texts a count, since a token takes at least a byte."""
    return len(text.encode(errors="replace")) + 2 > tokens


def warn_of_cut(pair: Pair, field: str, tokens: int, kept: int, why: str) -> None:
    where = f"on line {pair.line}" if pair.line else f"{getattr(pair, field)[:30] + '...'!r}"
    logger.warning(
        "The %s %s has %d tokens, and the model reads the first %d (%s).",
        *(field, where, tokens, kept, why),
    )


def _pieces(texts: list[str], room: int, count: TokenCounter) -> Iterator[tuple[str, int]]:
    """Each text with its size. One that is too long for a window is cut up, at spaces if it can."""
    for text, tokens in zip(texts, count(texts), strict=True):
        size = tokens + 1  # A word can split differently after a space.
        if size <= room or len(text) == 1:
            yield text, size
            continue
        units, gap = (text.split(), " ") if re.search(r"\s", text) else (list(text), "")
        step = max(1, int(len(units) * _OVERLAP * room / size))
        parts = [gap.join(units[i : i + step]) for i in range(0, len(units), step)]
        yield from _pieces(parts, room, count)


@lru_cache(maxsize=64)  # A document comes with many hypotheses.
def _sentences(text: str) -> tuple[str, ...]:
    return tuple(filter(None, (each.text.strip() for each in _sentencizer()(text).sents)))


@cache
def _sentencizer() -> Any:
    import spacy

    pipeline = spacy.blank("en")
    pipeline.tokenizer.token_match = is_too_long_to_split
    pipeline.add_pipe("sentencizer")
    pipeline.max_length = 10**9  # The stock limit guards the parser's memory.
    return pipeline
