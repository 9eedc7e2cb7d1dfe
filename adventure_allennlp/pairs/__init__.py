"""Sentence pairs, and the one way in and out for files of them."""

from adventure_allennlp.pairs.pair import Label, Pair
from adventure_allennlp.pairs.reading import read_pairs
from adventure_allennlp.pairs.records import pair_from_record
from adventure_allennlp.pairs.sources import PairSource, as_pairs
from adventure_allennlp.pairs.step import Step
from adventure_allennlp.pairs.writing import write_pairs

__all__ = [
    "Label",
    "Pair",
    "PairSource",
    "Step",
    "as_pairs",
    "pair_from_record",
    "read_pairs",
    "write_pairs",
]
