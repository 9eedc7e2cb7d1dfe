"""The sound rule for modals of duty, permission, ability and chance."""

from collections.abc import Iterator
from typing import NamedTuple

from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.generation.rules.phrases import (
    ACTIONS,
    NEGATIVE_POLARITY,
    STATES,
    agreeing,
    filled,
    forwards,
    is_agent,
    is_asserted,
    is_party,
    one_of,
    rewritten,
    statements,
)
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge import constructions
from adventure_allennlp.knowledge.operators import MODALS
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.grammar import inflect
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.logic.clauses import is_lawlike
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Fact
from adventure_allennlp.logic.embedding import relation_to_clause
from adventure_allennlp.logic.quantifiers import modal_relation

_READINGS = {
    sense: constructions.mapping(f"modal_readings.{sense}")
    for sense in constructions.table("modal_readings")
}
_READINGS["passive_duty"] = _READINGS["duty"]
_PHRASINGS = {sense: constructions.table(f"modals.{sense}") for sense in _READINGS}
_MOVES = constructions.table("modal_moves")
_LEGAL_CUES = constructions.words("subjects.legal_cues")
_FOCUSING = constructions.words("quantifiers.focusing")


class _Modal(NamedTuple):
    word: Word
    last: Word  # Its "not", or itself.
    subject: Word

    @property
    def name(self) -> str:
        return self.word.full if self.last is self.word else f"{self.word.full} not"


def _modal(sentence: Sentence, word: Word) -> _Modal | None:
    verb = word.head
    subject = verb.child("nsubj", "nsubjpass")
    if subject is None and verb.dep == "conj":
        subject = verb.head.child("nsubj", "nsubjpass")
    if subject is None or subject.i > word.i or subject.tag.startswith("W") or verb.i < word.i:
        return None
    following = sentence.words[word.i + 1]
    last = following if following.full == "not" else word
    if not sentence.stands_alone(word, last) or sentence.after(last) in ("and", "or", "not"):
        return None
    if sentence.after(last) == "," and sentence.after(sentence.words[last.i + 1]) in ("and", "nor"):
        return None  # "shall not, and shall cause its staff not to,"
    return _Modal(word, last, subject)


def _sense(sentence: Sentence, modal: _Modal) -> str | None:
    """Which kind of modal this is, where the words round it leave no doubt."""
    verb, word = modal.word.head, modal.word.full
    legal = not _LEGAL_CUES.isdisjoint(sentence.vocabulary)
    if any(child.dep == "aux" and child.full == "have" for child in verb.children):
        return None if legal else "chance"
    acts = is_agent(modal.subject) and not verb.child("auxpass") and verb.lemma not in STATES
    if word == "can":
        return "ability" if acts and verb.lemma in ACTIONS and not legal else None
    if word == "shall" and modal.subject.lower in ("i", "we") and len(sentence.words) < 20:
        return None  # Likely a plain future.
    gives_leave = word == "may" and modal.subject.child("det") and is_party(modal.subject)
    binds = legal or gives_leave or word in ("must", "need")
    if binds and acts and (verb.lemma in ACTIONS or word != "will"):
        return "duty"
    if binds and verb.child("auxpass") and verb.lemma in ACTIONS:
        return "passive_duty"
    if word == "shall":
        return "provision"
    return None if legal or acts else "chance"


class Modal(Rule):
    """Puts another modal: must, may, need not, must not, shall or can."""

    name = "modal"
    family = "modals"
    example = "The Buyer must pay the Seller."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for word in sentence.words:
            is_modal = word.dep == "aux" and (word.tag == "MD" or word.lower == "need")
            if is_modal and (modal := _modal(sentence, word)):
                sense = _sense(sentence, modal)
                if sense and modal.name in _READINGS[sense]:
                    yield from _other_modals(sentence, modal, sense)
                    if sense == "duty":
                        yield from _done(sentence, modal)
        yield from _potential(sentence)


def _other_modals(sentence: Sentence, modal: _Modal, sense: str) -> Iterator[Edit]:
    verb, old = modal.word.head, _READINGS[sense][modal.name]
    above = sentence.shared(Contexts).in_clause(verb, modal.word.i)
    written = sentence.phrase(modal.word, modal.last)
    later = {word.lower for word in verb.subtree() if word.i > modal.last.i}
    for new in _MOVES[old]:
        options = [each for each in _PHRASINGS[sense].get(new, ()) if each != written.lower()]
        relation = modal_relation(old, new)
        if not options or relation is None:
            continue
        if new != old and (sentence.after(modal.last) in _FOCUSING or "not" in later):
            continue  # "must not only use" means something else.
        if old == "must not" and new == "must" and not later.isdisjoint(NEGATIVE_POLARITY):
            continue
        if relation is Relation.NEGATED:  # Only "not" stands for a sentence's negation.
            relation = Relation.EXCLUSIVE
        text = filled(one_of(options, sentence), modal.subject)
        fact = Fact(written, text, relation)
        edits = derived((modal.word.start, modal.last.end, text), fact, above)
        yield from forwards(edits) if relation is Relation.ENTAILING else edits


def _done(sentence: Sentence, modal: _Modal) -> Iterator[Edit]:
    """What must or may be done need not have been done."""
    verb = modal.word.head
    if verb.lemma not in ACTIONS or verb.dep == "conj" or not is_asserted(sentence, verb):
        return
    between = sentence.words[modal.last.i + 1 : verb.i]
    verbs = [verb]
    for each in verbs:
        verbs += [c for c in each.children if c.dep == "conj" and c.finite.tag != "MD"]
    if any(word.pos != "r" for word in between) or any(each.tag != "VB" for each in verbs):
        return
    denied = modal.last is not modal.word
    text = f"{agreeing('have', modal.subject)} {'never' if denied else 'already'}"
    relation = relation_to_clause((MODALS["must"],))
    if relation:
        reason = f"'{modal.name}' does not say what has been done"
        fact = Fact(sentence.phrase(modal.word, modal.last), text, relation, reason)
        done = [(each.start, each.end, inflect(each.lower, "VBN")) for each in verbs]
        above = sentence.shared(Contexts).in_clause(verb, modal.word.i)
        yield from rewritten(sentence, fact, above, (modal.word.start, modal.last.end, text), *done)


def _potential(sentence: Sentence) -> Iterator[Edit]:
    """What happens as a rule can happen."""
    for found in sentence.shared(statements):
        verb, finite = found.verb, found.finite
        simple = finite is verb or (finite.dep == "auxpass" and finite.i == verb.i - 1)
        if not simple or finite.tag not in ("VBZ", "VBP") or found.subject.pos != "n":
            continue
        if verb.lemma in STATES or found.is_denied or verb.child("conj", "ccomp", "oprd"):
            continue
        if is_agent(found.subject) or not is_lawlike(verb) or not sentence.stands_alone(finite):
            continue
        if sentence.words[finite.i - 1].pos == "r" or verb.child("advcl"):
            continue
        above = sentence.shared(Contexts).in_clause(verb, finite.i)
        for modal, new in (("can", "can"), ("can not", "cannot")):
            text = f"{new} {finite.lemma}"
            # What does happen is, like what must, within what can.
            if relation := modal_relation("must", modal):
                fact = Fact(finite.lower, text, relation, "what does happen can happen")
                edits = derived((finite.start, finite.end, text), fact, above)
                yield from forwards(edits) if modal == "can" else edits
