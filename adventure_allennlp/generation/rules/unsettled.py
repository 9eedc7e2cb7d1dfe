"""Sound rules that deny what the sentence leaves open, so that a negation changes no label."""

from collections.abc import Iterator
from typing import NamedTuple

from adventure_allennlp.generation.context import free_words, is_scene, some
from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.generation.rules.negate import main_verb
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge import data, senses
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Fact, project
from adventure_allennlp.logic.facts import modifier_fact

# Quotation marks and brackets, whose other half may stand in the part that goes.
_PAIRED = ("``", "''", "-LRB-", "-RRB-")


class _Subject(NamedTuple):
    noun: Word
    finite: Word  # The first word of its verb.

    @property
    def be(self) -> str:
        if self.finite.tag == "VBG":
            return "are" if self.noun.tag == "NNS" or self.noun.child("conj") else "is"
        return "are" if self.finite.tag == "VBP" else "is"


def _person(sentence: Sentence) -> _Subject | None:
    """The subject, if it is a particular person, or people, of whom the sentence says what is."""
    verb = sentence.shared(main_verb) if sentence.shared(is_scene) else None
    noun = verb and verb.child("nsubj", "nsubjpass")
    if not (verb and noun and noun in sentence.shared(free_words)):
        return None
    finite = verb.finite
    if finite.tag not in ("VBG", "VBP", "VBZ") or not sentence.stands_alone(finite):
        return None
    contexts = sentence.shared(Contexts)
    upward = project(Relation.ENTAILED, contexts.of_modifiers(noun)) is Relation.ENTAILED
    particular = upward and contexts.phrase(noun).quantifier.scope.is_transparent
    return _Subject(noun, finite) if particular and senses.is_a(noun.lemma, "person.n.01") else None


def _unmentioned(table: str, count: int, sentence: Sentence) -> list[str]:
    cues = data.entry(f"everyday.unsettled.{table}")
    return [
        phrase
        for phrase in some(list(cues), count, sentence)
        if not any(word.startswith(tuple(cues[phrase].split())) for word in sentence.vocabulary)
    ]


class NegatedModifier(Rule):
    """Says what a person is not or lacks, which adds to the sentence and denies none of it."""

    name = "negated_modifier"
    family = "negation"
    example = "A man is singing."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        subject = sentence.shared(_person)
        if subject is None or subject.finite.i != subject.noun.i + 1:
            return
        states = _unmentioned("states", 2, sentence)
        modifiers = [f"who {subject.be} not {state}" for state in states]
        if subject.noun.tag == "NN":
            for thing in _unmentioned("belongings", 1, sentence):
                modifiers += [f"with no {thing}", f"without a {thing}"]
        for modifier in modifiers:
            fact = modifier_fact(modifier, subject.noun.lower, added=True)
            change = subject.noun.end, subject.noun.end, f" {modifier}"
            yield from derived(change, fact, sentence.shared(Contexts).of_modifiers(subject.noun))


class NegateUnrelated(Rule):
    """Keeps the subject, and denies something else of it."""

    name = "negate_unrelated"
    family = "negation"
    example = "A man is singing."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        subject = sentence.shared(_person)
        if subject is None or any(word.tag in _PAIRED for word in sentence.words):
            return
        if sentence.words[subject.finite.i - 1].pos == "r":
            return  # "A man happily sings"
        end = len(sentence.text.rstrip().rstrip(".! "))
        for state in _unmentioned("states", 2, sentence):
            start, new = subject.finite.start, f"{subject.be} not {state}"
            fact = Fact(sentence.text[start:end], new, Relation.INDEPENDENT)
            yield from derived(
                (start, end, new), fact, sentence.shared(Contexts).around(subject.noun)
            )
