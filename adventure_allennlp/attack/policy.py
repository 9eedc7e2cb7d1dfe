"""Learning what to try next from the model's loss, as in section 3.4 of Kang et al. (2018)."""

import math
import random
import zlib
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from adventure_allennlp.errors import InputError
from adventure_allennlp.generation.pairing import Candidate
from adventure_allennlp.logic.derivation import GOLD_LABEL

# Features are hashed, so that every worker and checkpoint has weights of one shape, whatever the
# rules. This size and `describe` are part of the checkpoint format.
_WEIGHTS = 1 << 14
# The most of one draw that goes to one rule, and to one family, while others have candidates.
_RULE_CEILING, _FAMILY_CEILING = 0.25, 0.5


class Option(NamedTuple):
    """A candidate, and the places of its features among the weights."""

    candidate: Candidate
    features: tuple[int, ...]


@lru_cache(100_000)
def feature(*parts: object) -> int:
    return zlib.crc32(" ".join(map(str, parts)).encode(errors="replace")) % _WEIGHTS


def describe(candidate: Candidate) -> Option:
    """The rule, the label and the context, alone and together."""
    pair, first, last = candidate.pair, candidate.moves[0], candidate.moves[-1]
    steps = [step for step in pair.steps or () if step.rests_on != GOLD_LABEL]
    operators = [operator.lower() for step in steps for operator in step.operators]
    turned = any(step.words != step.sentences for step in steps)
    rule, label, depth = first.rule, pair.label, len(candidate.moves)
    place = pair.order, first.side.name
    length = len(pair.hypothesis).bit_length()
    return Option(
        candidate,
        (
            feature("family", candidate.family, label),
            feature("rule", rule),
            feature("label", rule, label),
            feature("place", label, *place),
            feature("rule and place", rule, label, *place),
            feature("turned", label, turned, pair.order),
            feature("rule and operators", rule, label, turned, bool(operators)),
            feature("operator", label, *operators[:1]),
            feature("length", label, pair.order, length),
            feature("words", last.rule, label, last.new.lower()[:20]),
            feature("chain", depth, last.rule if depth > 1 else ""),
        ),
    )


class Policy:
    """A log-linear softmax over candidates, trained by REINFORCE.

    Untrained, it gives every rule an equal chance. However it is trained, `floor` of the chance
    stays evenly spread. Weights fade by `decay` a step, so a weakness that is gone is let go.
    """

    def __init__(self, *, learning_rate: float = 1.2, floor: float = 0.1, decay: float = 0.01):
        if not 0 < floor <= 1:
            raise InputError(f"The policy's `floor` is {floor}. Give a number above 0, at most 1.")
        self._learning_rate, self._floor, self._decay = learning_rate, floor, decay
        self.weights = np.zeros(_WEIGHTS)
        self.squares = np.zeros(_WEIGHTS)

    def chances(self, options: Sequence[Option]) -> np.ndarray:
        rules = [option.candidate.rule for option in options]
        sizes = Counter(rules)
        even = np.array([1 / (len(sizes) * sizes[rule]) for rule in rules])
        scores = self.weights[np.array([option.features for option in options])].sum(axis=1)
        learned = even * np.exp(scores - scores.max())
        return self._floor * even + (1 - self._floor) * learned / learned.sum()

    def draw(self, options: Sequence[Option], count: int, rng: random.Random) -> list[Option]:
        """Up to `count` options, without replacement, and with no weakness crowding out others."""
        if not options:
            return []
        waits = np.random.default_rng(rng.getrandbits(63)).exponential(size=len(options))
        rules: Counter[str] = Counter()
        families: Counter[str] = Counter()
        drawn: list[Option] = []
        passed_over = []
        for row in np.argsort(waits / self.chances(options), kind="stable"):
            if len(drawn) == count:
                break
            rule, family = options[row].candidate.rule, options[row].candidate.family
            if rules[rule] >= _RULE_CEILING * count or families[family] >= _FAMILY_CEILING * count:
                passed_over.append(options[row])
                continue
            rules[rule] += 1
            families[family] += 1
            drawn.append(options[row])
        return (drawn + passed_over)[:count]

    def gradient(self, draws: Iterable[Sequence[tuple[Option, float]]]) -> np.ndarray:
        """Takes each draw's options with the model's loss on them.

        The reward is the probability that the model gave to wrong labels. It is bounded, so a pair
        that we mislabelled cannot outweigh the rest. The baseline is the draw's mean reward. Then
        the advantages sum to zero, and the softmax's normaliser drops out of the gradient.
        """
        gradient = np.zeros(_WEIGHTS)
        for draw in filter(None, draws):
            rewards = np.array([-math.expm1(-loss) for _, loss in draw])
            features = np.array([option.features for option, _ in draw])
            np.add.at(gradient, features, (rewards - rewards.mean())[:, None])
        return gradient

    def step(self, gradient: np.ndarray) -> None:
        """Adagrad with fading memory, since some features are in every draw and most are rare."""
        self.squares = (1 - self._decay) * self.squares + gradient**2
        self.weights *= 1 - self._decay
        self.weights += self._learning_rate * gradient / np.sqrt(self.squares + 1)


class Uniform(Policy):
    """The simpler search, in which every candidate is as likely as any other."""

    def draw(self, options: Sequence[Option], count: int, rng: random.Random) -> list[Option]:
        return rng.sample(options, min(count, len(options)))
