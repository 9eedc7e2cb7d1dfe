"""Having the logic check the labels of the generators' pairs."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from enum import StrEnum
from math import log
from typing import NamedTuple, Optional

import torch
from allennlp.common import FromParams

from adventure_allennlp.errors import InputError
from adventure_allennlp.logic.explaining import Explanation, explain_pairs
from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.pairs.two_class import agree, is_two_class
from adventure_allennlp.training.screening import Screen


class Outcome(StrEnum):
    CONFIRMED = "confirmed"
    REFUTED = "refuted"
    # Where the logic abstains, the discriminator is sure of the generator's label, or is not.
    SECONDED = "seconded"
    UNPROVED = "unproved"


class Checked(NamedTuple):
    outcome: Outcome
    # With its steps, if it is confirmed.
    pair: Pair


class LabelCheck(FromParams):
    """The callback's `check`. docs/reference.md lists the options."""

    def __init__(
        self,
        labels: Collection[Label],
        screen: Screen,
        penalty: float = 1.0,
        confidence: Optional[float] = None,
    ) -> None:
        if penalty < 0:
            raise InputError(f"The check's `penalty` is {penalty}. Give 0 or more.")
        if confidence is not None and not 0 < confidence < 1:
            raise InputError(
                f"The check's `confidence` is {confidence}. Give a number within 0 to 1, or null "
                "to keep only the pairs that the logic confirms."
            )
        self._two_class = is_two_class(labels)
        self._screen = screen
        self._penalty = penalty
        self._confidence = confidence

    def judge(self, pairs: Sequence[Pair]) -> list[Checked]:
        distinct = list(dict.fromkeys(pairs))
        explained = dict(zip(distinct, explain_pairs(distinct), strict=True))
        outcomes = {pair: self._outcome(found) for pair, found in explained.items()}
        if self._confidence is not None:
            unproved = [pair for pair in distinct if outcomes[pair] == Outcome.UNPROVED]
            for pair, verdict in zip(unproved, self._screen(unproved), strict=True):
                if verdict.loss <= -log(self._confidence):
                    outcomes[pair] = Outcome.SECONDED
        return [
            Checked(outcomes[pair], replace(pair, steps=explained[pair].steps))
            if outcomes[pair] == Outcome.CONFIRMED
            else Checked(outcomes[pair], pair)
            for pair in pairs
        ]

    def settle(self, rewards: torch.Tensor, outcomes: Sequence[Outcome | None]) -> torch.Tensor:
        """Only a proved pair is paid for being hard, since any other may be hard by being wrong."""
        confirmed = rewards.new_tensor([each == Outcome.CONFIRMED for each in outcomes])
        refuted = rewards.new_tensor([each == Outcome.REFUTED for each in outcomes])
        return rewards * confirmed - self._penalty * refuted

    def _outcome(self, found: Explanation) -> Outcome:
        if found.label is None:
            return Outcome.UNPROVED
        if not agree(found.label, found.pair.label, two_class=self._two_class):
            return Outcome.REFUTED
        # "Not entailed" does not tell neutral from contradiction.
        is_vague = found.label == Label.NOT_ENTAILMENT and not self._two_class
        return Outcome.UNPROVED if is_vague else Outcome.CONFIRMED
