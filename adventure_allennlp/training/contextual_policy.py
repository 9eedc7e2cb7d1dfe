"""The policy of `adventure attack`, choosing the pairs that a model is trained on."""

import math
import random
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import torch
from more_itertools import map_reduce

from adventure_allennlp.attack.policy import Option, Policy, describe
from adventure_allennlp.errors import InputError
from adventure_allennlp.generation.augmenter import Augmenter
from adventure_allennlp.generation.balancing import quotas
from adventure_allennlp.generation.composition import composition_for
from adventure_allennlp.generation.pairing import Candidate
from adventure_allennlp.generation.turns import take_turns
from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.training.rule_policy import TrainingPolicy
from adventure_allennlp.training.screening import Screen, Verdict
from adventure_allennlp.training.workers import summed


class Choice(NamedTuple):
    """What was drawn for each label, what the model said if it was asked, and what to train on."""

    draws: list[list[Option]]
    verdicts: dict[Candidate, Verdict]
    kept: list[Candidate]


@TrainingPolicy.register("contextual")
class ContextualPolicy(TrainingPolicy):
    """Chooses pairs by their rule, label and context. Registered as `contextual`.

    With `oversample` above 1 it draws that many times the pairs that it needs, asks the current
    model about them, and fills up to `wrong_share` of each label's quota with those it gets wrong.
    `every_form` does nothing, and stands in stored configs.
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
        self._device = device
        self._even_labels = even_labels
        self._oversample, self._wrong_share = oversample, wrong_share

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
        candidates = augmenter.candidates(originals, labels)
        options = map_reduce(candidates, lambda each: each.pair.label, describe)
        shares = Counter(pair.label for pair in originals if pair.label and not self._even_labels)
        every_label = composition_for(augmenter.mode, frozenset(labels)).labels
        wanted = quotas(shares or Counter(every_label), size, rng)
        draws = [
            self._policy.draw(options.get(label, []), math.ceil(quota * self._oversample), rng)
            for label, quota in wanted.items()
        ]
        drawn = [option.candidate for draw in draws for option in draw]
        verdicts = {}
        if self.screens and screen:
            verdicts = dict(zip(drawn, screen([each.pair for each in drawn]), strict=True))
        kept = [
            candidate
            for draw, quota in zip(draws, wanted.values(), strict=True)
            for candidate in self._keep([o.candidate for o in draw], verdicts, quota, rng)
        ]
        return Choice(draws, verdicts, kept)

    def update(self, choice: Choice, losses: torch.Tensor) -> None:
        """Takes the training losses on the pairs that were kept. Every worker must call it."""
        loss_of = dict(zip(choice.kept, losses.tolist(), strict=True))
        loss_of |= {candidate: verdict.loss for candidate, verdict in choice.verdicts.items()}
        gradient = self._policy.gradient(
            [(option, loss_of[option.candidate]) for option in draw if option.candidate in loss_of]
            for draw in choice.draws
        )
        self._policy.step(summed(torch.from_numpy(gradient).to(self._device)).cpu().numpy())

    def state_dict(self) -> dict[str, Any]:
        return {
            "weights": torch.tensor(self._policy.weights),
            "squares": torch.tensor(self._policy.squares),
        }

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self._policy.weights = state["weights"].cpu().numpy().copy()
        self._policy.squares = state["squares"].cpu().numpy().copy()

    def _keep(
        self,
        drawn: list[Candidate],
        verdicts: Mapping[Candidate, Verdict],
        quota: int,
        rng: random.Random,
    ) -> list[Candidate]:
        """Families take turns among the wrong ones, or one weakness would take every place."""
        drawn = [each for each in drawn if not _is_disputed(each, verdicts.get(each))]
        wrong = [each for each in drawn if each in verdicts and verdicts[each].is_wrong]
        right = [each for each in drawn if each not in wrong]
        if verdicts:  # A right answer teaches most where it was least sure.
            right.sort(key=lambda each: -verdicts[each].loss)
        by_family = map_reduce(wrong, lambda each: each.family, reducefunc=iter)
        wrong = [each for _, each in take_turns(by_family, rng)]
        places = int(self._wrong_share * quota + rng.random())  # Small quotas round by chance.
        return [*wrong[:places], *right, *wrong[places:]][:quota]


def _is_disputed(candidate: Candidate, verdict: Verdict | None) -> bool:
    """Whether the model's answer is not our label, but is one that many readers would give."""
    if verdict is None or verdict.said is not Label.CONTRADICTION:
        return False
    return Label.CONTRADICTION in candidate.pair.also_right
