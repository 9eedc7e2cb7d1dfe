"""How often an independent NLI model agrees with the labels of generated pairs."""

import heapq
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from more_itertools import chunked
from scipy.stats import binomtest

from adventure_allennlp.classifiers import Classifier
from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.pairs.two_class import agree

_SORTED_TOGETHER = 256


def sample(pairs: Iterable[Pair], size: int, seed: int, *, per_rule: bool = False) -> list[Pair]:
    """`size` pairs at random, or that many of each rule, in their order and in flat memory."""
    rng = random.Random(seed)
    heaps: dict[str | None, list[tuple[float, int, Pair]]] = defaultdict(list)
    for place, pair in enumerate(pairs):
        heap = heaps[pair.rule if per_rule else None]
        push = heapq.heappush if len(heap) < size else heapq.heappushpop
        push(heap, (rng.random(), place, pair))
    chosen = (entry[1:] for heap in heaps.values() for entry in heap)
    return [pair for _, pair in sorted(chosen)]


class Audit:
    """Counts a judge's verdicts. With `two_class`, neutral and contradiction count as one."""

    def __init__(self, judge: Classifier, two_class: bool) -> None:
        self._judge = judge
        self._two_class = two_class
        self._counts: Counter[tuple[str, str, bool]] = Counter()
        # The first few of each rule, with the judge's label.
        self.disagreements: dict[str, list[tuple[Pair, Label]]] = defaultdict(list)

    def agreed(self, pairs: Iterable[Pair], examples: int) -> Iterator[Pair]:
        """Judge `pairs`, and yield those that the judge agrees with."""
        for chunk in chunked(pairs, _SORTED_TOGETHER):
            for pair, row in zip(chunk, self._judge.probabilities(chunk), strict=True):
                verdict = self._judge.labels[row.argmax()]
                rule = pair.rule or "(no rule)"
                two_class = self._two_class or len(row) == 2
                agrees = agree(pair.label, verdict, two_class=two_class)
                self._counts[rule, str(pair.label), agrees] += 1
                if agrees:
                    yield pair
                elif len(self.disagreements[rule]) < examples:
                    self.disagreements[rule].append((pair, verdict))

    def results(self) -> dict[str, Any]:
        """Agreement overall, by label, by rule, and by label within each rule."""
        rules = sorted({rule for rule, _, _ in self._counts})
        return self._with_labels(rules) | {"rules": {r: self._with_labels([r]) for r in rules}}

    def _with_labels(self, rules: list[str]) -> dict[str, Any]:
        present = {label for rule, label, _ in self._counts if rule in rules}
        labels = [str(label) for label in Label if label in present]
        by_label = {label: self._agreement(rules, [label]) for label in labels}
        return self._agreement(rules, labels) | {"labels": by_label}

    def _agreement(self, rules: list[str], labels: list[str]) -> dict[str, Any]:
        yes, no = (
            sum(self._counts[rule, label, agrees] for rule in rules for label in labels)
            for agrees in (True, False)
        )
        low, high = binomtest(yes, yes + no).proportion_ci(method="wilson")
        return {"n": yes + no, "agreement": yes / (yes + no), "interval": [float(low), float(high)]}
