"""New pairs that sound rules make from a user's own sentences."""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from more_itertools import map_reduce

from adventure_allennlp.generation.augmenter import Augmenter
from adventure_allennlp.generation.rules import Rule, default_rule_names
from adventure_allennlp.pairs import Pair

T = TypeVar("T")


def make_probe(pairs: Sequence[Pair], size: int, own: Sequence[Rule] = ()) -> list[Pair]:
    """Rewrite `size` sentences, and keep at most as many pairs for each rule.

    Each pair is a sentence and its own rewrite, so its label owes nothing to the file's labels.
    A user's `own` rules join the default ones.
    """
    if not size:
        return []
    rng = random.Random(0)
    sentences = dict.fromkeys(text for pair in pairs for text in (pair.premise, pair.hypothesis))
    made = Augmenter([*default_rule_names("sound"), *own])(_at_most(size, list(sentences), rng))
    by_rule = map_reduce(made, lambda pair: pair.rule, lambda pair: replace(pair, line=None))
    return [pair for group in by_rule.values() for pair in _at_most(size, group, rng)]


def _at_most(size: int, items: list[T], rng: random.Random) -> list[T]:
    return rng.sample(items, min(size, len(items)))
