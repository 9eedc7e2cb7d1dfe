"""The options of every job that scores a user's files with a model."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from adventure_allennlp.pairs.labels import LabelNames


@dataclass(frozen=True, kw_only=True)
class ScoringSettings:
    labels: LabelNames | str | None = None
    device: str = "cpu"
    backend: str = "torch"
    columns: Mapping[str, str] | None = None
    label_names: LabelNames | None = None
    encoding: str = "utf-8"
    progress: bool = False

    @property
    def loading(self) -> dict[str, Any]:
        """The keywords of `load_classifier`."""
        return {"labels": self.labels, "device": self.device, "backend": self.backend}

    @property
    def reading(self) -> dict[str, Any]:
        """The keywords of `as_pairs`."""
        return {"columns": self.columns, "label_names": self.label_names, "encoding": self.encoding}
