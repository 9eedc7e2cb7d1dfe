"""The generating side of the game: rules, seq2seq generators, and what trains them."""

import random
from dataclasses import dataclass
from typing import Any

import torch

from adventure_allennlp.generation.augmenter import Augmenter
from adventure_allennlp.generation.balancing import SEQ2SEQ, Draw
from adventure_allennlp.harden.sampler import Choice, Screen
from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.training.contextual_policy import ContextualPolicy
from adventure_allennlp.training.generator import Generator, Writing
from adventure_allennlp.training.label_check import LabelCheck
from adventure_allennlp.training.reinforce import Reinforce
from adventure_allennlp.training.rule_policy import RulePolicy, TrainingPolicy


@dataclass
class Move:
    """One mini-batch: the originals, then the rules' pairs, then each generator's."""

    originals: list[Pair]
    generated: list[Pair]
    sources: list[str]
    writings: dict[Label, Writing]
    choice: Choice | None = None


@dataclass
class Adversary:
    augmenter: Augmenter
    labels: frozenset[Label]
    generators: dict[Label, Generator]
    reinforce: Reinforce | None
    policy: TrainingPolicy | None
    generator_share: float | None
    screen: Screen | None = None
    check: LabelCheck | None = None
    is_pretrained: bool = False

    @property
    def sources(self) -> list[str]:
        return [*self.augmenter.sources, *([SEQ2SEQ] if self.generators else [])]

    def play(self, originals: list[Pair], rng: random.Random) -> Move:
        """Draw a balanced set of pairs. Generators decode only the places that fall to them."""
        if not self.sources:
            return Move(originals, [], [], {})
        choice = None
        if isinstance(self.policy, ContextualPolicy):
            requests = self._draw(originals, rng).requests if self.generators else []
            size = round(self.augmenter.alpha * len(originals)) - len(requests)
            choice = self.policy.choose(
                self.augmenter, originals, self.labels, size, rng, self.screen
            )
            source_of = {rule.name: rule.source for rule in self.augmenter.rules}
            pairs = [candidate.pair for candidate in choice.kept]
            draw = Draw(pairs, [source_of[candidate.rule] for candidate in choice.kept], requests)
        else:
            draw = self._draw(originals, rng)
        writings = {
            label: generator.write(asked, self.check)
            for label, generator in self.generators.items()
            if (asked := [pair for wanted, pair in draw.requests if wanted == label])
        }
        written = [pair for writing in writings.values() for pair in writing.pairs if pair]
        sources = [*draw.sources, *[SEQ2SEQ] * len(written)]
        return Move(originals, [*draw.pairs, *written], sources, writings, choice)

    def learn(self, move: Move, losses: torch.Tensor) -> dict[Label, list[float]]:
        """Takes the discriminator's loss on each pair of the move, and returns the rewards."""
        ruled = len(move.sources) - move.sources.count(SEQ2SEQ)
        start = len(move.originals) + ruled
        rule_losses = losses[len(move.originals) : start]
        if isinstance(self.policy, ContextualPolicy) and move.choice:
            self.policy.update(move.choice, rule_losses)
        elif isinstance(self.policy, RulePolicy):
            self.policy.update(move.generated[:ruled], move.sources[:ruled], rule_losses)
        if not self.reinforce:
            return {}
        earned = {}
        for label, generator in self.generators.items():
            writing = move.writings.get(label)
            pairs = writing.pairs if writing else []
            kept = [row for row, pair in enumerate(pairs) if pair]
            own = losses.new_zeros(len(pairs))
            own[kept] = losses[start : start + len(kept)]
            start += len(kept)
            rewards = self.reinforce.rewards(own, float(losses.mean()))
            if self.check and writing:
                rewards = self.check.settle(rewards, writing.outcomes)
            self.reinforce.update(generator, writing, rewards, move.originals)
            earned[label] = rewards.tolist()
        return earned

    def state_dict(self) -> dict[str, Any]:
        return {name: part.state_dict() for name, part in self._parts().items()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        for name, part in self._parts().items():
            part.load_state_dict(state[name])

    def _draw(self, originals: list[Pair], rng: random.Random) -> Draw:
        return self.augmenter.draw(
            originals,
            rng,
            labels=self.labels,
            writers=tuple(self.generators),
            weights=self._weights(),
        )

    def _parts(self) -> dict[str, Generator | Reinforce | TrainingPolicy]:
        """Those that are still learning."""
        parts = {"reinforce": self.reinforce, "policy": self.policy}
        generators = {generator.name: generator for generator in self.generators.values()}
        if self.is_pretrained and not self.reinforce:
            generators = {}
        return {**generators, **{name: part for name, part in parts.items() if part}}

    def _weights(self) -> dict[str, float] | None:
        rules = self.augmenter.sources
        if not rules or not (self.policy or self.generator_share):
            return None
        even = dict.fromkeys(rules, 1 / len(rules))
        weights = self.policy.shares() if isinstance(self.policy, RulePolicy) else even
        # The policy never weighs the generators: wrong labels are hard, so they would always win.
        share = self.generator_share or 1 / (len(rules) + 1)
        return {**weights, SEQ2SEQ: share / (1 - share)}
