"""From whatever stands for a model to a `Classifier`."""

import os
import reprlib
from typing import Any

from adventure_allennlp.classifiers.chat import ChatClassifier
from adventure_allennlp.classifiers.classifier import Classifier
from adventure_allennlp.classifiers.function import FunctionClassifier
from adventure_allennlp.classifiers.labels import own_labels
from adventure_allennlp.classifiers.naming import Kind, display_name, kind_of
from adventure_allennlp.classifiers.users_code import NamedFunction
from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Pair
from adventure_allennlp.pairs.labels import LabelNames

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
    """Open an entailment model of any kind that docs/data.md lists. A `Classifier` is returned.

    `labels` names the classes in order. They replace a model's own names, unless
    `keep_own_labels`. `backend` is for Hugging Face models, and `overrides` for archives.
    """
    if backend not in BACKENDS:
        raise InputError(f"The backend {backend!r} is not one of {', '.join(BACKENDS)}.")
    if not isinstance(model, str | os.PathLike):
        return _from_object(model, labels, keep_own_labels)
    name, kind = os.fspath(model), kind_of(model)
    if overrides and kind is not Kind.ARCHIVE:
        raise InputError(f"--overrides changes an archive's config, and {name} is not an archive.")
    if kind is Kind.FUNCTION:
        return FunctionClassifier(NamedFunction(name), name, labels, keep_own_labels)
    if kind in (Kind.ARCHIVE, Kind.CHAT) and labels and not keep_own_labels:
        raise InputError(f"The model {name} names its own classes. Leave out --model-labels.")
    if kind is Kind.CHAT:
        return ChatClassifier(name)
    # The other kinds need libraries that take seconds to import, and may not be installed.
    if kind is Kind.ARCHIVE:
        from adventure_allennlp.predictors.nli import load_on_device

        return load_on_device(name, device, overrides)
    from adventure_allennlp.classifiers.checkpoint import Checkpoint
    from adventure_allennlp.classifiers.devices import torch_device
    from adventure_allennlp.classifiers.transformer import TransformerClassifier, from_torch

    checkpoint = Checkpoint(name)
    if keep_own_labels and own_labels(checkpoint.class_names):
        labels = None
    if backend == "torch" and kind is Kind.HUB:
        torch_device(device)  # Before the weights are fetched.
    if backend == "torch" and not checkpoint.is_onnx_only:
        return from_torch(checkpoint, checkpoint.load_model(), labels, device)
    from adventure_allennlp.classifiers.onnx_network import onnx_network

    return TransformerClassifier(checkpoint, onnx_network(checkpoint, device), labels, device)


def _from_object(model: Any, labels: LabelNames | str | None, keep_own: bool) -> Classifier:
    if labels and not keep_own and hasattr(model, "probabilities") and hasattr(model, "labels"):
        raise InputError(f"The model {display_name(model)} has its labels. Leave out `labels`.")
    if hasattr(model, "fits"):
        return model
    if hasattr(model, "probabilities"):
        return FunctionClassifier(
            lambda pairs: model.probabilities([Pair(*pair) for pair in pairs]),
            display_name(model),
            getattr(model, "labels", labels),
        )
    if callable(model):
        return FunctionClassifier(model, display_name(model), labels, keep_own)
    raise InputError(
        f"{reprlib.repr(model)} is not a model. Give a path, a name on Hugging Face, a function "
        "or a Classifier."
    )
