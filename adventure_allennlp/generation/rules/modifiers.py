"""Sound rules that drop, add or move a modifier."""

from collections.abc import Iterator
from functools import lru_cache

from adventure_allennlp.generation.context import (
    COMPLETE_VERBS,
    PRIVATIVE,
    YOUNG_PEOPLE,
    free_words,
    some,
)
from adventure_allennlp.generation.polarity import is_plain, project
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge import everyday, senses
from adventure_allennlp.knowledge.everyday import word_set
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.knowledge.wordnet import CACHED_WORDS
from adventure_allennlp.language.edits import Change, Edit, combine
from adventure_allennlp.language.sentence import Sentence, Word

# These count, compare or point. Without them a sentence says something else, or nothing.
_NEEDED = PRIVATIVE | word_set("""
    certain different few first good great half last main many more much multiple next
    numerous opposite other own same second several similar single such third various whole
""")
# The noun for a person may settle these.
_AGE_OR_SEX = word_set("adolescent adult bearded female grown little male pregnant small teenage")
_SHADES = word_set("all bright dark light neon pale")
_NEEDS_ADJECTIVE = word_set("arm color eye face hair leg one size skin sleeve")
_MANNER = word_set("""
    angrily calmly carefully casually cheerfully eagerly excitedly gently gracefully happily
    intently joyfully loudly patiently peacefully playfully proudly quickly quietly sadly slowly
""")
_PLACES = word_set("across along at behind beside during in inside near on outside through under")
# Verbs that need a place after their object.
_NEEDS_PLACE = word_set("get have keep lay lean leave place put rest set spend stick take")


def dropped_adjectives(sentence: Sentence) -> dict[Word, Change]:
    """The adjectives that can go, each with the change that takes it out."""
    found = {}
    for word in sentence.shared(free_words):
        if word.dep != "amod" or word.pos != "a" or word.children or word.lower in _NEEDED:
            continue
        if word.head.pos != "n" or word.head.i < word.i or word.head.lemma in _NEEDS_ADJECTIVE:
            continue
        if _is_expected(word.lower, word.head):
            continue
        following = sentence.words[word.i + 1]
        # In "dark blue shirt" and "big, red ball" the adjective is tied to what is beside it.
        if following.pos == "n" and sentence.before(word) not in (",", "and", "or", "very"):
            previous = sentence.words[word.i - 1]
            if not (word.i and previous.lower in _SHADES):
                found[word] = (word.start, following.end, following.text)
    return found


def _is_expected(adjective: str, noun: Word) -> bool:
    return noun.lemma in everyday.EXPECTED.get(adjective, ())


class DropModifier(Rule):
    """Drops an adjective, an adverb of manner, or a prepositional phrase."""

    name = "drop_modifier"

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        changes = dict(sentence.shared(dropped_adjectives))
        for word in sentence.words[1:]:
            if word.lower in _MANNER and not word.children and word.head.pos == "v":
                last: Word | None = word if word.dep == "advmod" else None
            else:
                last = _optional_phrase(sentence, word) if word.dep == "prep" else None
            if last and sentence.before(word).isalpha():
                changes[word] = (sentence.words[word.i - 1].end, last.end, "")
        for word, change in changes.items():
            if relation := project(Relation.ENTAILED, sentence, word.head):
                yield Edit(*change, relation)


def _optional_phrase(sentence: Sentence, preposition: Word) -> Word | None:
    """The last word of a prepositional phrase, if the sentence stands without it."""
    head, words = preposition.head, preposition.subtree()
    last = words[-1]
    if not preposition.child("pobj") or len(words) != last.i - preposition.i + 1 or last.pos != "n":
        return None
    if head.dep == "nsubj" and head.i + 1 == preposition.i and preposition.lower in ("in", "with"):
        following = sentence.words[last.i + 1 : last.i + 2]
        return last if following and following[0].pos == "v" else None
    if preposition.lower not in _PLACES or sentence.text[last.end :].strip(". "):
        return None
    verb = head.head if head.dep == "dobj" else head
    if verb.pos != "v" or verb.lemma in _NEEDS_PLACE:
        return None
    return last if verb.lemma in COMPLETE_VERBS or verb.child("dobj") else None


@lru_cache(CACHED_WORDS)
def _adjectives_for(noun: str) -> tuple[str, ...]:
    return next(
        (found for kind, found in everyday.MODIFIERS.items() if senses.is_a(noun, kind)), ()
    )


def _bare_nouns(sentence: Sentence) -> list[Word]:
    """The nouns that nothing describes yet."""
    return [
        word
        for word in sentence.shared(free_words)
        if word.pos == "n"
        and not (word.child("amod") or word.head.child("acomp"))
        and not (word.i and sentence.words[word.i - 1].pos in ("a", "n"))
    ]


def _added(sentence: Sentence, adjective: str, noun: Word) -> Change:
    return noun.start, noun.end, f"{adjective} {sentence.phrase(noun)}"


def _suits(adjective: str, noun: Word) -> bool:
    if adjective in ("elderly", "old", "tall") and noun.lemma in YOUNG_PEOPLE:
        return False
    if adjective in ("large", "small") and noun.lemma in everyday.MASS_NOUNS:
        return False
    if _is_expected(adjective, noun):
        return False
    person = senses.is_a(noun.lemma, "person.n.01")
    return person or not senses.is_compound(adjective, noun.lemma)


class AddModifier(Rule):
    """Gives a noun an adjective that may or may not be true of it."""

    name = "add_modifier"

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for noun in sentence.shared(_bare_nouns):
            adjectives = some(_adjectives_for(noun.lemma), 2, sentence)
            if adjectives and (relation := project(Relation.ENTAILING, sentence, noun)):
                for adjective in adjectives:
                    if adjective not in sentence.vocabulary and _suits(adjective, noun):
                        yield Edit(*_added(sentence, adjective, noun), relation)


class MoveAdjective(Rule):
    """Moves an adjective to another noun that it could describe: ADDAMOD (Nie et al. 2019)."""

    name = "move_adjective"

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        if not sentence.shared(is_plain):
            return
        for adjective, (start, end, text) in sentence.shared(dropped_adjectives).items():
            for noun in sentence.shared(_bare_nouns):
                if noun.lemma == adjective.head.lemma or noun.head is adjective.head:
                    continue
                if noun.start < end <= noun.end:
                    continue
                if _could_describe(adjective, noun) and _suits(adjective.lower, noun):
                    changes = (start, end, text), _added(sentence, adjective.lower, noun)
                    yield combine(sentence, Relation.INDEPENDENT, *changes)


def _could_describe(adjective: Word, noun: Word) -> bool:
    suitable = _adjectives_for(noun.lemma)
    is_colour = "red" in everyday.COHYPONYMS.get(("adjective", adjective.lower), ())
    if is_colour and senses.is_a(adjective.head.lemma, "person.n.01"):
        return False  # "black" and "white" are no colours of people.
    if noun.lower.startswith(adjective.lower):
        return False  # "a blond blonde"
    people = all(senses.is_a(word.lemma, "person.n.01") for word in (adjective.head, noun))
    if people and noun.lemma not in YOUNG_PEOPLE:  # No baby is married.
        return adjective.lower not in _AGE_OR_SEX
    return adjective.lower in suitable or (is_colour and "blue" in suitable)
