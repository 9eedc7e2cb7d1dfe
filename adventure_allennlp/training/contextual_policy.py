"""The sampler of `adventure harden`, choosing the pairs that AllenNLP trains a model on."""

import math
import random
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

import torch

from adventure_allennlp.attack.policy import Policy
from adventure_allennlp.errors import InputError
from adventure_allennlp.generation.augmenter import Augmenter
from adventure_allennlp.generation.balancing import quotas
from adventure_allennlp.generation.composition import composition_for
from adventure_allennlp.harden.sampler import Choice, Sampler, Screen
from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.training.rule_policy import TrainingPolicy
from adventure_allennlp.training.workers import summed


@TrainingPolicy.register("contextual")
class ContextualPolicy(TrainingPolicy):
    """Chooses pairs by their rule, label and context. Registered as `contextual`.

    It draws `oversample` times the pairs needed, and gives `wrong_share` of the places to those
    that the model gets wrong, and the rest to the least sure. `floor` of the chance stays spread
    evenly over the rules, weights fade by `decay`, and `even_labels` gives labels equal shares.
    `every_form` does nothing, but a stored run's config may have it.
    """

    def __init__(
        self,
        sources: list[str],
        device: torch.device,
        learning_rate: float = 0.3,
        floor: float = 0.3,
        decay: float = 0.01,
        oversample: float = 1.0,
        wrong_share: float = 0.5,
        even_labels: bool = False,
        every_form: bool = False,
    ) -> None:
        if not sources:
            raise InputError("`rule_policy` has no rules to choose from. Give the reader some.")
        if not 1 <= oversample < math.inf:
            raise InputError(f"The policy's `oversample` is {oversample}. Give 1 or more.")
        if not 0 <= wrong_share <= 1:
            raise InputError(f"The policy's `wrong_share` is {wrong_share}. Give 0 to 1.")
        self.screens = oversample > 1
        self._policy = Policy(learning_rate=learning_rate, floor=floor, decay=decay)
        self._sampler = Sampler(self._policy, oversample, wrong_share)
        self._device, self._even_labels = device, even_labels

    def choose(
        self,
        augmenter: Augmenter,
        originals: Sequence[Pair],
        labels: Collection[Label],
        size: int,
        rng: random.Random,
        screen: Screen | None,
    ) -> Choice:
        """Up to `size` pairs, with labels in the originals' proportions, or in equal parts."""
        shares = Counter(pair.label for pair in originals if pair.label and not self._even_labels)
        every_label = composition_for(augmenter.mode, frozenset(labels)).labels
        wanted = quotas(shares or Counter(every_label), size, rng)
        return self._sampler.choose(augmenter.candidates(originals, labels), wanted, rng, screen)

    def update(self, choice: Choice, losses: torch.Tensor) -> None:
        """Takes the training losses on the pairs that were kept. Every worker must call it."""
        gradient = torch.from_numpy(self._sampler.gradient(choice, losses.tolist()))
        self._policy.step(summed(gradient.to(self._device)).cpu().numpy())

    def state_dict(self) -> dict[str, Any]:
        return {name: torch.tensor(getattr(self._policy, name)) for name in ("weights", "squares")}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self._policy.weights = state["weights"].cpu().numpy().copy()
        self._policy.squares = state["squares"].cpu().numpy().copy()
