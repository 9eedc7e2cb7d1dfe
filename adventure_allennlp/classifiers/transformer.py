"""A Hugging Face sequence classifier, on whichever backend."""

import logging
from collections.abc import Iterator, Sequence

import numpy as np

from adventure_allennlp.classifiers.checkpoint import Checkpoint
from adventure_allennlp.classifiers.classifier import BaseClassifier
from adventure_allennlp.classifiers.labels import given_labels, own_labels, unknown_labels
from adventure_allennlp.classifiers.naming import display_name
from adventure_allennlp.classifiers.windows import may_exceed, split_into_windows, warn_of_cut
from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.pairs.labels import LabelNames

logger = logging.getLogger(__name__)

Batch = dict[str, np.ndarray]

# A batch ends early rather than be more than this much padding.
_MOST_PADDING = 0.05


class Network:
    """A backend: from a batch of token ids to logits."""

    batch_tokens: int

    def __call__(self, batch: Batch) -> np.ndarray:
        raise NotImplementedError


class TransformerClassifier(BaseClassifier):
    def __init__(
        self,
        checkpoint: Checkpoint,
        network: Network,
        labels: LabelNames | str | None = None,
        keep_own_labels: bool = False,
    ) -> None:
        self.name = display_name(checkpoint.name)
        self.revision = checkpoint.revision
        self.checkpoint = checkpoint
        self.network = network
        self._room = checkpoint.window - checkpoint.tokenizer.num_special_tokens_to_add(pair=True)
        self.labels = self._find_labels(labels, keep_own_labels)

    def _find_labels(self, given: LabelNames | str | None, keep_own: bool) -> list[Label]:
        model, names = self.checkpoint.name, self.checkpoint.class_names
        own = own_labels(names)
        if own and (keep_own or not given):
            return own
        if not given:
            raise unknown_labels(model, names, self._score)
        labels = given_labels(model, names, given)
        if own and own != labels:
            logger.warning(
                "%s calls its classes %s. They are read as %s, as you asked.",
                *(model, ",".join(own), ",".join(labels)),
            )
        return labels

    def _score(self, pairs: Sequence[Pair]) -> np.ndarray:
        logits = np.empty((len(pairs), len(self.checkpoint.class_names)), np.float32)
        for chosen, batch in batches(self.checkpoint, pairs, self.network.batch_tokens):
            scores = self.network(batch)
            if scores.shape[1:] != logits.shape[1:]:
                raise InputError(
                    f"The model {self.checkpoint.name} gives scores of the shape {scores.shape}, "
                    f"but its config has {logits.shape[1]} classes. Export it with its head."
                )
            logits[chosen] = scores
        odds = np.exp(logits - logits.max(1, keepdims=True))
        return odds / odds.sum(1, keepdims=True)

    def _windows(self, pairs: Sequence[Pair]) -> list[list[str]]:
        return [self._split(pair) for pair in pairs]

    def _split(self, pair: Pair) -> list[str]:
        if not may_exceed(f"{pair.premise} {pair.hypothesis}", self._room):
            return [pair.premise]
        premise, hypothesis = self._count([pair.premise, pair.hypothesis])
        # However long the hypothesis, the premise keeps a quarter of the window.
        room = max(self._room - hypothesis, min(premise, self._room // 4))
        if hypothesis > self._room - room:
            warn_of_cut(pair, "hypothesis", hypothesis, self._room - room, "its window is full")
        return (
            split_into_windows(pair.premise, room, self._count)
            if premise > room
            else [pair.premise]
        )

    def _count(self, texts: list[str]) -> list[int]:
        encoded = self.checkpoint.tokenizer(texts, add_special_tokens=False, verbose=False)
        return [len(ids) for ids in encoded["input_ids"]]


def batches(
    checkpoint: Checkpoint, pairs: Sequence[Pair], tokens: int, padding: float = _MOST_PADDING
) -> Iterator[tuple[list[int], Batch]]:
    """Padded batches of pairs of like length, up to `tokens` each, with the pairs' places."""
    tokenizer = checkpoint.tokenizer
    encoded = dict(
        tokenizer(
            [pair.premise for pair in pairs],
            [pair.hypothesis for pair in pairs],
            truncation=True,
            max_length=checkpoint.window,
        )
    )
    pad_id = getattr(checkpoint.config, "pad_token_id", None)
    can_pad = pad_id is not None and pad_id >= 0
    can_pad &= tokenizer.padding_side == "right" and "attention_mask" in encoded
    lengths = [len(ids) for ids in encoded["input_ids"]]
    for chosen in _groups(lengths, tokens, padding if can_pad else 0):
        width = lengths[chosen[0]]
        yield (
            chosen,
            {
                name: np.array(
                    [
                        rows[i] + [pad_id if name == "input_ids" else 0] * (width - lengths[i])
                        for i in chosen
                    ],
                    np.int64,
                )
                for name, rows in encoded.items()
            },
        )


def _groups(lengths: list[int], tokens: int, padding: float) -> Iterator[list[int]]:
    """The longest come first, so that later batches fit in the memory that those took."""
    group: list[int] = []
    used = 0
    for i in sorted(range(len(lengths)), key=lambda i: -lengths[i]):
        area = (len(group) + 1) * lengths[group[0]] if group else 0
        if area > tokens or used + lengths[i] < (1 - padding) * area:
            yield group
            group, used = [], 0
        group.append(i)
        used += lengths[i]
    yield group
