"""Sound rules that put a clause under a verb, an adjective or an adverb, or take one out."""

from collections.abc import Iterator

from adventure_allennlp.generation.edits import Edit
from adventure_allennlp.generation.rules.frames import FrameRule, framed
from adventure_allennlp.generation.rules.negation import denial
from adventure_allennlp.generation.rules.phrases import (
    Statement,
    agreeing,
    fitting,
    statements,
    trimmed,
    whole_phrase,
)
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge import data
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.logic.clauses import subordinator_of
from adventure_allennlp.logic.constructions.conditions import fits, words_that
from adventure_allennlp.logic.constructions.lists import dropping_member
from adventure_allennlp.logic.constructions.modifiers import dropping
from adventure_allennlp.logic.constructions.views import clause_view
from adventure_allennlp.logic.derivation import Derivation, Fact, derive

_FEWEST_WORDS = 3
_EXTRACTIONS = {k: e for e in data.entry("constructions.extractions") for k in e["kinds"].split()}
_Part = tuple[str | None, Derivation | None]


class Embed(FrameRule):
    """Puts a deed under "managed to", "failed to", "was forced to" and their like."""

    name = "embed"
    family = "embedding"
    example = "The tenant paid the rent."


class Wrap(FrameRule):
    """Puts the sentence, or its denial, under "It is true that", "Few people know that" or such."""

    name = "wrap"
    family = "embedding"
    example = "The bridge is closed."
    wraps = True
    composes = False

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        # A frame that came only without "not" would tell the label.
        denied = sentence.shared(denial)
        if denied and denied.relation is Relation.NEGATED:
            for found in sentence.shared(statements):
                yield from framed(found, self.name, denied[:3])


class Hedge(FrameRule):
    """Opens the sentence with "Perhaps", which gives it up, or with "Clearly", which does not."""

    name = "hedge"
    family = "modals"
    example = "The bridge is closed."
    wraps = True
    composes = False


class Extract(Rule):
    """Takes a clause out: one under "knows" follows, and one under "if" or "believes" does not."""

    name = "extract"
    family = "embedding"
    example = "The auditor believes that the firm hid the losses."
    composes = False

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for found in sentence.shared(statements):
            for clause in (*found.verb.children, *found.subject.children):
                kind = subordinator_of(sentence, clause) if clause.dep == "advcl" else clause.dep
                entry = _EXTRACTIONS.get(kind or "")
                if entry and fits(sentence, clause, entry["clause"]) and found.fits(entry["when"]):
                    for text, step in _parts(found, clause, entry):
                        yield from _alone(found, text, step, entry) if text and step else ()


def _parts(found: Statement, clause: Word, entry: dict[str, str]) -> Iterator[_Part]:
    """The clause, and perhaps the rest of its sentence, each with what the sentence says of it."""
    if (view := clause_view(found.sentence, clause)) is None:
        return
    yield _with_subject(found, clause) if view.borrowed else _text(found, view.words), view.opening
    if "rest" in entry and found.fits(f"label:ROOT {entry['rest']}"):
        drop = dropping_member if clause.dep == "conj" else dropping
        if known := drop(found.contexts, clause, view.text(view.words)):
            gone = {*clause.subtree(), found.verb.child("cc")}
            yield (
                _text(found, [w for w in found.verb.subtree() if w not in gone]),
                derive(*known[:2]),
            )


def _with_subject(found: Statement, clause: Word) -> str | None:
    """From "The firm failed to pay the fine", or "the nurse who called the doctor"."""
    is_relative, words = clause.dep == "relcl", trimmed(clause.subtree())[1:]
    subject = whole_phrase(found.sentence, found.subject, found.subject if is_relative else None)
    if not (subject and words[1:] and clause.dep in ("relcl", "xcomp")):
        return None
    verb = words[0].text if is_relative else agreeing(clause.lemma, found.subject, found.finite)
    return f"{subject.text} {verb}{found.sentence.text[words[0].end : words[-1].end]}"


def _text(found: Statement, words: list[Word]) -> str | None:
    """That of words which can stand alone."""
    sentence, words = found.sentence, trimmed(words)
    if len(words) < _FEWEST_WORDS or not sentence.stands_alone(words[0], words[-1]):
        return None
    leans = fits(sentence, words[0], "is:@leaning") or fits(sentence, words[-1], "is:@unfinished")
    return None if leans else sentence.phrase(words[0], words[-1])


def _alone(found: Statement, text: str, step: Derivation, entry: dict[str, str]) -> Iterator[Edit]:
    """`text` as the whole sentence."""
    relation = Relation.EXCLUSIVE if step.relation is Relation.NEGATED else step.relation
    is_open = relation in (Relation.INDEPENDENT, Relation.ENTAILING)
    if relation is Relation.COVER or (is_open and not found.fits(entry["open"])):
        return
    first, last = found.sentence.words[0], found.sentence.words[-1]
    if not first.text[0].islower() and text.split()[0].islower():
        text = text[0].upper() + text[1:]
    text += "." if last.tag in (".", "''") else ""
    # Whoever left may be said to have managed to, and whoever states a thing to know it.
    goes_back = relation in (Relation.ENTAILED, Relation.INDEPENDENT) and found.fits(entry["back"])
    reversible = goes_back or relation is Relation.EXCLUSIVE
    yield Edit(first.start, last.end, text, relation, steps=step.steps, reversible=reversible)


class FalseSubject(Rule):
    """Takes a noun inside the subject for the subject: the traps of HANS (McCoy et al. 2019)."""

    name = "false_subject"
    family = "embedding"
    example = "The lawyer near the judge resigned."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for found in fitting(sentence, "hides_a_noun"):
            old = whole_phrase(sentence, found.subject)
            for noun in words_that(sentence, "label:nsubj|dobj|pobj is_apart"):
                new = whole_phrase(sentence, noun)
                if old and new and noun.head.head is old.noun and noun.lemma != old.noun.lemma:
                    reason = f"it is said of '{old.noun.lower}', and not of '{new.text}'"
                    fact = Fact(old.text, new.text, Relation.INDEPENDENT, reason)
                    changes = old.becomes(new.text), *found.agreement(noun)
                    yield from found.edit(fact, found.above(found.subject), *changes)
