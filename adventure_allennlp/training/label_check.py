"""Having the logic check the labels of the generators' pairs."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from enum import StrEnum
from math import log

import torch
from pydantic import Field, NonNegativeFloat

from adventure_allennlp.harden.sampler import Screen
from adventure_allennlp.logic.explaining import explain_pairs
from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.pairs.two_class import meanings
from adventure_allennlp.training.options import Options


class Outcome(StrEnum):
    CONFIRMED = "confirmed"
    REFUTED = "refuted"
    # Where the logic abstains, the discriminator is sure of the generator's label, or is not.
    SECONDED = "seconded"
    UNPROVED = "unproved"


class CheckOptions(Options):
    """The callback's `check`. A pair that the logic refutes costs `penalty`. Where it abstains, the
    pair is used, unrewarded, if the discriminator gives its label `confidence` or more."""

    penalty: NonNegativeFloat = 1.0
    confidence: float | None = Field(None, gt=0, lt=1)


class LabelCheck:
    """The callback's `check`, for a discriminator with these `labels`."""

    def __init__(self, labels: Collection[Label], screen: Screen, options: CheckOptions) -> None:
        self._meanings = dict(zip(labels, meanings(labels), strict=True))
        self._screen, self._options = screen, options

    def judge(self, pairs: Sequence[Pair | None]) -> tuple[list[Pair | None], list[Outcome | None]]:
        """The pairs, with their steps if they are confirmed, and the outcome for each."""
        distinct = list(dict.fromkeys(filter(None, pairs)))
        outcomes: dict[Pair | None, Outcome] = {}
        proved: dict[Pair | None, Pair] = {}
        for pair, found in zip(distinct, explain_pairs(distinct), strict=True):
            outcomes[pair] = self._outcome(pair, replace(pair, label=found.label).right_labels)
            if outcomes[pair] == Outcome.CONFIRMED:
                proved[pair] = replace(pair, steps=found.steps)
        if self._options.confidence:
            unproved = [pair for pair in distinct if outcomes[pair] == Outcome.UNPROVED]
            for pair, verdict in zip(unproved, self._screen(unproved), strict=True):
                if verdict.loss <= -log(self._options.confidence):
                    outcomes[pair] = Outcome.SECONDED
        return [proved.get(pair, pair) for pair in pairs], list(map(outcomes.get, pairs))

    def settle(self, rewards: torch.Tensor, outcomes: Sequence[Outcome | None]) -> torch.Tensor:
        """Only a proved pair is paid for being hard, since any other may be hard by being wrong."""
        confirmed = rewards.new_tensor([each == Outcome.CONFIRMED for each in outcomes])
        refuted = rewards.new_tensor([each == Outcome.REFUTED for each in outcomes])
        return rewards * confirmed - self._options.penalty * refuted

    def _outcome(self, pair: Pair, proved: frozenset[Label]) -> Outcome:
        possible = [label for label, meaning in self._meanings.items() if meaning in proved]
        if proved and pair.label not in possible:
            return Outcome.REFUTED
        # "Not entailed" does not tell neutral from contradiction.
        return Outcome.CONFIRMED if len(possible) == 1 else Outcome.UNPROVED
