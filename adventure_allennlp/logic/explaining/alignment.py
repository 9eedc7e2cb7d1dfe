"""Matching the units of two views, in order."""

from adventure_allennlp.logic.explaining.units import AMOUNT, Unit
from adventure_allennlp.logic.explaining.vocabulary import Vocabulary

# Past the units that both share at each end, no more than this many are aligned.
MAX_UNITS = 60

_GAP, _RELATED, _ALIKE, _NEVER = 1.0, 0.5, 1.9, 3.0
# "In the park" is matched with "in the park" before "in the city".
_OTHER_OBJECT = 0.1


def align(old: list[Unit], new: list[Unit], vocabulary: Vocabulary) -> list[tuple[Unit, Unit]]:
    """The pairs of a cheapest alignment. The units that are left out were dropped or added."""
    shortest = min(len(old), len(new))
    start = next((n for n in range(shortest) if not _is_same(old[n], new[n])), shortest)
    end = next(
        (n for n in range(shortest - start) if not _is_same(old[~n], new[~n])), shortest - start
    )
    olds, news = old[start : len(old) - end], new[start : len(new) - end]
    if max(len(olds), len(news)) > MAX_UNITS:
        return []
    return [
        *zip(old[:start], new[:start], strict=True),
        *_cheapest(olds, news, vocabulary),
        *zip(old[len(old) - end :], new[len(new) - end :], strict=True),
    ]


def _cheapest(
    olds: list[Unit], news: list[Unit], vocabulary: Vocabulary
) -> list[tuple[Unit, Unit]]:
    # Each cell has the cost so far, and the pairs as a linked list.
    row: list[tuple[float, tuple]] = [(_GAP * j, ()) for j in range(len(news) + 1)]
    for old in olds:
        above, row = row, [(row[0][0] + _GAP, ())]
        for j, new in enumerate(news):
            cost, pairs = min(row[j], above[j + 1], key=lambda cell: cell[0])
            matched = above[j][0] + _cost(old, new, vocabulary)
            row.append(
                (matched, (above[j][1], old, new))
                if matched < cost + _GAP
                else (cost + _GAP, pairs)
            )
    found, link = [], row[-1][1]
    while link:
        link, old, new = link
        found.append((old, new))
    return found[::-1]


def _cost(old: Unit, new: Unit, vocabulary: Vocabulary) -> float:
    if old.key == new.key or (
        old.word.lower == new.word.lower and len(old.words) == len(new.words) == 1
    ):
        return 0.0 if _is_same(old, new) and old.word.dep == new.word.dep else _OTHER_OBJECT
    if vocabulary.has(old.key, new.key):
        return _RELATED
    if old.pos != new.pos and not (old.word.dep == new.word.dep == "amod"):
        return _NEVER
    if old.pos == AMOUNT or vocabulary.relation(old.key, new.key, old.pos):
        return _RELATED
    return _ALIKE if old.word.dep == new.word.dep else _NEVER


def _is_same(old: Unit, new: Unit) -> bool:
    return old.key == new.key and _object(old) == _object(new)


def _object(unit: Unit) -> str | None:
    target = unit.word.child("pobj")
    return target.lemma if target else None
