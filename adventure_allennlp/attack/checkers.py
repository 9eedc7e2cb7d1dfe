"""Attacking a checker, as `check` runs it: the errors that it passes, and the truths that it flags.

The claims depend on the documents and the seed alone, so two checkers' rates can be compared.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from random import Random
from typing import Any

from more_itertools import map_reduce, unique_everseen

from adventure_allennlp.attack.answers import in_time
from adventure_allennlp.attack.result import Findings, Weakness, cells, printable, worst_first
from adventure_allennlp.attack.settings import Settings
from adventure_allennlp.check.checker import Checker
from adventure_allennlp.display import progress_bar, text_table
from adventure_allennlp.errors import InputError
from adventure_allennlp.generation.documents import Document, claims_about
from adventure_allennlp.generation.documents.editing import KINDS
from adventure_allennlp.generation.documents.pairing import MISTAKES
from adventure_allennlp.generation.turns import take_turns
from adventure_allennlp.pages.wording import percent
from adventure_allennlp.pairs import Label, Pair

_DIRECTIONS = {
    "missed": "Errors that it let through",
    "false_alarms": "True claims that it flagged",
}
# Taking evidence out would change the document's facts.
_MISTAKES = [kind for kind in MISTAKES if not kind.endswith("_removed")]


class CheckerResult(Findings):
    """`failures` are claims with their whole documents, so `check` can read them as they are."""

    template = "checker.html"

    def __init__(self, model: str, data: str, inputs: Sequence[Any], settings: Settings) -> None:
        super().__init__(model, data, inputs)
        self.settings = settings
        self.failures = []
        self._tried: Counter[str] = Counter()
        self._documents: Counter[str] = Counter()

    def run(self, checker: Checker, documents: Mapping[Document, list[str]]) -> None:
        """Each document comes with any answers that it is known to support."""
        settings = self.settings
        for document in progress_bar(documents, unit="documents", show=settings.progress):
            claims = _chosen(document, documents[document], settings)
            pairs = [
                replace(each, premise=document.text, extras=each.extras | {"quoted": each.premise})
                for each in claims
            ]
            answers = in_time(partial(checker.check, pairs), settings.timeout, len(pairs))
            before = len(self.failures)
            for pair, answer in zip(pairs, answers, strict=True):
                self._tried[str(pair.rule)] += 1
                if answer.supported != (pair.label is Label.ENTAILMENT):
                    said = "supported" if answer.supported else "flagged"
                    found = {"predicted": said, "score": round(answer.score, 4)}
                    self.failures.append(replace(pair, extras=pair.extras | found))
            self._documents.update(
                n=1, attacked=min(1, len(pairs)), broken=int(len(self.failures) > before)
            )

    @property
    def weaknesses(self) -> list[Weakness]:
        """Errors, then true claims. Their `rules` are the kinds, with the surest failures first."""
        surest = sorted(self.failures, key=lambda pair: -abs(pair.extras["score"] - 0.5))
        failed = map_reduce(surest, lambda pair: pair.rule)
        kinds = [
            Weakness(kind, tried, len(failed.get(kind, [])), failed.get(kind, []))
            for kind, tried in self._tried.items()
        ]
        sides = map_reduce(sorted(kinds, key=worst_first), lambda k: "weight" in KINDS[k.name])
        return [
            Weakness(name, sum(k.tried for k in side), sum(k.broken for k in side), [], side)
            for name, is_error in zip(_DIRECTIONS, (True, False), strict=True)
            if (side := sides.get(is_error))
        ]

    @property
    def summary(self) -> dict[str, Any]:  # type: ignore[override]
        counts, sides = self._documents, self.weaknesses
        return {
            "n": counts["n"],
            "broken": counts["broken"],
            "success_rate": counts["broken"] / (counts["attacked"] or 1),
            "queries": self._tried.total(),
            **{s.name: {"tried": s.tried, "broken": s.broken, "rate": s.rate} for s in sides},
            "rules": {
                k.name: {"tried": k.tried, "broken": k.broken} for s in sides for k in s.rules
            },
        } | ({"stopped": self.stopped} if self.stopped else {})

    def says(self, weakness: Weakness) -> str:
        return _DIRECTIONS.get(weakness.name) or KINDS[weakness.name]["says"]

    def totals(self) -> Iterator[str]:
        count, claims = self._documents["n"], self._tried.total()
        yield (
            f"Attack on {self.model} as a checker, from {self.data}: {claims:,} claims about "
            f"{count:,} document{'s' * (count != 1)}."
        )
        for side in self.weaknesses:
            yield (
                f"{self.says(side)}: {side.broken:,} of {side.tried:,}, or {percent(side.rate)}% "
                f"({' to '.join(map(percent, side.interval))})."
            )
        if untried := count - self._documents["attacked"]:
            yield f"Documents with no plain English statement to make a claim from: {untried:,}."

    def details(self, examples: int) -> Iterator[str]:
        for side in self.weaknesses:
            rows = [[self.says(side), "claims", "failed", "per cent", "95% interval"]]
            yield text_table(rows + [cells(f"- {self.says(k)}", k) for k in side.rules])
            for kind in (each for each in side.rules[:examples] if each.broken):
                pair = kind.failures[0]
                claim, (start, end) = pair.hypothesis, pair.extras["span"]
                lines = (
                    f"{pair.extras['document']}, {self.says(kind)}: {pair.extras['predicted']}",
                    f"  Claim: {claim[:start]}[{claim[start:end]}]{claim[end:]}",
                    f"  Source: {pair.extras['quoted']}",
                )
                yield "\n".join(map(printable, lines))


def _chosen(document: Document, answers: list[str], settings: Settings) -> list[Pair]:
    """Half of the budget for each direction. Within one, the kinds take turns."""
    named = settings.rules.split(",") if isinstance(settings.rules, str) else settings.rules
    kinds = [str(kind).strip() for kind in named or _MISTAKES]
    if unknown := set(kinds).difference(_MISTAKES):
        raise InputError(f"{min(unknown)!r} is no mistake to try. Use {', '.join(_MISTAKES)}.")
    pairs = claims_about(document, seed=settings.seed, kinds=kinds, answers=answers)
    rng, chosen = Random(settings.seed), []
    for side, size in (
        (pairs[1::2], (settings.budget + 1) // 2),
        (pairs[::2], settings.budget // 2),
    ):
        # One edit is one finding, however the rest of its claim is worded.
        distinct = unique_everseen(rng.sample(side, len(side)), lambda pair: pair.edit)
        by_kind = map_reduce(distinct, lambda pair: pair.rule, reducefunc=iter)
        chosen += [pair for _, pair in islice(take_turns(by_kind, rng), size)]
    return chosen
