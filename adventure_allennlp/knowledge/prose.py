"""The tables of `prose.toml`."""

import re

from adventure_allennlp.knowledge import everyday
from adventure_allennlp.knowledge.data_files import read_data, split_words, word_set

_DATA = read_data("prose.toml")


def words(name: str) -> frozenset[str]:
    return word_set(_DATA["words"][name])


TABLES = everyday.PROSE
ADJUNCTS = {kind: re.compile(pattern) for kind, pattern in _DATA["adjuncts"].items()}
PARTY_ASIDES: list[str] = _DATA["asides"]["party"]
MODIFIERS = {
    noun: tuple(split_words(adjectives))
    for adjectives, nouns in _DATA["modifiers"].items()
    for noun in split_words(nouns)
}
FIRMS = word_set(_DATA["parties"]["firms"])
_SIDES = [[split_words(side) for side in deal.split("|")] for deal in _DATA["parties"]["sides"]]
# Each party's own names, and those of the other side.
PARTIES = {
    party: (own, other)
    for one, two in _SIDES
    for own, other in ((one, two), (two, one))
    for party in own
}
