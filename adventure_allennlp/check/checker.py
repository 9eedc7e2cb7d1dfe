"""Judging an answer's claims against their evidence, with any entailment model."""

import reprlib
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from threading import Lock
from typing import Any, NamedTuple

from adventure_allennlp.check import signals
from adventure_allennlp.check.differences import difference
from adventure_allennlp.check.marking import doubtful_words
from adventure_allennlp.check.verdicts import CheckedAnswer, CheckedClaim, Verdict
from adventure_allennlp.classifiers import load_classifier
from adventure_allennlp.classifiers.documents import Question, questions_of
from adventure_allennlp.errors import InputError
from adventure_allennlp.language.evidence import Sources
from adventure_allennlp.language.terms import share_found
from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.pairs.pair import PASSAGE_BREAK

DEFAULT_THRESHOLD = 0.5
# What is left of the score of a claim that is proved to differ from its evidence.
_PROVED = 0.05
# A model must be this sure before we say that the sources say otherwise.
_SURE = 0.9
# Checkers share the parser and the analysed sources, and a tokenizer serves one thread at a time.
_ONE_AT_A_TIME = Lock()


class Reading(NamedTuple):
    """A claim with its evidence, and what the model says of the two, if it was asked."""

    question: Question
    sources: Sources
    probabilities: Mapping[Label, float]


class Checker:
    """A model that is loaded once, and checks answers. Threads may share it.

    `options` are those of `load_classifier`. A claim under `threshold` is flagged. By default that
    is the cut which `harden` stored with the model, or else 0.5.
    """

    def __init__(self, model: Any, *, threshold: float | None = None, **options: Any) -> None:
        _require_share(threshold, "The threshold")
        self.model = load_classifier(model, **options)
        stored = None if threshold else getattr(self.model, "check_threshold", None)
        _require_share(stored, "The `check_threshold` in the model's config.json")
        self.threshold: float = threshold or stored or DEFAULT_THRESHOLD

    def __call__(
        self, answer: str, sources: str | Iterable[str], question: str | None = None
    ) -> CheckedAnswer:
        """`sources` is a text, or a list of passages."""
        is_list = isinstance(sources, Iterable) and not isinstance(sources, str | Mapping)
        passages: Any = tuple(sources) if is_list else (sources,)
        for text in (answer, *passages, question or ""):
            if not isinstance(text, str):
                raise InputError(
                    f"{reprlib.repr(text)} is not text. Give the answer, each source and any "
                    "question as a string."
                )
        pair = Pair(PASSAGE_BREAK.join(passages), answer, question=question, passages=passages)
        return self.check([pair])[0]

    def check(self, pairs: Sequence[Pair]) -> list[CheckedAnswer]:
        """Several answers in one batch."""
        return [
            CheckedAnswer(pair, [self._judge(pair, each) for each in readings])
            for pair, readings in zip(pairs, self.read(pairs), strict=True)
        ]

    def claim_scores(self, pairs: Sequence[Pair]) -> dict[Pair, float]:
        """Each pair of evidence and claim that the model is asked about, with its score."""
        return {
            each.question.pair: self._judge(pair, each).score
            for pair, readings in zip(pairs, self.read(pairs), strict=True)
            for each in readings
            if each.probabilities
        }

    def read(self, pairs: Sequence[Pair]) -> list[list[Reading]]:
        with _ONE_AT_A_TIME:
            sources = [Sources(pair.sources) for pair in pairs]
            found = [
                questions_of(*both, self.model.fits) for both in zip(pairs, sources, strict=True)
            ]
            asked = list({q.pair: None for each in found for q in each if q.needs_model})
            rows = dict(zip(asked, self.model.probabilities(asked).tolist(), strict=True))
        return [
            [
                Reading(q, texts, dict(zip(self.model.labels, rows.get(q.pair, ()), strict=False)))
                for q in questions
            ]
            for questions, texts in zip(found, sources, strict=True)
        ]

    def _judge(self, pair: Pair, reading: Reading) -> CheckedClaim:
        question, sources, said = reading
        claim, evidence = question.claim, question.evidence
        if not claim.text:
            return CheckedClaim(claim.start, claim.end, "no_claim")
        score, proof = float(bool(evidence)), None
        if said:
            score = signals.score(
                signals.signals(claim.text, pair.question or "", evidence, sources, said)
            )
            if proof := difference(claim.text, evidence):
                score *= _PROVED
                evidence = sorted(evidence, key=lambda each: each != proof.evidence)
        if score >= self.threshold:
            return CheckedClaim(claim.start, claim.end, "supported", score, evidence)
        is_on_topic = share_found(claim.text, question.pair.premise) >= 0.5
        is_denied = (proof and proof.excludes) or (
            is_on_topic and said.get(Label.CONTRADICTION, 0) > _SURE
        )
        verdict: Verdict = "contradicted" if is_denied else "unsupported"
        words, reason = (proof.words, proof.reason) if proof else ("", None)
        spans = doubtful_words(pair.hypothesis, claim, words, sources)
        return CheckedClaim(claim.start, claim.end, verdict, score, evidence, reason, spans)


def _require_share(threshold: object, name: str) -> None:
    if threshold is not None and not (isinstance(threshold, Real) and 0 < float(threshold) <= 1):
        raise InputError(f"{name} is {threshold}. Give a number above 0, at most 1.")
