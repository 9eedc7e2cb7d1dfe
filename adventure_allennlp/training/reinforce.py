"""How the discriminator's loss trains the generators (Williams 1992)."""

from collections.abc import Sequence
from typing import Any

import torch
from allennlp.common import Registrable

from adventure_allennlp.pairs import Pair
from adventure_allennlp.training.generator import Generator, Writing
from adventure_allennlp.training.workers import step_together, summed


class Reinforce(Registrable):
    """The callback's `reinforce`. Generators ascend the reward, so they seek what is hard.

    This one is the paper's: every sentence gets the batch's mean loss. Registered as `batch`.
    """

    def __init__(self, learning_rate: float = 1e-4) -> None:
        self._learning_rate = learning_rate
        self._baselines: dict[str, float] = {}

    def rewards(self, own: torch.Tensor, overall: float) -> torch.Tensor:
        """From the loss on each sentence (0 if it was dropped), and the mean over the batch."""
        return torch.full_like(own, overall)

    def update(
        self,
        generator: Generator,
        writing: Writing | None,
        rewards: torch.Tensor,
        originals: Sequence[Pair],
    ) -> None:
        """Called on every worker at every step, also when the generator wrote nothing."""
        loss = -(rewards * generator.log_likelihoods(writing)).mean() if writing else None
        self._step(generator, loss)

    def state_dict(self) -> dict[str, Any]:
        return {"baselines": dict(self._baselines)}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self._baselines = dict(state.get("baselines", {}))

    def _step(self, generator: Generator, loss: torch.Tensor | None) -> None:
        generator.optimizer.param_groups[0]["lr"] = self._learning_rate
        step_together(generator.optimizer, loss)


Reinforce.register("batch")(Reinforce)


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
        self._max_reward, self._baseline_decay = max_reward, baseline_decay
        self._likelihood_weight, self._drift_weight = likelihood_weight, drift_weight

    def rewards(self, own: torch.Tensor, overall: float) -> torch.Tensor:
        return own.clamp_max(self._max_reward)

    def update(
        self,
        generator: Generator,
        writing: Writing | None,
        rewards: torch.Tensor,
        originals: Sequence[Pair],
    ) -> None:
        if writing is None:
            self._baseline(generator.name, rewards)
            return self._step(generator, None)
        likelihoods = generator.log_likelihoods(writing)
        drift = likelihoods.detach() - generator.log_likelihoods(writing, pretrained=True)
        rewards = rewards - self._drift_weight * drift
        loss = -((rewards - self._baseline(generator.name, rewards)) * likelihoods).mean()
        if self._likelihood_weight and (real := generator.likelihood_loss(originals)) is not None:
            loss = loss + self._likelihood_weight * real
        self._step(generator, loss)

    def _baseline(self, name: str, rewards: torch.Tensor) -> float:
        """The running mean before this step, which then takes in every worker's rewards."""
        total, count = summed(rewards.new_tensor([float(rewards.sum()), len(rewards)])).tolist()
        if not count:
            return 0.0
        baseline = self._baselines.get(name, total / count)
        self._baselines[name] = baseline + (1 - self._baseline_decay) * (total / count - baseline)
        return baseline
