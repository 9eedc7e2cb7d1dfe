"""Matching the units of two views, in order."""

from itertools import takewhile

from adventure_allennlp.logic.explaining.units import AMOUNT, Unit
from adventure_allennlp.logic.explaining.vocabulary import Vocabulary

# Past the units that both share at each end, no more than this many are aligned.
MAX_UNITS = 60

_GAP, _RELATED, _ALIKE, _NEVER = 1.0, 0.5, 1.9, 3.0
# "In the park" is matched with "in the park" before "in the city".
_OTHER_OBJECT = 0.1
_Pairs = list[tuple[Unit, Unit]]


def align(old: list[Unit], new: list[Unit], vocabulary: Vocabulary) -> _Pairs:
    """The pairs of a cheapest alignment. The units that are left out were dropped or added."""
    start = list(takewhile(lambda pair: _is_same(*pair), zip(old, new, strict=False)))
    olds, news = old[len(start) :], new[len(start) :]
    end: _Pairs = []
    while olds and news and _is_same(olds[-1], news[-1]):
        end.insert(0, (olds.pop(), news.pop()))
    if max(len(olds), len(news)) > MAX_UNITS:
        return []
    return [*start, *_cheapest(olds, news, vocabulary), *end]


def _cheapest(olds: list[Unit], news: list[Unit], vocabulary: Vocabulary) -> _Pairs:
    row: list[tuple[float, _Pairs]] = [(_GAP * j, []) for j in range(len(news) + 1)]
    for old in olds:
        above, row = row, [(row[0][0] + _GAP, [])]
        for j, new in enumerate(news):
            cost, pairs = min(row[j], above[j + 1], key=lambda cell: cell[0])
            matched = above[j][0] + _cost(old, new, vocabulary), [*above[j][1], (old, new)]
            row.append(matched if matched[0] < cost + _GAP else (cost + _GAP, pairs))
    return row[-1][1]


def _cost(old: Unit, new: Unit, vocabulary: Vocabulary) -> float:
    one_word = len(old.words) == len(new.words) == 1
    if old.key == new.key or (one_word and old.word.lower == new.word.lower):
        return 0.0 if _is_same(old, new) and old.word.dep == new.word.dep else _OTHER_OBJECT
    if vocabulary.has(old.key, new.key):
        return _RELATED
    if old.pos != new.pos and not (old.word.dep == new.word.dep == "amod"):
        return _NEVER
    if old.pos == AMOUNT or vocabulary.relation(old.key, new.key, old.pos):
        return _RELATED
    return _ALIKE if old.word.dep == new.word.dep else _NEVER


def _is_same(old: Unit, new: Unit) -> bool:
    objects = {(noun := unit.word.child("pobj")) and noun.lemma for unit in (old, new)}
    return old.key == new.key and len(objects) == 1
