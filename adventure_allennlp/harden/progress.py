"""Saying what is being done, and how long it will take."""

import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from more_itertools import chunked

from adventure_allennlp.classifiers import Classifier
from adventure_allennlp.display import progress_bar
from adventure_allennlp.pairs import Pair

_TIMED_PAIRS = 64
# The trainer's speed is judged over this much of its work.
_TIMED_SHARE = 0.05
# What a pair costs to make, screen and train on, in pairs scored. From nli-deberta-v3-xsmall.
_TRAINING_COST = 7
_START_UP_SECONDS = 40


class Progress:
    """It writes to standard error, and only if asked to `show`."""

    def __init__(self, show: bool) -> None:
        self.show = show

    def say(self, text: str) -> None:
        if self.show:
            print(text, file=sys.stderr, flush=True)

    def estimate(
        self, model: Classifier, sample: Sequence[Pair], trained: int, scored: int
    ) -> None:
        """From the model's speed on a `sample`, and how many pairs will be trained and scored."""
        if not self.show:
            return
        sample = sample[:_TIMED_PAIRS]
        model.probabilities(sample[:1])  # The first call is slow.
        start = time.monotonic()
        model.probabilities(sample)
        each = (time.monotonic() - start) / len(sample)
        seconds = _START_UP_SECONDS + each * (_TRAINING_COST * trained + scored)
        self.say(f"This will take about {duration(seconds)}.")

    def score(self, model: Classifier, pairs: Sequence[Pair]) -> np.ndarray:
        parts = []
        with progress_bar(total=len(pairs), unit="pairs", show=self.show) as bar:
            for part in chunked(pairs, 512):
                parts.append(model.probabilities(part))
                bar.update(len(part))
        return np.concatenate(parts)

    @contextmanager
    def training(self, pairs: int) -> Iterator[Callable[[float], None]]:
        """Gives a function to call with the share that is done. A log gets a line, not a bar."""
        seen: list[tuple[float, float]] = []
        has_told = False

        def advance(share: float) -> None:
            nonlocal has_told
            bar.update(round(share * pairs) - bar.n)
            if not seen or share != seen[-1][0]:
                seen.append((share, time.monotonic()))
            # The first may be left from a run that was killed.
            if len(seen) > 2 and not has_told and share - seen[1][0] >= _TIMED_SHARE and share < 1:
                has_told = True
                left = (seen[-1][1] - seen[1][1]) * (1 - share) / (share - seen[1][0])
                bar.clear()
                self.say(f"Training has about {duration(left)} left.")

        with progress_bar(total=pairs, unit="pairs", show=self.show) as bar:
            yield advance


def duration(seconds: float) -> str:
    minutes = round(seconds / 60)
    if minutes <= 1:
        return "a minute"
    return f"{minutes} minutes" if minutes < 120 else f"{minutes / 60:.1f} hours"
