"""Sound rules that exchange the two sides of a verb or preposition."""

from collections.abc import Iterator
from typing import NamedTuple

from adventure_allennlp.generation.context import YOUNG_PEOPLE
from adventure_allennlp.generation.edits import Edit
from adventure_allennlp.generation.rules.negate import main_verb
from adventure_allennlp.generation.rules.phrases import (
    Phrase,
    agreeing,
    is_agent,
    is_party,
    rewritten,
    whole_phrase,
)
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge import senses
from adventure_allennlp.knowledge.english import word_class, word_map
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.grammar import inflect
from adventure_allennlp.language.grouping import QUANTIFIER_PART
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.language.splicing import Change
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Context, Fact
from adventure_allennlp.logic.facts import swap_fact

BACK_REFERENCES = word_class("pronouns.back_references")
TWO_WAY = word_class("verbs.two_way")

_ONE_WAY = word_class("verbs.one_way")
_ONE_WAY_WITH_CHARGES = word_class("verbs.one_way_with_charges")
_POSTURES = word_class("verbs.postures")
_ABOVE_OR_BELOW = word_class("prepositions.above_or_below")
_MUTUAL_PLACES = word_class("prepositions.mutual_places")
_CONVERSES = word_map("verbs.converses")
_CONVERSES |= {b: a for a, b in reversed(_CONVERSES.items())}


class Clause(NamedTuple):
    """The main clause, where it is active and its subject can be moved."""

    subject: Phrase
    verb: Word
    # The operators over the whole of it, and those within it: its modal, say.
    around: Context
    own: Context

    @property
    def is_plain(self) -> bool:
        return all(each.is_transparent for each in (*self.own, *self.around))


def main_clause(sentence: Sentence) -> Clause | None:
    verb = sentence.shared(main_verb)
    if verb is None or verb.child("advcl", "auxpass", "ccomp", "conj", "prt", "xcomp"):
        return None
    finite, contexts = verb.finite, sentence.shared(Contexts)
    if finite.i == 0 or not sentence.stands_alone(finite):
        return None
    noun = verb.head if verb.dep == "acl" else verb.child("nsubj")
    last = sentence.words[finite.i - 1]
    subject = argument(sentence, noun, sentence.words[last.i - 1] if last.pos == "r" else last)
    if subject is None:
        return None
    own = tuple(each.operator for each in contexts.operators(verb))
    if verb.dep == "acl":
        own = (*own, contexts.phrase(verb.head).quantifier.scope)
    return Clause(subject, verb, contexts.around(verb.head if verb.dep == "acl" else verb), own)


def argument(sentence: Sentence, noun: Word | None, last: Word | None = None) -> Phrase | None:
    """A phrase that can be a subject or an object."""
    if noun is None or noun.child("conj", QUANTIFIER_PART):
        return None
    if noun.tag == "PRP":
        return whole_phrase(sentence, noun) if is_agent(noun) else None
    if noun.tag == "NN" and not noun.child("det", "poss"):
        return None
    phrase = whole_phrase(sentence, noun, last)
    return phrase if phrase and "," not in phrase.text else None


def other_side(sentence: Sentence, clause: Clause, noun: Word | None) -> Phrase | None:
    """The phrase round `noun`, if it and the subject could change places."""
    if noun is None or noun.i < clause.verb.i or noun.child("acl", "relcl", "appos"):
        return None
    other = argument(sentence, noun, None if sentence.after(noun) == "of" else noun)
    if other is None or _content(other) == _content(clause.subject):
        return None
    sides = clause.subject.noun, noun
    if any(
        w.lower in BACK_REFERENCES and not (w in sides and w.tag == "PRP") for w in sentence.words
    ):
        return None
    return other


def _content(phrase: Phrase) -> list[str]:
    return [word for word in phrase.text.lower().split() if word not in ("a", "an", "the")]


def _exchange(clause: Clause, other: Phrase) -> list[Change]:
    return [clause.subject.becomes(other.as_subject), other.becomes(clause.subject.as_object)]


def _agreement(finite: Word, subject: Word) -> list[Change]:
    if finite.tag not in ("VBZ", "VBP") and finite.lower not in ("was", "were"):
        return []
    return [(finite.start, finite.end, agreeing(finite.lemma, subject, past=finite.tag == "VBD"))]


def swapped(
    sentence: Sentence, clause: Clause, noun: Word | None, relation: Relation
) -> Iterator[Edit]:
    """Exchange the subject and the phrase round `noun`, and make the verb agree."""
    if other := other_side(sentence, clause, noun):
        link = sentence.phrase(clause.verb, sentence.words[other.first.i - 1])
        fact = swap_fact(clause.subject.text, link, other.text, relation)
        changes = *_exchange(clause, other), *_agreement(clause.verb.finite, other.noun)
        yield from rewritten(sentence, fact, clause.around, *changes)


def alike(noun: Word, other: Word) -> bool:
    """Whether two things could change places. Nonsense would give the label away."""
    acting = [senses.is_animate(word.lemma) or is_agent(word) for word in (noun, other)]
    if any(acting):
        return all(acting)
    return all(senses.is_a(word.lemma, "artifact.n.01") for word in (noun, other))


def is_one_way(verb: Word, target: Word) -> bool:
    held = target.lemma in YOUNG_PEOPLE or senses.is_a(target.lemma, "animal.n.01")
    return verb.lemma in _ONE_WAY or (verb.lemma in _ONE_WAY_WITH_CHARGES and held)


def place_after(sentence: Sentence, verb: Word) -> tuple[str, Word | None]:
    """The preposition right after a verb, which may be several words, and its object."""
    words = sentence.words[verb.i + 1 : verb.i + 4]
    for length in range(len(words), 0, -1):
        text = " ".join(word.lower for word in words[:length])
        if length == 1 or text in _ABOVE_OR_BELOW or text in _MUTUAL_PLACES:
            return text, words[length - 1].child("pobj")
    return "", None


class Swap(Rule):
    """Swaps subject and object, where both ways cannot hold: SOSWAP (Nie et al. 2019)."""

    name = "swap"
    family = "order"
    example = "Acme acquired Globex."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        clause = sentence.shared(main_clause)
        noun = clause and clause.verb.child("dobj")
        if not (clause and noun and clause.is_plain):
            return
        if is_one_way(clause.verb, noun) and alike(clause.subject.noun, noun):
            yield from swapped(sentence, clause, noun, Relation.EXCLUSIVE)


class SwapPreposition(Rule):
    """Swaps the two sides of a preposition such as "on" or "behind"."""

    name = "swap_preposition"
    family = "order"
    example = "The red box is in the blue box."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        clause = sentence.shared(main_clause)
        if clause is None or clause.verb.lemma not in _POSTURES or not clause.is_plain:
            return
        place, noun = place_after(sentence, clause.verb)
        stacked = place in _ABOVE_OR_BELOW or (place == "in" and clause.verb.lemma == "be")
        if noun is None or (stacked and noun.tag.startswith("NNP")):
            return
        # Not "in front of", which holds both ways for two who face each other.
        if place == "behind" or (stacked and alike(clause.subject.noun, noun)):
            yield from swapped(sentence, clause, noun, Relation.EXCLUSIVE)


class SwapParties(Rule):
    """Swaps two names or parties, where each could do the same to the other."""

    name = "swap_parties"
    family = "names"
    example = "The Buyer pays the Seller."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        clause = sentence.shared(main_clause)
        if clause is None or clause.verb.lemma not in TWO_WAY:
            return
        verb = clause.verb
        receivers = (c.child("pobj") for c in verb.children if c.lower == "to")
        for noun in (verb.child("dative"), verb.child("dobj"), *receivers):
            sides = (clause.subject.noun, noun) if noun else ()
            named = all(is_party(side) or side.tag == "PRP" for side in sides)
            if named and any(map(is_party, sides)):
                yield from swapped(sentence, clause, noun, Relation.INDEPENDENT)
                return


class Converse(Rule):
    """Tells a relation from its other side: "buys from" and "sells to", "owns" and "belongs to"."""

    name = "converse"
    family = "names"
    example = "Acme bought the mill from Globex."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        clause = sentence.shared(main_clause)
        if clause is None or not clause.is_plain:
            return
        verb, target = clause.verb, clause.verb.child("dobj")
        links = [c for w in (verb, target) if w for c in w.children if c.dep in ("prep", "dative")]
        for link in links:
            if new := _CONVERSES.get(f"{verb.lemma} {link.lower}"):
                if " " in new or link.i == verb.i + 1:
                    yield from _conversed(sentence, clause, link, link.child("pobj"), new)
                return
        if target and (new := _CONVERSES.get(verb.lemma)):
            yield from _conversed(sentence, clause, None, target, new)


def _conversed(
    sentence: Sentence, clause: Clause, link: Word | None, noun: Word | None, new: str
) -> Iterator[Edit]:
    verb, subject = clause.verb, clause.subject
    other = other_side(sentence, clause, noun)
    if other is None or (sentence.text[other.last.end :].strip(". ") and link is None):
        return
    lemma, _, preposition = new.partition(" ")
    trades = bool(link and preposition)
    both_act = is_agent(subject.noun) and is_agent(other.noun)
    if not (both_act or {"own", "precede"} & {lemma, verb.lemma}) or verb.dep == "acl":
        return
    if "own" in (lemma, verb.lemma) and not is_agent((other if link else subject).noun):
        return

    def reworded(doer: Word) -> list[Change]:
        if verb.finite is verb:
            form, changes = agreeing(lemma, doer, past=verb.tag == "VBD"), []
        else:
            form, changes = inflect(lemma, verb.tag), _agreement(verb.finite, doer)
        if link and preposition:
            return [*changes, (verb.start, verb.end, form), (link.start, link.end, preposition)]
        return [*changes, (verb.start, (link or verb).end, f"{form} {preposition}".strip())]

    old = f"{verb.lemma} {link.lower}" if link else verb.lemma
    reason = f"'{new}' is '{old}' seen from the other side"
    fact = Fact(old, new, Relation.EQUIVALENT, reason)
    yield from rewritten(
        sentence, fact, clause.around, *_exchange(clause, other), *reworded(other.noun)
    )
    if both_act:
        fact = Fact(old, new, Relation.EXCLUSIVE, f"{reason}, and goes one way only", True)
        yield from rewritten(sentence, fact, clause.around, *reworded(subject.noun))
    if trades:
        yield from swapped(sentence, clause, noun, Relation.EXCLUSIVE)
