"""Where a torch model runs."""

from functools import partial
from typing import Any

import torch

from adventure_allennlp.classifiers.classifier import first_sentence
from adventure_allennlp.errors import InputError


def torch_device(name: str) -> torch.device:
    """Tried at once, so that a wrong one fails before any download."""
    try:
        torch.zeros(1, device=name).item()
    except (AssertionError, ImportError, RuntimeError) as error:
        reason = first_sentence(error)
        raise InputError(f"The device {name} cannot be used: {reason}. Try cpu.") from None
    return torch.device(name)


def use_onednn(model: Any) -> None:
    """Run linear layers on oneDNN, given AVX-512. The model can then not be trained.

    Torch gives them to MKL, which leaves AMD's AVX-512 unused, and takes twice as long.
    """

    def linear(weight: Any, bias: Any, inputs: Any) -> Any:
        return torch.nn.functional.linear(inputs.to_mkldnn(), weight, bias).to_dense()

    if torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() == "AVX512":
        for layer in model.modules():
            if type(layer) is torch.nn.Linear:
                layer.forward = partial(linear, layer.weight, layer.bias)
