"""How often an independent model agrees with generated labels: its accuracy on them, by rule."""

import heapq
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from adventure_allennlp.classifiers import Classifier, require_label_order
from adventure_allennlp.display import text_table
from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.pairs.pair import NEGATIVE
from adventure_allennlp.pairs.two_class import settled
from adventure_allennlp.report.answers import Answers, answer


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


def audit(judge: Classifier, pairs: Sequence[Pair], path: str, *, two_class: bool) -> Answers:
    """With `two_class`, neutral and contradiction count as one."""
    asked = [replace(pair, rule=pair.rule or "(no rule)") for pair in settled(pairs)]
    if two_class:
        asked = [replace(p, also_right=NEGATIVE) if p.label in NEGATIVE else p for p in asked]
    answers = answer(judge, asked, path, progress=True)
    # Pairs with a rule are passed over in this check, and here they are all that we have.
    require_label_order(judge, [replace(pair, rule=None) for pair in asked], answers.probabilities)
    return answers


def figures(answers: Answers) -> dict[str, Any]:
    """Agreement overall, by label, by rule, and by label within each rule."""
    rules = {rule: _with_labels(part) for rule, part in sorted(answers.by("rule").items())}
    return _with_labels(answers) | {"rules": rules}


def paragraphs(answers: Answers, examples: int) -> Iterator[str]:
    """The table of agreement, and the judge's surest disagreements with each rule."""
    results = figures(answers)
    labels = list(results["labels"])
    rows = [
        [name, *map(_cell, [row, *map(row["labels"].get, labels)])]
        for name, row in [*results["rules"].items(), ("all", results)]
    ]
    yield text_table([["rule", "all labels", *labels], *rows])
    for rule, part in sorted(answers.by("rule").items()):
        for row in part.mistakes(examples):
            pair = part.pairs[row]
            yield (
                f"{rule!r}: labelled {pair.label}, judged {part.predicted[row]}\n"
                f"  {pair.premise!r}\n  {pair.hypothesis!r}"
            )


def _with_labels(answers: Answers) -> dict[str, Any]:
    parts = answers.by("label")
    labels = {label.value: _agreement(parts[label]) for label in Label if label in parts}
    return _agreement(answers) | {"labels": labels}


def _agreement(answers: Answers) -> dict[str, Any]:
    summary = answers.summary()
    return {"n": summary["n"], "agreement": summary["accuracy"], "interval": summary["interval"]}


def _cell(result: dict[str, Any] | None) -> str:
    if result is None:
        return ""
    low, high = (round(100 * bound) for bound in result["interval"])
    return f"{result['agreement']:.0%} ({low}-{high}) of {result['n']:,}"
