"""A Hugging Face sequence classifier, on whichever backend."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch

from adventure_allennlp.classifiers.checkpoint import Checkpoint
from adventure_allennlp.classifiers.classifier import Classifier
from adventure_allennlp.classifiers.deberta import trim_deberta
from adventure_allennlp.classifiers.devices import torch_device, use_onednn
from adventure_allennlp.classifiers.labels import NO_AND_YES, find_labels, own_labels, plain_order
from adventure_allennlp.classifiers.naming import display_name
from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Pair
from adventure_allennlp.pairs.labels import LabelNames

Batch = dict[str, np.ndarray]
# A backend: from a batch of token ids to logits.
Network = Callable[[Batch], np.ndarray]

# A CPU gains nothing from larger batches.
_TOKENS_ON_A_CPU, _TOKENS_ON_A_GPU = 1024, 16384
# A batch ends early rather than be more than this much padding.
_MOST_PADDING = 0.05


class TransformerClassifier(Classifier):
    def __init__(
        self,
        checkpoint: Checkpoint,
        network: Network,
        labels: LabelNames | str | None = None,
        device: str = "cpu",
    ) -> None:
        self.name = display_name(checkpoint.name)
        self.revision = checkpoint.revision
        self.checkpoint = checkpoint
        self.check_threshold = getattr(checkpoint.config, "check_threshold", None)
        self.network = network
        self._batch_tokens = _TOKENS_ON_A_CPU if device == "cpu" else _TOKENS_ON_A_GPU
        names: Sequence[str] = checkpoint.class_names
        if len(names) == 1:
            names, labels = self._low_and_high(names[0], labels)
        self.labels = find_labels(checkpoint.name, names, labels, self._score)

    def fits(self, pair: Pair) -> bool:
        return self.checkpoint.fits(pair)

    def _score(self, pairs: Sequence[Pair]) -> np.ndarray:
        logits = np.empty((len(pairs), len(self.checkpoint.class_names)), np.float32)
        for chosen, batch in batches(self.checkpoint, pairs, self._batch_tokens):
            scores = self.network(batch)
            if scores.shape[1:] != logits.shape[1:]:
                raise InputError(
                    f"The model {self.checkpoint.name} gives scores of the shape {scores.shape}, "
                    f"but its config has {logits.shape[1]} classes. Export it with its head."
                )
            logits[chosen] = scores
        if self.checkpoint.is_sigmoid:
            rows = np.exp(-np.logaddexp(0, -logits))
            return np.hstack([1 - rows, rows]) if rows.shape[1] == 1 else rows
        odds = np.exp(logits - logits.max(1, keepdims=True))
        return odds / odds.sum(1, keepdims=True)

    def _low_and_high(self, name: str, given: Any) -> tuple[Sequence[str], Any]:
        """One logit makes two classes. Its name, or a single `given` label, is the high one's."""
        given = given.split(",") if isinstance(given, str) else given
        if given and len(given) == 1:
            (high,) = given.values() if isinstance(given, Mapping) else given
            low = next((low for low in NO_AND_YES if own_labels([low, high])), high)
            return ["low", "high"], [low, high]
        for low in NO_AND_YES:
            if own_labels([low, name]):
                return [low, name], given
        is_usual = not given and plain_order(NO_AND_YES, self._score) == NO_AND_YES
        return NO_AND_YES if is_usual else ["low", "high"], given


def from_torch(
    checkpoint: Checkpoint, model: Any, labels: LabelNames | str | None = None, device: str = "cpu"
) -> TransformerClassifier:
    """A classifier of `model`, which is changed in place, and can then not be trained."""
    model.to(torch_device(device)).eval()
    if device == "cpu":
        trim_deberta(model)
        use_onednn(model)
    return TransformerClassifier(checkpoint, partial(torch_logits, model), labels, device)


def torch_logits(model: Any, batch: Batch) -> np.ndarray:
    """With its `model` bound, the torch backend."""
    with torch.inference_mode():
        inputs = {name: torch.from_numpy(rows).to(model.device) for name, rows in batch.items()}
        return model(**inputs, return_dict=True).logits.float().cpu().numpy()


def batches(
    checkpoint: Checkpoint, pairs: Sequence[Pair], tokens: int, padding: float = _MOST_PADDING
) -> Iterator[tuple[list[int], Batch]]:
    """Padded batches of pairs of like length, up to `tokens` each, with the pairs' places."""
    encoded = checkpoint.encode(pairs)
    pad_id = getattr(checkpoint.config, "pad_token_id", None)
    can_pad = pad_id is not None and pad_id >= 0
    can_pad &= checkpoint.tokenizer.padding_side == "right" and "attention_mask" in encoded
    lengths = [len(ids) for ids in encoded["input_ids"]]
    for chosen in _groups(lengths, tokens, padding if can_pad else 0):
        batch, width = {}, lengths[chosen[0]]
        for name, rows in encoded.items():
            fill = [pad_id if name == "input_ids" else 0]
            batch[name] = np.array(
                [rows[i] + fill * (width - lengths[i]) for i in chosen], np.int64
            )
        yield chosen, batch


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
