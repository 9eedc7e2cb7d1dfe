"""What an epoch generated, for its metrics and its sample file."""

from collections import Counter
from collections.abc import Mapping, Sequence

from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.training.adversary import Adversary, Move
from adventure_allennlp.training.contextual_policy import ContextualPolicy
from adventure_allennlp.training.label_check import Outcome
from adventure_allennlp.training.rule_policy import RulePolicy
from adventure_allennlp.training.workers import summed_counts

_SAMPLE_SIZE = 300


class EpochLog:
    def __init__(self) -> None:
        self.sample: list[Pair] = []
        self._sums: Counter = Counter()

    def add(
        self, move: Move, losses: Sequence[float], rewards: Mapping[Label, Sequence[float]]
    ) -> None:
        self.sample += move.generated[: _SAMPLE_SIZE - len(self.sample)]
        originals, generated = losses[: len(move.originals)], losses[len(move.originals) :]
        self._add("original_loss", originals)
        self._add("generated_loss", generated)
        for pair, source, loss in zip(move.generated, move.sources, generated, strict=True):
            self._add(f"generated_loss_{source}", [loss])
            self._sums[f"generated_{pair.label}"] += 1
        for label, earned in rewards.items():
            self._add("reward", earned)
            self._add(f"reward_{label}", earned)
        if move.choice:
            self._sums["screened_pairs"] += len(move.choice.verdicts)
            self._sums["screened_wrong"] += sum(v.is_wrong for v in move.choice.verdicts.values())
        for writing in move.writings.values():
            self._sums["dropped_seq2seq"] += writing.dropped
            self._sums.update(f"{outcome}_seq2seq" for outcome in writing.outcomes if outcome)

    def metrics(self, adversary: Adversary) -> dict[str, float]:
        """Totals over all workers. A mean of nothing is 0, so that every epoch has every key."""
        sums = summed_counts(self._sums)
        means = ["original_loss"]
        metrics: dict[str, float] = {
            "original_pairs": sums["original_loss", "count"],
            "generated_pairs": sums["generated_loss", "count"],
        }
        if adversary.sources:
            means += ["generated_loss", *(f"generated_loss_{s}" for s in adversary.sources)]
            for source in adversary.sources:
                metrics[f"generated_{source}"] = sums[f"generated_loss_{source}", "count"]
            for label in sorted(adversary.labels):
                metrics[f"generated_{label}"] = sums[f"generated_{label}"]
        if adversary.generators:
            metrics["dropped_seq2seq"] = sums["dropped_seq2seq"]
            if adversary.check:
                metrics |= {f"{each}_seq2seq": sums[f"{each}_seq2seq"] for each in Outcome}
            if adversary.reinforce:
                means += ["reward", *(f"reward_{label}" for label in adversary.generators)]
        if isinstance(adversary.policy, ContextualPolicy) and adversary.policy.screens:
            metrics |= {name: sums[name] for name in ("screened_pairs", "screened_wrong")}
        if isinstance(adversary.policy, RulePolicy):
            metrics |= {f"share_{s}": share for s, share in adversary.policy.shares().items()}
        return metrics | {name: sums[name] / max(sums[name, "count"], 1) for name in means}

    def _add(self, name: str, values: Sequence[float]) -> None:
        self._sums[name] += sum(values)  # type: ignore[assignment]
        self._sums[name, "count"] += len(values)
