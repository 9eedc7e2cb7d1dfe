"""A claim's score: what the model says of it, weighed with what its words show.

`benchmarks/check.py fit` fits the weights, and shows what each signal is worth.
"""

import json
import math
import re
from collections.abc import Mapping
from importlib.resources import files

from adventure_allennlp.language.evidence import Evidence, Sources, premise_of
from adventure_allennlp.language.terms import Term, share_found, stems_of, terms_of
from adventure_allennlp.pairs import Label

WEIGHTS: dict[str, float] = json.loads(files(__package__).joinpath("weights.json").read_bytes())

_SUREST = 1e-4


def unseen(text: str, sources: Sources) -> list[Term]:
    """The words of a text that no source has. Tokenised text has "3, 800" for "3,800"."""
    new = (term for term in terms_of(text) if term.is_content and term.stem not in sources)
    return [term for term in new if re.sub("[.,]", " ", term.word) not in sources]


def signals(
    claim: str,
    question: str,
    evidence: list[Evidence],
    sources: Sources,
    probabilities: Mapping[Label, float],
) -> dict[str, float]:
    entailed = _log_odds(probabilities.get(Label.ENTAILMENT, 0.0))
    has_three = Label.CONTRADICTION in probabilities
    contradicted = _log_odds(probabilities[Label.CONTRADICTION]) if has_three else -entailed
    content = sum(term.is_content for term in terms_of(claim))
    missing = unseen(claim, sources)
    asked = set(stems_of(question))
    new = [term for term in missing if term.stem not in asked]
    return {
        "bias": 1.0,
        "entailment": entailed,
        # A model is at its best on one sentence, and doubts any claim that draws on several.
        "entailment by one passage": entailed * (len(evidence) == 1),
        "entailment of unseen words": entailed * len(missing) / max(content, 1),
        # Models call unrelated texts a contradiction.
        "contradiction on the same matter": contradicted * share_found(claim, premise_of(evidence)),
        "unseen number": any(t.stem[:1].isdigit() and t.word.lower() != "one" for t in new),
        "unseen name": any(term.word[0].isupper() and term.start for term in new),
    }


def score(found: Mapping[str, float]) -> float:
    return 1 / (1 + math.exp(-sum(WEIGHTS[name] * value for name, value in found.items())))


def _log_odds(probability: float) -> float:
    return math.log(max(probability, _SUREST) / max(1 - probability, _SUREST))
