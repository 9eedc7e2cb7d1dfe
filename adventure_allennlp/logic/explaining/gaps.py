"""The phrases that one view has and the other lacks."""

from collections.abc import Iterator, Mapping

from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import Word
from adventure_allennlp.logic.clauses import is_verb
from adventure_allennlp.logic.constructions.lists import (
    dropping_member,
    is_of_verbs,
    shares_determiner,
)
from adventure_allennlp.logic.constructions.modifiers import Dropping, dropping
from adventure_allennlp.logic.constructions.views import View
from adventure_allennlp.logic.contexts import NOUN_MODIFIERS
from adventure_allennlp.logic.derivation import Fact, without_rivals
from adventure_allennlp.logic.explaining.proof import Difference, Unexplained
from adventure_allennlp.logic.explaining.units import Unit
from adventure_allennlp.logic.facts import modifier_fact
from adventure_allennlp.logic.scope import (
    CONDITION,
    conjunction,
    conjunction_place,
    conjuncts,
    first_conjunct,
)


def dropped_phrases(
    view: View, units: list[Unit], other: View, partner: Mapping[Word, Word]
) -> Iterator[tuple[list[Word], Difference]]:
    """Each with its words. `partner` gives the other view's word for each aligned one of this."""
    unaligned = {word for unit in units if unit.word not in partner for word in unit.words}
    left = set(unaligned)
    for top in (unit.word for unit in units):
        head = _head(view, top)
        if top not in unaligned or (head in unaligned and head is not top and top.dep != "conj"):
            continue
        later = {
            w for child in top.children if child.dep in ("conj", "cc") for w in child.subtree()
        }
        own = [word for word in top.subtree() if word not in later]
        if any(word in partner for word in own):
            if not _is_bare_link(top, partner):
                raise Unexplained
            left.discard(top)
        elif kept := [word for word in conjuncts(first_conjunct(top)) if word in partner]:
            left.difference_update(own)
            yield own, _member(view, top, view.text(own), other, partner[kept[0]])
        elif top.dep != "conj":
            if head not in partner:
                raise Unexplained
            left.difference_update(top.subtree())
            yield top.subtree(), _modifier(view, top, other, partner[head])
    if left:
        raise Unexplained


def _head(view: View, word: Word) -> Word:
    """The unit that a word hangs from. "By" before an agent may be none."""
    if view.borrowed and word is view.borrowed[1]:
        return view.top
    return word.head.head if word.head.dep == "agent" else word.head


def _is_bare_link(word: Word, partner: Mapping[Word, Word]) -> bool:
    """Whether a preposition went with its verb, as when "stare at" became "watch"."""
    verb, target = word.head, word.child("pobj")
    if word.dep != "prep" or word.i != verb.i + 1 or verb not in partner or not target:
        return False
    return verb.lemma != partner[verb].lemma and target in partner and partner[target].dep == "dobj"


def _modifier(view: View, top: Word, other: View, head: Word) -> Difference:
    text = view.text(top.subtree())
    found = dropping(view.contexts, top, text)
    if top is view.argument(_head(view, top), "subject") and is_verb(head):
        above = view.contexts.of_dropping(top.head if top.head.dep == "agent" else top)
        fact = modifier_fact(text, head.lower, added=False)  # The passive need not name its agent.
        is_optional = head.child("auxpass") and not view.contexts.scopes_over_head(top)
        found = Dropping(fact, above) if is_optional else None
    if found is None:
        raise Unexplained(f"'{text}' may do more than narrow what it hangs from")
    if found.kind == "condition":
        late = other.contexts.in_clause(head, CONDITION)
        return Difference(found.fact, found.above, late, is_operator=True)
    late = found.above if found.kind == "aside" else other.contexts.of_modifiers(head)
    return Difference(found.fact, found.above, late)


def _member(view: View, member: Word, text: str, other: View, survivor: Word) -> Difference:
    """`survivor` is the other view's word for the first member that stays."""
    first, contexts = first_conjunct(member), other.contexts
    if conjunction(member).implies == "-o" and len(conjuncts(first)) == 2 and not is_verb(first):
        fact = Fact("neither ... nor", "", Relation.EXCLUSIVE, "'neither ... nor' denies each")
        above = map(without_rivals, (view.contexts.around(first), contexts.around(survivor)))
        return Difference(fact, next(above), next(above), is_operator=True)
    found = dropping_member(view.contexts, member, text)
    if found is None:
        raise Unexplained(f"what is said of the list may not hold of it without '{text}'")
    if member is first and is_of_verbs(first):
        raise Unexplained  # The next verb would lose its subject.
    if is_of_verbs(first):
        place = conjunction_place(first, member)
        place += survivor.i - first.i if place > 0 else 0
        return Difference(
            *found, None if survivor.child("conj") else contexts.in_clause(survivor, place)
        )
    if conjunction(member).word == "or" and survivor.dep in NOUN_MODIFIERS:
        return Difference(*found, contexts.of_modifiers(survivor.head))
    if shares_determiner(view.contexts, first):
        return Difference(*found, contexts.of_noun(survivor))
    return Difference(*found, contexts.around(first_conjunct(survivor)))
