"""Sound rules for amounts and dates, which are related as the sets that they denote."""

from collections.abc import Iterable, Iterator
from itertools import islice
from random import Random

from adventure_allennlp.generation.context import some
from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.grouping import quantities
from adventure_allennlp.language.quantities import Kind, Quantity
from adventure_allennlp.language.quantities.rewriting import Rewriter
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.logic.amounts import amount_fact, between
from adventure_allennlp.logic.constructions.conditions import fits
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import project

# Each variant is read back, which is slow, and a table of figures has many quantities.
_VARIANTS = 10
_QUANTITIES = 3
# Overlapping sets, as in "more than 5" and "less than 9", read as a contradiction to many.
_UNCLEAR = (Relation.COVER, Relation.INDEPENDENT)


class _QuantityRule(Rule):
    family = "amounts"
    kinds: tuple[Kind, ...]

    def proposals(self, sentence: Sentence, rewriter: Rewriter) -> Iterable[str | None]:
        return rewriter.proposals()

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        found = [each for each in sentence.shared(quantities) if each[0].kind in self.kinds]
        for quantity, words in found[:_QUANTITIES]:
            yield from self._variants(sentence, quantity, words)

    def _variants(
        self, sentence: Sentence, quantity: Quantity, words: list[Word]
    ) -> Iterator[Edit]:
        noun = words[-1].head
        is_ranked = quantity.kind in (Kind.RANK, Kind.ORDINAL)  # "the top two sellers"
        text = sentence.text
        above = sentence.shared(Contexts).of_quantity(words + [noun] * is_ranked)
        if project(Relation.EQUIVALENT, above) is None:
            return
        if quantity.unit:  # A bound before "12 kg and 37 kg" would be read as that of both.
            is_listed = fits(sentence, words[-1], "listed")
        else:  # "Two people, a man and a woman" counts them twice.
            is_listed = quantity.kind is Kind.COUNT and bool(noun.child("appos") or ":" in text)
        rewriter = Rewriter(quantity, text, Random(text))
        for new, read in islice(rewriter.read_back(self.proposals(sentence, rewriter)), _VARIANTS):
            fact = amount_fact(quantity, read, text[quantity.start : quantity.end], new)
            if fact is None or fact.relation in _UNCLEAR:
                continue
            if fact.relation is Relation.NEGATED:  # Only "not" stands for a sentence's negation.
                fact = fact._replace(relation=Relation.EXCLUSIVE)
            if fact.relation is Relation.EQUIVALENT or not is_listed:
                change = quantity.start, quantity.end, new
                yield from derived(change, fact, between(quantity, read, above))


class Number(_QuantityRule):
    """Another number contradicts, as in SNLI. The same one, spelled the other way, does not."""

    name = "number"
    example = "Two dogs are running."
    kinds = (Kind.COUNT, Kind.DURATION, Kind.MEASURE, Kind.ORDINAL)

    def proposals(self, sentence: Sentence, rewriter: Rewriter) -> Iterable[str | None]:
        if rewriter.quantity.kind is Kind.ORDINAL:
            return rewriter.proposals()
        found = rewriter.small_numbers()
        return [*found[:1], *some([each for each in found[1:] if each], 3, sentence)]


class Amount(_QuantityRule):
    """Gives a count, sum, per cent, duration or measure another value, bound, spelling or unit."""

    name = "amount"
    example = "The parcel arrived within 14 days."
    kinds = (Kind.COUNT, Kind.MONEY, Kind.PERCENT, Kind.DURATION, Kind.MEASURE, Kind.RANK)


class Date(_QuantityRule):
    """Gives a date or time another value, bound or spelling."""

    name = "date"
    example = "The shop opened on 3 March 2025."
    kinds = (Kind.DATE, Kind.TIME)
