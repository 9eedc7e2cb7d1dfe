"""Sound rules that deny what the sentence leaves open, so that a negation changes no label."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from adventure_allennlp.generation.context import free_words, some
from adventure_allennlp.generation.polarity import UP, is_plain, polarities
from adventure_allennlp.generation.rules.negate import main_verb
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge import everyday, senses
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.edits import Edit
from adventure_allennlp.language.sentence import Sentence, Word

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
    verb = sentence.shared(main_verb)
    noun = verb and verb.child("nsubj", "nsubjpass")
    if not (verb and noun and noun in sentence.shared(free_words) and sentence.shared(is_plain)):
        return None
    finite = verb.child("aux", "auxpass") or verb
    if finite.tag not in ("VBG", "VBP", "VBZ") or not sentence.stands_alone(finite):
        return None
    particular = sentence.shared(polarities)[noun.i] is UP
    return _Subject(noun, finite) if particular and senses.is_a(noun.lemma, "person.n.01") else None


def _unmentioned(cues: Mapping[str, tuple[str, ...]], count: int, sentence: Sentence) -> list[str]:
    return [
        phrase
        for phrase in some(list(cues), count, sentence)
        if not any(word.startswith(cues[phrase]) for word in sentence.vocabulary)
    ]


class NegatedModifier(Rule):
    """Says what a person is not or lacks, which adds to the sentence and denies none of it."""

    name = "negated_modifier"

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        subject = sentence.shared(_person)
        if subject is None or subject.finite.i != subject.noun.i + 1:
            return
        states = _unmentioned(everyday.UNSETTLED_STATES, 2, sentence)
        modifiers = [f"who {subject.be} not {state}" for state in states]
        if subject.noun.tag == "NN":
            for thing in _unmentioned(everyday.UNSETTLED_BELONGINGS, 1, sentence):
                modifiers += [f"with no {thing}", f"without a {thing}"]
        for modifier in modifiers:
            yield Edit(subject.noun.end, subject.noun.end, f" {modifier}", Relation.ENTAILING)


class NegateUnrelated(Rule):
    """Keeps the subject, and denies something else of it."""

    name = "negate_unrelated"

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        subject = sentence.shared(_person)
        if subject is None or any(word.tag in _PAIRED for word in sentence.words):
            return
        if sentence.words[subject.finite.i - 1].pos == "r":
            return  # "A man happily sings"
        end = len(sentence.text.rstrip().rstrip(".! "))
        for state in _unmentioned(everyday.UNSETTLED_STATES, 2, sentence):
            yield Edit(subject.finite.start, end, f"{subject.be} not {state}", Relation.INDEPENDENT)
