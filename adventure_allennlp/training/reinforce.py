"""How the discriminator's loss trains the generators (Williams 1992)."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from allennlp.common import Registrable

from adventure_allennlp.pairs import Pair
from adventure_allennlp.training.generator import Generator, Writing
from adventure_allennlp.training.workers import step_together, summed


class Feedback(NamedTuple):
    """The discriminator's losses in one step."""

    # On each of one generator's sentences, and 0 where the sentence was dropped.
    own: torch.Tensor
    # The mean over all original and generated pairs.
    overall: float


class Reinforce(Registrable):
    """The callback's `reinforce`. Generators ascend the reward, so they seek what is hard."""

    def __init__(self, learning_rate: float) -> None:
        self._learning_rate = learning_rate

    def rewards(self, feedback: Feedback) -> torch.Tensor:
        raise NotImplementedError

    def update(
        self,
        generator: Generator,
        writing: Writing | None,
        rewards: torch.Tensor,
        originals: Sequence[Pair],
    ) -> None:
        """Called on every worker at every step, also when the generator wrote nothing."""
        for group in generator.optimizer.param_groups:
            group["lr"] = self._learning_rate
        step_together(generator.optimizer, self._loss(generator, writing, rewards, originals))

    def state_dict(self) -> dict[str, Any]:
        return {}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        pass

    def _loss(
        self,
        generator: Generator,
        writing: Writing | None,
        rewards: torch.Tensor,
        originals: Sequence[Pair],
    ) -> torch.Tensor | None:
        return None if writing is None else -(rewards * generator.log_likelihoods(writing)).mean()


@Reinforce.register("batch")
class BatchReinforce(Reinforce):
    """The paper's: every sentence gets the batch's mean loss. Registered as `batch`."""

    def __init__(self, learning_rate: float = 1e-4) -> None:
        super().__init__(learning_rate)

    def rewards(self, feedback: Feedback) -> torch.Tensor:
        return torch.full_like(feedback.own, feedback.overall)


@Reinforce.register("per_example")
class PerExampleReinforce(Reinforce):
    """Each sentence gets its own loss, less a running mean. Registered as `per_example`.

    The easy way to raise that loss is to write a sentence of another label. So the reward peaks
    at `max_reward` and falls to nothing at twice that loss, dropped output earns nothing, and the
    generator keeps learning the batch's real hypotheses, with `likelihood_weight`.
    """

    def __init__(
        self,
        learning_rate: float = 3e-4,
        max_reward: float = 0.8,
        likelihood_weight: float = 1.0,
        baseline_decay: float = 0.9,
    ) -> None:
        super().__init__(learning_rate)
        self._max_reward = max_reward
        self._likelihood_weight = likelihood_weight
        self._baseline_decay = baseline_decay
        self._baselines: dict[str, float] = {}

    def rewards(self, feedback: Feedback) -> torch.Tensor:
        return torch.minimum(feedback.own, 2 * self._max_reward - feedback.own).clamp_min(0)

    def state_dict(self) -> dict[str, Any]:
        return {"baselines": dict(self._baselines)}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self._baselines = dict(state["baselines"])

    def _loss(
        self,
        generator: Generator,
        writing: Writing | None,
        rewards: torch.Tensor,
        originals: Sequence[Pair],
    ) -> torch.Tensor | None:
        total, count = summed(rewards.new_tensor([float(rewards.sum()), len(rewards)])).tolist()
        if not count:
            return None
        baseline = self._baselines.get(generator.name, total / count)
        self._baselines[generator.name] = baseline + (1 - self._baseline_decay) * (
            total / count - baseline
        )
        loss = super()._loss(generator, writing, rewards - baseline, originals)
        if loss is None or not self._likelihood_weight:
            return loss
        likelihood = generator.likelihood_loss(originals)
        return loss if likelihood is None else loss + self._likelihood_weight * likelihood
