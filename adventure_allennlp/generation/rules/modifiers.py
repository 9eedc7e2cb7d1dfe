"""Sound rules that add or move a modifier."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from adventure_allennlp.generation.context import YOUNG_PEOPLE, free_words, is_scene, some
from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.generation.rules.dropping import dropped_adjectives, is_clear, is_expected
from adventure_allennlp.generation.rules.frames import framed
from adventure_allennlp.generation.rules.phrases import statements
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge import data, everyday, senses
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.knowledge.wordnet import CACHED_WORDS
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.language.splicing import Change, merged
from adventure_allennlp.logic.constructions.conditions import fits, words_that
from adventure_allennlp.logic.contexts import Contexts, is_upward
from adventure_allennlp.logic.derivation import Fact
from adventure_allennlp.logic.facts import modifier_fact

_ADDED_TO_EACH = 2
_LONGEST_GRADED = 30
_DEGREES = data.series("constructions.narrowing.degrees")
_IN_PROSE = data.inverse("prose.modifiers")


@lru_cache(CACHED_WORDS)
def _adjectives_for(noun: str) -> tuple[str, ...]:
    kinds = everyday.MODIFIERS.items()
    return next((found for kind, found in kinds if senses.is_a(noun, kind)), ())


def _bare_nouns(sentence: Sentence) -> list[Word]:
    return [word for word in sentence.shared(free_words) if fits(sentence, word, "is_bare")]


def _added(sentence: Sentence, adjective: str, noun: Word) -> Change:
    return noun.start, noun.end, f"{adjective} {sentence.phrase(noun)}"


def _suits(adjective: str, noun: Word) -> bool:
    if adjective in data.words("english.adjectives.not_of_children") and noun.lemma in YOUNG_PEOPLE:
        return False
    if adjective in data.words("english.adjectives.sizes") and noun.lemma in everyday.MASS_NOUNS:
        return False
    is_term = senses.is_compound(adjective, noun.lemma) and not _is_person(noun)
    return not (is_term or is_expected(adjective, noun))


def _is_person(noun: Word) -> bool:
    return senses.is_a(noun.lemma, "person.n.01")


def added_adjectives(sentence: Sentence) -> dict[Word, list[tuple[Change, Fact]]]:
    """Adjectives that may or may not be true of each noun, and degrees of each predicate."""
    if sentence.shared(is_scene):
        options = {noun: _adjectives_for(noun.lemma) for noun in sentence.shared(_bare_nouns)}
    else:
        nouns = [word for word in sentence.words if word.lemma in _IN_PROSE and word.text.islower()]
        lemmas = [noun.lemma for noun in nouns]
        nouns = [n for n in nouns if lemmas.count(n.lemma) == 1 and fits(sentence, n, "is_open")]
        options = {noun: tuple(_IN_PROSE[noun.lemma].split()) for noun in nouns}
        if len(sentence.words) <= _LONGEST_GRADED:
            degree = tuple(some(_DEGREES, 1, sentence))
            options |= dict.fromkeys(words_that(sentence, "degree_can_come"), degree)
    return {
        noun: [
            (_added(sentence, adjective, noun), modifier_fact(adjective, noun.lower, added=True))
            for adjective in some(adjectives, _ADDED_TO_EACH, sentence)
            if adjective not in sentence.vocabulary and _suits(adjective, noun)
        ]
        for noun, adjectives in options.items()
    }


class AddModifier(Rule):
    """Adds an adjective, a degree, a date, a deadline or an aside that may or may not be true."""

    name = "add_modifier"
    family = "modifiers"
    example = "An owl is resting."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for noun, additions in sentence.shared(added_adjectives).items():
            above = sentence.shared(Contexts).of_modifiers(noun) if additions else ()
            for change, fact in additions if is_clear(sentence, noun, above) else ():
                yield from derived(change, fact, above)
        for found in sentence.shared(statements) if not sentence.shared(is_scene) else ():
            yield from framed(found, self.name)


class MoveAdjective(Rule):
    """Moves an adjective to another noun that it could describe: ADDAMOD (Nie et al. 2019)."""

    name = "move_adjective"
    family = "modifiers"
    example = "A tall man greets a woman."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        contexts = sentence.shared(Contexts)
        movable = sentence.shared(dropped_adjectives) if sentence.shared(is_scene) else {}
        for adjective, noun in product(movable, sentence.shared(_bare_nouns)):
            host, dropped = adjective.head, movable[adjective]
            if noun.lemma == host.lemma or noun.head is host or noun.start < dropped[1] <= noun.end:
                continue
            above = contexts.of_modifiers(noun)
            if _could_describe(adjective, noun) and is_upward(contexts.of_modifiers(host) + above):
                change = merged(sentence.text, dropped, _added(sentence, adjective.lower, noun))
                old, new = (f"{adjective.lower} {each.lower}" for each in (host, noun))
                yield from derived(change, Fact(old, new, Relation.INDEPENDENT), above)


def _could_describe(adjective: Word, noun: Word) -> bool:
    suitable = _adjectives_for(noun.lemma)
    is_colour = "red" in everyday.COHYPONYMS.get(("adjective", adjective.lower), ())
    if is_colour and _is_person(adjective.head):
        return False  # "black" and "white" are no colours of people.
    if noun.lower.startswith(adjective.lower) or not _suits(adjective.lower, noun):
        return False  # "a blond blonde"
    if _is_person(adjective.head) and _is_person(noun) and noun.lemma not in YOUNG_PEOPLE:
        return adjective.lower not in data.words("english.adjectives.age_or_sex")
    return adjective.lower in suitable or (is_colour and "blue" in suitable)
