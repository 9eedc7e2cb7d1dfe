"""What documents and answers teach a checker, on the claims and evidence that `check` shows it."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from more_itertools import chunked, map_reduce

from adventure_allennlp.check.checker import Checker
from adventure_allennlp.classifiers.documents import Fits, questions_of
from adventure_allennlp.generation.documents import claims_about
from adventure_allennlp.generation.documents.pairing import MISTAKES, twins_of
from adventure_allennlp.harden.settings import Settings
from adventure_allennlp.language.evidence import Sources
from adventure_allennlp.pairs import Label, Pair

# New words give these away, and `check` already weighs them. A model that trains on them only grows
# stricter with every paraphrase. A plain "not" fits any claim, and would crowd out harder twins.
_UNTAUGHT = ("added_detail", "unseen_name", "detail_removed", "evidence_removed", "negated")
TAUGHT = [kind for kind in MISTAKES if kind not in _UNTAUGHT]
# With no teacher, a logged claim is taken as supported if `check` scores it this high.
_TRUSTED = 0.45
# The power of the odds that makes a target of a teacher's score, which is seldom far from a half.
_SHARPNESS = 4
_TWINS, _ANSWERS_AT_ONCE = 6, 8


@dataclass(frozen=True)
class Lesson:
    """Claims with their evidence, the chance that all are supported, and unsupported twins."""

    claims: tuple[Pair, ...]
    support: float
    twins: tuple[Pair, ...] = ()


@dataclass(frozen=True)
class Teaching:
    """`source` is the checker as it came."""

    source: Checker
    teacher: Checker | None
    settings: Settings
    rng: random.Random

    def from_labels(self, answers: Iterable[Pair]) -> Iterator[Lesson]:
        """Each claim of a good answer is supported. Of a bad one, we know only that one is not."""
        for group in self._by_source(answers):
            good: list[Pair] = []
            for answer in group:
                if answer.label is Label.ENTAILMENT:
                    good += _claims(answer, self._fits)
                elif claims := _claims(answer, self._fits):
                    yield Lesson(tuple(claims), 0.0)
            yield from self._with_twins(group[0].premise, dict.fromkeys(good, 1.0))

    def from_log(self, answers: Iterable[Pair]) -> Iterator[Lesson]:
        """Real claims, whose wording is harder than any that the rules write."""
        if self.settings.draw == "none" and not self.teacher:
            return
        for group in self._by_source(answers):
            scores = self.source.claim_scores(group)
            if not self.teacher:
                trusted = {claim: 1.0 for claim, score in scores.items() if score >= _TRUSTED}
                yield from (e for e in self._with_twins(group[0].premise, trusted) if e.twins)
                continue
            taught = self.teacher.claim_scores(group)
            targets = {claim: _sharpened(taught[claim]) for claim in scores if claim in taught}
            for lesson in self._with_twins(group[0].premise, targets):
                # Most is learned where the two disagree, so those claims come twice.
                passed = scores[lesson.claims[0]] >= self.source.threshold
                yield from [lesson] * (1 + (passed != (lesson.support >= 0.5)))

    def from_document(self, text: str) -> list[Lesson]:
        pairs = claims_about(text, seed=self.settings.seed, kinds=TAUGHT)
        twins = [both for both in chunked(pairs, 2) if all(map(self._fits, both))]
        self.rng.shuffle(twins)
        return [Lesson((good,), 1.0, (bad,)) for good, bad in twins]

    def _with_twins(self, text: str, support: dict[Pair, float]) -> Iterator[Lesson]:
        """An edit of a claim that is itself wrong could make it right."""
        true, twins = [claim.hypothesis for claim, chance in support.items() if chance > 0.5], {}
        if true and self.settings.draw != "none":
            twins = twins_of(text, true, seed=self.settings.seed, kinds=TAUGHT, most=_TWINS)
        for claim, chance in support.items():
            found = twins.get(claim.hypothesis, ()) if chance > 0.5 else ()
            yield Lesson((claim,), chance, tuple(filter(self._fits, found)))

    def _by_source(self, answers: Iterable[Pair]) -> list[list[Pair]]:
        """A few at a time and in no order, so that the first few are from many sources."""
        groups = map_reduce(answers, lambda pair: pair.premise).values()
        parts = [part for group in groups for part in chunked(group, _ANSWERS_AT_ONCE)]
        return self.rng.sample(parts, len(parts))

    @property
    def _fits(self) -> Fits:
        return self.source.model.fits


def _claims(answer: Pair, fits: Fits) -> Sequence[Pair]:
    questions = questions_of(answer, Sources(answer.sources), fits)
    return [each.pair for each in questions if each.needs_model]


def _sharpened(score: float) -> float:
    return score**_SHARPNESS / (score**_SHARPNESS + (1 - score) ** _SHARPNESS)
