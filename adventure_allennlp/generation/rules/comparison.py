"""Sound rules for "more than", and for "before" and "after"."""

from collections.abc import Iterator

from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.generation.rules.swapping import exchanges
from adventure_allennlp.knowledge import data
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.logic.clauses import clause_of
from adventure_allennlp.logic.constructions.conditions import fits, words_that
from adventure_allennlp.logic.constructions.swaps import converses
from adventure_allennlp.logic.contexts import Contexts, is_upward
from adventure_allennlp.logic.derivation import Fact, without_rivals
from adventure_allennlp.logic.facts import modifier_fact


class _Scale(Rule):
    """The opposite word contradicts, with or without a degree. A degree alone says more."""

    family = "comparison"
    kind: str

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        scale = data.entry(f"constructions.scales.{self.kind}")
        words = [word for word in words_that(sentence, scale["when"]) if converses(word.lower)]
        for word in words:
            degrees = scale["degrees"].split() if fits(sentence, word, scale["gradable"]) else []
            yield from _scaled(sentence, word, degrees)
        for each in exchanges(sentence, Relation.EXCLUSIVE, self.kind) if words else ():
            if each.swap.link in words and each.found.fits(scale["swaps"]):
                yield from each.swapped()
                yield from each.swapped(conversed=True)


def _scaled(sentence: Sentence, word: Word, degrees: list[str]) -> Iterator[Edit]:
    verb = word.head.head if word.dep == "mark" else clause_of(word)
    above = without_rivals(sentence.shared(Contexts).of_modifiers(verb))
    opposite = "fewer" if fits(sentence, word, "is:more head:NNS") else converses(word.lower)[0]
    reason = f"'{word.lower}' and '{opposite}' are opposites"
    for text in (opposite, *(f"{degree} {opposite}" for degree in degrees)):
        fact = Fact(word.lower, text, Relation.EXCLUSIVE, reason, one_scene=True)
        yield from derived((word.start, word.end, text), fact, above)
    for degree in degrees if is_upward(above) else ():
        fact = modifier_fact(degree, word.lower, added=True)
        yield from derived((word.start, word.end, f"{degree} {word.lower}"), fact, above)


class Comparative(_Scale):
    """Turns a comparison round, by its word, its sides or both; or says by how much."""

    name = "comparative"
    example = "The tower is taller than the church."
    kind = "comparison"


class BeforeAfter(_Scale):
    """Exchanges "before" and "after", the two events, or both; or says by how long."""

    name = "before_after"
    example = "The guests left before the storm began."
    kind = "events"
