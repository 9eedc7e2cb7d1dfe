"""Feed-forward layers that are quick on a CPU."""

from itertools import pairwise
from typing import Any

import torch
from torch.autograd.function import once_differentiable

from adventure_allennlp.errors import InputError

# Torch's own products go to MKL, which leaves AVX-512 unused on AMD's processors.
_HAS_ONEDNN = torch.backends.cpu.get_cpu_capability() == "AVX512" and hasattr(
    torch.ops.mkldnn, "_linear_pointwise"
)
# oneDNN compiles a kernel for each shape, so the shapes must be few.
_ROW_STEP = 32


class ByteDropout(torch.nn.Module):
    """Dropout that spends one random byte on each unit, so its rate is a multiple of 1/256.

    On a CPU, `torch.nn.Dropout` takes about as long as the matrix product after it.
    """

    def __init__(self, rate: float) -> None:
        super().__init__()
        if not 0 <= rate <= 0.99:
            raise InputError(f"`dropout` is {rate}. Give a number from 0 to 0.99.")
        self._threshold = round(rate * 256)
        self.scale = 256 / (256 - self._threshold)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        if not self.training or not self._threshold:
            return inputs
        return inputs * self.mask(inputs).mul_(self.scale)

    def mask(self, inputs: torch.Tensor) -> torch.Tensor:
        """1 for each unit that is kept, and 0 for the rest."""
        words = torch.empty(inputs.numel() // 8 + 1, dtype=torch.int64, device=inputs.device)
        draws = words.random_(-(2**63), None).view(torch.uint8)[: inputs.numel()]
        return torch.ge(draws.view(inputs.shape), self._threshold, out=torch.empty_like(inputs))


def feed_forward(*sizes: int, dropout: float) -> torch.nn.Sequential:
    """ReLU layers from the first size to the last, with dropout before each."""
    layers = []
    for inputs, outputs in pairwise(sizes):
        layers += [ByteDropout(dropout), torch.nn.Linear(inputs, outputs), torch.nn.ReLU(True)]
    return _FeedForward(*layers)


class _FeedForward(torch.nn.Sequential):
    """Takes the fused path only in training, so that a stored model predicts as it always did."""

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        if (
            self[0].training
            and inputs.is_cpu
            and inputs.dim() == 2
            and inputs.dtype == torch.float32
            and len(inputs) >= 2 * _ROW_STEP
        ):
            return _FusedLayers.apply(inputs, self[0], *self.parameters())
        return super().forward(inputs)


class _FusedLayers(torch.autograd.Function):
    """The same layers and gradients, with fewer passes over memory and a quicker product.

    Dropout's scale goes into the weights, and a dropped unit passes for one that ReLU shut.
    """

    @staticmethod
    def forward(
        ctx: Any, inputs: torch.Tensor, dropout: ByteDropout, *parameters: torch.Tensor
    ) -> torch.Tensor:
        rows, mask = len(inputs), dropout.mask(inputs)
        weights = [weight * dropout.scale for weight in parameters[::2]]
        units = [_with_spare_rows(inputs)]
        torch.mul(inputs, mask, out=units[0][:rows])
        for layer, (weight, bias) in enumerate(zip(weights, parameters[1::2], strict=True)):
            if layer:
                units[-1][:rows].mul_(dropout.mask(units[-1][:rows]))
            units.append(_linear(units[-1], weight, bias, relu=True))
        ctx.mask, ctx.weights, ctx.scale = mask, weights, dropout.scale
        ctx.save_for_backward(*units)
        return units[-1][:rows]

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, outer: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        rows, units = len(outer), ctx.saved_tensors
        gradient, found = _with_spare_rows(outer), []
        for layer in reversed(range(len(ctx.weights))):
            torch.ops.aten.threshold_backward(
                outer, units[layer + 1][:rows], 0, grad_input=gradient[:rows]
            )
            found += [gradient.sum(0), _linear(gradient.T, units[layer].T).mul_(ctx.scale)]
            gradient = _linear(gradient, ctx.weights[layer].T)
            outer = gradient[:rows]
        return outer.mul_(ctx.mask), None, *reversed(found)


def _with_spare_rows(like: torch.Tensor) -> torch.Tensor:
    """Room for `like`, and then zeros up to a round number of rows."""
    room = like.new_empty(len(like) + -len(like) % _ROW_STEP, like.size(1))
    room[len(like) :] = 0
    return room


def _linear(
    inputs: torch.Tensor, weight: torch.Tensor, bias: torch.Tensor | None = None, relu: bool = False
) -> torch.Tensor:
    if _HAS_ONEDNN and torch.backends.mkldnn.enabled:
        then = "relu" if relu else "none"
        return torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, then, [], "")
    outputs = torch.nn.functional.linear(inputs, weight, bias)
    return outputs.relu_() if relu else outputs
