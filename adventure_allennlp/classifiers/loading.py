"""From whatever stands for a model to a `Classifier`."""

import logging
import os
import re
import reprlib
from typing import Any

from adventure_allennlp.classifiers.classifier import Classifier
from adventure_allennlp.classifiers.deberta import trim_deberta
from adventure_allennlp.classifiers.function import FunctionClassifier, import_function
from adventure_allennlp.classifiers.naming import Kind, display_name, kind_of
from adventure_allennlp.classifiers.onednn import use_onednn
from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Pair
from adventure_allennlp.pairs.labels import LabelNames

logger = logging.getLogger(__name__)

BACKENDS = ("torch", "onnx")


def load_classifier(
    model: Any,
    *,
    labels: LabelNames | str | None = None,
    device: str = "cpu",
    backend: str = "torch",
    overrides: str | dict[str, Any] = "",
    keep_own_labels: bool = False,
) -> Classifier:
    """Open an entailment model of any kind.

    `model` is an archive or a run's folder; a Hugging Face `NAME`, `NAME@REVISION` or folder; an
    ONNX folder; a function from a list of (premise, hypothesis) to a list of {label: probability},
    or its name as `module:function`; or a `Classifier`, which is returned as it is.

    `labels` names the classes in order. They replace a Hugging Face config's own names, unless
    `keep_own_labels`. `backend` is for Hugging Face models, and `overrides` for archives.
    """
    if backend not in BACKENDS:
        raise InputError(f"The backend {backend!r} is not one of {', '.join(BACKENDS)}.")
    if not isinstance(model, str | os.PathLike):
        return _from_object(model, labels)
    kind = kind_of(model)
    if kind is Kind.FUNCTION:
        return FunctionClassifier(import_function(os.fspath(model)), os.fspath(model), labels)
    if kind is Kind.ARCHIVE:
        from adventure_allennlp.predictors.nli import load_predictor

        if backend != "torch":
            logger.warning("%s is an archive, so it runs on torch, not %s.", model, backend)
        path = os.path.expanduser(model)
        return load_predictor(path, overrides=overrides, cuda_device=cuda_device_of(device))

    from adventure_allennlp.classifiers.checkpoint import Checkpoint
    from adventure_allennlp.classifiers.onnx_network import onnx_network
    from adventure_allennlp.classifiers.torch_network import TorchNetwork
    from adventure_allennlp.classifiers.transformer import TransformerClassifier

    checkpoint = Checkpoint(os.fspath(model))
    if backend == "onnx" or checkpoint.is_onnx_only:
        return TransformerClassifier(
            checkpoint, onnx_network(checkpoint, device), labels, keep_own_labels
        )
    network = TorchNetwork(checkpoint.load_model(), device)
    if device == "cpu":
        trim_deberta(network.model)
        use_onednn(network.model)
    return TransformerClassifier(checkpoint, network, labels, keep_own_labels)


def cuda_device_of(device: str) -> int:
    """AllenNLP's number for a torch device."""
    if not (found := re.fullmatch(r"cpu|cuda(?::(\d+))?", device)):
        raise InputError(f"An archive cannot run on the device {device!r}. Use cpu or cuda:N.")
    return -1 if device == "cpu" else int(found[1] or 0)


def _from_object(model: Any, labels: LabelNames | str | None) -> Classifier:
    # Not `isinstance`, which would ask a function for its labels before there is a need.
    if hasattr(model, "probabilities"):
        if hasattr(model, "windowed") and hasattr(model, "revision"):
            return model
        return FunctionClassifier(
            lambda pairs: model.probabilities([Pair(*pair) for pair in pairs]),
            display_name(model),
            getattr(model, "labels", labels),
        )
    if callable(model):
        return FunctionClassifier(model, display_name(model), labels)
    raise InputError(
        f"{reprlib.repr(model)} is not a model. Give a path, a name on Hugging Face, a function "
        "or a Classifier."
    )
