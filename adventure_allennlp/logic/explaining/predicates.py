"""The difference between two aligned verbs in tense, modals, negation and adverbs of that kind."""

from collections.abc import Sequence

from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import FINITE, Word
from adventure_allennlp.logic.algebra import converse, join_all
from adventure_allennlp.logic.clauses import is_past, tensed
from adventure_allennlp.logic.constructions.roles import is_agent
from adventure_allennlp.logic.constructions.views import View
from adventure_allennlp.logic.derivation import Context, Fact
from adventure_allennlp.logic.embedding import relation_to_clause
from adventure_allennlp.logic.explaining.proof import Difference, Unexplained
from adventure_allennlp.logic.facts import negation_fact
from adventure_allennlp.logic.quantifiers import modal_relation
from adventure_allennlp.logic.scope import Scoped, verb_operators


def check_tense(old: Word, new: Word) -> None:
    tenses = _tense(old), _tense(new)
    if None not in tenses and tenses[0] != tenses[1]:
        raise Unexplained("the tense changes")
    # Whoever was building a house may never have built it.
    was_going_on = tenses[0] == "past" and old.finite.lemma == "be" and old.tag == "VBG" != new.tag
    if was_going_on and not new.child("auxpass"):
        raise Unexplained


def _tense(verb: Word) -> str | None:
    finite = tensed(verb).finite
    if finite.tag == "MD":
        return "future" if finite.full == "will" else None
    return None if finite.tag not in FINITE else "past" if is_past(verb) else "present"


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
    if "may" in (old[:3], new[:3]) and subject and not is_agent(subject):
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
    if relation is Relation.NEGATED:
        return negation_fact(before, after)
    return Fact(before, after, relation)


def _above(view: View, verb: Word, chain: list[Scoped], shared: int) -> Context:
    if chain:
        place = chain[shared].place if shared < len(chain) else chain[-1].place + 0.1
    else:
        subject = verb.child("nsubj", "nsubjpass")
        place = max(verb.finite.i - 0.1, subject.i + 0.1 if subject else -1)
    return view.contexts.in_clause(verb, place)
