"""Sound rules for amounts and dates, which are related as the sets that they denote."""

from collections.abc import Iterator
from itertools import islice
from random import Random

from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge.operators import SUBORDINATORS
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.grouping import quantities
from adventure_allennlp.language.quantities import Kind, Quantity
from adventure_allennlp.language.quantities.rewriting import read_variants
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.logic.amounts import amount_fact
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

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        found = [each for each in sentence.shared(quantities) if each[0].kind in self.kinds]
        for quantity, words in found[:_QUANTITIES]:
            yield from _variants(sentence, quantity, words)


def _variants(sentence: Sentence, quantity: Quantity, words: list[Word]) -> Iterator[Edit]:
    ranked = [words[-1].head] if quantity.kind is Kind.RANK else []  # "the top two sellers"
    text, above = sentence.text, sentence.shared(Contexts).of_quantity([*words, *ranked])
    if project(Relation.EQUIVALENT, above) is None:
        return
    old = text[quantity.start : quantity.end]
    is_limit = any(each.word in ("can", "could") for each in above)
    is_supposed = any(each.word in SUBORDINATORS and not each.is_upward for each in above)
    listed = quantity.kind is Kind.COUNT and (words[-1].head.child("appos") or ":" in text)
    for new, read in islice(read_variants(quantity, text, Random(text)), _VARIANTS):
        fact = amount_fact(quantity, read, old, new)
        if fact is None or fact.relation in _UNCLEAR:
            continue
        if is_limit and fact.relation is not Relation.EQUIVALENT:
            continue  # Whoever can give up to $500 cannot give up to $1,000.
        if listed and fact.relation is not Relation.EQUIVALENT:
            continue  # "Two people, a man and a woman" counts them twice.
        if is_supposed and fact.relation is not Relation.EQUIVALENT:
            continue  # Readers take the amount in a condition for the only one that will do.
        if fact.relation is Relation.NEGATED:  # Only "not" stands for a sentence's negation.
            fact = fact._replace(relation=Relation.EXCLUSIVE)
        yield from derived((quantity.start, quantity.end, new), fact, above)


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
