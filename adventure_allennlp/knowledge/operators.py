"""The tables of `operators.toml`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from adventure_allennlp.knowledge import data
from adventure_allennlp.knowledge.relation import Relation

_DATA = data.entry("operators")
_SYMBOLS = {
    "=": Relation.EQUIVALENT,
    "<": Relation.ENTAILED,
    ">": Relation.ENTAILING,
    "^": Relation.NEGATED,
    "|": Relation.EXCLUSIVE,
    "v": Relation.COVER,
    "#": Relation.INDEPENDENT,
    "?": None,
}

# What becomes of each relation under an operator. None is not known.
Signature = Mapping[Relation, Relation | None]


def _signature(row: str) -> Signature:
    results = [_SYMBOLS[symbol] for symbol in row.split()]
    # Where a kind cannot be followed, neither can the lack of a relation.
    results.append(results[1] and Relation.INDEPENDENT)
    return dict(zip(filter(None, _SYMBOLS.values()), results, strict=True))


SIGNATURES = {name: _signature(row) for name, row in _DATA["signatures"].items()}


@dataclass(frozen=True, eq=False)
class Operator:
    """A word in one of its arguments."""

    word: str
    strict: Signature
    in_one_scene: Signature
    # Whether a clause here is true, false or open when the whole is true and when false: "+-".
    implies: str | None
    # Why it is closed on purpose, if it is.
    why: str | None

    def __repr__(self) -> str:
        return f"<{self.word}>"

    @property
    def is_upward(self) -> bool:
        return self.in_one_scene[Relation.ENTAILED] is Relation.ENTAILED

    @property
    def is_transparent(self) -> bool:
        return self.in_one_scene is SIGNATURES["identity"]

    @property
    def allows_rivals(self) -> bool:
        return self.strict is SIGNATURES["with_rivals"]

    @property
    def passes_amounts(self) -> bool:
        return any(self.strict is SIGNATURES[n] for n in ("with_rivals", "closed_to_words", "term"))


@lru_cache(10_000)
def operator(word: str, argument: str) -> Operator:
    """From an argument as the file writes it, such as "additive/identity +/o"."""
    names, _, implies = argument.partition(" ")
    strict, _, in_one_scene = names.partition("/")
    signatures = SIGNATURES[strict], SIGNATURES[in_one_scene or strict]
    return Operator(
        word, *signatures, implies.replace("/", "") or None, _DATA["reasons"].get(strict)
    )


def _operators(name: str) -> dict[str, Operator]:
    return {word: operator(word, how) for word, how in data.inverse(f"operators.{name}").items()}


def _classes(name: str) -> dict[str, frozenset[str]]:
    return {key: frozenset(words) for key, words in data.table(f"operators.{name}").items()}


class Quantifier(NamedTuple):
    name: str
    noun: Operator
    scope: Operator
    # The shares of the noun's things that the scope may hold of, if the quantifier fixes them.
    shares: frozenset[str] | None = None
    # Whether it says just that, and whether it says more than "some" by no fixed share.
    exact: bool = True
    some: bool = False
    pronoun: bool = False


def _quantifier(name: str, entry: Mapping[str, Any]) -> Quantifier:
    return Quantifier(
        name,
        operator(name, entry["noun"]),
        operator(name, entry["scope"]),
        frozenset(entry["shares"].split()) if "shares" in entry else None,
        **{key: entry[key] for key in ("exact", "some", "pronoun") if key in entry},
    )


@lru_cache(10_000)
def kind_of_phrase(kind: str, name: str = "") -> Quantifier:
    """A quantifier that is no fixed word, such as "generic", under the words that it has here."""
    return _quantifier(name, _DATA["kinds_of_phrase"][kind])


class Subordinator(NamedTuple):
    clause: Operator
    main: Operator
    in_stories: str | None
    when_first: Operator


SHARES = ("none", "few", "half", "most", "all")
QUANTIFIERS = {
    name: _quantifier(name, entry)
    for entry in _DATA["quantifiers"]
    for name in data.split(entry["words"])
}
FREE_CHOICE_PRONOUNS = data.words("operators.free_choice.pronouns")
FREE_CHOICE = data.words("operators.free_choice.determiners") | FREE_CHOICE_PRONOUNS
PRONOUN_NOUNS: dict[str, str] = _DATA["pronoun_nouns"]
SUBORDINATORS = {
    word: Subordinator(
        operator(word, entry["clause"]),
        operator(word, entry["main"]),
        entry.get("in_stories"),
        operator(word, entry.get("when_first", entry["clause"])),
    )
    for entry in _DATA["subordinators"]
    for word in data.split(entry["words"])
}
ADVERBS = _operators("adverbs")
MODALS = _operators("modals")
NEGATED_MODALS = {
    word: operator(f"{word} not", argument)
    for word, argument in data.inverse("operators.negated_modals").items()
}
DUTIES = {modal: set(states.split()) for modal, states in data.inverse("operators.duties").items()}
CONJUNCTIONS = _operators("conjunctions")
PREPOSITIONS = _operators("prepositions")
VERB_OBJECTS = _operators("verbs.object")
# By the embedding word's part of speech and the form of its clause.
EMBEDDERS = {
    (pos, form): _operators(f"{table}.{form}")
    for pos, table in {"v": "verbs", "a": "adjectives", "n": "nouns"}.items()
    for form in ("infinitive", "gerund", "that")
    if form in _DATA[table]
}
DEGREES = {
    word: {place: operator(word, argument) for place, argument in entry.items()}
    for word, entry in _DATA["degrees"].items()
}
VERB_CLASSES = _classes("verbs.classes")
PREPOSITION_CLASSES = _classes("preposition_classes")
MODIFIERS = _classes("modifiers")


def operator_named(name: str) -> Operator:
    """From a word, or from its table and the word: "not", "v.infinitive.fail", "a.that.true"."""
    *table, word = name.replace("_", " ").split(".")
    if table:
        return EMBEDDERS[table[0], table[1]][word]
    if word in SUBORDINATORS:
        return SUBORDINATORS[word].clause
    return (ADVERBS | MODALS | _operators("frames"))[word]
