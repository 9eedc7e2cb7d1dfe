"""Every quantity in a text."""

import re
from dataclasses import replace

from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.quantities.amounts import find_amounts, find_ordinals
from adventure_allennlp.language.quantities.english import fold
from adventure_allennlp.language.quantities.moments import MONTHS, find_moments
from adventure_allennlp.language.quantities.numerals import MULTIPLIERS, ORDINALS, SMALL, TENS
from adventure_allennlp.language.quantities.quantity import Quantity, relate

_MOMENT_WORDS = frozenset([*MONTHS, "noon", "midday"])
_NUMBER_WORDS = frozenset([*SMALL, *TENS, *ORDINALS, *MULTIPLIERS])
# "A" is a number only in the likes of "within a week".
_BOUNDED_ARTICLE = re.compile(r"(?:than|least|most|in|er|to|ly|out|und) an? ")
_BRACKET = re.compile(r"(?:[a-z]+ )?\(")
_WORD = re.compile("[a-z]+")
_DIGIT = re.compile(r"\d")


def find_quantities(text: str) -> list[Quantity]:
    """The quantities that can be read for sure, in order and not overlapping."""
    folded = fold(text)
    words, has_digit = set(_WORD.findall(folded)), _DIGIT.search(folded)
    found: list[Quantity] = []
    taken = bytearray(len(text))
    if has_digit or words & _MOMENT_WORDS:
        for start, end, moment in find_moments(text, folded):
            taken[start:end] = b"\1" * (end - start)
            found += [moment] if moment else []
    if has_digit or words & _NUMBER_WORDS or _BOUNDED_ARTICLE.search(folded):
        amounts = [*find_amounts(text, folded), *find_ordinals(text, folded)]
        found += [each for each in amounts if not any(taken[each.start : each.end])]
    return _reconciled(sorted(found, key=lambda each: each.start), folded)


def _reconciled(found: list[Quantity], folded: str) -> list[Quantity]:
    """Deals with neighbours that say one thing between them."""
    kept: list[Quantity] = []
    for previous, this in zip([None, *found], found, strict=False):
        if previous is None:
            kept.append(this)
            continue
        gap = folded[previous.end : this.start].strip()
        is_last = bool(kept) and kept[-1].start == previous.start
        if this.start < previous.end:
            if is_last:
                kept.pop()
        elif is_last and _BRACKET.fullmatch(gap):
            closing = re.compile(r" ?\)").match(folded, this.end)
            if closing and gap == "(" and _repeats(previous, this):  # "five percent (5%)"
                kept[-1] = replace(previous, end=closing.end(), editable=False)
            else:  # "5 miles (8 km)", "23 pupils (46%)"
                kept[-1:] = [replace(each, editable=False) for each in (previous, this)]
        else:
            kept.append(this)
    return kept


def _repeats(first: Quantity, second: Quantity) -> bool:
    if relate(first, second) is Relation.EQUIVALENT:
        return True
    return first.scale == second.scale and {*first.values.ends()} == {*second.values.ends()}
