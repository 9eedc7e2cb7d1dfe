"""The phrases that a sentence can lose, and what it says without them."""

from typing import NamedTuple

from adventure_allennlp.knowledge import data
from adventure_allennlp.knowledge.operators import SUBORDINATORS
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import Word
from adventure_allennlp.logic.clauses import subordinator_of
from adventure_allennlp.logic.constructions.conditions import fits
from adventure_allennlp.logic.contexts import Contexts, is_upward
from adventure_allennlp.logic.derivation import Context, Fact
from adventure_allennlp.logic.facts import aside_fact, modifier_fact
from adventure_allennlp.logic.scope import CONDITION

ILLUSTRATING = tuple(data.series("prose.words.illustrating"))


class Dropping(NamedTuple):
    """`kind` is "modifier", "condition" or "aside"."""

    fact: Fact
    above: Context
    kind: str = "modifier"


def dropping(contexts: Contexts, top: Word, text: str) -> Dropping | None:
    """For the phrase under `top`, if it only adds to what it hangs from, or limits that."""
    sentence, head = contexts.sentence, top.head
    fact, above = modifier_fact(text, head.lower, added=False), contexts.of_dropping(top)
    if top.dep == "advcl" and (name := subordinator_of(sentence, top)):
        if SUBORDINATORS[name].main.implies == "oo":
            fact = Fact(text, "", Relation.ENTAILING, f"'{text}' limits when the rest holds")
            return Dropping(fact, contexts.in_clause(head, CONDITION), "condition")
        # "Did not speak until noon" tells of speaking.
        return Dropping(fact, above) if is_upward(above) or above[0].why else None
    if fits(sentence, top, "is_idle"):
        return Dropping(Fact(text, "", Relation.EQUIVALENT, f"'{text}' adds nothing"), above)
    if not fits(sentence, top, "narrows") or contexts.scopes_over_head(top):
        return None
    set_off = top.i > head.i and (text[0] == "(" or sentence.before(top.subtree()[0]) in (",", "("))
    remarks = top.dep in ("relcl", "appos") and is_upward(contexts.around(head))
    if set_off and (remarks or text.lower().lstrip("(").startswith(ILLUSTRATING)):
        return Dropping(aside_fact(text), contexts.around([*top.ancestors()][-1]), "aside")
    return Dropping(fact, above)
