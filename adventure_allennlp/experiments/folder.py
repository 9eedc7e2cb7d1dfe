"""What a run keeps on disk."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from adventure_allennlp.files import safe_output


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @classmethod
    def within(cls, directory: Path, key: str) -> "RunFolder":
        return cls(directory / "runs" / key)

    @property
    def model(self) -> Path:
        """AllenNLP's serialization directory."""
        return self.path / "model"

    @property
    def archive(self) -> Path:
        return self.model / "model.tar.gz"

    @property
    def log(self) -> Path:
        return self.path / "log.txt"

    def result(self) -> dict[str, Any]:
        """`training` once that has finished, `scores` by set key, and the last `error` if any.

        An archive alone proves nothing, since AllenNLP writes one on Ctrl-C too.
        """
        path = self.path / "result.json"
        return json.loads(path.read_bytes()) if path.exists() else {"scores": {}}

    def save(self, result: dict[str, Any]) -> None:
        with safe_output(self.path / "result.json") as file:
            json.dump(result, file, indent=2)
