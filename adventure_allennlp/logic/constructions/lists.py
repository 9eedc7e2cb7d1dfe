"""A list with a member fewer, or with another conjunction."""

from adventure_allennlp.knowledge import data
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import Word
from adventure_allennlp.logic.algebra import relation_of_sets
from adventure_allennlp.logic.clauses import is_verb
from adventure_allennlp.logic.constructions.conditions import fits
from adventure_allennlp.logic.contexts import NOUN_MODIFIERS, Contexts
from adventure_allennlp.logic.derivation import Context, Fact
from adventure_allennlp.logic.embedding import relation_to_clause
from adventure_allennlp.logic.noun_phrases import is_nominal
from adventure_allennlp.logic.scope import conjunction, conjunction_place, conjuncts, first_conjunct

_CASES = {name: set(cases) for name, cases in data.table("constructions.lists.cases").items()}


def between_conjunctions(contexts: Contexts, first: Word, old: str, new: str) -> Relation | None:
    """None between "and" and "or" in a rule, where "or" offers a choice."""
    if not {old, new} <= _CASES.keys() or (
        {old, new} == {"and", "or"} and contexts.sets_terms(first)
    ):
        return None
    return relation_of_sets(_CASES[old], _CASES[new], set().union(*_CASES.values()))


def is_of_verbs(first: Word) -> bool:
    return is_verb(first) and first.dep != "amod"  # The parser may take a later verb for a noun.


def around_list(contexts: Contexts, member: Word) -> Context:
    """The operators over a whole list, given any member but the first."""
    first = first_conjunct(member)
    if is_of_verbs(first):
        return contexts.in_clause(first, conjunction_place(first, member))
    return contexts.around(first)


def dropping_member(contexts: Contexts, member: Word, text: str) -> tuple[Fact, Context] | None:
    """What a list says without a member, if each is spoken of alone; and the operators above."""
    first, joined = first_conjunct(member), conjunction(member)
    relation = relation_to_clause((joined,))
    if relation not in (Relation.ENTAILED, Relation.ENTAILING):
        return None
    if fits(contexts.sentence, first, "collective"):
        return None
    lost, adds = f"{joined.word} {text}", relation is Relation.ENTAILED
    fact = Fact(lost, "", relation, f"'{lost}' {'adds to' if adds else 'widens'} what is said")
    if not adds and contexts.sets_terms(first):  # "Must pay or leave" offers a choice.
        fact = Fact(lost, "", Relation.INDEPENDENT, f"'{lost}' offers another choice")
    if not adds and first.dep in NOUN_MODIFIERS:  # "oil or gas wells"
        return fact, contexts.of_modifiers(first.head)
    if not shares_determiner(contexts, first):
        return fact, around_list(contexts, conjuncts(first)[1] if member is first else member)
    if adds and not contexts.phrase(first).quantifier.noun.is_upward:
        return None  # "every cat and dog"
    return fact, contexts.of_noun(first)


def shares_determiner(contexts: Contexts, first: Word) -> bool:
    def has_own(noun: Word) -> bool:
        is_name = noun.tag.startswith(("NNP", "PRP"))
        return is_name or bool(contexts.phrase(noun).words or noun.child("poss"))

    is_noun = is_nominal(first) and first.dep != "amod" and not is_verb(first)
    return is_noun and not all(map(has_own, conjuncts(first)[1:]))
