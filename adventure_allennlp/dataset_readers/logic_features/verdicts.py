"""What the logic makes of a whole pair."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from adventure_allennlp.dataset_readers.logic_features.marks import Marked
from adventure_allennlp.dataset_readers.word_relations import WordLink
from adventure_allennlp.language.sentence import Sentence
from adventure_allennlp.logic.explaining.explainer import MAX_LENGTH, best_proof
from adventure_allennlp.logic.explaining.vocabulary import Vocabulary
from adventure_allennlp.pairs import Label
from adventure_allennlp.pairs.two_class import negative_label


class Verdict(IntEnum):
    NONE = 0
    ENTAILMENT = 1
    NEUTRAL = 2
    CONTRADICTION = 3
    NOT_ENTAILMENT = 4
    SAME_WORDS = 5
    # No proof, but that one thing does not happen seldom settles whether another does.
    DENIES_ANOTHER_THING = 6


# For entailment, neutral and contradiction.
_SUPPORT = {
    Verdict.NONE: (0, 0, 0),
    Verdict.ENTAILMENT: (1, 0, 0),
    Verdict.NEUTRAL: (0, 1, 0.75),  # The logic knows too little of the world to tell these apart.
    Verdict.CONTRADICTION: (0, 0, 1),
    Verdict.NOT_ENTAILMENT: (0, 1, 1),
    Verdict.SAME_WORDS: (3, 0, 0),
    Verdict.DENIES_ANOTHER_THING: (0, 0.3, 0),
}
_AKIN = sum(1 << link for link in WordLink if link <= WordLink.HYPONYM) | (
    1 << WordLink.ANTONYM | 1 << WordLink.DERIVED
)


def support(verdict: Verdict, labels: Sequence[Label]) -> list[float]:
    """How strongly a verdict speaks for each of a model's labels."""
    entailment, neutral, contradiction = _SUPPORT[verdict]
    found = {Label.ENTAILMENT: entailment, Label.NEUTRAL: neutral}
    found[negative_label(labels) or Label.NOT_ENTAILMENT] = max(neutral, contradiction)
    return [float(found.get(label, contradiction)) for label in labels]


def proved(premise: Sentence, hypothesis: Sentence) -> Verdict:
    """The label that `explain` gives. Any text entails itself, even one that it cannot read."""
    old, new = ([w.full for w in each.words if w.lower != "."] for each in (premise, hypothesis))
    if old == new:
        return Verdict.SAME_WORDS
    if max(len(premise.text), len(hypothesis.text)) > MAX_LENGTH:
        return Verdict.NONE
    proof = best_proof(premise, hypothesis, Vocabulary(), strict=False)
    return Verdict.NONE if isinstance(proof, str) else Verdict[proof.label.name]


def presumed(premise: Marked, hypothesis: Marked, relations: np.ndarray) -> Verdict:
    denied, claimed = (
        [i for i, marks in enumerate(each.marks) if marks.dep == "ROOT"]
        for each in (premise, hypothesis)
    )
    if len(denied) == len(claimed) == 1 and premise.marks[denied[0]].clause == "false":
        [verb] = claimed
        is_old = hypothesis.lemmas[verb] in premise.lemmas or (relations[:, verb] & _AKIN).any()
        if not is_old and hypothesis.marks[verb].kind == "content":
            return Verdict.DENIES_ANOTHER_THING
    return Verdict.NONE
