"""What the clauses of a premise say together."""

from collections.abc import Iterator
from itertools import permutations

from adventure_allennlp.knowledge import data
from adventure_allennlp.knowledge.lexicon import Entry
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import SUBJECTS, Sentence, Word
from adventure_allennlp.logic.clauses import is_past
from adventure_allennlp.logic.constructions.conditions import fits, words_that
from adventure_allennlp.logic.constructions.roles import singular
from adventure_allennlp.logic.constructions.views import View
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Fact, derive
from adventure_allennlp.logic.embedding import is_stated, relation_to_clause
from adventure_allennlp.logic.scope import CLAUSES_JOINED

_MAX_SENTENCES = 8
_BACK_REFERENCES = data.words("english.pronouns.back_references")


def definition(view: View) -> Entry | None:
    """The inclusion that a sentence such as "Every contractor is an agent" states."""
    sides = _classified(view)
    if sides is None or view.contexts.phrase(sides[0]).quantifier.shares != {"all"}:
        return None
    return Entry(_term(view, sides[0]), _term(view, sides[1]), Relation.ENTAILED)


def joint_views(wholes: list[View]) -> Iterator[View]:
    """One clause with the subject of another."""
    yield from _likewise(wholes[0].sentence)
    for rule, case in permutations(wholes[:_MAX_SENTENCES], 2):
        yield from _instance(rule, case)


def _classified(view: View) -> tuple[Word, Word] | None:
    """The two sides of a sentence that says what something is, and no more."""
    subject, kind = view.top.child("nsubj"), view.top.child("attr")
    return (
        (subject, kind)
        if subject and kind and fits(view.sentence, view.top, "classifies")
        else None
    )


def _instance(rule: View, case: View) -> Iterator[View]:
    """ "Every agent signed. Jo is an agent." """
    sides, subject = _classified(case), rule.top.child("nsubj", "nsubjpass")
    if not (sides and subject and case.contexts.phrase(sides[0]).kind == "definite"):
        return
    quantifier = rule.contexts.phrase(subject).quantifier
    relation = relation_to_clause((quantifier.scope,))
    if quantifier.shares not in ({"all"}, {"none"}) or not quantifier.exact or relation is None:
        return
    if _term(rule, subject) == _term(case, sides[1]):
        name = case.text(sides[0].subtree())
        reason = f"{name} is one of those of whom '{quantifier.name}' speaks"
        fact = Fact(f"{quantifier.name} {subject.lower}", name, relation, reason)
        yield from _with_subject(rule.sentence, rule.top, sides[0], fact)


def _likewise(sentence: Sentence) -> Iterator[View]:
    """ "Ed signed, and so did Jo", or "Jo did too"."""
    contexts = sentence.shared(Contexts)
    for echo in words_that(sentence, "is:do|have echoes"):
        earlier = [root for root in sentence.roots if root.i < echo.i]
        verb = earlier[-1] if earlier and echo.head is echo else echo.head
        subject = echo.child("nsubj")
        own = [each.operator for each in contexts.operators(verb) if each.place > CLAUSES_JOINED]
        is_plain = verb.head is verb and all(each.is_transparent for each in own)
        same_time = is_past(verb) == (is_past(echo) or echo.lemma == "have")
        if (
            subject
            and verb is not echo
            and is_plain
            and same_time
            and is_stated(contexts.around(echo))
        ):
            reason = f"'{echo.lower}' repeats '{verb.lower}'"
            fact = Fact(echo.lower, verb.lower, Relation.ENTAILED, reason)
            yield from _with_subject(sentence, verb, subject, fact)


def _with_subject(sentence: Sentence, verb: Word, subject: Word, fact: Fact) -> Iterator[View]:
    gone = {w for c in verb.children if c.dep in (*SUBJECTS, "conj", "cc") for w in c.subtree()}
    # "His" may now be either's.
    if any(word.lower in _BACK_REFERENCES for word in verb.subtree() if word not in gone):
        return
    whole = sentence.shared(Contexts)
    if whole.phrase(subject).is_definite and (opening := derive(fact, whole.around(verb))):
        inner = Contexts(sentence, above={subject: (), verb: ()}, without=gone)
        yield View(sentence, verb, inner, opening, ("subject", subject), subject.subtree(), gone)


def _term(view: View, noun: Word) -> str:
    own = view.contexts.phrase(noun).words
    return " ".join(singular(word) for word in noun.subtree() if word not in own)
