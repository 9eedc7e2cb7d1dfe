"""How often an independent NLI model agrees with the labels of generated pairs."""

import heapq
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from more_itertools import chunked
from scipy.stats import binomtest

from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.pairs.labels import LabelNames, LabelParser

_BATCH = 16
_SORTED_TOGETHER = 128
_MAX_TOKENS = 512


class Judge:
    """A sequence classifier from Hugging Face, or from a folder, that was trained on NLI."""

    def __init__(
        self, name: str, label_names: LabelNames | None = None, device: str = "cpu"
    ) -> None:
        from transformers import AutoConfig, AutoModelForSequenceClassification, AutoTokenizer

        try:
            config = AutoConfig.from_pretrained(name, trust_remote_code=False)
            self.labels = _labels(name, config.id2label, label_names)
            self._tokenizer = AutoTokenizer.from_pretrained(
                name, trust_remote_code=False, clean_up_tokenization_spaces=False
            )
            model = AutoModelForSequenceClassification.from_pretrained(name, config=config)
        except InputError:
            raise
        except (OSError, ValueError) as error:
            raise InputError(
                f"The judge {name!r} cannot be loaded: {str(error).splitlines()[0]} Give an NLI "
                "model's name on Hugging Face, or a folder that holds one."
            ) from None
        try:
            self._model = model.to(device).eval()
        except (AssertionError, RuntimeError) as error:
            raise InputError(f"The device {device!r} cannot be used: {error}. Try cpu.") from None

    def __call__(self, pairs: Sequence[Pair]) -> list[Label]:
        import torch

        # Pairs of like length share a batch, so little time goes on padding.
        order = sorted(range(len(pairs)), key=lambda i: len(pairs[i].premise + pairs[i].hypothesis))
        verdicts: dict[int, int] = {}
        for batch in chunked(order, _BATCH):
            inputs = self._tokenizer(
                [pairs[i].premise for i in batch],
                [pairs[i].hypothesis for i in batch],
                padding=True,
                truncation=True,
                max_length=min(self._tokenizer.model_max_length, _MAX_TOKENS),
                split_special_tokens=True,  # A "</s>" in a sentence is text.
                return_tensors="pt",
            )
            with torch.inference_mode():
                best = self._model(**inputs.to(self._model.device)).logits.argmax(-1)
            verdicts |= dict(zip(batch, best.tolist(), strict=True))
        return [self.labels[verdicts[i]] for i in range(len(pairs))]


def _labels(name: str, own: dict[int, str], given: LabelNames | None) -> list[Label]:
    parse = LabelParser(given)
    try:
        labels = [label for i in sorted(own) if (label := parse(i if given else own[i]))]
    except InputError:
        labels = []
    if Label.ENTAILMENT not in labels or len(set(labels)) != len(own) or len(own) < 2:
        raise InputError(
            f"The judge {name!r} has the labels {', '.join(own.values())}. If it is an NLI model, "
            "name them in order, as in --judge-labels entailment,neutral,contradiction."
        )
    return labels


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

    def __init__(self, judge: Callable[[Sequence[Pair]], list[Label]], two_class: bool) -> None:
        self._judge = judge
        self._two_class = two_class
        self._counts: Counter[tuple[str, str, bool]] = Counter()
        # The first few of each rule, with the judge's label.
        self.disagreements: dict[str, list[tuple[Pair, Label]]] = defaultdict(list)

    def agreed(self, pairs: Iterable[Pair], examples: int) -> Iterator[Pair]:
        """Judge `pairs`, and yield those that the judge agrees with."""
        for chunk in chunked(pairs, _SORTED_TOGETHER):
            for pair, verdict in zip(chunk, self._judge(chunk), strict=True):
                rule = pair.rule or "(no rule)"
                agrees = self._agrees(pair.label, verdict)
                self._counts[rule, str(pair.label), agrees] += 1
                if agrees:
                    yield pair
                elif len(self.disagreements[rule]) < examples:
                    self.disagreements[rule].append((pair, verdict))

    def _agrees(self, label: Label | None, verdict: Label) -> bool:
        if self._two_class or Label.NOT_ENTAILMENT in (label, verdict):
            return (label == Label.ENTAILMENT) == (verdict == Label.ENTAILMENT)
        return label == verdict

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
