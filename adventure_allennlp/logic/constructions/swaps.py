"""The two sides of a verb, preposition, comparative or conjunction, and what a swap does."""

from collections.abc import Iterator
from typing import NamedTuple

from adventure_allennlp.knowledge import data, senses
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.logic.clauses import is_verb
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Context, Fact

_LONGEST_LINK = 3
_ONE_WAY = data.words("constructions.verbs.one_way")
_REASONS = {
    Relation.EQUIVALENT: "'{}' holds both ways",
    Relation.EXCLUSIVE: "'{}' goes one way only",
    Relation.INDEPENDENT: "'{}' may hold one way and not the other",
}
_CONVERSES = [pair.split("=") for pair in data.series("constructions.swaps.converses")]


class Swap(NamedTuple):
    """`kind` is "verb", "party", "place", "comparison" or "events". `link` ends its `name`."""

    kind: str
    name: str
    verb: Word
    link: Word
    sides: tuple[Word, Word]
    relation: Relation

    def fact(self) -> Fact:
        old, new = self._told(self.name, 1), self._told(self.name, -1)
        one_scene = self.relation is Relation.EXCLUSIVE and self.kind != "comparison"
        return Fact(old, new, self.relation, _REASONS[self.relation].format(self.name), one_scene)

    def converses(self) -> Iterator[tuple[dict[Word, str], Fact]]:
        """The words to put in, so that the exchange changes nothing."""
        for other in converses(self.name):
            words = {self.link: other}
            if self.kind == "party":  # "buy from" and "sell to"; "belong to" and "own"
                words = dict(zip((self.verb, self.link), other.partition(" ")[::2], strict=True))
            old, new = self._told(self.name, 1), self._told(other, -1)
            reason = f"'{other}' is '{self.name}' seen from the other side"
            yield words, Fact(old, new, Relation.EQUIVALENT, reason)

    def above(self, contexts: Contexts) -> Context | None:
        """None where a side has a quantifier, whose scope would change."""
        for phrase in (contexts.phrase(side) for side in self.sides if not is_verb(side)):
            compares_kinds = self.kind == "comparison" and phrase.kind in ("bare", "generic")
            if not (phrase.quantifier.scope.is_transparent or compares_kinds):
                return None
        return contexts.of_modifiers(self.verb)

    def _told(self, link: str, order: int) -> str:
        return f" {link} ".join(side.lower for side in self.sides[::order])


def converses(name: str) -> list[str]:
    return [a if b == name else b for a, b in _CONVERSES if name in (a, b)]


def swaps(sentence: Sentence, verb: Word, subject: Word, target: Word | None) -> Iterator[Swap]:
    """Those of one clause, whose subject and object are given as the active voice has them."""
    if target:
        yield Swap("verb", verb.lemma, verb, verb, (subject, target), _of_verb(verb, target))
    for child in (*verb.children, *(target.children if target else ())):
        link, name = _link(sentence, child)
        other, than = link.child("pobj"), child.child("prep")
        if other and converses(with_verb := f"{verb.lemma} {name}"):
            yield Swap("party", with_verb, verb, link, (subject, other), Relation.EXCLUSIVE)
        elif target:
            if (child.dep == "dative" or name == "to") and verb.lemma in data.words(
                "constructions.verbs.two_way"
            ):
                sides = subject, other or child
                yield Swap("party", verb.lemma, verb, verb, sides, Relation.INDEPENDENT)
        elif than and than.lower == "than" and (other := than.child("pobj")):
            grade = child if child.tag in ("JJR", "RBR") else child.child("advmod")
            if grade and grade.tag in ("JJR", "RBR"):
                sides = subject, other
                yield Swap("comparison", grade.lower, verb, grade, sides, Relation.EXCLUSIVE)
        elif child.dep == "advcl" and (mark := child.child("mark")) and converses(mark.lower):
            yield Swap("events", mark.lower, verb, mark, (verb, child), Relation.EXCLUSIVE)
        elif other and child.dep != "agent" and (relation := _across(verb, name)):
            yield Swap("place", name, verb, link, (subject, other), relation)


def _is_in(name: str, word: str) -> bool:
    return word in data.words(f"constructions.swaps.{name}")


def _link(sentence: Sentence, first: Word) -> tuple[Word, str]:
    """The last word of a preposition, which may have several, and all of them."""
    for last in sentence.words[first.i + 1 : first.i + _LONGEST_LINK]:
        name = sentence.text[first.start : last.end].lower()
        if _is_in("mutual_places", name) or _is_in("one_way_places", name):
            return last, name
    return first, first.lower


def _of_verb(verb: Word, target: Word) -> Relation:
    if _is_in("mutual", verb.lemma):
        return Relation.EQUIVALENT
    young = target.lemma in data.words("english.nouns.young_people")
    held = _is_in("with_charges", verb.lemma) and (
        young or senses.is_a(target.lemma, "animal.n.01")
    )
    return Relation.EXCLUSIVE if held or verb.lemma in _ONE_WAY else Relation.INDEPENDENT


def _across(verb: Word, preposition: str) -> Relation | None:
    if preposition in ("before", "after"):
        return Relation.EXCLUSIVE
    if preposition == "with":
        return Relation.EQUIVALENT if _is_in("mutual_with", verb.lemma) else None
    if verb.lemma not in data.words("english.verbs.postures"):
        return Relation.INDEPENDENT if preposition in ("at", "to", "for") else None
    if _is_in("mutual_places", preposition):
        return Relation.EQUIVALENT if verb.lemma == "be" else None
    return Relation.EXCLUSIVE if _is_in("one_way_places", preposition) else None
