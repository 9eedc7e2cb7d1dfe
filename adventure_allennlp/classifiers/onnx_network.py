"""The ONNX Runtime backend, and the export that feeds it."""

import hashlib
import logging
import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import onnxruntime
import torch
from filelock import FileLock
from huggingface_hub import cached_assets_path
from transformers import masking_utils

from adventure_allennlp.classifiers.checkpoint import Checkpoint
from adventure_allennlp.classifiers.classifier import first_sentence
from adventure_allennlp.classifiers.deberta import trim_deberta
from adventure_allennlp.classifiers.labels import plain_pairs
from adventure_allennlp.classifiers.naming import local_files
from adventure_allennlp.classifiers.transformer import Batch, batches, torch_logits
from adventure_allennlp.errors import InputError

logger = logging.getLogger(__name__)

# Raise this when the export changes, so that cached ones are made again.
_EXPORT_VERSION = 2
_TOLERANCE = 1e-3


class OnnxNetwork:
    """From a batch of token ids to logits."""

    def __init__(self, file: Path, device: str = "cpu") -> None:
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4  # Its errors reach us as exceptions too.
        threads = os.environ.get("OMP_NUM_THREADS", "")  # As torch does.
        options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        kind, _, number = device.partition(":")
        provider = f"{kind.upper()}ExecutionProvider"
        if provider not in onnxruntime.get_available_providers():
            raise InputError(
                f"The device {device} cannot be used with this ONNX Runtime. Try cpu or, for "
                "cuda, install onnxruntime-gpu."
            )
        try:
            self._session = onnxruntime.InferenceSession(
                file, options, [(provider, {"device_id": number} if number else {})]
            )
        except Exception as error:  # Its exceptions share no other base.
            raise InputError(
                f"{file} is not a sound ONNX model: {error} Delete it, and export the model again."
            ) from None
        self._file = file
        self._inputs = {
            each.name: np.int32 if "int32" in each.type else np.int64
            for each in self._session.get_inputs()
        }
        outputs = [each.name for each in self._session.get_outputs()]
        self._output = "logits" if "logits" in outputs else outputs[0]

    def __call__(self, batch: Batch) -> np.ndarray:
        batch = {"token_type_ids": np.zeros_like(batch["input_ids"])} | batch
        try:
            inputs = {name: batch[name].astype(kind) for name, kind in self._inputs.items()}
            return self._session.run([self._output], inputs)[0]
        except Exception as error:
            raise InputError(
                f"{self._file} cannot score a batch: {error}. Export it with the tokenizer's "
                "inputs, and with a batch size and length that can vary."
            ) from None


def onnx_network(checkpoint: Checkpoint, device: str = "cpu") -> OnnxNetwork:
    """The checkpoint's own ONNX model, or else an export, which is made once and cached."""
    # A repository's own export may be of older weights, so it serves only where there are none.
    if (checkpoint.is_onnx_only or not checkpoint.revision) and checkpoint.onnx_file:
        return OnnxNetwork(checkpoint.onnx_file, device)
    folder = cached_assets_path("adventure-allennlp", "onnx", _fingerprint(checkpoint))
    with FileLock(folder / ".lock"):
        if not (folder / "model.onnx").exists():
            logger.warning("Exporting %s to ONNX, once, into %s.", checkpoint.name, folder)
            export_onnx(checkpoint, folder)
    return OnnxNetwork(folder / "model.onnx", device)


def export_onnx(checkpoint: Checkpoint, folder: Path) -> None:
    """Write `model.onnx` into `folder`, but only if it answers as the torch model does."""
    # Fused attention is traced with the shortcuts that suit the example batch alone.
    model = checkpoint.load_model(attn_implementation="eager")
    pairs = plain_pairs()
    pairs.append(replace(pairs[0], premise=" ".join(pair.premise for pair in pairs * 2)))
    checks = [batch for _, batch in batches(checkpoint, pairs, 256)]
    expected = [torch_logits(model, batch) for batch in checks]
    trim_deberta(model)
    with TemporaryDirectory(prefix=".export", dir=folder) as drafts:
        draft = Path(drafts, "model.onnx")
        try:
            _trace(model, max(checks, key=lambda batch: len(batch["input_ids"])), draft)
            exported = OnnxNetwork(draft)
            for batch, logits in zip(checks, expected, strict=True):
                if not np.allclose(exported(batch), logits, _TOLERANCE, _TOLERANCE):
                    raise ValueError("its export answers differently")
        except Exception as error:
            reason = first_sentence(error)
            raise InputError(
                f"The model {checkpoint.name} cannot run on ONNX: {reason}. Use --backend torch."
            ) from error
        # A model of over 2 GB has its weights in further files, which must be there first.
        for file in sorted(Path(drafts).iterdir(), key=lambda file: file == draft):
            file.replace(folder / file.name)


def _trace(model: Any, example: Batch, file: Path) -> None:
    class Logits(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.model = model

        def forward(self, *inputs: torch.Tensor) -> torch.Tensor:
            return self.model(**dict(zip(example, inputs, strict=True)), return_dict=True).logits

    model.config.use_cache = False
    with warnings.catch_warnings(action="ignore"), torch.no_grad(), _traceable_masks():
        torch.onnx.export(
            Logits().eval(),
            tuple(map(torch.from_numpy, example.values())),
            str(file),
            input_names=list(example),
            output_names=["logits"],
            dynamic_axes={name: {0: "batch", 1: "length"} for name in example}
            | {"logits": {0: "batch"}},
            opset_version=17,
            dynamo=False,
        )


@contextmanager
def _traceable_masks() -> Iterator[None]:
    """transformers 4 builds a decoder's mask with `vmap`, but keeps another way for exports."""
    from transformers.integrations import executorch  # It takes seconds.

    usual = masking_utils.sdpa_mask
    masking_utils.sdpa_mask = getattr(executorch, "sdpa_mask_without_vmap", usual)
    try:
        yield
    finally:
        masking_utils.sdpa_mask = usual


def _fingerprint(checkpoint: Checkpoint) -> str:
    """Changes whenever the model does."""
    files = [] if checkpoint.revision else local_files(checkpoint.source)
    states = [(str(f.resolve()), f.stat().st_size, f.stat().st_ctime_ns) for f in files]
    key = _EXPORT_VERSION, checkpoint.revision, states
    return hashlib.sha256(repr(key).encode()).hexdigest()[:20]
