"""WordNet with care: a link counts only if it holds for most uses of the words at both ends.

How often a word has each sense comes from the SemCor counts in WordNet, or from `everyday.SENSES`.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import islice
from typing import Any

from more_itertools import ilen
from wordfreq import zipf_frequency

from adventure_allennlp.knowledge import everyday
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.knowledge.wordnet import CACHED_WORDS, lemmas, spelled
from adventure_allennlp.resources import load_wordnet

Synset = Any

_SURE = 0.75  # The share of a word's uses that a link must hold for.
_FAMILIAR = 3.0  # On the Zipf scale: once in a million words.
_FAMILIAR_KIND = 2.5  # Kinds of things, such as "poodle", are known though seldom written.
_MIN_DEPTH = 5  # Nearer to WordNet's root lie "object" and "substance".
# With fewer familiar kinds, they are often near synonyms of the category: a banner is a flag.
_MIN_KINDS = 8
_NOT_QUALITIES = everyday.word_set("back few front like many pro top")
_CONCRETE = frozenset(
    f"noun.{name}"
    for name in ("animal", "artifact", "food", "object", "person", "plant", "substance")
)


@cache
def _counts() -> dict[str, int]:
    # NLTK's Lemma.count searches this file anew for every sense.
    with load_wordnet().open("cntlist.rev") as file:
        return {key: int(count) for key, _, count in map(str.split, file.read().splitlines())}


@lru_cache(CACHED_WORDS)
def _shares(word: str, pos: str) -> dict[Synset, float]:
    """Each sense's share of the uses of a word. Senses that are names are left out."""
    if pos == "n" and word in everyday.SENSES:
        return {load_wordnet().synset(everyday.SENSES[word]): 1.0}
    senses = [lemma for lemma in lemmas(word, pos) if lemma.name().islower()]
    weights = {lemma.synset(): _counts().get(lemma.key(), 0) + 0.5 for lemma in senses}
    return {sense: weight / sum(weights.values()) for sense, weight in weights.items()}


def _usual_shares(word: str, pos: str) -> dict[Synset, float]:
    return {} if pos == "n" and word in everyday.AMBIGUOUS else _shares(word, pos)


@cache
def _lineage(sense: Synset) -> frozenset[Synset]:
    """A sense and all that are more general."""
    return frozenset([sense]).union(*map(_lineage, sense.hypernyms()))


def _share_under(word: str, kind: Synset) -> float:
    return sum(
        share for sense, share in _usual_shares(word, "n").items() if kind in _lineage(sense)
    )


def usual_sense(word: str, pos: str) -> Synset | None:
    """The sense that a word nearly always has, if there is one."""
    return next((s for s, share in _usual_shares(word, pos).items() if share >= _SURE), None)


@lru_cache(CACHED_WORDS)
def is_a(noun: str, kind: str) -> bool:
    """Whether a noun nearly always names a thing of this kind, such as "animal.n.01"."""
    return _share_under(noun, load_wordnet().synset(kind)) >= _SURE


def is_animate(noun: str) -> bool:
    return is_a(noun, "person.n.01") or is_a(noun, "animal.n.01")


@lru_cache(CACHED_WORDS)
def is_compound(first: str, second: str) -> bool:
    """Whether two words make one noun, as "hot dog" does."""
    return bool(lemmas(f"{first} {second}", "n"))


def _is_familiar(word: str, least: float = _FAMILIAR) -> bool:
    plain = word.isalpha() and word.islower() and len(word) > 2
    return plain and word not in everyday.UNWANTED and zipf_frequency(word, "en") >= least


def _is_mostly(word: str, pos: str) -> bool:
    """Whether this is the word's commonest part of speech: "fly" and "rose" are poor nouns."""
    uses = {p: sum(_counts().get(lemma.key(), 0) for lemma in lemmas(word, p)) for p in "nvar"}
    return word in everyday.SENSES or uses[pos] == max(uses.values())


@cache
def _names(sense: Synset) -> list[str]:
    """The familiar nouns that usually mean this sense."""
    return [
        name
        for name in map(spelled, sense.lemmas())
        if _is_familiar(name) and usual_sense(name, "n") == sense and _is_mostly(name, "n")
    ]


@lru_cache(CACHED_WORDS)
def synonyms(noun: str) -> tuple[str, ...]:
    sense = usual_sense(noun, "n")
    if sense is None or noun not in sense.lemma_names():
        return ()
    if sense.lexname() not in _CONCRETE or sense.lexname() == "noun.person":
        return ()
    return tuple(name for name in _names(sense) if name != noun)


@lru_cache(CACHED_WORDS)
def hypernyms(noun: str) -> tuple[str, ...]:
    if is_a(noun, "person.n.01"):
        return ("person",) if _people_agree(noun, "person") else ()
    shares = _usual_shares(noun, "n")
    kinds = {kind for sense in shares for kind in _lineage(sense)} - set(shares)
    return tuple(
        name
        for kind in sorted(kinds)
        if _is_concrete(kind) and _share_under(noun, kind) >= _SURE
        for name in _names(kind)[:1]
        if _is_wide(kind) and _people_agree(noun, name)
    )


def _people_agree(noun: str, category: str) -> bool:
    """To WordNet a drink is food, and a garment is only one kind of clothing."""
    if any({noun, category} <= group for group in everyday.NEAR_SYNONYMS):
        return False
    return category != "food" or not is_a(noun, "beverage.n.01")


@cache
def _is_concrete(sense: Synset) -> bool:
    basic = sense.name() in ("animal.n.01", "plant.n.02", "food.n.01")
    return basic or (sense.lexname() in _CONCRETE and sense.max_depth() >= _MIN_DEPTH)


def _kinds(sense: Synset) -> Iterator[str]:
    """The familiar words that nearly always name a kind of this."""
    for name in sorted(load_wordnet().names_under(sense) - set(sense.lemma_names())):
        if _is_familiar(name, _FAMILIAR_KIND) and _share_under(name, sense) >= _SURE:
            yield name


@cache
def _is_wide(sense: Synset) -> bool:
    return ilen(islice(_kinds(sense), _MIN_KINDS)) == _MIN_KINDS


@lru_cache(CACHED_WORDS)
def hyponyms(noun: str) -> tuple[str, ...]:
    sense = usual_sense(noun, "n")
    if sense is None or noun in everyday.UNWANTED or not _is_concrete(sense):
        return ()
    if is_a(noun, "person.n.01") or noun not in (*sense.lemma_names(), "bike"):
        return ()
    return tuple(
        name
        for name in (_kinds(sense) if _is_wide(sense) else ())
        if _is_mostly(name, "n") and _is_common_noun(name) and _people_agree(name, noun)
    )


def _is_common_noun(word: str) -> bool:
    """A berlin is a car, but the word is mostly a name, as its rare plural shows."""
    if word in everyday.SENSES or word in everyday.MASS_NOUNS or word in everyday.FLEXIBLE_NOUNS:
        return True
    plurals = (f"{word}s", f"{word}es", f"{word[:-1]}ies" if word.endswith("y") else "")
    plural = max(zipf_frequency(form, "en") for form in plurals)
    named = any(not lemma.name().islower() for lemma in lemmas(word, "n"))
    return not named and plural > max(zipf_frequency(word, "en") - 0.8, 2)


@lru_cache(CACHED_WORDS)
def antonyms(adjective: str) -> tuple[str, ...]:
    sense = usual_sense(adjective, "a") if adjective not in _NOT_QUALITIES else None
    return tuple(
        other.name()
        for own in lemmas(adjective, "a")
        if own.synset() == sense
        for other in sorted(own.antonyms())
        if _is_familiar(other.name())
        and _is_mostly(other.name(), "a")
        and usual_sense(other.name(), "a") == other.synset()
    )


@lru_cache(CACHED_WORDS)
def linked_share(word: str, other: str, pos: str) -> float | None:
    """The share of a word's uses in which `other` is a synonym, hypernym or hyponym of it.

    None if WordNet knows of no such link in any sense.
    """
    theirs = [lemma.synset() for lemma in lemmas(other, pos)]
    linked = [
        sense
        for sense in (lemma.synset() for lemma in lemmas(word, pos))
        if any(their in _lineage(sense) or sense in _lineage(their) for their in theirs)
    ]
    return sum(_shares(word, pos).get(sense, 0) for sense in linked) if linked else None


@lru_cache(CACHED_WORDS)
def confirms(word: str, other: str, pos: str, relation: Relation) -> bool:
    """Whether `other` has this relation to `word`, in the commonest sense of each."""
    ours, theirs = _usual_shares(word, pos), _usual_shares(other, pos)
    if not (ours and theirs):
        return False
    sense, their = max(ours, key=ours.__getitem__), max(theirs, key=theirs.__getitem__)
    if relation == Relation.EXCLUSIVE:
        return any(a.synset() == their for lemma in sense.lemmas() for a in lemma.antonyms())
    if relation == Relation.ENTAILING:
        return sense != their and sense in _lineage(their)
    if relation == Relation.ENTAILED:
        return sense != their and their in _lineage(sense)
    return relation == Relation.EQUIVALENT and sense == their
