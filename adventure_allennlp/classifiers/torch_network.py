"""The torch backend."""

from typing import Any

import numpy as np

from adventure_allennlp.classifiers.transformer import Batch, Network
from adventure_allennlp.errors import InputError


class TorchNetwork(Network):
    def __init__(self, model: Any, device: str = "cpu") -> None:
        try:
            # A CPU is slow in half precision, which transformers 5 keeps if the weights have it.
            self.model = model.float() if device == "cpu" else model.to(device)
        except (AssertionError, ImportError, RuntimeError) as error:
            reason = str(error).partition("\n")[0].partition(". ")[0]
            raise InputError(f"The device {device!r} cannot be used: {reason}. Try cpu.") from None
        # A CPU gains nothing from larger batches.
        self.batch_tokens = 1024 if device == "cpu" else 16384

    def __call__(self, batch: Batch) -> np.ndarray:
        import torch

        with torch.inference_mode():
            inputs = {k: torch.from_numpy(v).to(self.model.device) for k, v in batch.items()}
            return self.model(**inputs, return_dict=True).logits.float().cpu().numpy()
