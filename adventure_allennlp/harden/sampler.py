"""The adversarial draw: oversample, ask the model, keep the hard pairs, and reward the policy.

It is plain code, so that AllenNLP's callback and `harden`'s trainer can both use it.
"""

import math
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from more_itertools import map_reduce, partition

from adventure_allennlp.attack.policy import Option, Policy, describe
from adventure_allennlp.generation.pairing import Candidate
from adventure_allennlp.generation.turns import take_turns
from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.pairs.two_class import meanings


class Verdict(NamedTuple):
    loss: float
    is_wrong: bool


# Asks the model that is being trained about pairs, without training it.
Screen = Callable[[Sequence[Pair]], list[Verdict]]


class Choice(NamedTuple):
    """What was drawn for each label, what the model said if it was asked, and what to train on."""

    draws: list[list[Option]]
    verdicts: dict[Candidate, Verdict]
    kept: list[Candidate]


@dataclass(frozen=True)
class Sampler:
    """With `oversample` above 1 it draws that many times the pairs that it needs, asks the model
    about them, and fills up to `wrong_share` of each label's quota with those it gets wrong.
    """

    policy: Policy
    oversample: float = 1.0
    wrong_share: float = 0.5

    def choose(
        self,
        candidates: Iterable[Candidate],
        quotas: Mapping[Label, int],
        rng: random.Random,
        screen: Screen | None,
    ) -> Choice:
        options = map_reduce(candidates, lambda each: each.pair.label, describe)
        draws = [
            self.policy.draw(options.get(label, []), math.ceil(quota * self.oversample), rng)
            for label, quota in quotas.items()
        ]
        drawn = [option.candidate for draw in draws for option in draw]
        verdicts = {}
        if self.oversample > 1 and screen and drawn:
            verdicts = dict(zip(drawn, screen([each.pair for each in drawn]), strict=True))
        kept = [
            candidate
            for draw, quota in zip(draws, quotas.values(), strict=True)
            for candidate in self._hardest([o.candidate for o in draw], verdicts, rng, quota)
        ]
        return Choice(draws, verdicts, kept)

    def gradient(self, choice: Choice, losses: Sequence[float]) -> np.ndarray:
        """For the policy's `step`, from the training losses on the pairs that were kept."""
        loss_of = dict(zip(choice.kept, losses, strict=True))
        loss_of |= {candidate: verdict.loss for candidate, verdict in choice.verdicts.items()}
        return self.policy.gradient(
            [(option, loss_of[option.candidate]) for option in draw if option.candidate in loss_of]
            for draw in choice.draws
        )

    def _hardest(
        self,
        drawn: list[Candidate],
        verdicts: Mapping[Candidate, Verdict],
        rng: random.Random,
        quota: int,
    ) -> list[Candidate]:
        """Families take turns among the wrong ones, or one weakness would take every place."""
        right, missed = map(list, partition(lambda c: verdicts and verdicts[c].is_wrong, drawn))
        if verdicts:  # A right answer teaches most where it was least sure.
            right.sort(key=lambda each: -verdicts[each].loss)
        by_family = map_reduce(missed, lambda each: each.family, reducefunc=iter)
        wrong = [each for _, each in take_turns(by_family, rng)]
        places = int(self.wrong_share * quota + rng.random())  # Small quotas round by chance.
        return [*wrong[:places], *right, *wrong[places:]][:quota]


def right_classes(pairs: Iterable[Pair], labels: Sequence[Label]) -> np.ndarray:
    """For each pair, whether each of a model's classes is a right answer."""
    classes = meanings(labels)
    return np.array([[each in pair.right_labels for each in classes] for pair in pairs], bool)


def verdicts_of(
    pairs: Sequence[Pair], logits: np.ndarray, labels: Sequence[Label]
) -> list[Verdict]:
    right = right_classes(pairs, labels)
    losses = np.logaddexp.reduce(logits, 1) - np.logaddexp.reduce(
        np.where(right, logits, -np.inf), 1
    )
    is_wrong = ~right[np.arange(len(pairs)), logits.argmax(1)]
    return list(map(Verdict, losses.tolist(), is_wrong.tolist()))
