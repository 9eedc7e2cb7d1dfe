"""Judging a model as a checker: on held-out answers first, and then on generated claims."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from adventure_allennlp.check.checker import Checker
from adventure_allennlp.check.cut import LEAST, Labelled, best_cut
from adventure_allennlp.check.tally import fingerprint
from adventure_allennlp.classifiers import Classifier
from adventure_allennlp.harden.document_plan import DocumentPlan
from adventure_allennlp.harden.judging import SHARES, Comparison, Judge
from adventure_allennlp.harden.plan import ROUNDS
from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.pairs.two_class import fold
from adventure_allennlp.report.answers import answer

# With fewer answers than these, a cut that is fitted to their labels, or to their scores, is noise.
_ENOUGH_LABELLED, _ENOUGH_ANSWERS = 50, 20


class Verdicts(Classifier):
    """A model under `check`, as a classifier whose two classes meet at its cut."""

    def __init__(self, model: Classifier) -> None:
        self.labels, self.checker = [Label.ENTAILMENT, Label.NOT_ENTAILMENT], Checker(model)
        # For answers that the cut was fitted to: the cuts that were fitted without them.
        self.cuts: dict[int, float] = {}
        self._scores: dict[int, float] = {}

    def scores(self, pairs: Sequence[Pair]) -> np.ndarray:
        new = [pair for pair in pairs if fingerprint(pair) not in self._scores]
        self._scores |= {fingerprint(each.pair): each.score for each in self.checker.check(new)}
        return np.array([self._scores[fingerprint(pair)] for pair in pairs])

    def _score(self, pairs: Sequence[Pair]) -> np.ndarray:
        scores = self.scores(pairs)
        cuts = np.array([self.cuts.get(fingerprint(p), self.checker.threshold) for p in pairs])
        odds = np.stack([scores * (1 - cuts), (1 - scores) * cuts], 1) + 1e-12
        return odds / odds.sum(1, keepdims=True)


class DocumentJudge(Judge):
    # Halfway to the source, a checker is both better on real answers and nearer to what it was.
    rounds, shares = (ROUNDS,), tuple(share for share in SHARES if share <= 0.5)

    def __init__(self, plan: DocumentPlan, source: Classifier) -> None:
        super().__init__(plan, source)
        self._answers, self._verdicts = plan.answers, {source: Verdicts(source)}
        self._labelled = [replace(a, label=fold(a.label)) for a in plan.answers if a.label]

    def gain(self, model: Classifier) -> float:
        if model not in self._verdicts:  # Only the last can be kept, so others are let go.
            self._verdicts = {self._source: self._verdicts[self._source], model: Verdicts(model)}
        return answer(self._verdicts[model], self.generated).accuracy

    def compare(self, kept: Classifier) -> Comparison:
        before, after = self._verdicts[self._source], self._verdicts[kept]
        self._fit_cuts(before, after)
        figures: dict[str, Any] = {"threshold": after.checker.threshold}
        if self._labelled:
            figures["answers"] = self._on_labels(before, after)
        sets = {"your_answers": self._labelled, "generated": self.generated}
        return Comparison(before, after, sets, figures)

    def _is_worse(self, model: Classifier) -> bool:
        before, after = (self._scored(self._verdicts[each]) for each in (self._source, model))
        lead = after.lead_over(before)
        return lead is not None and lead[1] < 0

    def _fit_cuts(self, before: Verdicts, after: Verdicts) -> None:
        """To the labels, for both models alike; or else to agree with the source's verdicts.

        Generated claims cannot place a cut, since the true ones are much easier than real ones.
        """
        after.checker.threshold = before.checker.threshold
        if len(self._labelled) >= _ENOUGH_LABELLED and self._scored(after).has_enough:
            for each in (before, after):
                each.checker.threshold, cuts = self._scored(each).fit(None)
                each.cuts = dict(zip(map(fingerprint, self._labelled), cuts.tolist(), strict=True))
        elif len(self._answers) >= _ENOUGH_ANSWERS:
            passed = before.scores(self._answers) >= before.checker.threshold
            if LEAST <= passed.sum() <= len(passed) - LEAST:
                after.checker.threshold = best_cut(passed, after.scores(self._answers), None)

    def _on_labels(self, before: Verdicts, after: Verdicts) -> dict[str, Any]:
        found: dict[str, Any] = {
            name: self._scored(each).figures(each.probabilities(self._labelled).argmax(1) == 0)
            for name, each in (("before", before), ("after", after))
        }
        lead = self._scored(after).lead_over(self._scored(before))
        return found | {"n": len(self._labelled), "auc_gain_interval": lead}

    def _scored(self, verdicts: Verdicts) -> Labelled:
        good = [pair.label is Label.ENTAILMENT for pair in self._labelled]
        sources = [zlib.crc32(pair.premise.encode(errors="replace")) for pair in self._labelled]
        return Labelled(np.array(good, bool), verdicts.scores(self._labelled), np.array(sources))
