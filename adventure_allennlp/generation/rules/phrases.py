"""The parts of a statement that rules move about, and the agreement that they must keep."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import lemminflect
from spacy.lang.en.stop_words import STOP_WORDS

from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.knowledge import data, senses
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.grammar import inflect
from adventure_allennlp.language.sentence import FINITE, Sentence, Word
from adventure_allennlp.language.splicing import Change, merged
from adventure_allennlp.language.statements import is_question
from adventure_allennlp.logic.constructions.conditions import fits, unpunctuated
from adventure_allennlp.logic.constructions.roles import SUBJECT_FORMS
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Context, Fact

STATES = data.words("constructions.verbs.states")

_OBJECT_FORMS = {subject: other for other, subject in SUBJECT_FORMS.items()}
_PLURAL_PRONOUNS = ("we", "us", "they", "them", "you", "these", "those")
_PRESENT = {"be": ("is", "are"), "have": ("has", "have"), "do": ("does", "do")}
_PAIRED = (("(", ")"), ("[", "]"), ("“", "”"))


class Phrase(NamedTuple):
    """A noun with the words that go with it: "the red box"."""

    first: Word
    noun: Word
    last: Word
    text: str

    @property
    def as_subject(self) -> str:
        return "I" if self.text in ("me", "i") else SUBJECT_FORMS.get(self.text, self.text)

    @property
    def as_object(self) -> str:
        return _OBJECT_FORMS.get(self.text.lower(), self.text)

    def becomes(self, text: str) -> Change:
        return self.first.start, self.last.end, text


class Statement(NamedTuple):
    """A clause with a subject before its verb. In "agrees to pay", "agrees" may be `finite`."""

    sentence: Sentence
    subject: Word
    finite: Word
    verb: Word

    @property
    def contexts(self) -> Contexts:
        return self.sentence.shared(Contexts)

    @property
    def is_denied(self) -> bool:
        return self.fits("denied")

    def fits(self, condition: str) -> bool:
        return fits(self.sentence, self.verb, condition)

    def above(self, word: Word) -> Context:
        """The operators over all of the clause from this word on."""
        clause = self.verb if self.finite is self.verb.finite else self.finite
        return self.contexts.in_clause(clause, word.i)

    def text(self, words: list[Word]) -> str:
        return self.sentence.phrase(words[0], words[-1])

    def agreement(self, subject: Word) -> list[Change]:
        """What the verb needs, to take another subject."""
        finite = self.finite
        if finite.tag not in ("VBZ", "VBP") and finite.lower not in ("was", "were"):
            return []
        return [(finite.start, finite.end, agreeing(finite.lemma, subject, finite))]

    def edit(self, fact: Fact, above: Context, *changes: Change) -> Iterator[Edit]:
        if fact.relation is Relation.NEGATED:  # Only "not" stands for a sentence's negation.
            fact = fact._replace(relation=Relation.EXCLUSIVE)
        return derived(merged(self.sentence.text, *changes), fact, above)


def statement_of(sentence: Sentence, verb: Word) -> Statement | None:
    subjects = [child for child in verb.children if child.dep in ("nsubj", "nsubjpass", "expl")]
    if verb.pos != "v" or len(subjects) != 1 or verb.finite.tag not in FINITE:
        return None
    if subjects[0].i > verb.finite.i or _is_likelier_a_noun(verb, subjects[0]):
        return None
    return Statement(sentence, subjects[0], verb.finite, verb)


def _is_likelier_a_noun(verb: Word, subject: Word) -> bool:
    """As "gases" is in "Greenhouse gases trap heat"."""
    if verb.tag == "VBD" or subject.i != verb.i - 1 or subject.tag not in ("NN", "NNP"):
        return False
    as_verb, as_noun = (senses.part_of_speech_uses(verb.lemma, pos) for pos in "vn")
    return as_noun > 3 * as_verb and not subject.child("det", "poss")


def statements(sentence: Sentence) -> list[Statement]:
    """The main clauses, those joined to them, and those that a closing "she said" reports."""
    verbs = [root for root in sentence.roots if not is_question(sentence, root)]
    for verb in verbs:
        verbs += [c for c in verb.children if c.pos == "v" and fits(sentence, c, "is_main")]
    return [found for verb in verbs if (found := statement_of(sentence, verb))]


def fitting(sentence: Sentence, condition: str) -> list[Statement]:
    return [found for found in sentence.shared(statements) if found.fits(condition)]


def trimmed(words: list[Word]) -> list[Word]:
    """The words without the punctuation round them; none, unless they are one balanced run."""
    words = unpunctuated(words)
    if not words or words[-1].i - words[0].i + 1 != len(words):
        return []
    text = "".join(word.text for word in words)
    unpaired = text.count('"') % 2 or any(text.count(a) != text.count(b) for a, b in _PAIRED)
    return [] if unpaired else words


def whole_phrase(sentence: Sentence, noun: Word | None, last: Word | None = None) -> Phrase | None:
    """All that hangs from a noun, up to `last` if given, where it could stand elsewhere."""
    if noun is None or not (noun.tag.startswith("NN") or noun.tag == "PRP"):
        return None
    words = trimmed([word for word in noun.subtree() if last is None or word.i <= last.i])
    if noun not in words or last not in (None, words[-1]):
        return None
    phrase = Phrase(words[0], noun, words[-1], sentence.phrase(words[0], words[-1]))
    return phrase if sentence.stands_alone(phrase.first, phrase.last) else None


def is_plural(noun: Word) -> bool:
    if noun.tag in ("NNS", "NNPS") or noun.lower in _PLURAL_PRONOUNS:
        return True
    return any(child.dep == "cc" and child.lower == "and" for child in noun.children)


def can_follow(sentence: Sentence, word: Word) -> bool:
    """Whether it is clear if a word keeps its capital, once other words are put before it."""
    if word.i or not word.text.istitle():
        return True
    common = word.lower in STOP_WORDS or bool(lemminflect.getAllLemmas(word.lower))
    return common != (sentence.phrase(word) == word.text) or word.lower == "i"


def agreeing(lemma: str, subject: Word, finite: Word) -> str:
    """A verb in the form that this subject takes, and in the tense of `finite`."""
    plural, speaker = is_plural(subject), subject.lower in ("i", "me")
    if finite.tag == "VBD":
        return ("was", "were")[plural] if lemma == "be" else inflect(lemma, "VBD")
    if speaker and lemma == "be":
        return "am"
    return _PRESENT.get(lemma, (inflect(lemma, "VBZ"), lemma))[plural or speaker]


def forwards(edits: Iterable[Edit], only: bool = True) -> Iterator[Edit]:
    """For edits whose reverse has a label in logic that readers would dispute."""
    return (edit._replace(reversible=not only) for edit in edits)
