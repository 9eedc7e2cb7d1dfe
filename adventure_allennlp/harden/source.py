"""The model to be hardened. Its files are only ever read."""

import os
import reprlib
import shutil
from pathlib import Path
from typing import Any

from adventure_allennlp.classifiers import Classifier, display_name, load_classifier
from adventure_allennlp.classifiers.checkpoint import Checkpoint
from adventure_allennlp.classifiers.labels import own_labels
from adventure_allennlp.classifiers.naming import Kind, kind_of
from adventure_allennlp.classifiers.transformer import from_torch
from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs.labels import LabelNames


class Source:
    def __init__(self, model: Any, labels: LabelNames | str | None, device: str) -> None:
        is_name = isinstance(model, str | os.PathLike)
        is_transformers = is_name and kind_of(model) in (Kind.HUB, Kind.FOLDER)
        if not is_transformers or (checkpoint := Checkpoint(os.fspath(model))).is_onnx_only:
            raise InputError(
                f"{model if is_name else reprlib.repr(model)} cannot be hardened. Give a Hugging "
                "Face name, or a folder from `save_pretrained` with torch weights. For an archive, "
                "train again with the `adventure` callback."
            )
        self.checkpoint, self.device = checkpoint, device
        self.hub_name = checkpoint.source if checkpoint.revision else None
        self.name = self.hub_name or display_name(model)
        # This stands for the same weights in any folder, and on a later day.
        self.pinned = (
            f"{self.hub_name}@{checkpoint.revision}"
            if self.hub_name
            else str(Path(checkpoint.source).resolve())
        )
        self.labels = load_classifier(model, labels=labels, device=device).labels

    def classifier(self, weights: Path | None = None) -> Classifier:
        """The model as it is, or with the `weights` of a round of training."""
        return from_torch(self.checkpoint, self._model(weights), self.labels, self.device)

    def save(self, weights: Path, folder: Path) -> None:
        """Write the model with these `weights`, as `transformers` would."""
        from transformers import AutoTokenizer

        model = self._model(weights)
        if model.config.pad_token_id == -1:  # Our stand-in for none.
            model.config.pad_token_id = None
        if not self._names_itself:
            model.config.id2label = dict(enumerate(map(str, self.labels)))
            model.config.label2id = {str(label): i for i, label in enumerate(self.labels)}
        model.save_pretrained(folder, safe_serialization=True)
        for file in folder.glob("*.safetensors"):  # They come readable by their owner alone.
            shutil.copymode(folder / "config.json", file)
        # Not the checkpoint's, which has settings of ours.
        AutoTokenizer.from_pretrained(
            self.checkpoint.source, revision=self.checkpoint.revision, trust_remote_code=False
        ).save_pretrained(folder)

    @property
    def _names_itself(self) -> bool:
        return own_labels(self.checkpoint.class_names) == self.labels

    def _model(self, weights: Path | None) -> Any:
        from safetensors.torch import load_file

        model = self.checkpoint.load_model().float()
        if weights and model.load_state_dict(load_file(weights), strict=False).unexpected_keys:
            raise InputError(f"{weights} is not from {self.name}. Start again in a new folder.")
        return model
