"""The difference between two aligned verbs in tense, modals, negation and adverbs of that kind."""

from collections.abc import Sequence

from adventure_allennlp.knowledge import senses
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import FINITE, Word
from adventure_allennlp.logic.algebra import converse, join_all
from adventure_allennlp.logic.clauses import is_past, tensed
from adventure_allennlp.logic.derivation import Context, Fact
from adventure_allennlp.logic.embedding import relation_to_clause
from adventure_allennlp.logic.explaining.difference import Difference, Unexplained
from adventure_allennlp.logic.explaining.views import View
from adventure_allennlp.logic.facts import negation_fact
from adventure_allennlp.logic.quantifiers import modal_relation
from adventure_allennlp.logic.scope import Scoped, verb_operators


def operator_names(view: View, verb: Word) -> list[str]:
    return [each.operator.word for each in verb_operators(view.sentence, verb)]


def check_tense(old: Word, new: Word) -> None:
    tenses = _tense(old), _tense(new)
    if None not in tenses and tenses[0] != tenses[1]:
        raise Unexplained
    # Whoever was building a house may never have built it.
    if (
        tenses[0] == "past"
        and old.finite.lemma == "be"
        and old.tag == "VBG" != new.tag
        and not new.child("auxpass")
    ):
        raise Unexplained


def _tense(verb: Word) -> str | None:
    finite = tensed(verb).finite
    if finite.tag == "MD":
        return "future" if finite.full == "will" else None
    return (
        "past"
        if is_past(verb) and finite.tag in FINITE
        else "present"
        if finite.tag in FINITE
        else None
    )


def predicate_difference(old_view: View, old: Word, new_view: View, new: Word) -> Difference | None:
    olds, news = (
        list(verb_operators(v.sentence, w)) for v, w in ((old_view, old), (new_view, new))
    )
    names = [" ".join(each.operator.word for each in chain) for chain in (olds, news)]
    if names[0] == names[1]:
        return None
    shared = 0
    if relation := _between_modals(old_view, old, *names):
        fact = Fact(names[0], names[1], relation)
    else:
        while shared < min(len(olds), len(news)) and olds[shared].operator is news[shared].operator:
            shared += 1
        lost, gained = olds[shared:], news[shared:]
        while lost and gained and lost[-1].operator is gained[-1].operator:
            del lost[-1], gained[-1]
        fact = _exchange(lost, gained, old, new)
    early, late = _above(old_view, old, olds, shared), _above(new_view, new, news, shared)
    return Difference(fact, early, late, is_operator=True)


def _between_modals(view: View, verb: Word, old: str, new: str) -> Relation | None:
    """ "It may not rain" is no prohibition, so "may" needs a subject that can be given leave."""
    subject = view.argument(verb, "subject")
    if "may" in (old[:3], new[:3]) and subject:
        is_party = subject.tag in ("NNP", "NNPS") or subject.lower in ("you", "we")
        if not (is_party or senses.is_a(subject.lemma, "person.n.01")):
            return None
    return modal_relation(old, new)


def _exchange(lost: Sequence[Scoped], gained: Sequence[Scoped], old: Word, new: Word) -> Fact:
    """Some operators are dropped, and then others are added."""
    words = [[each.operator.word for each in chain] for chain in (lost, gained)]
    before, after = (" ".join([*names, old.lemma]) for names in words)
    if "will" in words[0] + words[1] and _tense(old) != _tense(new):
        raise Unexplained
    dropping, adding = (
        relation_to_clause(tuple(each.operator for each in reversed(chain)))
        for chain in (lost, gained)
    )
    if dropping is None or adding is None:
        raise Unexplained
    relations = join_all([dropping, converse(adding)])
    if len(relations) > 1:
        raise Unexplained
    [relation] = relations
    has_modal = any(each.words[0].tag == "MD" for each in (*lost, *gained))
    if relation is Relation.INDEPENDENT and has_modal:
        raise Unexplained  # What must be done is often taken as done, and what is done can be.
    return (
        negation_fact(before, after)
        if relation is Relation.NEGATED
        else Fact(before, after, relation)
    )


def _above(view: View, verb: Word, chain: list[Scoped], shared: int) -> Context:
    if shared < len(chain):
        place = chain[shared].place
    else:
        place = chain[-1].place + 0.1 if chain else verb.finite.i - 0.1
    subject = verb.child("nsubj", "nsubjpass")
    if subject and subject.i > place and not chain:
        place = subject.i + 0.1
    return view.contexts.in_clause(verb, place)
