"""Sound rules that put a clause under a verb, an adjective or an adverb, or take one out."""

from collections.abc import Iterator

from adventure_allennlp.generation.edits import Edit
from adventure_allennlp.generation.rules.frames import FrameRule, framed
from adventure_allennlp.generation.rules.negation import denial
from adventure_allennlp.generation.rules.phrases import (
    Statement,
    agreeing,
    fitting,
    forwards,
    statements,
    trimmed,
    whole_phrase,
)
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge import data
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.logic.clauses import subordinator_of
from adventure_allennlp.logic.constructions.conditions import fits
from adventure_allennlp.logic.constructions.lists import dropping_member
from adventure_allennlp.logic.constructions.modifiers import dropping
from adventure_allennlp.logic.constructions.views import clause_view, is_tie
from adventure_allennlp.logic.derivation import Derivation, Fact, derive

_FEWEST_WORDS = 3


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
        denied = sentence.shared(
            denial
        )  # A frame that came only without "not" would tell the label.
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
            for clause in (
                w for w in (*found.verb.children, *found.subject.children) if w.pos == "v"
            ):
                kind = subordinator_of(sentence, clause) if clause.dep == "advcl" else clause.dep
                for entry in data.entry("constructions.extractions"):
                    if (
                        kind in entry["kinds"].split()
                        and found.fits(entry["when"])
                        and fits(sentence, clause, entry["clause"])
                    ):
                        yield from _extracted(found, clause, entry)


def _extracted(found: Statement, clause: Word, entry: dict[str, str]) -> Iterator[Edit]:
    sentence = found.sentence
    view = clause_view(sentence, clause)
    if view and view.opening:
        yield from _alone(found, _clause_text(found, clause), view.opening, entry)
    if "rest" in entry and found.verb.head is found.verb and found.fits(entry["rest"]):
        text = view.text(view.words) if view else clause.text
        known = (dropping_member if clause.dep == "conj" else dropping)(
            found.contexts, clause, text
        )
        gone = {*clause.subtree(), found.verb.child("cc")}
        if known and (step := derive(known[0], known[1])):
            yield from _alone(
                found, _text(found, [w for w in found.verb.subtree() if w not in gone]), step, entry
            )


def _clause_text(found: Statement, clause: Word) -> str | None:
    sentence, words = found.sentence, clause.subtree()
    if clause.dep not in ("xcomp", "relcl"):
        return _text(found, [word for word in words if word.head is not clause or not is_tie(word)])
    # "The firm failed to pay the fine", "the nurse who called the doctor".
    subject = whole_phrase(
        sentence, found.subject, found.subject if clause.dep == "relcl" else None
    )
    words = trimmed(words)[1:]
    if not (subject and words[1:]):
        return None
    verb = (
        agreeing(clause.lemma, found.subject, found.finite)
        if clause.dep == "xcomp"
        else words[0].text
    )
    return f"{subject.text} {verb}{sentence.text[words[0].end : words[-1].end]}"


def _text(found: Statement, words: list[Word]) -> str | None:
    """That of words which can stand alone."""
    sentence, words = found.sentence, trimmed(words)
    if len(words) < _FEWEST_WORDS or not sentence.stands_alone(words[0], words[-1]):
        return None
    leans = fits(sentence, words[0], "is:@leaning")
    is_whole = not leans and fits(sentence, words[-1], "-is:@unfinished")
    return sentence.phrase(words[0], words[-1]) if is_whole else None


def _alone(
    found: Statement, text: str | None, step: Derivation, entry: dict[str, str]
) -> Iterator[Edit]:
    """`text` as the whole sentence."""
    relation = Relation.EXCLUSIVE if step.relation is Relation.NEGATED else step.relation
    is_open = relation in (Relation.INDEPENDENT, Relation.ENTAILING)
    if not text or relation is Relation.COVER or (is_open and not found.fits(entry["open"])):
        return
    first, last = found.sentence.words[0], found.sentence.words[-1]
    if not first.text[0].islower() and text.split()[0].islower():
        text = text[0].upper() + text[1:]
    edit = Edit(
        first.start, last.end, text + "." * (last.tag in (".", "''")), relation, steps=step.steps
    )
    # Whoever left may be said to have managed to, and whoever states a thing to know it.
    is_sure = relation not in (Relation.EQUIVALENT, Relation.ENTAILING) and found.fits(
        entry["back"]
    )
    yield from forwards([edit], not is_sure and relation is not Relation.EXCLUSIVE)


class FalseSubject(Rule):
    """Takes a noun inside the subject for the subject: the traps of HANS (McCoy et al. 2019)."""

    name = "false_subject"
    family = "embedding"
    example = "The lawyer near the judge resigned."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for found in fitting(sentence, "hides_a_noun"):
            old = whole_phrase(sentence, found.subject)
            for noun in found.subject.subtree():
                is_inner = noun.head.head is found.subject and noun.lemma != found.subject.lemma
                if (
                    old
                    and is_inner
                    and fits(sentence, noun, "is_apart")
                    and (new := whole_phrase(sentence, noun))
                ):
                    reason = f"it is said of '{old.noun.lower}', and not of '{new.text}'"
                    fact = Fact(old.text, new.text, Relation.INDEPENDENT, reason)
                    changes = old.becomes(new.text), *found.agreement(noun)
                    yield from found.edit(fact, found.above(found.subject), *changes)
