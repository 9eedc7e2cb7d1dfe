"""Loose rewordings, on which a model is held to its source's answers.

The rules' true claims keep close to their evidence, so a model that sees no others grows strict
with any paraphrase. These need no label, and so may take any synonym.
"""

import random
from collections.abc import Iterable

import numpy as np

from adventure_allennlp.classifiers import Classifier
from adventure_allennlp.knowledge.wordnet import senses_of
from adventure_allennlp.language.parsing import parse
from adventure_allennlp.language.sentence import Word
from adventure_allennlp.pairs import Label, Pair

_TRIES, _KEPT_SHARE = 12, 0.3
_REPLACED, _DROPPED, _SENSES = 0.4, 0.1, 2


def doubtful_rewordings(texts: Iterable[str], model: Classifier, rng: random.Random) -> list[Pair]:
    """Those of which `model` is least sure, since its answers there are the first to move."""
    tried = (
        Pair(sentence.text, " ".join(filter(None, (_loosely(w, rng) for w in sentence.words))))
        for sentence in parse(texts)
        for _ in range(_TRIES)
    )
    pairs = list(filter(model.fits, dict.fromkeys(tried)))
    entailed = model.probabilities(pairs)[:, model.labels.index(Label.ENTAILMENT)]
    return [pairs[n] for n in np.argsort(abs(entailed - 0.5))[: round(_KEPT_SHARE * len(pairs))]]


def _loosely(word: Word, rng: random.Random) -> str:
    if rng.random() < _DROPPED:
        return ""
    senses = senses_of(word.lemma, word.pos)[:_SENSES] if word.pos and word.dep != "aux" else ()
    others = [other for sense in senses for other in sense.words if other != word.lemma]
    return (
        rng.choice(others).replace("_", " ") if others and rng.random() < _REPLACED else word.text
    )
