"""The user's data: reading it, holding part of it out, and saying what to train it towards."""

import os
import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from importlib import resources
from typing import Any
from unicodedata import normalize

import numpy as np
from more_itertools import map_reduce
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import NearestNeighbors

from adventure_allennlp.attack.settings import FIRM_PROBABILITY
from adventure_allennlp.classifiers import Classifier, require_label_order
from adventure_allennlp.errors import InputError
from adventure_allennlp.files import read_lines
from adventure_allennlp.harden.sampler import right_classes
from adventure_allennlp.harden.settings import Settings
from adventure_allennlp.language.paragraphs import sentence_spans
from adventure_allennlp.pairs import Label, Pair, as_pairs
from adventure_allennlp.pairs.two_class import settled
from adventure_allennlp.report.answers import answer, can_answer

_HELD_OUT_SHARE = 0.2
_FOR_LABEL_ORDER = 200


def sources_of(data: Any, sentences: bool) -> list[Any]:
    """`data` as a list of sources. Strings in a list are paths, or with `sentences` may be text."""
    if not isinstance(data, list | tuple) or not data:
        return [data]
    if all(isinstance(each, str | os.PathLike) for each in data):
        is_text = sentences and any(" " in str(e) and not os.path.exists(path_of(e)) for e in data)
        return [data] if is_text and isinstance(data[0], str) else list(data)
    return list(data) if all(hasattr(each, "shape") for each in data) else [data]


def path_of(source: Any) -> str:
    return os.path.expanduser(source) if isinstance(source, str | os.PathLike) else ""


def read_pairs_for(model: Classifier, source: Any, settings: Settings) -> list[Pair]:
    """Pairs, labelled or not, whose labels suit the model. Their other columns are left."""
    name = path_of(source) or "the data"
    pairs = settled(as_pairs(path_of(source) or source, labelled=False, **settings.reading))
    labelled = [pair for pair in pairs if pair.label]
    unknown = [pair for pair in labelled if not can_answer(model, pair)]  # `answer` refuses them.
    sample = unknown or labelled[:: 1 + len(labelled) // _FOR_LABEL_ORDER]
    rows = answer(model, sample, name).probabilities
    order = require_label_order(model, sample, rows, renamed=bool(settings.label_names))
    # Hard pairs can pass for a swap of two labels, but hardly with all three among them.
    if order and len({pair.label for pair in sample}) > 2:
        raise InputError(f"{name}: the labels are probably in the wrong order. Correct them.")
    return [replace(pair, pair_id=None, category=None, extras={}) for pair in pairs]


def general_pairs(model: Classifier) -> list[Pair]:
    """The demo corpus. It shows a wrong label order even where the user has no labels."""
    corpus = resources.files("adventure_allennlp._demo_corpus")
    every = (p for name in ("train", "dev", "test") for p in as_pairs(f"{corpus}/{name}.jsonl"))
    pairs = [pair for pair in every if can_answer(model, pair)]
    sample = pairs[: _FOR_LABEL_ORDER // 3]
    require_label_order(model, sample, model.probabilities(sample))
    return pairs


def require_apart(dev: Sequence[Pair], pairs: Sequence[Pair], sentences: Sequence[str]) -> None:
    """Stop if a `dev` pair is among the training `pairs`, or its premise among the `sentences`."""

    def words(*texts: str) -> tuple[str, ...]:
        return tuple(" ".join(re.findall(r"\w+", text.casefold())) for text in texts)

    seen = {*map(words, sentences), *(words(pair.premise, pair.hypothesis) for pair in pairs)}
    if shared := [p for p in dev if {words(p.premise), words(p.premise, p.hypothesis)} & seen]:
        raise InputError(
            f"--dev overlaps --train, which would hide forgetting: {len(shared):,} pair(s), the "
            f"first on line {shared[0].line}. Remove them from one of the two, or leave out --dev."
        )


def read_sentences(source: Any, encoding: str) -> list[str]:
    path = path_of(source)
    texts = [line for _, line in read_lines(path, encoding)] if path else list(source)
    if not all(isinstance(text, str) for text in texts):
        raise InputError("With `sentences`, give files of one sentence a line, or a list of str.")
    if not (kept := [normalize("NFC", text.strip()) for text in texts if text.strip()]):
        raise InputError(f"{path or 'the data'} holds no sentences. Is it the right one?")
    return kept


def sentences_of(pairs: Sequence[Pair]) -> list[str]:
    return list(dict.fromkeys(text for pair in pairs for text in (pair.premise, pair.hypothesis)))


def split_pairs(
    pairs: Sequence[Pair], most_held: int, most_trained: int, rng: random.Random
) -> tuple[list[Pair], list[Pair]]:
    """Pairs to train on, and pairs whose premises are nowhere among those."""
    pairs = list(dict.fromkeys(pairs))
    groups = list(map_reduce(pairs, lambda pair: pair.premise).values())
    rng.shuffle(groups)
    # Accuracy can be checked only on labelled pairs, and an attack's failures are no fair sample.
    groups.sort(key=lambda group: not any(p.label and p.rule is None for p in group))
    held: list[Pair] = []
    while len(groups) > 1 and len(held) < min(most_held, _HELD_OUT_SHARE * len(pairs)):
        held += groups.pop(0)
    unseen = {pair.premise for pair in held}
    trained = [pair for group in groups for pair in group if pair.hypothesis not in unseen]
    if not held or not trained:
        raise InputError(
            "The training data has too few distinct premises to hold any out. Give more pairs."
        )
    rng.shuffle(trained)
    trained.sort(key=lambda pair: pair.rule is None)  # Known failures are never left over.
    return trained[:most_trained], held


def split_sentences(
    texts: Sequence[str], most_held: int, most_trained: int, rng: random.Random
) -> tuple[list[Pair], list[Pair]]:
    """`split_pairs` for sentences, which are paired within each part."""
    texts = list(dict.fromkeys(texts))
    if len(texts) < 4:
        raise InputError(
            f"The training data has {len(texts)} distinct sentence(s), too few to hold any out. "
            "Give more."
        )
    rng.shuffle(texts)
    held = max(2, min(most_held, round(_HELD_OUT_SHARE * len(texts))))
    return with_nearest(texts[held:][: max(2, most_trained)]), with_nearest(texts[:held])


def with_nearest(texts: list[str]) -> list[Pair]:
    """Each text with the one most like it, where a model's answer is most worth holding."""
    vectors = TfidfVectorizer(token_pattern=r"\w+|\S").fit_transform(texts)
    nearest = NearestNeighbors(n_neighbors=1).fit(vectors).kneighbors(return_distance=False)
    return [Pair(text, texts[other]) for text, (other,) in zip(texts, nearest, strict=True)]


def parts_that_fit(pair: Pair, fits: Callable[[Pair], bool]) -> Iterator[Pair]:
    """A long premise comes in parts. They have no label, since any one may hold the evidence."""
    if fits(pair):
        yield pair
    elif starts := [start for start, _ in sentence_spans(pair.premise)][1:]:
        middle = starts[len(starts) // 2]
        for part in (pair.premise[:middle].rstrip(), pair.premise[middle:]):
            yield from parts_that_fit(Pair(part, pair.hypothesis), fits)


def with_targets(
    pairs: Sequence[Pair], answers: np.ndarray, labels: Sequence[Label]
) -> tuple[list[Pair], np.ndarray]:
    """The pairs to generate from, and the probabilities to train them towards: a model's `answers`.

    Where a label says that the model is wrong, the target is halfway to the label, as people's
    labels are noisy, or all the way for a generated pair. Only a label that the model firmly
    shares is kept, for second-order pairs to inherit.
    """
    originals, targets = [], answers.astype(float)
    for pair, right, target in zip(pairs, right_classes(pairs, labels), targets, strict=True):
        best = int(target.argmax())
        is_firm = right[best] and right.sum() == 1 and target[best] >= FIRM_PROBABILITY
        originals.append(Pair(pair.premise, pair.hypothesis, labels[best] if is_firm else None))
        if pair.label and not right[best]:
            corrected = (target + 1e-9) * right
            target += (1.0 if pair.rule else 0.5) * (corrected / corrected.sum() - target)
    return originals, targets
