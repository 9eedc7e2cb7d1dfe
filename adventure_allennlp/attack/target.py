"""One input under attack: what was tried on it, what failed, and what is left to try."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace

from adventure_allennlp.attack.answers import Answer
from adventure_allennlp.attack.policy import Option, describe, feature
from adventure_allennlp.generation.pairing import Candidate
from adventure_allennlp.pairs import Pair

MAX_EDITS = 3
# The queries that shrinking may need, by a chain's length. Its beginnings were asked already.
SHRINKING_COST = {1: 0, 2: 1, 3: 4}
_BANDS = (0.5, 0.8, 0.95, 0.99)


@dataclass(eq=False)
class Target:
    source: Pair
    queries_left: int
    # What the model says of the input itself, if that has a label.
    answer: Answer | None = None
    tried: set[str] = field(default_factory=set)
    # By rule. Each pair's `extras` hold `family`, `predicted` and `probs`.
    failures: dict[str, Candidate] = field(default_factory=dict)
    _untried: list[Option] = field(default_factory=list)
    _held: dict[Candidate, float] = field(default_factory=dict)
    _extended: set[Candidate] = field(default_factory=set)
    _closest: dict[tuple[object, ...], float] = field(default_factory=dict)

    @property
    def already_wrong(self) -> bool:
        return self.answer is not None and self.answer.is_wrong

    def is_broken_without(self, rules: Collection[str]) -> bool:
        return any(all(m.rule not in rules for m in each.moves) for each in self.failures.values())

    def offer(self, candidates: Iterable[Candidate]) -> None:
        self._untried += map(describe, candidates)

    def options(self, taken: set[tuple[str, str]]) -> list[Option]:
        """What is still worth a query, with one more feature: how near its like came here."""
        self._untried = [
            option
            for option in self._untried
            if option.candidate.texts not in taken and self._is_open(option.candidate)
        ]
        return [
            Option(candidate, (*features, self._nearness(candidate)))
            for candidate, features in self._untried
        ]

    def record(self, candidate: Candidate, answer: Answer) -> None:
        self.tried.add(candidate.rule)
        kind = _kind(candidate)
        self._closest[kind] = min(answer.right, self._closest.get(kind, 1.0))
        if not answer.is_wrong:
            self._held[candidate] = answer.right

    def keep(self, candidate: Candidate, answer: Answer) -> None:
        """Keep a failure, unless its rule has one that is as short."""
        rival = self.failures.get(candidate.rule)
        if rival is None or len(candidate.moves) < len(rival.moves):
            said = {"predicted": answer.predicted.value, "probs": answer.probs}
            extras = candidate.pair.extras | {"family": candidate.family} | said
            pair = replace(candidate.pair, extras=extras)
            self.failures[candidate.rule] = replace(candidate, pair=pair, parent=None)

    def nearest_miss(self) -> Candidate | None:
        """The pair to lengthen next: the one that the model came nearest to getting wrong."""
        able = [
            candidate
            for candidate in self._held
            if candidate.parent
            and len(candidate.moves) < MAX_EDITS
            and candidate not in self._extended
            and self._is_open(candidate)
        ]
        best = min(able, key=self._held.__getitem__, default=None)
        if best:
            self._extended.add(best)
        return best

    def close(self) -> None:
        """Let go of all but the findings."""
        self._untried, self._held, self._extended, self._closest = [], {}, set(), {}

    def _is_open(self, candidate: Candidate) -> bool:
        affordable = SHRINKING_COST[len(candidate.moves)] < self.queries_left
        return affordable and not any(move.rule in self.failures for move in candidate.moves)

    def _nearness(self, candidate: Candidate) -> int:
        is_chain = len(candidate.moves) > 1
        right = self._closest.get(_kind(candidate))
        if is_chain and candidate.parent:
            right = self._held[candidate.parent]
        band = None if right is None else sum(right >= edge for edge in _BANDS)
        return feature("nearness", is_chain, band)


def _kind(candidate: Candidate) -> tuple[object, ...]:
    return candidate.rule, candidate.pair.label, candidate.pair.order
