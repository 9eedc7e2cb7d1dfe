"""Runs a model's linear layers on oneDNN, for scoring on a CPU.

Torch gives them to MKL, which leaves an AMD processor's AVX-512 unused, and takes twice as long.
"""

from functools import partial
from typing import Any


def use_onednn(model: Any) -> None:
    """Change `model` in place, where the processor has AVX-512. It can then not be trained."""
    import torch

    if torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() == "AVX512":
        for layer in model.modules():
            if type(layer) is torch.nn.Linear:
                layer.forward = partial(_linear, layer.weight, layer.bias)


def _linear(weight: Any, bias: Any, inputs: Any) -> Any:
    from torch.nn import functional

    return functional.linear(inputs.to_mkldnn(), weight, bias).to_dense()
