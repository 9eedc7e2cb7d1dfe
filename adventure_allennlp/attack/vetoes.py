"""Derivations that are not tried.

A search for pairs that a good model gets wrong gathers our own mistakes. So it leaves out what is
right on paper and often wrong in English, though a random draw would seldom meet it.
"""

from collections.abc import Iterable

from adventure_allennlp.generation.composition import Form, Part, Side
from adventure_allennlp.generation.edits import Edit
from adventure_allennlp.generation.rules import Rule
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.logic.algebra import Relations
from adventure_allennlp.pairs import Label, Pair, Step

OPPOSED = frozenset([Relation.EXCLUSIVE, Relation.NEGATED])
# An input that the model barely gets right is often one that people would not agree on.
FIRM_PROBABILITY = 0.7
_RIVAL_RULES = frozenset(["other_name", "swap_parties"])


def is_doubtful_form(form: Form, side: Side) -> bool:
    """Whether a second-order pair turns the input round, or takes a negation to be exact."""
    edited = form.premise if side is Side.PREMISE else form.hypothesis
    return form.order == 2 and (form.same_subject or edited is not Part.NEW)


def can_be_chained(rule: Rule, edit: Edit) -> bool:
    """Whether an edit relates the sentence as it stands to another, and can be read either way."""
    return rule.composes and edit.reversible and not edit.backwards_only and edit.context is None


def is_doubtful_join(so_far: Relations, edit: Edit, label: Label) -> bool:
    """Whether a label needs two opposites to cancel, one to hold whenever the other does not, or
    the rest of a paragraph to be silent.
    """
    is_new_to_paragraph = edit.alone is not None and edit.relation is not Relation.EQUIVALENT
    if is_new_to_paragraph and label in (Label.NEUTRAL, Label.NOT_ENTAILMENT):
        return True
    opposites = (so_far <= OPPOSED) + (edit.relation in OPPOSED)
    return opposites > (label is Label.CONTRADICTION)


def may_be_another_occasion(pair: Pair) -> bool:
    """Whether a contradiction has a detail on one side only, which may set it elsewhere.

    "Last year, Jo ran" and "Jo did not run" can both be true.
    """
    return pair.label is Label.CONTRADICTION and any(
        step.sentences in ("entailed", "entailing") and _only_adds_or_drops(step)
        for step in pair.steps or ()
    )


def may_read_as_contradiction(pair: Pair, rules: Iterable[str]) -> bool:
    """Whether it is neutral since another does the deed, which many readers take for a rival."""
    return pair.label is Label.NEUTRAL and not _RIVAL_RULES.isdisjoint(rules)


def _only_adds_or_drops(step: Step) -> bool:
    old, new = (set(text.lower().split()) for text in (step.old, step.new))
    return old < new or new < old
