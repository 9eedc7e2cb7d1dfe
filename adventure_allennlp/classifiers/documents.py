"""A long text as claims and their evidence, in pairs that a model reads whole."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from adventure_allennlp.language.evidence import Claim, Evidence, Sources, premise_of
from adventure_allennlp.language.terms import share_found, stems_of
from adventure_allennlp.pairs import Pair

Fits = Callable[[Pair], bool]


class Question(NamedTuple):
    """What a model is asked about one claim."""

    claim: Claim
    evidence: list[Evidence]
    pair: Pair

    @property
    def needs_model(self) -> bool:
        """Not if there is no evidence, or if the claim is a passage and its heading, to a word."""
        stems = stems_of(self.claim.text)
        return bool(self.evidence) and not any(
            self.claim.text.endswith(each.passage.text) and stems == stems_of(premise_of([each]))
            for each in self.evidence
        )


def questions_of(pair: Pair, sources: Sources, fits: Fits) -> list[Question]:
    from adventure_allennlp.language.claims import claims_of  # It imports spaCy, and so torch.

    claims = (_headed(claim, sources) for claim in claims_of(pair.hypothesis, pair.question))
    return [question for claim in claims for question in _fitted(claim, sources, fits)]


def _headed(claim: Claim, sources: Sources) -> Claim:
    """Under "Basic plan", a claim is about that. A heading that no source has is mere layout."""
    if claim.text and claim.heading.lower() in sources.headings and claim.heading not in claim.text:
        return claim._replace(text=f"{claim.heading}: {claim.text}")
    return claim


def in_parts(pair: Pair, fits: Fits) -> list[Pair]:
    """Pairs that fit, one for each claim. The whole is entailed if they all are."""
    sources = Sources(pair.sources)
    questions = [each for each in questions_of(pair, sources, fits) if each.claim.text]
    questions = questions or list(_fitted(Claim(0, 0, pair.hypothesis), sources, fits))
    return [Pair(each.pair.premise or ".", each.pair.hypothesis) for each in questions]


def _fitted(claim: Claim, sources: Sources, fits: Fits) -> Iterator[Question]:
    """If even one passage is too much, the claim is judged in halves, or the passage narrowed."""
    evidence = sources.evidence(claim, lambda premise: fits(Pair(premise, claim.text)))
    premise = premise_of(evidence)
    while len(premise) + len(claim.text) > 2 and not fits(Pair(premise, claim.text)):
        if len(claim.text) > len(premise):
            for half in _halves(claim.text)[::2]:
                yield from _fitted(claim._replace(text=half), sources, fits)
            return
        premise = max(_halves(premise), key=lambda half: share_found(claim.text, half))
    yield Question(claim, evidence, Pair(premise, claim.text))


def _halves(text: str) -> list[str]:
    """The first half, the middle one and the last."""
    units, gap = (words, " ") if len(words := text.split()) > 1 else (list(text.strip()), "")
    half = len(units) // 2
    return [gap.join(part) for part in (units[:half], units[half // 2 :][:half], units[half:])]
