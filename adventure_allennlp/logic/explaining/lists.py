"""Differences in a list: a member fewer, or another conjunction."""

from collections.abc import Mapping

from adventure_allennlp.knowledge.operators import CONJUNCTION_CLASSES, VERB_CLASSES
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.grouping import quantities
from adventure_allennlp.language.quantities import Kind
from adventure_allennlp.language.sentence import Word
from adventure_allennlp.logic.clauses import clause_of, is_verb
from adventure_allennlp.logic.derivation import Context, Fact
from adventure_allennlp.logic.embedding import relation_to_clause
from adventure_allennlp.logic.explaining.difference import Difference, Unexplained
from adventure_allennlp.logic.explaining.views import View
from adventure_allennlp.logic.noun_phrases import is_nominal
from adventure_allennlp.logic.scope import (
    conjunction,
    conjunction_place,
    conjuncts,
    first_conjunct,
)

# By what each implies of its members: "and" +o, "or" o-, "nor" -o.
_BETWEEN_CONJUNCTIONS: dict[tuple[str | None, str | None], Relation] = {
    ("+o", "o-"): Relation.ENTAILED,
    ("o-", "+o"): Relation.ENTAILING,
    ("+o", "-o"): Relation.EXCLUSIVE,
    ("-o", "+o"): Relation.EXCLUSIVE,
    ("o-", "-o"): Relation.NEGATED,
    ("-o", "o-"): Relation.NEGATED,
}


def other_conjunction(
    old: View, word: Word, new: View, other: Word, partner: Mapping[Word, Word]
) -> list[Difference]:
    """The change of "and" for "or", where both lists keep a second member."""
    ours, theirs = word.child("conj"), other.child("conj")
    if not (ours and theirs) or word.dep == "conj":
        return []
    first, second = conjunction(word), conjunction(other)
    if first is second or (first.implies and first.implies == second.implies):
        return []
    relation = _BETWEEN_CONJUNCTIONS.get((first.implies, second.implies))
    if relation is None or partner.get(ours) is not theirs:
        raise Unexplained
    early, late = _around_list(old, word, ours), _around_list(new, other, theirs)
    return [Difference(Fact(first.word, second.word, relation), early, late, is_operator=True)]


def _around_list(view: View, first: Word, second: Word) -> Context:
    if is_verb(first):
        return view.contexts.in_clause(first, conjunction_place(first, second))
    return view.contexts.around(first)


def dropped_member(view: View, member: Word, text: str, other: View, survivor: Word) -> Difference:
    """`survivor` is the other view's word for the first member that stays."""
    first, joined = first_conjunct(member), conjunction(member)
    relation = relation_to_clause((joined,))
    if relation is Relation.EXCLUSIVE and len(conjuncts(first)) == 2 and not is_verb(first):
        fact = Fact("neither ... nor", "", relation, "'neither ... nor' denies each of the two")
        above = view.contexts.around(first), other.contexts.around(survivor)
        early, late = (tuple(each for each in c if not each.allows_rivals) for c in above)
        return Difference(fact, early, late, is_operator=True)
    if relation not in (Relation.ENTAILED, Relation.ENTAILING) or _is_collective(view, first):
        raise Unexplained
    effect = "adds to" if relation is Relation.ENTAILED else "widens"
    lost = f"{joined.word} {text}"
    fact = Fact(lost, "", relation, f"'{lost}' {effect} what is said")
    if is_verb(first) and first.dep != "amod":  # The parser may take a later verb for a noun.
        return _dropped_verb(fact, view, first, member, other, survivor)
    if not _shares_determiner(view, first):
        around = other.contexts.around(first_conjunct(survivor))
        return Difference(fact, view.contexts.around(first), around)
    if relation is Relation.ENTAILED and not view.contexts.phrase(first).quantifier.noun.is_upward:
        raise Unexplained  # "every cat and dog"
    return Difference(fact, view.contexts.of_noun(first), other.contexts.of_noun(survivor))


def _dropped_verb(
    fact: Fact, view: View, first: Word, member: Word, other: View, survivor: Word
) -> Difference:
    if member is first:
        raise Unexplained  # The next verb would lose its subject.
    place = conjunction_place(first, member)
    shifted = place + survivor.i - first.i if place > 0 else place
    late = None if survivor.child("conj") else other.contexts.in_clause(survivor, shifted)
    return Difference(fact, view.contexts.in_clause(first, place), late)


def _shares_determiner(view: View, first: Word) -> bool:
    def has_own(noun: Word) -> bool:
        is_name = noun.tag.startswith(("NNP", "PRP"))
        return is_name or bool(view.contexts.phrase(noun).words or noun.child("poss"))

    is_noun = is_nominal(first) and first.dep != "amod"
    return is_noun and not all(map(has_own, conjuncts(first)[1:]))


def _is_collective(view: View, first: Word) -> bool:
    """Whether what is said of the members together may be false of each."""
    sentence, verb = view.sentence, clause_of(first)
    if not sentence.vocabulary.isdisjoint(CONJUNCTION_CLASSES["together"]):
        return True
    if not first.dep.startswith("nsubj"):
        return first.head.lower in CONJUNCTION_CLASSES["between"]
    if conjunction(first).word == "and" and (
        verb.finite.tag == "VBZ" or verb.finite.lower == "was"
    ):
        return True  # "Search and Rescue is" names one thing.
    if conjunction(first).word == "and" and _has_one_complement(view, verb):
        return True
    if any(word.lower == "other" and sentence.before(word) == "each" for word in verb.subtree()):
        return True
    return verb.lemma in VERB_CLASSES["collective"] and not verb.child("dobj")


def _has_one_complement(view: View, verb: Word) -> bool:
    """As in "paid $5 million" and "are a couple"."""
    amounts = [
        words[-1]
        for each, words in view.sentence.shared(quantities)
        if each.kind not in (Kind.DATE, Kind.TIME)
    ]
    kind = verb.child("attr")
    return any(clause_of(w) is verb and w.i > verb.i for w in amounts) or bool(
        kind and kind.tag == "NN"
    )
