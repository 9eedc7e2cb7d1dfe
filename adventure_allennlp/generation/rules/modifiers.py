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
from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge import everyday, senses
from adventure_allennlp.knowledge.english import word_class
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.knowledge.wordnet import CACHED_WORDS
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.language.splicing import Change, merged
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Fact, project
from adventure_allennlp.logic.facts import modifier_fact

_NEEDED = PRIVATIVE | word_class("adjectives.needed") | word_class("adjectives.idle")
_AGE_OR_SEX = word_class("adjectives.age_or_sex")
_NOT_OF_CHILDREN = word_class("adjectives.not_of_children")
_SIZES = word_class("adjectives.sizes")
_SHADES = word_class("adjectives.shades")
_NEEDS_ADJECTIVE = word_class("nouns.need_adjective")
_MANNER = word_class("adverbs.manner")
_PLACES = word_class("prepositions.places")
_NEEDS_PLACE = word_class("verbs.need_place")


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


def adjective_fact(adjective: Word) -> Fact:
    return modifier_fact(adjective.lower, adjective.head.lower, added=False)


def _is_expected(adjective: str, noun: Word) -> bool:
    return noun.lemma in everyday.EXPECTED.get(adjective, ())


class DropModifier(Rule):
    """Drops an adjective, an adverb of manner, or a prepositional phrase."""

    name = "drop_modifier"
    family = "modifiers"
    example = "A man in a hat is singing."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        contexts = sentence.shared(Contexts)
        for word, change in sentence.shared(dropped_adjectives).items():
            yield from derived(change, adjective_fact(word), contexts.of_modifiers(word.head))
        for word in sentence.words[1:]:
            if word.lower in _MANNER and not word.children and word.head.pos == "v":
                last: Word | None = word if word.dep == "advmod" else None
            else:
                last = _optional_phrase(sentence, word) if word.dep == "prep" else None
            if last and sentence.before(word).isalpha():
                fact = modifier_fact(sentence.phrase(word, last), word.head.lower, added=False)
                change = sentence.words[word.i - 1].end, last.end, ""
                yield from derived(change, fact, contexts.of_dropping(word))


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
    if adjective in _NOT_OF_CHILDREN and noun.lemma in YOUNG_PEOPLE:
        return False
    if adjective in _SIZES and noun.lemma in everyday.MASS_NOUNS:
        return False
    if _is_expected(adjective, noun):
        return False
    person = senses.is_a(noun.lemma, "person.n.01")
    return person or not senses.is_compound(adjective, noun.lemma)


class AddModifier(Rule):
    """Gives a noun an adjective that may or may not be true of it."""

    name = "add_modifier"
    family = "modifiers"
    example = "An owl is resting."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for noun in sentence.shared(_bare_nouns):
            for adjective in some(_adjectives_for(noun.lemma), 2, sentence):
                if adjective not in sentence.vocabulary and _suits(adjective, noun):
                    fact = modifier_fact(adjective, noun.lower, added=True)
                    above = sentence.shared(Contexts).of_modifiers(noun)
                    yield from derived(_added(sentence, adjective, noun), fact, above)


class MoveAdjective(Rule):
    """Moves an adjective to another noun that it could describe: ADDAMOD (Nie et al. 2019)."""

    name = "move_adjective"
    family = "modifiers"
    example = "A tall man greets a woman."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        contexts = sentence.shared(Contexts)
        for adjective, (start, end, text) in sentence.shared(dropped_adjectives).items():
            for noun in sentence.shared(_bare_nouns):
                if noun.lemma == adjective.head.lemma or noun.head is adjective.head:
                    continue
                if noun.start < end <= noun.end:
                    continue
                if _could_describe(adjective, noun) and _suits(adjective.lower, noun):
                    changes = (start, end, text), _added(sentence, adjective.lower, noun)
                    places = [contexts.of_modifiers(each) for each in (adjective.head, noun)]
                    if all(project(Relation.ENTAILED, p) is Relation.ENTAILED for p in places):
                        old, new = (f"{adjective.lower} {n.lower}" for n in (adjective.head, noun))
                        fact = Fact(old, new, Relation.INDEPENDENT)
                        yield from derived(merged(sentence.text, *changes), fact, places[1])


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
