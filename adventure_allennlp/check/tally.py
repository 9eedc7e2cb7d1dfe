"""What is kept of the answers as they go by: a few numbers of each, and the worst ones whole."""

import heapq
import zlib
from array import array
from collections.abc import Iterable, Mapping

import numpy as np

from adventure_allennlp.check.cut import Labelled
from adventure_allennlp.check.verdicts import CheckedAnswer
from adventure_allennlp.pairs import Label, Pair

_MOST_FLAGGED, _MOST_MISSED = 200, 20

_Heap = list[tuple[float, int, CheckedAnswer]]


def fingerprint(pair: Pair) -> int:
    return hash((pair.sources, pair.hypothesis, pair.question))


class Tally:
    """`held_out` has the cuts for answers that were in the dev data, fitted without them."""

    def __init__(self, held_out: Mapping[int, float], answers: Iterable[CheckedAnswer]) -> None:
        self.count = self.supported = self.claim_nothing = 0
        self._held_out = held_out
        self._rows = array("d")
        self._flagged: _Heap = []
        self._missed: _Heap = []
        for answer in answers:
            self._add(answer)

    def _add(self, answer: CheckedAnswer) -> None:
        self.count += 1
        self.supported += answer.supported
        self.claim_nothing += answer.claims_nothing
        pair = answer.pair
        if not answer.supported:
            _keep(self._flagged, (-answer.score, -self.count, answer), _MOST_FLAGGED)
        if pair.label is None:
            return
        is_good = pair.label is Label.ENTAILMENT
        cut = self._held_out.get(fingerprint(pair)) if self._held_out else None
        passed = answer.supported if cut is None else answer.score >= cut
        document = zlib.crc32(pair.premise.encode(errors="replace"))
        self._rows.extend([is_good, answer.score, document, passed])
        if answer.supported and not is_good:
            _keep(self._missed, (answer.score, -self.count, answer), _MOST_MISSED)

    def labelled(self) -> Labelled:
        good, scores, documents, _ = np.array(self._rows).reshape(-1, 4).T
        return Labelled(good > 0, scores, documents)

    def passed(self) -> np.ndarray:
        """The verdict on each labelled answer."""
        return np.array(self._rows)[3::4] > 0

    def flagged(self) -> list[CheckedAnswer]:
        """The lowest scores first."""
        return [answer for *_, answer in sorted(self._flagged, reverse=True)]

    def missed(self) -> list[CheckedAnswer]:
        """Bad answers that passed, the highest scores first."""
        return [answer for *_, answer in sorted(self._missed, reverse=True)]


def _keep(heap: _Heap, entry: tuple[float, int, CheckedAnswer], most: int) -> None:
    (heapq.heappush if len(heap) < most else heapq.heappushpop)(heap, entry)
