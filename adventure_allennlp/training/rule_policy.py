"""Learning which rules the discriminator still gets wrong."""

from collections.abc import Sequence
from typing import Any

import torch
from allennlp.common import Registrable

from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Pair
from adventure_allennlp.training.workers import summed


class TrainingPolicy(Registrable):
    """What the callback's `rule_policy` names."""

    default_implementation = "by_source"

    def state_dict(self) -> dict[str, Any]:
        raise NotImplementedError

    def load_state_dict(self, state: dict[str, Any]) -> None:
        raise NotImplementedError


@TrainingPolicy.register("by_source")
class RulePolicy(TrainingPolicy):
    """A softmax over rule sources, trained by REINFORCE on the discriminator's capped loss.

    Each source keeps at least `floor` times an equal share. Preferences fade by `decay` a step, so
    a rule that has been learned gives its quota back. Registered as `by_source`.
    """

    def __init__(
        self,
        sources: list[str],
        device: torch.device,
        learning_rate: float = 0.5,
        floor: float = 0.3,
        max_reward: float = 2.0,
        decay: float = 0.01,
    ) -> None:
        if not sources:
            raise InputError("`rule_policy` has no rules to choose from. Give the reader some.")
        if not 0 < floor <= 1:
            raise InputError(f"The policy's `floor` is {floor}. Give a number above 0, at most 1.")
        self._sources = sources
        self._learning_rate, self._floor = learning_rate, floor
        self._max_reward, self._decay = max_reward, decay
        self._logits = torch.zeros(len(sources), device=device, requires_grad=True)

    def shares(self) -> dict[str, float]:
        return dict(zip(self._sources, self._probabilities().tolist(), strict=True))

    def update(self, pairs: Sequence[Pair], sources: Sequence[str], losses: torch.Tensor) -> None:
        """Takes the rules' pairs in one step, with the source and the loss of each."""
        advantages = losses.clamp_max(self._max_reward)
        # Sources compete within a label's quota, so each label has its own baseline.
        for label in {pair.label for pair in pairs}:
            rows = [row for row, pair in enumerate(pairs) if pair.label == label]
            advantages[rows] -= advantages[rows].mean()
        chosen = self._probabilities()[[self._sources.index(source) for source in sources]]
        (gradient,) = torch.autograd.grad((advantages * chosen.log()).sum(), self._logits)
        count = summed(gradient.new_tensor(len(pairs))).clamp_min(1)
        with torch.no_grad():
            self._logits.mul_(1 - self._decay).add_(self._learning_rate * summed(gradient) / count)

    def state_dict(self) -> dict[str, Any]:
        return {"logits": self._logits.detach().clone()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self._logits.data.copy_(state["logits"])

    def _probabilities(self) -> torch.Tensor:
        return self._floor / len(self._sources) + (1 - self._floor) * self._logits.softmax(0)
