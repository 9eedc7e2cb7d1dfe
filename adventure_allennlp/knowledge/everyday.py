"""The tables of `everyday.toml`, turned round so that a word finds its relatives."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import permutations, product
from typing import Any

from adventure_allennlp.knowledge.data_files import read_data, split_words, word_set

# (where it holds, word) -> related words
Table = dict[tuple[str, str], tuple[str, ...]]

_DATA = read_data("everyday.toml")


def _table(links: Iterable[tuple[str, str, str]]) -> Table:
    table = defaultdict(list)
    for where, word, other in dict.fromkeys(links):
        table[where, word].append(other)
    return {key: tuple(others) for key, others in table.items()}


def tables_in(data: dict[str, Any]) -> dict[str, Table]:
    """A data file's related words, by the name of their link."""

    def groups(name: str) -> Iterator[tuple[str, str]]:
        return ((where, group) for where, each in data.get(name, {}).items() for group in each)

    def mutual(name: str) -> Table:
        return _table(
            (where, *link)
            for where, group in groups(name)
            for link in permutations(split_words(group), 2)
        )

    kinds = [
        (where, split_words(group)[0], kind)
        for where, group in groups("kinds")
        for kind in split_words(group)[1:]
    ]
    return {
        "synonym": mutual("synonyms"),
        "cohyponym": mutual("cohyponyms"),
        "antonym": _table(
            (where, word, other)
            for where, group in groups("antonyms")
            for one_side, other_side in permutations(map(split_words, group.split("|")))
            for word, other in product(one_side, other_side)
        ),
        "hyponym": _table(kinds),
        "hypernym": _table((where, kind, word) for where, word, kind in kinds),
    }


TABLES = tables_in(_DATA)
SYNONYMS, COHYPONYMS, ANTONYMS, HYPONYMS, HYPERNYMS = TABLES.values()

SENSES = {
    word or sense.partition(".")[0]: sense
    for word, _, sense in (item.rpartition("=") for item in _DATA["senses"].split())
}
SCENE_SUBJECTS = word_set(_DATA["scene_subjects"])
AMBIGUOUS = word_set(_DATA["ambiguous"])
UNWANTED = word_set(_DATA["unwanted"])
NEAR_SYNONYMS = tuple(map(word_set, _DATA["near_synonyms"]))
EXPECTED = {adjective: word_set(nouns) for adjective, nouns in _DATA["expected"].items()}
NEVER_AFTER = {word: word_set(nouns) for word, nouns in _DATA["never_after"].items()}
MODIFIERS = {kind: tuple(split_words(words)) for kind, words in _DATA["modifiers"].items()}
UNSETTLED_STATES, UNSETTLED_BELONGINGS = (
    {phrase: tuple(cues.split()) for phrase, cues in _DATA["unsettled"][name].items()}
    for name in ("states", "belongings")
)
MASS_NOUNS = word_set(_DATA["mass"])
FLEXIBLE_NOUNS = word_set(_DATA["flexible"])
PLURAL_NOUNS = word_set(_DATA["plural"])
