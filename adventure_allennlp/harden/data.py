"""The user's data: reading it, holding part of it out, and saying what to train it towards."""

import os
import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any
from unicodedata import normalize

import numpy as np
from more_itertools import map_reduce

from adventure_allennlp.attack.settings import FIRM_PROBABILITY
from adventure_allennlp.classifiers.checkpoint import Checkpoint
from adventure_allennlp.classifiers.windows import may_exceed, split_into_windows
from adventure_allennlp.errors import InputError
from adventure_allennlp.files import read_lines
from adventure_allennlp.pairs import Label, Pair, as_pairs
from adventure_allennlp.pairs.two_class import (
    agree,
    fold,
    is_two_class,
    is_two_class_set,
    scorable_labels,
)

_HELD_OUT_SHARE = 0.2
_NEIGHBOURS_AT_ONCE = 500


def sources_of(data: Any, sentences: bool) -> list[Any]:
    """`data` as a list of sources. Strings in a list are paths, or with `sentences` may be text."""
    if not isinstance(data, list | tuple) or not data:
        return [data]
    if all(isinstance(each, str | os.PathLike) for each in data):
        is_text = sentences and not all(map(_names_a_file, data))
        return [data] if is_text else list(data)
    return list(data) if all(hasattr(each, "shape") for each in data) else [data]


def read_labelled_or_not(source: Any, **reading: Any) -> list[Pair]:
    """A two-class set's negative label becomes `not_entailment`, so that sets can be mixed."""
    path = _path(source)
    pairs = list(as_pairs(path or source, labelled=False, **reading))
    two_class = is_two_class_set((p.label for p in pairs), " ".join(path.split(os.sep)[-2:]))
    return [
        Pair(p.premise, p.hypothesis, p.label and fold(p.label) if two_class else p.label, p.line)
        if p.rule is None
        else replace(p, extras={})
        for p in pairs
    ]


def read_sentences(source: Any, encoding: str) -> list[str]:
    path = _path(source)
    texts = [line for _, line in read_lines(path, encoding)] if path else list(source)
    if not all(isinstance(text, str) for text in texts):
        raise InputError("With `sentences`, give files of one sentence a line, or a list of str.")
    if not (kept := [normalize("NFC", text.strip()) for text in texts if text.strip()]):
        raise InputError(
            f"{path or 'the data'} holds no sentences. Check that it is the right one."
        )
    return kept


def require_known_labels(pairs: Sequence[Pair], labels: Sequence[Label], name: str) -> None:
    known = scorable_labels(labels) | {None, Label.NOT_ENTAILMENT}
    if pair := next((pair for pair in pairs if pair.label not in known), None):
        raise InputError(
            f"{name}, line {pair.line}: the label is {pair.label}, but the model knows only "
            f"{' and '.join(labels)}. Leave those pairs out."
        )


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
    return _with_nearest(texts[held:][: max(2, most_trained)]), _with_nearest(texts[:held])


def within_window(pairs: Sequence[Pair], checkpoint: Checkpoint) -> Iterator[Pair]:
    """A long premise comes in parts. They have no label, since any one may hold the evidence."""

    def count(texts: list[str]) -> list[int]:
        encoded = checkpoint.tokenizer(texts, add_special_tokens=False, verbose=False)
        return [len(ids) for ids in encoded["input_ids"]]

    room = checkpoint.window - checkpoint.tokenizer.num_special_tokens_to_add(pair=True) - 1
    for pair in pairs:
        texts = [pair.premise, pair.hypothesis]
        if may_exceed(" ".join(texts), room) and sum(count(texts)) > room:
            for part in split_into_windows(pair.premise, room // 2, count):
                yield Pair(part, pair.hypothesis)
        else:
            yield pair


def with_targets(pair: Pair, probabilities: np.ndarray, labels: Sequence[Label]) -> Pair:
    """`pair`, to be trained towards the source model's `probabilities`.

    Where its label says that the model is wrong, the target is halfway to the label, as people's
    labels are noisy, or all the way for a generated pair. Only a label that the model firmly
    shares is kept, for second-order pairs to inherit.
    """
    targets, label = probabilities.astype(float), None
    if pair.label:
        fits = np.array([agree(n, pair.label, two_class=is_two_class(labels)) for n in labels])
        best = int(targets.argmax())
        if not fits[best]:
            corrected = (targets + 1e-9) * fits
            trust = 0.5 if pair.rule is None else 1.0
            targets = (1 - trust) * targets + trust * corrected / corrected.sum()
        elif fits.sum() == 1 and targets[best] >= FIRM_PROBABILITY:
            label = labels[best]
    rounded = dict(zip(map(str, labels), targets.round(6).tolist(), strict=True))
    return Pair(pair.premise, pair.hypothesis, label, extras={"targets": rounded})


def _with_nearest(texts: list[str]) -> list[Pair]:
    """Each text with the one most like it, where a model's answer is most worth holding."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    vectors = TfidfVectorizer(token_pattern=r"\w+|\S").fit_transform(texts)
    nearest = []
    for start in range(0, len(texts), _NEIGHBOURS_AT_ONCE):
        likeness = (vectors[start : start + _NEIGHBOURS_AT_ONCE] @ vectors.T).toarray()
        np.fill_diagonal(likeness[:, start:], -1)
        nearest += likeness.argmax(1).tolist()
    return [Pair(text, texts[other]) for text, other in zip(texts, nearest, strict=True)]


def _names_a_file(text: Any) -> bool:
    return isinstance(text, os.PathLike) or os.path.exists(_path(text)) or " " not in text


def _path(source: Any) -> str:
    return os.path.expanduser(source) if isinstance(source, str | os.PathLike) else ""
