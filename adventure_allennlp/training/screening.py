"""Asking the model that is being trained about pairs, without training it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch
from allennlp.nn.util import move_to_device
from more_itertools import chunked
from torch.nn import functional

from adventure_allennlp.dataset_readers.batching import collate
from adventure_allennlp.dataset_readers.nli import NliReader
from adventure_allennlp.models.pair_classifier import PairClassifier
from adventure_allennlp.pairs import Label, Pair

_BATCH_SIZE = 64


class Verdict(NamedTuple):
    loss: float
    is_wrong: bool
    said: Label | None = None


Screen = Callable[[Sequence[Pair]], list[Verdict]]


@torch.no_grad()
def screen_with(
    model: PairClassifier, reader: NliReader, device: torch.device, pairs: Sequence[Pair]
) -> list[Verdict]:
    """It calls `logits` with dropout off, so it leaves metrics and random state as they were."""
    verdicts: dict[Pair, Verdict] = {}
    by_length = sorted(pairs, key=lambda pair: len(pair.premise) + len(pair.hypothesis))
    modes = {module: module.training for module in model.modules()}
    names = model.vocab.get_index_to_token_vocabulary("labels")
    model.eval()
    try:
        for batch in chunked(by_length, _BATCH_SIZE):
            fields = move_to_device(collate(reader.to_instances(batch), model.vocab), device)
            labels = fields.pop("label")
            logits = model.logits(**fields).float()
            losses = functional.cross_entropy(logits, labels, reduction="none").tolist()
            wrong = (logits.argmax(-1) != labels).tolist()
            said = [Label(names[index]) for index in logits.argmax(-1).tolist()]
            verdicts |= dict(zip(batch, map(Verdict, losses, wrong, said), strict=True))
    finally:
        for module, training in modes.items():
            module.training = training
    return [verdicts[pair] for pair in pairs]
