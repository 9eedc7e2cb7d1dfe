"""WordNet with care: a link counts only if it holds for most uses of the words at both ends.

How often a word has each sense comes from the SemCor counts in WordNet, or from `everyday.SENSES`.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import islice

import lemminflect
from more_itertools import ilen
from spacy.lang.en.stop_words import STOP_WORDS
from wordfreq import zipf_frequency

from adventure_allennlp.knowledge import _lazy_lemminflect, data, everyday  # noqa: F401
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.knowledge.wordnet import CACHED_WORDS, Sense, named, senses_of, uses

_SURE = 0.75  # The share of a word's uses that a link must hold for.
_ENOUGH_USES = 4
_FAMILIAR = 3.0  # On the Zipf scale: once in a million words.
_FAMILIAR_KIND = 2.5  # Kinds of things, such as "poodle", are known though seldom written.
_MIN_DEPTH = 5  # Nearer to WordNet's root lie "object" and "substance".
# With fewer familiar kinds, they are often near synonyms of the category: a banner is a flag.
_MIN_KINDS = 8
_NOT_QUALITIES = data.words("english.adjectives.not_qualities")
_AMBIGUOUS = data.words("everyday.ambiguous")
_UNWANTED = data.words("everyday.unwanted")
_NEAR_SYNONYMS = [set(data.split(group)) for group in data.entry("everyday.near_synonyms")]
CONCRETE = frozenset(
    f"noun.{name}"
    for name in ("animal", "artifact", "food", "object", "person", "plant", "substance")
)


@lru_cache(CACHED_WORDS)
def _shares(word: str, pos: str) -> dict[Sense, float]:
    """Each sense's share of the uses of a word. Senses that are names are left out."""
    if pos == "n" and word in everyday.SENSES:
        return {named(everyday.SENSES[word]): 1.0}
    weights = {s: uses(word, pos, s.offset) + 0.5 for s in senses_of(word, pos) if word in s.words}
    total = sum(weights.values())
    return {sense: weight / total for sense, weight in weights.items()}


def _usual_shares(word: str, pos: str) -> dict[Sense, float]:
    return {} if pos == "n" and word in _AMBIGUOUS else _shares(word, pos)


@cache
def lineage(sense: Sense) -> frozenset[Sense]:
    """A sense and all that are more general."""
    return frozenset([sense]).union(*map(lineage, sense.hypernyms()))


def _share_under(word: str, kind: Sense) -> float:
    return sum(share for sense, share in _usual_shares(word, "n").items() if kind in lineage(sense))


def usual_sense(word: str, pos: str) -> Sense | None:
    """The sense that a word nearly always has, if there is one."""
    return next((s for s, share in _usual_shares(word, pos).items() if share >= _SURE), None)


@lru_cache(CACHED_WORDS)
def is_a(noun: str, kind: str) -> bool:
    """Whether a noun nearly always names a thing of this kind, such as "animal.n.01"."""
    return _share_under(noun, named(kind)) >= _SURE


def is_physical(noun: str) -> bool:
    return is_a(noun, "physical_entity.n.01")


def is_animate(noun: str) -> bool:
    return is_a(noun, "person.n.01") or is_a(noun, "animal.n.01")


def is_compound(first: str, second: str) -> bool:
    """Whether two words make one noun, as "hot dog" does."""
    return bool(senses_of(f"{first} {second}", "n"))


@lru_cache(CACHED_WORDS)
def is_only_capitalised(word: str) -> bool:
    """Whether WordNet knows a lower-case word just with a capital, as it does "german"."""
    found = [sense for pos in "nvar" for sense in senses_of(word, pos)]
    return len(word) > 2 and bool(found) and all(word not in sense.words for sense in found)


@lru_cache(CACHED_WORDS)
def is_quality(word: str) -> bool:
    """Whether a word is mostly an adjective that describes, unlike "solar", which classifies."""
    found = senses_of(word, "a") if word.islower() and word not in STOP_WORDS else ()
    if not found or found[0].lexname == "adj.pert" or word not in found[0].words:
        return False
    if lemminflect.getAllLemmas(word, "ADJ").get("ADJ", (word,))[0] != word:
        return False  # "larger"
    as_adjective = part_of_speech_uses(word, "a")
    if not as_adjective and (senses_of(word, "n") or word.endswith(("ed", "ing"))):
        return False
    return _is_familiar(word) and all(part_of_speech_uses(word, p) <= as_adjective for p in "nvr")


def is_common_word(word: str) -> bool:
    """Whether a word is in ordinary use without a capital."""
    forms = {word, *(lemma for each in lemminflect.getAllLemmas(word).values() for lemma in each)}
    in_use = any(form in s.words for form in forms for pos in "nvar" for s in senses_of(form, pos))
    return in_use or word in STOP_WORDS


@lru_cache(CACHED_WORDS)
def part_of_speech_uses(word: str, pos: str) -> int:
    return sum(uses(word, pos, sense.offset) for sense in senses_of(word, pos))


def _is_familiar(word: str, least: float = _FAMILIAR) -> bool:
    plain = word.isalpha() and word.islower() and len(word) > 2
    return plain and word not in _UNWANTED and zipf_frequency(word, "en") >= least


def _is_mostly(word: str, pos: str) -> bool:
    """Whether this is the word's commonest part of speech: "fly" and "rose" are poor nouns."""
    counts = {each: part_of_speech_uses(word, each) for each in "nvar"}
    return word in everyday.SENSES or counts[pos] == max(counts.values())


@cache
def _names(sense: Sense) -> list[str]:
    """The familiar nouns that usually mean this sense."""
    return [
        name
        for name in sense.words
        if _is_familiar(name) and usual_sense(name, "n") == sense and _is_mostly(name, "n")
    ]


@lru_cache(CACHED_WORDS)
def synonyms(noun: str) -> tuple[str, ...]:
    sense = usual_sense(noun, "n")
    if sense is None or noun not in sense.words:
        return ()
    if sense.lexname not in CONCRETE or sense.lexname == "noun.person":
        return ()
    return tuple(name for name in _names(sense) if name != noun)


@lru_cache(CACHED_WORDS)
def hypernyms(noun: str) -> tuple[str, ...]:
    if is_a(noun, "person.n.01"):
        return ("person",) if _people_agree(noun, "person") else ()
    shares = _usual_shares(noun, "n")
    # A few uses in old prose do not show that a charger is a horse.
    sure = _SURE if part_of_speech_uses(noun, "n") >= _ENOUGH_USES else 1 - 1e-9
    kinds = {kind for sense in shares for kind in lineage(sense)} - set(shares)
    return tuple(
        name
        for kind in sorted(kinds, key=lambda kind: kind.offset)
        if _is_concrete(kind) and _share_under(noun, kind) >= sure
        for name in _names(kind)[:1]
        if _is_wide(kind) and _people_agree(noun, name)
    )


def _people_agree(noun: str, category: str) -> bool:
    """To WordNet a drink is food, and a garment is only one kind of clothing."""
    if any({noun, category} <= group for group in _NEAR_SYNONYMS):
        return False
    return category != "food" or not is_a(noun, "beverage.n.01")


@cache
def _depth(sense: Sense) -> int:
    return max((_depth(parent) + 1 for parent in sense.hypernyms()), default=0)


@cache
def _is_concrete(sense: Sense) -> bool:
    basic = sense in map(named, ("animal.n.01", "plant.n.02", "food.n.01"))
    return basic or (sense.lexname in CONCRETE and _depth(sense) >= _MIN_DEPTH)


def _kinds(sense: Sense) -> Iterator[str]:
    """The familiar words that nearly always name a kind of this."""
    for name in sorted(sense.names_under() - set(sense.words)):
        if _is_familiar(name, _FAMILIAR_KIND) and _share_under(name, sense) >= _SURE:
            yield name


@cache
def _is_wide(sense: Sense) -> bool:
    return ilen(islice(_kinds(sense), _MIN_KINDS)) == _MIN_KINDS


@lru_cache(CACHED_WORDS)
def hyponyms(noun: str) -> tuple[str, ...]:
    sense = usual_sense(noun, "n")
    if sense is None or noun in _UNWANTED or not _is_concrete(sense):
        return ()
    if is_a(noun, "person.n.01") or noun not in (*sense.words, "bike"):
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
    is_name = any(word.title() in s.words or word not in s.words for s in senses_of(word, "n"))
    return not is_name and plural > max(zipf_frequency(word, "en") - 0.8, 2)


@lru_cache(CACHED_WORDS)
def antonyms(adjective: str) -> tuple[str, ...]:
    sense = usual_sense(adjective, "a") if adjective not in _NOT_QUALITIES else None
    return tuple(
        other
        for own, other, theirs in (sense.antonyms() if sense else ())
        if own == adjective
        and _is_familiar(other)
        and _is_mostly(other, "a")
        and usual_sense(other, "a") == theirs
    )


@lru_cache(CACHED_WORDS)
def linked_share(word: str, other: str, pos: str) -> float | None:
    """The share of a word's uses in which `other` is a synonym, hypernym or hyponym of it.

    None if WordNet knows of no such link in any sense.
    """
    theirs = senses_of(other, pos)
    linked = [
        sense
        for sense in senses_of(word, pos)
        if any(their in lineage(sense) or sense in lineage(their) for their in theirs)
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
        return any(opposite == their for _, _, opposite in sense.antonyms())
    if relation == Relation.ENTAILING:
        return sense != their and sense in lineage(their)
    if relation == Relation.ENTAILED:
        return sense != their and their in lineage(sense)
    return relation == Relation.EQUIVALENT and sense == their
