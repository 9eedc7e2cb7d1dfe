"""Feed-forward layers, with a dropout that is quick on a CPU."""

from itertools import pairwise

import torch

from adventure_allennlp.errors import InputError


class ByteDropout(torch.nn.Module):
    """Dropout that spends one random byte on each unit, so its rate is a multiple of 1/256.

    On a CPU, `torch.nn.Dropout` makes a feed-forward layer half as slow again.
    """

    def __init__(self, rate: float) -> None:
        super().__init__()
        if not 0 <= rate <= 0.99:
            raise InputError(f"`dropout` is {rate}. Give a number from 0 to 0.99.")
        self._threshold = round(rate * 256)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        if not self.training or not self._threshold:
            return inputs
        words = torch.empty(inputs.numel() // 8 + 1, dtype=torch.int64, device=inputs.device)
        draws = words.random_(-(2**63), None).view(torch.uint8)[: inputs.numel()]
        kept = torch.ge(draws.view(inputs.shape), self._threshold, out=torch.empty_like(inputs))
        return inputs * kept.mul_(256 / (256 - self._threshold))


def feed_forward(*sizes: int, dropout: float) -> torch.nn.Sequential:
    """ReLU layers from the first size to the last, with dropout before each."""
    layers = []
    for inputs, outputs in pairwise(sizes):
        layers += [ByteDropout(dropout), torch.nn.Linear(inputs, outputs), torch.nn.ReLU(True)]
    return torch.nn.Sequential(*layers)
