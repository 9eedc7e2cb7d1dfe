"""The model's folder, which holds none of the user's text, and the private one beside it."""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from adventure_allennlp.classifiers import local_files
from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath, safe_output
from adventure_allennlp.harden.settings import Settings


class Folder:
    """All that a run writes stays in `run` until its model is whole."""

    def __init__(self, path: StrPath) -> None:
        self.path = Path(path).expanduser()
        self.summary = self.path / "harden.json"
        self.private = Path(os.path.abspath(self.path) + ".private")
        self.run = self.private / "run"
        self.draft, self.private_draft = self.run / "draft", self.run / "private"
        self._request = self.private_draft / "request.json"

    @property
    def has_model(self) -> bool:
        return (self.path / "config.json").exists() and self.summary.exists()

    @property
    def is_under_way(self) -> bool:
        return self.path.exists() and self._request.exists()

    def round(self, number: int) -> Path:
        return self.run / f"round_{number}.safetensors"

    def check(self, model: StrPath, settings: Settings) -> None:
        """Refuse a folder in which anything could be lost."""
        homes = {file.parent.resolve() for file in local_files(model)}
        if any(self.path.resolve().is_relative_to(home) for home in homes):
            raise InputError(f"{self.path} is in the source model's folder. Name a new folder.")
        if any(home.is_relative_to(self.private.resolve()) for home in homes):
            raise InputError(f"The source model is in {self.private}. Name a new folder.")
        if not (self.has_model or self.is_under_way):
            _require_empty(self.path)
        elif not (settings.recover or settings.force):
            advice = "add --recover to go on with it, " if self.is_under_way else ""
            raise InputError(
                f"{self.path} already holds a run. Name a new folder, {advice}or add --force."
            )
        if not (self.private / ".gitignore").exists():
            _require_empty(self.private)

    def require_same(self, request: dict[str, str]) -> None:
        """Stop unless the run that is under way, or else the finished one, had this request."""
        file = self._request if self.is_under_way else self.private / self._request.name
        earlier = read_json(file) if file.exists() and self.path.exists() else request
        if changed := [
            name for name, value in request.items() if earlier.get(name, value) != value
        ]:
            raise InputError(
                f"The run in {self.path} began with another value for: {', '.join(changed)}. "
                "Repeat its command with --recover, or name a new folder."
            )

    @contextmanager
    def claimed(self, request: dict[str, str], resume: bool) -> Iterator[None]:
        self.private.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self.private / ".gitignore").write_text("# These files quote your text.\n*\n")
        try:
            lock = FileLock(self.private / "lock").acquire(blocking=False)
        except Timeout:
            raise InputError(f"{self.path} is in use by another run. Wait for it.") from None
        with lock:
            if not resume:
                shutil.rmtree(self.run, ignore_errors=True)
            for folder in (self.path, self.private_draft):
                folder.mkdir(parents=True, exist_ok=True)
            write_json(request, self._request)
            yield

    def publish(self) -> None:
        """Put the drafts in an earlier run's place, and delete the checkpoints."""
        # Release 0.1 kept the last two, which quote the user's text, with the model.
        earlier = [*local_files(self.path), self.path / "training", self.path / "report.html"]
        for file in filter(Path.exists, earlier):
            (self.private / "replaced").mkdir(exist_ok=True)
            shutil.move(file, self.private / "replaced" / file.name)
        # transformers knows a model by its config.
        for file in sorted(self.draft.iterdir(), key=lambda file: file.name == "config.json"):
            shutil.move(file, self.path / file.name)
        for file in list(self.private_draft.iterdir()):
            file.replace(self.private / file.name)
        shutil.rmtree(self.run)


def _require_empty(path: Path) -> None:
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise InputError(f"{path} is a file, or holds other files. Name a new folder.")


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def write_json(value: object, path: Path) -> None:
    with safe_output(path) as file:
        file.write(json.dumps(value, indent=2) + "\n")
