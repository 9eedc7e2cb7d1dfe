"""How each word of a premise stands to each word of its hypothesis.

After Chen et al. 2018, "Neural Natural Language Inference Models Enhanced with External
Knowledge". Stored models were trained on these exact features: add a new kind beside them, and
never change one.
"""

from collections.abc import Sequence
from enum import IntEnum
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from adventure_allennlp.knowledge import data, wordnet
from adventure_allennlp.knowledge.wordnet import Sense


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
_NEGATORS = data.words("english.word_relations.negators")
_CLAUSE_ENDS = data.words("english.word_relations.clause_ends")
_FUNCTION_WORDS = _NEGATORS | data.words("english.word_relations.function_words")

Senses = set[Sense]


class _Meaning(NamedTuple):
    senses: Senses
    parents: Senses
    ancestors: Senses


class _Word(NamedTuple):
    lemmas: set[str]
    common: _Meaning
    loose: _Meaning
    near_ancestors: Senses
    antonyms: Senses
    derived: Senses


def relate_words(premise: Sequence[str], hypothesis: Sequence[str]) -> np.ndarray:
    """A (premise length, hypothesis length) array of `WordLink` bits, for lower-case words."""
    links = [_relate(left, right) for left in premise for right in hypothesis]
    codes = np.array(links, dtype=np.int16).reshape(len(premise), len(hypothesis))
    if not _NEGATORS.isdisjoint(premise):
        codes[_negated(premise), :] |= 1 << WordLink.PREMISE_WORD_NEGATED
    if not _NEGATORS.isdisjoint(hypothesis):
        codes[:, _negated(hypothesis)] |= 1 << WordLink.HYPOTHESIS_WORD_NEGATED
    return codes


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
    same = (left == right) << WordLink.SAME_WORD
    if not (a and b):
        return same
    if not a.lemmas.isdisjoint(b.lemmas):
        return same | 1 << WordLink.SAME_LEMMA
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
    forms = {pos: found for pos in "nvar" if (found := wordnet.base_forms(word.lower(), pos))}
    if word in _FUNCTION_WORDS or not forms:
        return None
    by_pos = [[s for form in forms[pos] for s in wordnet.senses_of(form, pos)] for pos in forms]
    common = _meaning({sense for senses in by_pos for sense in senses[:_COMMON_SENSES]})
    loose = _meaning({sense for senses in by_pos for sense in senses})
    lemmas = {word, *(found[0] for found in forms.values())}

    def linked(senses: Senses, *symbols: str) -> Senses:
        """Where the links of this word itself lead."""
        links = (link for sense in senses for each in symbols for link in sense.word_links(each))
        return {other for own, _, other in links if own.lower().replace(" ", "_") in lemmas}

    # "Tiny" is opposed to "large" through "small", the head of its cluster.
    heads = [parent for parent in common.parents if parent.pos == "a"]
    opposed = {other for head in heads for _, _, other in head.antonyms()}
    return _Word(
        lemmas,
        common,
        loose,
        near_ancestors=common.parents.union(*map(_parents, common.parents)),
        antonyms=opposed | linked(loose.senses, wordnet.ANTONYM),
        derived=linked(common.senses, wordnet.DERIVED, wordnet.PERTAINS_TO),
    )


def _meaning(senses: Senses) -> _Meaning:
    ancestors = parents = frontier = {up for sense in senses for up in _parents(sense)}
    while frontier := {up for sense in frontier for up in _parents(sense)} - ancestors:
        ancestors = ancestors | frontier
    return _Meaning(senses, parents, ancestors)


@cache
def _parents(sense: Sense) -> list[Sense]:
    if sense.is_satellite:
        return sense.linked(wordnet.SIMILAR)
    return sense.hypernyms() + sense.linked(wordnet.INSTANCE_OF)
