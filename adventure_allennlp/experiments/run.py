"""One run of a grid: what it is known by, and what it keeps on disk."""

import glob
import hashlib
import json
from dataclasses import asdict, dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from adventure_allennlp.files import safe_output
from adventure_allennlp.report.sets import SetFile

# How far a run has come.
STATUSES = ("done", "failed", "not scored", "unfinished", "not run", "not run (no data)")
DONE, FAILED, NOT_SCORED, UNFINISHED, NOT_RUN, NO_DATA = STATUSES


@dataclass(frozen=True)
class Run:
    """One config to train, and the sets to score its archive on."""

    row: str
    size: str
    seed: int
    config: dict[str, Any]
    sets: list[SetFile]
    directory: Path

    def __str__(self) -> str:
        return f"{self.row}, {self.size}, seed {self.seed}"

    @cached_property
    def folder(self) -> Path:
        """The same for runs that train alike, whichever spec they are in."""
        data = [self.config.get(key) for key in ("train_data_path", "validation_data_path")]
        key = _digest([self.config, [_file_digest(str(path)) for path in data]])
        return self.directory / "runs" / key

    @property
    def archive(self) -> Path:
        return self.folder / "model" / "model.tar.gz"

    def result(self) -> dict[str, Any]:
        """`training` once that has finished, `scores` by set key, and the last `error` if any."""
        path = self.folder / "result.json"
        return json.loads(path.read_bytes()) if path.exists() else {"scores": {}}

    def save(self, result: dict[str, Any]) -> None:
        with safe_output(self.folder / "result.json") as file:
            json.dump(result, file, indent=2)

    def record(self) -> dict[str, Any]:
        """Its entry in the experiment's JSON. `scores` is keyed by set name."""
        result = self.result()
        found = {each.name: result["scores"].get(set_key(each)) for each in self.sets}
        data = str(self.config.get("train_data_path"))
        has_data = "://" in data or Path(data).exists() or any(glob.glob(data))
        signs = all(found.values()), "error" in result, "training" in result, self.folder.exists()
        return {
            "row": self.row,
            "size": self.size,
            "seed": self.seed,
            "status": STATUSES[[*signs, has_data, True].index(True)],
            "error": result.get("error"),
            "archive": str(self.archive) if "training" in result else None,
            "training": result.get("training"),
            "scores": {name: scores for name, scores in found.items() if scores},
        }


def set_key(set_file: SetFile) -> str:
    """The same for sets that are scored alike."""
    return _digest([asdict(set_file), _file_digest(set_file.path)])


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


@cache
def _file_digest(path: str) -> str | None:
    if not Path(path).is_file():
        return None
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
