"""Sound rules that drop, add or move a modifier."""

from collections.abc import Iterator
from functools import lru_cache

from adventure_allennlp.generation.context import (
    LIGHT_NOUNS,
    YOUNG_PEOPLE,
    free_words,
    is_scene,
    some,
)
from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.generation.paragraphs import is_news
from adventure_allennlp.generation.rules.dropping import (
    IDLE_IN_PROSE,
    NEEDED,
    adjective_fact,
    dropped_adjectives,
    dropped_brackets,
    dropped_link,
    dropped_phrases,
    dropped_stress,
    is_clear,
    is_expected,
)
from adventure_allennlp.generation.rules.narrowing import narrowings
from adventure_allennlp.generation.rules.negate import main_verb
from adventure_allennlp.generation.rules.phrases import is_agent
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.generation.usage import usage_of
from adventure_allennlp.knowledge import everyday, prose, senses
from adventure_allennlp.knowledge.english import word_class
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.knowledge.wordnet import CACHED_WORDS
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.language.splicing import Change, merged
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Fact, project
from adventure_allennlp.logic.facts import modifier_fact

_AGE_OR_SEX = word_class("adjectives.age_or_sex")
_NOT_OF_CHILDREN = word_class("adjectives.not_of_children")
_SIZES = word_class("adjectives.sizes")
_NEVER_ADDED = NEEDED | IDLE_IN_PROSE | prose.words("never_added")
_TIMES = prose.words("times")
_STATES = prose.words("states")
_ADDED_TO_EACH = 2
_STEM = 5
_ARTICLES = ("a", "an", "the")
_GENDERED = word_class("pronouns.gendered")
_ARGUMENTS = ("attr", "dobj", "nsubj", "nsubjpass", "pobj")


class DropModifier(Rule):
    """Drops an adjective, an adverb of manner, an adjunct, a relative clause or an aside."""

    name = "drop_modifier"
    family = "modifiers"
    example = "A man in a hat is singing."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        contexts = sentence.shared(Contexts)
        for word, change in sentence.shared(dropped_adjectives).items():
            if is_clear(sentence, word.head, above := contexts.of_modifiers(word.head)):
                yield from derived(change, adjective_fact(word), above)
        yield from dropped_phrases(sentence, contexts)
        yield from dropped_brackets(sentence)
        yield from dropped_stress(sentence)
        yield from dropped_link(sentence)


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
    if is_expected(adjective, noun):
        return False
    person = senses.is_a(noun.lemma, "person.n.01")
    return person or not senses.is_compound(adjective, noun.lemma)


def added_adjectives(sentence: Sentence) -> dict[Word, list[tuple[Change, Fact]]]:
    """For each noun, adjectives that may or may not be true of it."""
    if sentence.shared(is_scene):
        options = {noun: _adjectives_for(noun.lemma) for noun in sentence.shared(_bare_nouns)}
    else:
        options = {noun: _in_use_with(sentence, noun) for noun in _open_nouns(sentence)}
    return {
        noun: [
            (_added(sentence, adjective, noun), modifier_fact(adjective, noun.lower, added=True))
            for adjective in some(adjectives, _ADDED_TO_EACH, sentence)
            if adjective not in sentence.vocabulary and _suits(adjective, noun)
        ]
        for noun, adjectives in options.items()
    }


def _open_nouns(sentence: Sentence) -> Iterator[Word]:
    """The nouns of prose that an adjective can narrow: no term, idiom or thing already named."""
    lemmas = [word.lemma for word in sentence.words if word.pos == "n"]
    for noun in sentence.words:
        if noun.pos != "n" or noun.lemma in LIGHT_NOUNS or noun.dep not in _ARGUMENTS:
            continue
        if (
            not (noun.text.islower() and sentence.stands_alone(noun))
            or lemmas.count(noun.lemma) > 1
        ):
            continue
        if noun.child("amod", "compound", "nmod", "appos") or noun.head.child("acomp"):
            continue
        previous = sentence.words[noun.i - 1]
        if not noun.i or previous.pos in ("a", "n") or previous.tag in ("NNP", "HYPH", "VBN"):
            continue
        if noun.tag == "NN" and not noun.child("det", "poss") and noun.dep != "dobj":
            continue
        if not senses.is_compound(noun.lemma, sentence.after(noun)):
            yield noun


def _in_use_with(sentence: Sentence, noun: Word) -> tuple[str, ...]:
    stems = {word[:_STEM] for word in sentence.vocabulary}
    used = usage_of(sentence).adjectives(noun.lower, before_of=sentence.after(noun) == "of")
    used = [each for each in used if each not in _NEVER_ADDED and not each.endswith(("ed", "ing"))]
    if sentence.before(noun) == "no" or (
        not used and (sentence.after(noun) == "of" or noun.dep == "attr")
    ):
        return ()  # "no problem", "in the company of"
    return tuple(
        each for each in used or prose.MODIFIERS.get(noun.lemma, ()) if each[:_STEM] not in stems
    )


def _added_times(sentence: Sentence) -> Iterator[Edit]:
    """Opens an event with a date, or a duty with a deadline, that the user's text has elsewhere."""
    verb = sentence.shared(main_verb)
    subject = verb and verb.child("nsubj", "nsubjpass")
    if not (verb and subject) or subject.subtree()[0].i or verb.lemma in _STATES:
        return
    if verb.finite.lower not in ("shall", "must") and not (
        is_agent(subject) or verb.child("auxpass")
    ):
        return  # "His failure will endure" has no date.
    if verb.finite.tag == "VBD" and verb.finite.lemma != "have" and verb.tag != "VBG":
        kind = "past"
    elif verb.finite.lower == "will" and subject.tag != "NNP":
        kind = "future"
    elif verb.finite.lower in ("shall", "must") and verb.child("dobj"):
        kind = "duty"
    else:
        return
    first = sentence.words[0]
    says_when = any(word.lemma in _TIMES or word.tag == "CD" for word in sentence.words)
    if says_when or not first.text.istitle() or not sentence.stands_alone(first):
        return
    # The tagger may take a name for a common noun, but that would have an article.
    opening = first.text if first is subject and first.tag == "NN" else sentence.phrase(first)
    above = sentence.shared(Contexts).of_modifiers(verb)
    if project(Relation.ENTAILING, above) is Relation.ENTAILING:
        for phrase in some(usage_of(sentence).adjuncts(kind), _ADDED_TO_EACH, sentence):
            change = first.start, first.end, f"{phrase}, {opening}"
            yield from derived(change, modifier_fact(phrase, verb.lower, added=True), above)


def _added_asides(sentence: Sentence) -> Iterator[Edit]:
    """Says of the subject, between commas, what another sentence of the user's says of it."""
    verb = sentence.shared(main_verb)
    subject = verb and verb.child("nsubj", "nsubjpass")
    if not (verb and subject and subject.tag.startswith("NN")) or verb.finite.i != subject.i + 1:
        return
    words = subject.subtree()
    if words[-1] is not subject or any(w.dep == "det" and w.lower not in _ARTICLES for w in words):
        return
    name = " ".join(word.lower for word in words if word.dep != "det")
    is_party = (name in prose.PARTIES or name in prose.FIRMS) and subject.text.istitle()
    pronoun = "who" if not is_party and senses.is_a(subject.lemma, "person.n.01") else "which"
    asides = [
        f"{pronoun} {predicate}"
        for predicate in usage_of(sentence).predicates(name)
        if is_news(predicate, sentence.text)
    ]
    is_firm = is_party and _GENDERED.isdisjoint(sentence.vocabulary) and name in prose.FIRMS
    # An aside is asserted apart from its sentence, so no operator within that bears on it.
    above = sentence.shared(Contexts).around(verb)
    for aside in some(asides or (prose.PARTY_ASIDES if is_firm else ()), _ADDED_TO_EACH, sentence):
        fact = Fact("", aside, Relation.ENTAILING, f"'{aside}' is a remark apart from the rest")
        yield from derived((subject.end, subject.end, f", {aside},"), fact, above)


class AddModifier(Rule):
    """Adds an adjective, a date, a deadline or an aside that may or may not be true."""

    name = "add_modifier"
    family = "modifiers"
    example = "An owl is resting."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for noun, additions in sentence.shared(added_adjectives).items():
            above = sentence.shared(Contexts).of_modifiers(noun) if additions else ()
            for change, fact in additions if is_clear(sentence, noun, above) else ():
                yield from derived(change, fact, above)
        if not sentence.shared(is_scene):
            yield from _added_times(sentence)
            yield from _added_asides(sentence)
        for narrowing in sentence.shared(narrowings):
            yield from narrowing.edits(sentence.shared(Contexts))


class MoveAdjective(Rule):
    """Moves an adjective to another noun that it could describe: ADDAMOD (Nie et al. 2019)."""

    name = "move_adjective"
    family = "modifiers"
    example = "A tall man greets a woman."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        contexts = sentence.shared(Contexts)
        movable = sentence.shared(dropped_adjectives) if sentence.shared(is_scene) else {}
        for adjective, (start, end, text) in movable.items():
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
