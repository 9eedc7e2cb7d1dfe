"""The phrases that one view has and the other lacks."""

from collections.abc import Iterator, Mapping

from adventure_allennlp.knowledge import senses
from adventure_allennlp.knowledge.english import word_class
from adventure_allennlp.knowledge.operators import (
    ADVERBS,
    MODIFIERS,
    PREPOSITION_CLASSES,
    SUBORDINATORS,
)
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import FINITE, Word
from adventure_allennlp.logic.clauses import is_verb, subordinator_of
from adventure_allennlp.logic.derivation import Context, Fact
from adventure_allennlp.logic.explaining.difference import Difference, Unexplained
from adventure_allennlp.logic.explaining.lists import dropped_member
from adventure_allennlp.logic.explaining.units import Unit
from adventure_allennlp.logic.explaining.views import View
from adventure_allennlp.logic.facts import modifier_fact
from adventure_allennlp.logic.noun_phrases import is_nominal, is_privative
from adventure_allennlp.logic.scope import CONDITION, conjuncts, first_conjunct

_IDLE = word_class("adjectives.idle")
_NEEDED = word_class("adjectives.needed") - MODIFIERS["relative"] | MODIFIERS["ranking"]
_COMPLETE_VERBS = word_class("verbs.complete")


def dropped_phrases(
    view: View, units: list[Unit], other: View, partner: Mapping[Word, Word]
) -> Iterator[tuple[list[Word], Difference]]:
    """Each with its words. `partner` gives the other view's word for each aligned one of this."""
    unaligned = {word for unit in units if unit.word not in partner for word in unit.words}
    left = set(unaligned)
    for unit in units:
        top = unit.word
        head = _head(view, top)
        if top not in unaligned or (head in unaligned and head is not top and top.dep != "conj"):
            continue
        own = _own_words(top)
        if any(word in partner for word in own):
            if _is_bare_link(top, partner):
                left.discard(top)
                continue
            raise Unexplained
        kept = [word for word in conjuncts(first_conjunct(top)) if word in partner]
        if kept:
            left.difference_update(own)
            text = view.sentence.phrase(own[0], own[-1])
            yield own, dropped_member(view, top, text, other, partner[kept[0]])
        elif top.dep != "conj":
            if head not in partner:
                raise Unexplained
            words = top.subtree()
            left.difference_update(words)
            yield words, _modifier(view, top, words, other, partner[head])
    if left:
        raise Unexplained


def _head(view: View, word: Word) -> Word:
    """The unit that a word hangs from. "By" before an agent may be none."""
    if view.borrowed and word is view.borrowed[1]:
        return view.top
    return word.head.head if word.head.dep == "agent" else word.head


def _own_words(top: Word) -> list[Word]:
    """A phrase, less the conjuncts that follow it."""
    later = {
        word for child in top.children if child.dep in ("conj", "cc") for word in child.subtree()
    }
    return [word for word in top.subtree() if word not in later]


def _is_bare_link(word: Word, partner: Mapping[Word, Word]) -> bool:
    """Whether a preposition went with its verb, as when "stare at" became "watch"."""
    verb, target = word.head, word.child("pobj")
    if word.dep != "prep" or word.i != verb.i + 1 or verb not in partner or not target:
        return False
    return verb.lemma != partner[verb].lemma and target in partner and partner[target].dep == "dobj"


def _modifier(view: View, top: Word, words: list[Word], other: View, head: Word) -> Difference:
    text = view.sentence.phrase(words[0], words[-1])
    fact = modifier_fact(text, _head(view, top).lower, added=False)
    early: Context = view.contexts.of_dropping(top.head if top.head.dep == "agent" else top)
    late: Context = other.contexts.of_modifiers(head)
    if top.dep == "advcl" and (name := subordinator_of(view.sentence, top)):
        if SUBORDINATORS[name].main.implies == "oo":
            fact = Fact(text, "", Relation.ENTAILING, f"'{text}' limits when the rest holds")
            early, late = (
                v.contexts.in_clause(w, CONDITION) for v, w in ((view, top.head), (other, head))
            )
            return Difference(fact, early, late, is_operator=True)
        if not all(each.is_upward for each in early):
            raise Unexplained  # "Did not speak until noon" tells of speaking.
    elif _is_idle(top):
        fact = Fact(text, "", Relation.EQUIVALENT, f"'{text}' adds nothing")
    elif not _narrows(view, top, head) or view.contexts.scopes_over_head(top):
        raise Unexplained
    return Difference(fact, early, late)


def _is_idle(word: Word) -> bool:
    if word.dep == "advmod":
        return is_verb(word.head) and word.lower in MODIFIERS["idle_adverbs"] and not word.children
    return word.dep == "amod" and word.lower in _IDLE and not word.children


def _narrows(view: View, top: Word, other_head: Word) -> bool:
    """Whether a phrase only narrows what it hangs from."""
    head, dep = top.head, top.dep
    if top is view.argument(_head(view, top), "subject") and is_verb(other_head):
        return other_head.child("auxpass") is not None  # The passive need not name its agent.
    if dep in ("amod", "compound") and is_privative(top, head):
        return False
    if dep == "amod":
        return top.lower not in _NEEDED and top.lower not in ADVERBS and top.tag != "JJS"
    if dep == "compound":
        return head.pos == "n"
    if dep == "advmod":
        if head.pos in ("a", "r"):
            return top.lower in MODIFIERS["intensifiers"]
        if head.lemma == "be":
            return top.lower in MODIFIERS["adverbs"] and head.child("attr", "acomp") is not None
        is_manner = top.lower.endswith("ly") and top.lower not in ADVERBS
        return is_verb(head) and (is_manner or top.lower in MODIFIERS["adverbs"])
    if dep in ("prep", "agent", "dative", "npadvmod"):
        return _is_adjunct(top)
    if dep in ("relcl", "acl"):
        return (
            is_nominal(head)
            and top.finite.tag != "TO"
            and not (dep == "acl" and top.finite.tag in FINITE)
        )
    if dep == "advcl":
        return top.tag == "VBG" and not top.child("mark")
    return dep in ("appos", "poss") or (dep == "dobj" and head.lemma in _COMPLETE_VERBS)


def _is_adjunct(phrase: Word) -> bool:
    head = phrase.head
    if phrase.lower in PREPOSITION_CLASSES["never_dropped"]:
        return False
    if head.lemma == "be":
        return head.child("attr", "acomp") is not None or head.child("prep") is not phrase
    if phrase.lower == "of" and is_nominal(head):
        return head.lemma not in MODIFIERS["containers"] or senses.is_physical(head.lemma)
    return is_verb(head) or is_nominal(head)
