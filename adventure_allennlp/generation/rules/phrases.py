"""The parts of a statement that rules move about, and the agreement that they must keep."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import lemminflect
from spacy.lang.en.stop_words import STOP_WORDS

from adventure_allennlp.generation.context import some
from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.knowledge import constructions, senses
from adventure_allennlp.knowledge.english import word_class, word_map
from adventure_allennlp.knowledge.operators import VERB_CLASSES
from adventure_allennlp.language.grammar import inflect
from adventure_allennlp.language.sentence import FINITE, Sentence, Word
from adventure_allennlp.language.splicing import Change, merged
from adventure_allennlp.language.statements import is_question
from adventure_allennlp.logic.clauses import verb_kind
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Context, Fact

ACTIONS = constructions.words("verbs.actions")
STATES = constructions.words("verbs.states")
NEGATORS = word_class("negation.negators")
NEGATIVE_POLARITY = constructions.words("quantifiers.negative_polarity")
LEGAL_CUES = constructions.words("subjects.legal_cues")
QUOTING = constructions.words("verbs.quoting")
JOINING = constructions.words("verbs.joining") | VERB_CLASSES["collective"]

_AGENT_PRONOUNS = constructions.words("subjects.agent_pronouns")
_PARTIES = constructions.words("subjects.parties")
_DEFINED_THINGS = constructions.words("subjects.defined_things")
_REPORTING = constructions.words("verbs.reporting")
_DEED_KINDS = {f"verb.{kind}" for kind in constructions.words("verbs.deed_kinds")}
_IDIOMS = constructions.words("verbs.idioms")
_AS_SUBJECT = word_map("pronouns.subject_forms")
_AS_OBJECT = {subject: other for other, subject in _AS_SUBJECT.items()}
_PLURAL_PRONOUNS = ("we", "us", "they", "them", "you", "these", "those")
_PRESENT = {"be": ("is", "are"), "have": ("has", "have"), "do": ("does", "do")}
_PAIRED = (("(", ")"), ("[", "]"), ("“", "”"))
_LONGEST_COVERED = 30


class Phrase(NamedTuple):
    """A noun with the words that go with it: "the red box"."""

    first: Word
    noun: Word
    last: Word
    text: str

    @property
    def plural(self) -> bool:
        return is_plural(self.noun)

    @property
    def as_subject(self) -> str:
        text = _AS_SUBJECT.get(self.text, self.text)
        return "I" if text == "i" else text

    @property
    def as_object(self) -> str:
        return _AS_OBJECT.get(self.text.lower(), self.text) if self.noun.tag == "PRP" else self.text

    def becomes(self, text: str) -> Change:
        return self.first.start, self.last.end, text


class Statement(NamedTuple):
    """A clause with a tense, and a subject before its verb."""

    subject: Word
    verb: Word

    @property
    def finite(self) -> Word:
        return self.verb.finite

    @property
    def is_denied(self) -> bool:
        words = (*self.verb.children, *self.subject.children, self.subject)
        return any(word.lower in NEGATORS for word in words)


def statement_of(verb: Word) -> Statement | None:
    subjects = [child for child in verb.children if child.dep in ("nsubj", "nsubjpass", "expl")]
    if verb.pos != "v" or len(subjects) != 1 or verb.finite.tag not in FINITE:
        return None
    if verb.finite is verb and _is_likelier_a_noun(verb, subjects[0]):
        return None
    return Statement(subjects[0], verb) if subjects[0].i < verb.finite.i else None


def _is_likelier_a_noun(verb: Word, subject: Word) -> bool:
    """As "gases" is in "Greenhouse gases trap heat"."""
    if verb.tag == "VBD" or subject.i != verb.i - 1 or subject.tag not in ("NN", "NNP"):
        return False
    as_verb, as_noun = (senses.part_of_speech_uses(verb.lemma, pos) for pos in "vn")
    return as_noun > 3 * as_verb and not subject.child("det", "poss")


def _is_reported(clause: Word, verb: Word) -> bool:
    """As in "The mill will close, a spokesman said"."""
    return clause.dep == "ccomp" and clause.i < verb.i and verb.lemma in _REPORTING


def statements(sentence: Sentence) -> list[Statement]:
    """The main clauses, those joined to them, and those that a closing "she said" reports."""
    verbs = [root for root in sentence.roots if not is_question(sentence, root)]
    for verb in verbs:
        joined = (c for c in verb.children if c.dep == "conj" or _is_reported(c, verb))
        # "And when he tries" opens no main clause, whatever the parse says.
        verbs += [
            v for v in joined if not any(c.dep == "mark" or c.tag == "WRB" for c in v.children)
        ]
    return [found for verb in verbs if (found := statement_of(verb))]


def sole_statement(sentence: Sentence) -> Statement | None:
    """The one statement of a short, written sentence, if its subject comes first."""
    found = sentence.shared(statements)
    if len(found) != 1 or len(sentence.roots) != 1 or len(sentence.words) > _LONGEST_COVERED:
        return None
    first, ends = sentence.words[0], sentence.text[-1] == "." or sentence.text[-1].isalnum()
    if found[0].subject.subtree()[0] is not first:
        return None
    if not (ends and first.text[0].isupper() and can_follow(sentence, first)):
        return None
    return None if any(w.tag in (".", ":", "``", "''") for w in sentence.words[:-1]) else found[0]


def trimmed(words: list[Word]) -> list[Word]:
    """The words without the punctuation round them; none, unless they are one balanced run."""
    while words and words[-1].text in (".", ",", ";", ":", "!", "-", "--", "—", "..."):
        words = words[:-1]
    while words and words[0].text in (",", ";", ":", "-", "--", "—"):
        words = words[1:]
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
    if noun not in words or not sentence.stands_alone(words[0], words[-1]):
        return None
    if last is not None and words[-1] is not last:
        return None
    return Phrase(words[0], noun, words[-1], sentence.phrase(words[0], words[-1]))


def is_plural(noun: Word) -> bool:
    if noun.tag in ("NNS", "NNPS") or noun.lower in _PLURAL_PRONOUNS:
        return True
    return any(child.dep == "cc" and child.lower == "and" for child in noun.children)


def is_party(noun: Word) -> bool:
    """A name, or a role that is written like one: "Acme", "the Buyer"."""
    if not noun.text[0].isupper() or noun.lower in _DEFINED_THINGS:
        return False
    if noun.lemma in _PARTIES and (noun.i > 0 or noun.tag == "NNP"):
        return True
    return (
        noun.tag == "NNP"
        and not noun.child("det", "poss")
        and not senses.is_a(noun.lower, "matter.n.03")
    )


def is_agent(noun: Word) -> bool:
    """Whether it names who can act on purpose."""
    if noun.tag == "PRP":
        return _AS_SUBJECT.get(noun.lower, noun.lower) in _AGENT_PRONOUNS
    lemma = noun.lower.removesuffix("s") if noun.tag == "NNPS" else noun.lemma
    return lemma in _PARTIES or is_party(noun) or senses.is_a(lemma, "person.n.01")


def can_follow(sentence: Sentence, word: Word) -> bool:
    """Whether it is clear if a word keeps its capital, once other words are put before it."""
    if word.i or not word.text.istitle():
        return True
    common = word.lower in STOP_WORDS or bool(lemminflect.getAllLemmas(word.lower))
    return common != (sentence.phrase(word) == word.text) or word.lower == "i"


def is_idiom(verb: Word) -> bool:
    target = verb.child("dobj")
    return target is not None and f"{verb.lemma} {target.lemma}" in _IDIOMS


def is_deed(found: Statement) -> bool:
    """Whether it tells of something that someone does."""
    verb = found.verb
    if verb.lemma in STATES | QUOTING or verb.child("auxpass", "ccomp", "acomp") or is_idiom(verb):
        return False
    acts = verb.lemma in ACTIONS or verb_kind(verb.lemma) in _DEED_KINDS
    return acts and is_agent(found.subject)


def is_provision(sentence: Sentence, found: Statement) -> bool:
    """Whether it may be a term of a contract, which lays down what is to hold."""
    return found.finite.tag != "VBD" and not LEGAL_CUES.isdisjoint(sentence.vocabulary)


def agreeing(lemma: str, subject: Word, *, past: bool = False) -> str:
    """A verb in the form that this subject takes."""
    plural, speaker = is_plural(subject), subject.lower in ("i", "me")
    if past:
        return ("was", "were")[plural] if lemma == "be" else inflect(lemma, "VBD")
    if speaker and lemma == "be":
        return "am"
    return _PRESENT.get(lemma, (inflect(lemma, "VBZ"), lemma))[plural or speaker]


def filled(template: str, subject: Word, *, past: bool = False) -> str:
    """A phrase whose first word, if in capitals, is a verb that must agree: "BE able to"."""
    first, _, rest = template.partition(" ")
    return f"{agreeing(first.lower(), subject, past=past)} {rest}" if first.isupper() else template


def without_rivals(context: Context) -> Context:
    """For an edit that denies the old words outright, so that no rival can hold beside them."""
    return tuple(each for each in context if not each.passes_amounts)


def is_asserted(sentence: Sentence, verb: Word) -> bool:
    """Whether the sentence says that this clause is true, whatever is inside the clause."""
    above = sentence.shared(Contexts).in_clause(verb, 0)
    return all(each.is_upward and (each.implies or "o").startswith("+") for each in above)


def rewritten(sentence: Sentence, fact: Fact, above: Context, *changes: Change) -> Iterator[Edit]:
    return derived(merged(sentence.text, *changes), fact, above)


def forwards(edits: Iterable[Edit]) -> Iterator[Edit]:
    """For edits whose reverse has a label in logic that readers would dispute."""
    return (edit._replace(reversible=False) for edit in edits)


def backwards(edits: Iterable[Edit]) -> Iterator[Edit]:
    """For edits whose label readers would dispute but for the reverse."""
    return (edit._replace(backwards_only=True) for edit in edits)


def one_of(options: list[str], sentence: Sentence) -> str:
    return some(options, 1, sentence)[0]
