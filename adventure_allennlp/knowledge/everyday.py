"""The tables of `everyday.toml` and `prose.toml`, turned round so that a word finds its like."""

from collections import defaultdict
from itertools import permutations, product

from adventure_allennlp.knowledge import data

# (where it holds, word) -> related words
Table = dict[tuple[str, str], tuple[str, ...]]


def _pairs(section: str, group: str) -> list[tuple[str, str]]:
    if section == "kinds":
        category, *kinds = data.split(group)
        return [(category, kind) for kind in kinds]
    sides = group.split("|") if section == "antonyms" else group.split()
    return [pair for two in permutations(map(data.split, sides), 2) for pair in product(*two)]


def _table(file: str, section: str, step: int = 1) -> Table:
    table: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
    for where, groups in data.entry(file).get(section, {}).items():
        for word, other in (pair[::step] for group in groups for pair in _pairs(section, group)):
            table[where, word][other] = None
    return {key: tuple(others) for key, others in table.items()}


def _tables(file: str) -> dict[str, Table]:
    """A file's related words, by the name of their link."""
    mutual = {link: _table(file, f"{link}s") for link in ("synonym", "cohyponym", "antonym")}
    return {**mutual, "hyponym": _table(file, "kinds"), "hypernym": _table(file, "kinds", -1)}


TABLES, PROSE = _tables("everyday"), _tables("prose")
SYNONYMS, COHYPONYMS, ANTONYMS, HYPONYMS, HYPERNYMS = TABLES.values()
# Each party to a deal, and the names of the other side.
PARTIES = {
    party: data.split(other)
    for deal in data.entry("prose.parties.sides")
    for own, other in permutations(deal.split("|"))
    for party in data.split(own)
}
SENSES = {
    word or sense.partition(".")[0]: sense
    for word, _, sense in (item.rpartition("=") for item in data.entry("everyday.senses").split())
}
EXPECTED = data.table("everyday.expected")
MODIFIERS = {kind: tuple(words) for kind, words in data.table("everyday.modifiers").items()}
MASS_NOUNS = data.words("everyday.mass")
FLEXIBLE_NOUNS = data.words("everyday.flexible")
PLURAL_NOUNS = data.words("everyday.plural")
