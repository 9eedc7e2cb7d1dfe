"""Viterbi decoding of BIO tags for a whole batch.

allennlp-models decodes one sequence at a time over a full transition matrix, which takes longer
than a small tagger's network. An I- tag has only two possible predecessors, so no matrix is needed.
"""

from collections.abc import Sequence

import numpy as np


def best_bio_paths(scores: np.ndarray, tags: Sequence[str]) -> np.ndarray:
    """The valid sequences with the highest total score, as indices into `tags`.

    `scores` has shape (batch, length, tags) and is zero on padding. The result is (batch, length).
    """
    positions = {tag: position for position, tag in enumerate(tags)}
    itself = np.arange(len(tags))
    inside = np.array([tag.startswith("I-") for tag in tags])
    opening = np.array([positions.get(f"B{tag[1:]}", i) for i, tag in enumerate(tags)])

    # Shape: (batch, tags)
    totals = np.where(inside, -np.inf, scores[:, 0])
    predecessors = []
    for step in range(1, scores.shape[1]):
        within_span = np.where(totals[:, opening] >= totals, opening, itself)
        previous = np.where(inside, within_span, totals.argmax(axis=1, keepdims=True))
        totals = np.take_along_axis(totals, previous, axis=1) + scores[:, step]
        predecessors.append(previous)

    path = [totals.argmax(axis=1, keepdims=True)]
    for previous in reversed(predecessors):
        path.append(np.take_along_axis(previous, path[-1], axis=1))
    return np.concatenate(path[::-1], axis=1)
