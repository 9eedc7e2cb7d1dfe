"""Asking the model that is being trained about pairs, without training it."""

from collections.abc import Sequence

import torch
from allennlp.nn.util import move_to_device
from more_itertools import chunked

from adventure_allennlp.dataset_readers.batching import collate
from adventure_allennlp.dataset_readers.nli import NliReader
from adventure_allennlp.harden.sampler import Verdict, verdicts_of
from adventure_allennlp.models.pair_classifier import PairClassifier
from adventure_allennlp.pairs import Label, Pair

_BATCH_SIZE = 64


@torch.no_grad()
def screen_with(
    model: PairClassifier, reader: NliReader, device: torch.device, pairs: Sequence[Pair]
) -> list[Verdict]:
    """It calls `logits` with dropout off, so it leaves metrics and random state as they were."""
    verdicts: dict[Pair, Verdict] = {}
    by_length = sorted(pairs, key=lambda pair: len(pair.premise) + len(pair.hypothesis))
    modes = {module: module.training for module in model.modules()}
    names = model.vocab.get_index_to_token_vocabulary("labels")
    labels = [Label(name) for _, name in sorted(names.items())]
    model.eval()
    try:
        for batch in chunked(by_length, _BATCH_SIZE):
            fields = collate(reader.to_instances(batch), model.vocab, without=["label"])
            logits = model.logits(**move_to_device(fields, device)).float().cpu().numpy()
            verdicts |= zip(batch, verdicts_of(batch, logits, labels), strict=True)
    finally:
        for module, training in modes.items():
            module.training = training
    return [verdicts[pair] for pair in pairs]
