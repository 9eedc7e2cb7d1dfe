"""The model to be hardened. Its files are only ever read."""

import os
import reprlib
import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from safetensors.torch import load_file
from transformers import AutoTokenizer

from adventure_allennlp.classifiers import Classifier, display_name, load_classifier
from adventure_allennlp.classifiers.checkpoint import Checkpoint
from adventure_allennlp.classifiers.labels import own_labels
from adventure_allennlp.classifiers.naming import Kind, kind_of
from adventure_allennlp.classifiers.transformer import from_torch
from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Label


@dataclass(frozen=True)
class Source:
    name: str
    # This stands for the same weights in another process.
    pinned: str
    labels: list[Label]
    device: str

    @classmethod
    def named(cls, model: Any, labels: Any, device: str) -> "Source":
        is_name = isinstance(model, str | os.PathLike)
        is_transformers = is_name and kind_of(model) in (Kind.HUB, Kind.FOLDER)
        if not is_transformers or (checkpoint := Checkpoint(os.fspath(model))).is_onnx_only:
            raise InputError(
                f"{model if is_name else reprlib.repr(model)} cannot be hardened. Give a Hugging "
                "Face name, or a folder from `save_pretrained` with torch weights. For an archive, "
                "train again with the `adventure` callback."
            )
        if checkpoint.is_sigmoid:
            raise InputError(
                f"{model} has a sigmoid head. Give a model whose classes share a softmax."
            )
        if checkpoint.format:
            raise InputError(f"{model} reads a prompt of its own. Give a plain NLI classifier.")
        labels = load_classifier(model, labels=labels, device=device).labels
        if checkpoint.revision:
            return cls(
                checkpoint.source, f"{checkpoint.source}@{checkpoint.revision}", labels, device
            )
        return cls(display_name(model), checkpoint.source, labels, device)

    @cached_property
    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.pinned)

    def classifier(self, weights: Path | None = None, share: float = 1) -> Classifier:
        """The model as it is, or moved `share` of the way to the `weights` of a round."""
        labels = None if self._names_itself else self.labels
        return from_torch(self.checkpoint, self._model(weights, share), labels, self.device)

    def save(self, folder: Path, weights: Path, share: float, cut: float | None) -> None:
        """Write the model with these `weights`, and any `cut`, as `transformers` would."""
        model = self._model(weights, share)
        vars(model.config).pop("check_threshold", None)  # It suited the source's weights.
        if cut is not None:
            model.config.check_threshold = cut
        if model.config.pad_token_id == -1:  # Our stand-in for none.
            model.config.pad_token_id = None
        if not self._names_itself:
            model.config.id2label = dict(enumerate(map(str, self.labels)))
            model.config.label2id = {str(label): i for i, label in enumerate(self.labels)}
        model.save_pretrained(folder)
        for file in folder.glob("*.safetensors"):  # They come readable by their owner alone.
            shutil.copymode(folder / "config.json", file)
        # Not the checkpoint's, which has settings of ours.
        AutoTokenizer.from_pretrained(
            self.checkpoint.source, revision=self.checkpoint.revision, trust_remote_code=False
        ).save_pretrained(folder)

    @property
    def _names_itself(self) -> bool:
        return own_labels(self.checkpoint.class_names) == self.labels

    def _model(self, weights: Path | None, share: float) -> Any:
        model = self.checkpoint.load_model()
        for name, trained in (load_file(weights) if weights else {}).items():
            model.get_parameter(name).data.lerp_(trained, share)
        return model
