"""A clause with the two sides of its verb, preposition or comparative exchanged."""

from collections.abc import Iterator
from dataclasses import replace

from adventure_allennlp.knowledge import everyday, senses
from adventure_allennlp.knowledge.english import word_class, word_map
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import Word
from adventure_allennlp.logic.clauses import is_verb
from adventure_allennlp.logic.derivation import Fact, derive
from adventure_allennlp.logic.explaining.units import positive_form
from adventure_allennlp.logic.explaining.views import View
from adventure_allennlp.logic.facts import swap_fact

_ONE_WAY = word_class("verbs.one_way")
_MUTUAL = word_class("verbs.mutual")
_MUTUAL_WITH = word_class("verbs.mutual_with")
_ONE_WAY_PLACES = word_class("prepositions.above_or_below") | {"behind", "in", "before", "after"}
_MUTUAL_PLACES = word_class("prepositions.mutual_places")
_CONVERSES = word_map("prepositions.converses")
_CONVERSE_VERBS = word_map("verbs.converses")
_CONVERSE_VERBS |= {other: verb for verb, other in _CONVERSE_VERBS.items()}
_POSTURES = word_class("verbs.postures")


def swapped_views(view: View) -> Iterator[View]:
    """The view with the two sides of its verb exchanged, and what that does to it."""
    verb = view.top
    subject = view.argument(verb, "subject") if is_verb(verb) else None
    if subject is None or view.opening:
        return
    for link, other, relation in _other_sides(view, verb):
        sides = (verb, other) if is_verb(other) else (subject, other)
        if not all(
            is_verb(w) or view.contexts.phrase(w).quantifier.scope.is_transparent for w in sides
        ):
            continue
        names = [side.lower for side in sides]
        above = view.contexts.of_modifiers(verb)
        text = (
            view.sentence.phrase(min(link, verb, key=lambda w: w.i), link)
            if link.i >= verb.i
            else link.lower
        )
        if opening := derive(swap_fact(names[0], text, names[1], relation), above):
            yield replace(view, opening=opening, swapped=sides)
        for renamed in _converses(verb, link):
            opposite = " ".join(renamed.values())
            reason = f"'{text}' is '{opposite}' with its sides exchanged"
            old, new = f"{names[0]} {text} {names[1]}", f"{names[1]} {opposite} {names[0]}"
            if opening := derive(Fact(old, new, Relation.EQUIVALENT, reason), above):
                yield replace(view, opening=opening, swapped=sides, renamed=renamed)


def _other_sides(view: View, verb: Word) -> Iterator[tuple[Word, Word, Relation]]:
    """Each linking word, the phrase across it from the subject, and what a swap gives."""
    if target := view.argument(verb, "object"):
        one_way = Relation.EXCLUSIVE if verb.lemma in _ONE_WAY else Relation.INDEPENDENT
        yield verb, target, Relation.EQUIVALENT if verb.lemma in _MUTUAL else one_way
        for each in verb.children:  # "bought it from Jo"
            if f"{verb.lemma} {each.lower}" in _CONVERSE_VERBS and (other := each.child("pobj")):
                yield each, other, Relation.INDEPENDENT
        return
    for child in verb.children:
        than = child.child("prep") if child.tag in ("JJR", "RBR") or child.child("advmod") else None
        if than and than.lower == "than" and (other := than.child("pobj")):
            yield child, other, Relation.EXCLUSIVE
        elif child.dep == "advcl" and (mark := child.child("mark")) and mark.lower in _CONVERSES:
            yield mark, child, Relation.EXCLUSIVE
        elif (
            link := child
            if child.dep == "prep"
            else child.child("prep")
            if child.dep in ("advmod", "acomp")
            else None
        ):
            name = " ".join(dict.fromkeys((child.lower, link.lower)))
            if (other := link.child("pobj")) and (relation := _across(verb, name)):
                yield link, other, relation


def _across(verb: Word, preposition: str) -> Relation | None:
    if preposition in ("before", "after"):
        return Relation.EXCLUSIVE
    if preposition == "with":
        return Relation.EQUIVALENT if verb.lemma in _MUTUAL_WITH else None
    if verb.lemma not in _POSTURES:
        return Relation.INDEPENDENT if preposition in ("at", "to", "for") else None
    if preposition in _MUTUAL_PLACES:
        return Relation.EQUIVALENT if verb.lemma == "be" else None
    return Relation.EXCLUSIVE if preposition in _ONE_WAY_PLACES else None


def _converses(verb: Word, link: Word) -> list[dict[Word, str]]:
    """The words to put in, so that the exchange changes nothing."""
    if link.tag in ("JJR", "RBR"):
        word = positive_form(link.lower)
        keys = ("adjective", "animate", "inanimate")
        listed = [other for key in keys for other in everyday.ANTONYMS.get((key, word), ())]
        return [{link: other} for other in dict.fromkeys([*listed, *senses.antonyms(word)])]
    if link.lower in _CONVERSES:
        return [{link: _CONVERSES[link.lower]}]
    words = list(dict.fromkeys([verb, link]))
    opposite = _CONVERSE_VERBS.get(" ".join(word.lemma for word in words), "").split()
    return [dict(zip(words, opposite, strict=True))] if len(opposite) == len(words) else []
