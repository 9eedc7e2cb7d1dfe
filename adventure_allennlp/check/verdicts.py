"""What is found of an answer, and of each of its claims."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from adventure_allennlp.language.evidence import Evidence
from adventure_allennlp.pairs import Pair

Span = tuple[int, int]
Verdict = Literal["supported", "contradicted", "unsupported", "no_claim"]


@dataclass(frozen=True)
class CheckedClaim:
    start: int
    end: int
    verdict: Verdict
    score: float = 1.0
    # The nearest passage comes first.
    evidence: list[Evidence] = field(default_factory=list)
    reason: str | None = None
    # The doubtful words, as places in the answer.
    spans: list[Span] = field(default_factory=list)

    @property
    def is_flagged(self) -> bool:
        return self.verdict in ("contradicted", "unsupported")

    def to_record(self) -> dict[str, Any]:
        return {
            "start": self.start,
            "end": self.end,
            "verdict": self.verdict,
            "score": round(self.score, 4),
            "evidence": [
                {"source": each.source, "start": each.start, "end": each.end}
                for each in self.evidence
            ],
        } | ({"reason": self.reason} if self.reason else {})


@dataclass(frozen=True)
class CheckedAnswer:
    """The weakest claim decides. An answer that claims nothing is supported."""

    pair: Pair = field(repr=False)
    claims: list[CheckedClaim]

    @property
    def id(self) -> str | int | None:
        return self.pair.line if self.pair.pair_id is None else self.pair.pair_id

    @property
    def supported(self) -> bool:
        return not any(claim.is_flagged for claim in self.claims)

    @property
    def score(self) -> float:
        return min((claim.score for claim in self.claims), default=1.0)

    @property
    def spans(self) -> list[Span]:
        return sorted({span for claim in self.claims for span in claim.spans})

    @property
    def claims_nothing(self) -> bool:
        return all(claim.verdict == "no_claim" for claim in self.claims)

    def to_record(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "supported": self.supported,
            "score": round(self.score, 4),
            "spans": [list(span) for span in self.spans],
            "claims": [claim.to_record() for claim in self.claims],
        }


def pieces(text: str, spans: Iterable[Span], start: int, end: int) -> list[tuple[str, bool]]:
    """A stretch of text in pieces, each with whether it is marked."""
    found = []
    for first, last in spans:
        found += [(text[start:first], False), (text[max(start, first) : last], True)]
        start = max(start, last)  # The halves of a long claim may mark the same words.
    return [*found, (text[start:end], False)]
