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
        raise NotImplementedError


@Reinforce.register("batch")
class BatchReinforce(Reinforce):
    """The paper's: every sentence gets the batch's mean loss. Registered as `batch`."""

    def __init__(self, learning_rate: float = 1e-4) -> None:
        super().__init__(learning_rate)

    def rewards(self, feedback: Feedback) -> torch.Tensor:
        return torch.full_like(feedback.own, feedback.overall)

    def _loss(
        self,
        generator: Generator,
        writing: Writing | None,
        rewards: torch.Tensor,
        originals: Sequence[Pair],
    ) -> torch.Tensor | None:
        return None if writing is None else -(rewards * generator.log_likelihoods(writing)).mean()


@Reinforce.register("per_example")
class PerExampleReinforce(Reinforce):
    """Each sentence gets its own loss, less a running mean. Registered as `per_example`.

    The easy way to raise that loss is to write a sentence of another label. So the reward stops at
    `max_reward`, dropped output earns nothing, and the generator keeps learning the batch's real
    hypotheses, with `likelihood_weight`. That alone lets every generator settle on one vague
    sentence, so `drift_weight` charges for leaving the pretrained one (Ziegler et al. 2019).
    """

    def __init__(
        self,
        learning_rate: float = 3e-4,
        max_reward: float = 1.0,
        likelihood_weight: float = 0.2,
        drift_weight: float = 1.5,
        baseline_decay: float = 0.9,
    ) -> None:
        super().__init__(learning_rate)
        self._max_reward = max_reward
        self._likelihood_weight = likelihood_weight
        self._drift_weight = drift_weight
        self._baseline_decay = baseline_decay
        self._baselines: dict[str, float] = {}

    def rewards(self, feedback: Feedback) -> torch.Tensor:
        return feedback.own.clamp_max(self._max_reward)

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
        log_likelihoods = None
        if writing is not None:
            log_likelihoods = generator.log_likelihoods(writing)
            drift = log_likelihoods.detach() - generator.pretrained_log_likelihoods(writing)
            rewards = rewards - self._drift_weight * drift
        advantages = rewards - self._baseline(generator.name, rewards)
        if log_likelihoods is None:
            return None
        loss = -(advantages * log_likelihoods).mean()
        likelihood = generator.likelihood_loss(originals) if self._likelihood_weight else None
        return loss if likelihood is None else loss + self._likelihood_weight * likelihood

    def _baseline(self, name: str, rewards: torch.Tensor) -> float:
        """The running mean before this step, which then takes in every worker's rewards."""
        total, count = summed(rewards.new_tensor([float(rewards.sum()), len(rewards)])).tolist()
        if not count:
            return 0.0
        baseline = self._baselines.get(name, total / count)
        self._baselines[name] = baseline + (1 - self._baseline_decay) * (total / count - baseline)
        return baseline
