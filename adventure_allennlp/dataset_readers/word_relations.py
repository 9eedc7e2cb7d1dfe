"""How each word of a premise stands to each word of its hypothesis.

After Chen et al. 2018, "Neural Natural Language Inference Models Enhanced with External
Knowledge". Stored models were trained on these exact features: add a new kind beside them, and
never change one.
"""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np

from adventure_allennlp.knowledge.nltk_wordnet import nltk_wordnet


class WordLink(IntEnum):
    """Bit positions. A hypernym is a hypothesis word more general than the premise word."""

    SAME_WORD = 0
    SAME_LEMMA = 1  # Of content words only.
    SYNONYM = 2
    HYPERNYM = 3
    HYPONYM = 4
    SIBLING = 5
    ANTONYM = 6
    COUSIN = 7
    DERIVED = 8
    # These also count rare senses.
    LOOSE_SYNONYM = 9
    LOOSE_HYPERNYM = 10
    LOOSE_HYPONYM = 11
    LOOSE_SIBLING = 12
    PREMISE_WORD_NEGATED = 13
    HYPOTHESIS_WORD_NEGATED = 14


_COMMON_SENSES = 2
_NEGATORS = {"not", "n't", "no", "never", "nobody", "none", "nothing", "neither", "nor", "without"}
_CLAUSE_ENDS = {".", ";", "!", "?", "but", "while", "because", "although"}
# WordNet knows these as vitamin A, the inch, helium and so on.
_FUNCTION_WORDS = _NEGATORS | {
    *("a", "an", "the", "in", "at", "as", "by", "of", "to", "or", "so", "there", "while", "who"),
    *("i", "me", "he", "it", "its", "us", "his", "'s"),
    *("am", "are", "is", "was", "were", "be", "been", "being", "do", "does", "did", "has", "have"),
}

Senses = frozenset[str]


class _Meaning(NamedTuple):
    senses: Senses
    parents: Senses
    ancestors: Senses


class _Word(NamedTuple):
    lemmas: frozenset[str]
    common: _Meaning
    loose: _Meaning
    near_ancestors: Senses
    antonyms: Senses
    derived: Senses


def relate_words(premise: Sequence[str], hypothesis: Sequence[str]) -> np.ndarray:
    """A (premise length, hypothesis length) array of `WordLink` bits, for lower-case words."""
    codes = np.zeros((len(premise), len(hypothesis)), dtype=np.int16)
    columns = [(j, word, _look_up(word) is not None) for j, word in enumerate(hypothesis)]
    for i, left in enumerate(premise):
        left_known = _look_up(left) is not None
        for j, right, right_known in columns:
            if left == right:
                codes[i, j] = _SAME_CONTENT_WORD if left_known else _SAME_OTHER_WORD
            elif left_known and right_known and (code := _relate(left, right)):
                codes[i, j] = code
    if not _NEGATORS.isdisjoint(premise):
        codes[_negated(premise), :] |= 1 << WordLink.PREMISE_WORD_NEGATED
    if not _NEGATORS.isdisjoint(hypothesis):
        codes[:, _negated(hypothesis)] |= 1 << WordLink.HYPOTHESIS_WORD_NEGATED
    return codes


_SAME_OTHER_WORD = 1 << WordLink.SAME_WORD
_SAME_CONTENT_WORD = _SAME_OTHER_WORD | 1 << WordLink.SAME_LEMMA


def _negated(words: Sequence[str]) -> list[bool]:
    """A rough scope, which needs no parse: from a negator to the end of its clause."""
    flags, inside = [], False
    for word in words:
        inside = word in _NEGATORS or (inside and word not in _CLAUSE_ENDS)
        flags.append(inside)
    return flags


@lru_cache(maxsize=1_000_000)
def _relate(left: str, right: str) -> int:
    a, b = _look_up(left), _look_up(right)
    assert a and b
    if not a.lemmas.isdisjoint(b.lemmas):
        return 1 << WordLink.SAME_LEMMA
    overlaps = (
        (WordLink.SYNONYM, a.common.senses, b.common.senses),
        (WordLink.HYPERNYM, a.common.ancestors, b.common.senses),
        (WordLink.HYPONYM, a.common.senses, b.common.ancestors),
        (WordLink.SIBLING, a.common.parents, b.common.parents),
        (WordLink.ANTONYM, a.antonyms, b.loose.senses),
        (WordLink.ANTONYM, a.loose.senses, b.antonyms),
        (WordLink.COUSIN, a.near_ancestors, b.near_ancestors),
        (WordLink.DERIVED, a.derived, b.loose.senses),
        (WordLink.DERIVED, a.loose.senses, b.derived),
        (WordLink.LOOSE_SYNONYM, a.loose.senses, b.loose.senses),
        (WordLink.LOOSE_HYPERNYM, a.loose.ancestors, b.loose.senses),
        (WordLink.LOOSE_HYPONYM, a.loose.senses, b.loose.ancestors),
        (WordLink.LOOSE_SIBLING, a.loose.parents, b.loose.parents),
    )
    return sum({1 << relation for relation, one, other in overlaps if not one.isdisjoint(other)})


@lru_cache(maxsize=100_000)
def _look_up(word: str) -> _Word | None:
    if word in _FUNCTION_WORDS:
        return None
    wordnet = nltk_wordnet()
    by_pos = {pos: synsets for pos in "nvar" if (synsets := wordnet.synsets(word, pos))}
    if not by_pos:
        return None
    every = [synset for synsets in by_pos.values() for synset in synsets]
    common = [synset for synsets in by_pos.values() for synset in synsets[:_COMMON_SENSES]]
    lemmas = frozenset({word, *(wordnet.morphy(word, pos) for pos in by_pos)})
    parents = [parent for synset in common for parent in _parents(synset)]
    own = [lemma for synset in every for lemma in synset.lemmas() if lemma.name().lower() in lemmas]
    # "Tiny" is opposed to "large" through "small", the head of its cluster.
    heads = [lemma for parent in parents if parent.pos() == "a" for lemma in parent.lemmas()]
    return _Word(
        lemmas,
        _meaning(common),
        _meaning(every),
        near_ancestors=_names([*parents, *(up for parent in parents for up in _parents(parent))]),
        antonyms=_names(other.synset() for lemma in own + heads for other in lemma.antonyms()),
        derived=_names(
            other.synset()
            for lemma in own
            if lemma.synset() in common
            for other in lemma.derivationally_related_forms() + lemma.pertainyms()
        ),
    )


def _meaning(synsets: list[Any]) -> _Meaning:
    return _Meaning(
        _names(synsets),
        _names(parent for synset in synsets for parent in _parents(synset)),
        frozenset().union(*map(_ancestors, synsets)),
    )


@cache
def _parents(synset: Any) -> list[Any]:
    if synset.pos() == "s":
        return synset.similar_tos()
    return synset.hypernyms() + synset.instance_hypernyms()


@cache
def _ancestors(synset: Any) -> Senses:
    found: set[str] = set()
    frontier = [synset]
    while frontier := [up for low in frontier for up in _parents(low) if up.name() not in found]:
        found.update(_names(frontier))
    return frozenset(found)


def _names(synsets: Iterable[Any]) -> Senses:
    return frozenset(synset.name() for synset in synsets)
