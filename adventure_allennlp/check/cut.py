"""Figures on labelled answers, and the cut that suits them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.metrics import roc_curve
from sklearn.model_selection import StratifiedGroupKFold

from adventure_allennlp.errors import InputError

_FOLDS = 5
_DRAWS = 500
# With fewer good or bad answers than this, a fitted cut is noise.
LEAST = 5
# Where all answers draw on fewer documents than this, so will later ones.
MANY_SOURCES = 2 * _FOLDS


@dataclass(frozen=True)
class Labelled:
    """For each answer: whether people found it good, its score, and a number for its sources."""

    good: np.ndarray
    scores: np.ndarray
    documents: np.ndarray

    @property
    def has_enough(self) -> bool:
        return LEAST <= self.good.sum() <= len(self.good) - LEAST

    @property
    def _groups(self) -> np.ndarray:
        has_many = len(np.unique(self.documents)) >= MANY_SOURCES
        return self.documents if has_many else np.arange(len(self.good))

    def figures(self, passed: np.ndarray) -> dict[str, Any]:
        """How the verdicts `passed` fare, with 95% intervals from resampling the documents."""
        found = self._measure(passed, np.ones(len(passed)))
        draws = list(self._resampled(passed))
        intervals = {
            name: np.quantile(values, [0.025, 0.975]).tolist()
            for name in found
            # Draws that all agree, as where nothing is wrong, tell nothing of the spread.
            if len(set(values := [draw[name] for draw in draws if name in draw])) > 1
        }
        counts = {
            "good": int(self.good.sum()),
            "good_flagged": int((self.good & ~passed).sum()),
            "bad": int((~self.good).sum()),
            "bad_passed": int((~self.good & passed).sum()),
        }
        return found | counts | {"intervals": intervals}

    def lead_over(self, other: "Labelled") -> list[float] | None:
        """The 95% interval of this AUC less that of other scores for the same answers."""
        if not self.has_enough:
            return None
        draws = (
            replace(each, documents=self._groups)._resampled(self.good) for each in (self, other)
        )
        both = zip(*draws, strict=True)
        leads = [ours["auc"] - theirs["auc"] for ours, theirs in both if "auc" in ours]
        return np.quantile(leads, [0.025, 0.975]).tolist() if leads else None

    def _resampled(self, passed: np.ndarray) -> Iterator[dict[str, float]]:
        _, document = np.unique(self.documents, return_inverse=True)
        count, rng = document.max() + 1, np.random.default_rng(0)
        for _ in range(_DRAWS if count > 1 else 0):
            drawn = np.bincount(rng.integers(count, size=count), minlength=count)
            yield self._measure(passed, drawn[document])

    def _measure(self, passed: np.ndarray, weights: np.ndarray) -> dict[str, float]:
        found = {
            name: float(np.average((passed != self.good)[among], weights=weights[among]))
            for name, among in (("false_alarms", self.good), ("missed", ~self.good))
            if weights[among].any()
        }
        if len(found) == 2:
            found["balanced_accuracy"] = 1 - (found["false_alarms"] + found["missed"]) / 2
            good, bad = (
                np.bincount(self._ranks, weights * (self.good == is_good)) for is_good in (1, 0)
            )
            found["auc"] = float(good @ (bad.cumsum() - bad / 2) / good.sum() / bad.sum())
        return found

    @cached_property
    def _ranks(self) -> np.ndarray:
        """scikit-learn's AUC would sort the scores anew for each draw."""
        return np.unique(self.scores, return_inverse=True)[1]

    def curve(self) -> list[tuple[float, float]]:
        """The share of good answers flagged, and of bad ones caught, as the cut rises."""
        alarms, caught, _ = roc_curve(~self.good, -self.scores.round(3))
        return list(zip(alarms.tolist(), caught.tolist(), strict=True))

    def fit(self, false_alarms: float | None) -> tuple[float, np.ndarray]:
        """The best cut, and for each answer the best on the folds that lack its document."""
        good, bad = int(self.good.sum()), int((~self.good).sum())
        if not self.has_enough:
            raise InputError(
                f"The dev data has {good} good answers and {bad} bad ones. A cut needs {LEAST} of "
                "each, and some fifty do better."
            )
        held_out = np.empty(len(self.good))
        for fitted, rest in StratifiedGroupKFold(_FOLDS).split(
            self.scores, self.good, self._groups
        ):
            held_out[rest] = best_cut(self.good[fitted], self.scores[fitted], false_alarms)
        return best_cut(self.good, self.scores, false_alarms), held_out


def best_cut(good: np.ndarray, scores: np.ndarray, false_alarms: float | None) -> float:
    """Halfway between two scores, so that no answer stands on the edge."""
    edges = np.unique([0.0, *scores, 1.0])
    cuts = (edges[:-1] + edges[1:]) / 2
    alarms, caught = (
        np.searchsorted(np.sort(scores[among]), cuts) / max(among.sum(), 1)
        for among in (good, ~good)
    )
    gain = caught - alarms if false_alarms is None else np.where(alarms <= false_alarms, caught, -1)
    return float(cuts[gain.argmax()])
