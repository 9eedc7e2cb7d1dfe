"""Sound rules that exchange the two sides of a verb, preposition, comparative or conjunction."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from adventure_allennlp.generation.edits import Edit
from adventure_allennlp.generation.rules.negate import main_verb
from adventure_allennlp.generation.rules.phrases import (
    Phrase,
    Statement,
    agreeing,
    trimmed,
    whole_phrase,
)
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge import data
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.grammar import inflect
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.language.splicing import Change
from adventure_allennlp.logic.constructions import swaps
from adventure_allennlp.logic.constructions.conditions import fits
from adventure_allennlp.logic.constructions.roles import is_agent, is_party
from adventure_allennlp.logic.derivation import Context, Fact


class Exchange(NamedTuple):
    """A swap whose two sides can be written in each other's place."""

    found: Statement
    swap: swaps.Swap
    left: Phrase
    right: Phrase
    above: Context

    def swapped(self, *, conversed: bool = False) -> Iterator[Edit]:
        """With `conversed`, under the converse of the linking words, if they have one."""
        sides = self.left.becomes(self.right.as_subject), self.right.becomes(self.left.as_object)
        for words, fact in [*self.swap.converses()][:1] if conversed else [({}, self.swap.fact())]:
            rest = self.reworded(words, self.right.noun)
            yield from self.found.edit(fact, self.above, *sides, *rest)

    def reworded(self, words: dict[Word, str], subject: Word) -> list[Change]:
        verb, finite = self.found.verb, self.found.finite
        changes = [(w.start - (not new), w.end, new) for w, new in words.items() if w is not verb]
        if verb in words:
            tensed, plain = agreeing(words[verb], subject, finite), inflect(words[verb], verb.tag)
            changes.append((verb.start, verb.end, tensed if verb is finite else plain))
        agrees = self.swap.kind == "events" or finite in words
        return changes if agrees else [*changes, *self.found.agreement(subject)]


def main_statement(sentence: Sentence) -> Statement | None:
    """That of a caption, too."""
    verb = sentence.shared(main_verb)
    subject = verb and (verb.head if verb.dep == "acl" else verb.child("nsubj"))
    return Statement(sentence, subject, verb.finite, verb) if verb and subject else None


def _exchanges(sentence: Sentence) -> list[Exchange]:
    found, made = sentence.shared(main_statement), []
    if found is None or not found.fits("sides_can_move"):
        return []
    pronouns = data.words("english.pronouns.back_references")
    for swap in swaps.swaps(sentence, found.verb, found.subject, found.verb.child("dobj")):
        sides = (_events if swap.kind == "events" else _arguments)(found, swap)
        points_back = any(w.lower in pronouns and w not in swap.sides for w in sentence.words)
        above = swap.above(found.contexts)
        if swap.relation is Relation.INDEPENDENT and above is not None:
            above = found.above(found.subject)  # Whatever one may do, the other may or may not.
        if sides and above is not None and not points_back:
            made.append(Exchange(found, swap, *sides, above))
    return made


def _arguments(found: Statement, swap: swaps.Swap) -> tuple[Phrase, Phrase] | None:
    sentence, (subject, noun) = found.sentence, swap.sides
    if noun.i < found.verb.i or found.verb.child("advcl") or noun.child("acl", "relcl", "appos"):
        return None
    if not all(fits(sentence, side, "movable") for side in swap.sides):
        return None
    last = sentence.words[found.finite.i - 1]
    left = whole_phrase(sentence, subject, sentence.words[last.i - 1] if last.pos == "r" else last)
    keeps_rest = sentence.after(noun) == "of" or swap.kind == "comparison"
    right = whole_phrase(sentence, noun, None if keeps_rest else noun)
    if not (left and right) or "," in left.text + right.text:
        return None
    names = [set(side.text.lower().split()) - {"a", "an", "the"} for side in (left, right)]
    return None if names[0] == names[1] else (left, right)


def _events(found: Statement, swap: swaps.Swap) -> tuple[Phrase, Phrase] | None:
    verb, other = swap.sides
    first = trimmed([word for word in verb.subtree() if word.i < swap.link.i])
    second = trimmed(other.subtree()[1:])
    if verb not in first or other not in second or not verb.tag == other.tag == "VBD":
        return None
    if any(word.tag in ("PRP", "PRP$", ",", "CC", "RB") for word in (*first, *second)):
        return None
    left, right = (Phrase(w[0], verb, w[-1], found.text(w)) for w in (first, second))
    return left, right


def exchanges(sentence: Sentence, relation: Relation, *kinds: str) -> list[Exchange]:
    found = sentence.shared(_exchanges)
    return [each for each in found if each.swap.relation is relation and each.swap.kind in kinds]


def alike(sentence: Sentence, nouns: Collection[Word]) -> bool:
    """Whether two things could change places. Nonsense would give the label away."""
    kinds = "being", "-being kind:artifact.n.01"
    return any(all(fits(sentence, noun, kind) for noun in nouns) for kind in kinds)


class Swap(Rule):
    """Swaps subject and object, where both ways cannot hold: SOSWAP (Nie et al. 2019)."""

    name = "swap"
    family = "order"
    example = "Acme acquired Globex."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for each in exchanges(sentence, Relation.EXCLUSIVE, "verb"):
            if alike(sentence, each.swap.sides) and each.found.fits("happens"):
                yield from each.swapped()


class SwapPreposition(Rule):
    """Swaps the two sides of a preposition such as "on" or "behind"."""

    name = "swap_preposition"
    family = "order"
    example = "The red box is in the blue box."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for each in exchanges(sentence, Relation.EXCLUSIVE, "place"):
            stacked = alike(sentence, each.swap.sides) and each.right.noun.pos == "n"
            if (stacked or each.swap.name == "behind") and each.found.fits("is_placed"):
                yield from each.swapped()


class SwapParties(Rule):
    """Swaps two names or parties, where each could do the same to the other."""

    name = "swap_parties"
    family = "names"
    example = "The Buyer pays the Seller."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for each in exchanges(sentence, Relation.INDEPENDENT, "verb", "party"):
            named = [is_party(side) for side in each.swap.sides if side.tag != "PRP"]
            if named and all(named) and each.found.fits("is:@two_way"):
                yield from each.swapped()


class Converse(Rule):
    """Tells a relation from its other side: "buys from" and "sells to", "owns" and "belongs to"."""

    name = "converse"
    family = "names"
    example = "Acme bought the mill from Globex."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for each in exchanges(sentence, Relation.EXCLUSIVE, "verb", "party"):
            if not (all(map(is_agent, each.swap.sides)) and each.found.fits("happens -label:acl")):
                continue
            yield from each.swapped(conversed=True)
            for words, fact in [*each.swap.converses()][:1]:
                new, reason = " ".join(words.values()), f"{fact.reason}, and goes one way only"
                fact = Fact(each.swap.name, new.strip(), Relation.EXCLUSIVE, reason, one_scene=True)
                yield from each.found.edit(fact, each.above, *each.reworded(words, each.left.noun))
            if each.swap.kind == "party":
                yield from each.swapped()
