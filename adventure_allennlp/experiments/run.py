"""One run of a grid: what it is known by, and what it keeps on disk."""

import glob
import hashlib
import json
from dataclasses import asdict, dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from adventure_allennlp.files import written
from adventure_allennlp.repairs.configs import named_files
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
        # Test data trains only a vocabulary, and a cache of role tags changes no result.
        counts_test = "test" in self.config.get("datasets_for_vocab_creation", ["test"])
        unused = ("cache",) if counts_test else ("cache", "test_data_path")
        files = [path for key, path in named_files(self.config) if not key.endswith(unused)]
        key = _digest([self.config, list(map(_file_digest, files))])
        return self.directory / "runs" / key

    @property
    def archive(self) -> Path:
        return self.folder / "model" / "model.tar.gz"

    def result(self) -> dict[str, Any]:
        """`training` once that has finished, `scores` by set key, and the last `error` if any."""
        path = self.folder / "result.json"
        return json.loads(path.read_bytes()) if path.exists() else {"scores": {}}

    def save(self, result: dict[str, Any]) -> None:
        written(json.dumps(result, indent=2), self.folder / "result.json")

    def record(self) -> dict[str, Any]:
        """Its entry in the experiment's JSON. It has no path of the machine, and quotes no data."""
        result = self.result()
        found = {each.name: result["scores"].get(set_key(each)) for each in self.sets}
        data = str(self.config.get("train_data_path"))
        has_data = "://" in data or Path(data).exists() or any(glob.glob(data))
        signs = all(found.values()), "error" in result, "training" in result, self.folder.exists()
        archive = self.archive.relative_to(self.directory if self.directory.is_absolute() else "")
        return {
            "row": self.row,
            "size": self.size,
            "seed": self.seed,
            "status": STATUSES[[*signs, has_data, True].index(True)],
            "error": result["error"].partition(":")[0] if "error" in result else None,
            "archive": str(archive) if "training" in result else None,
            "training": result.get("training"),
            "scores": {name: scores for name, scores in found.items() if scores},
        }


def set_key(set_file: SetFile) -> str:
    """The same for sets that are scored alike."""
    files = named_files({"path": set_file.path})
    return _digest([asdict(set_file), *(_file_digest(path) for _, path in files)])


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def _file_digest(path: Path) -> str:
    status = path.stat()
    return _content_digest(path.resolve(), status.st_size, status.st_ctime_ns, status.st_mtime_ns)


@cache
def _content_digest(path: Path, *_: int) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
