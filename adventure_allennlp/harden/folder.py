"""The output folder. A model is there only once it is whole."""

import json
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath, safe_output


class Folder:
    def __init__(self, path: StrPath) -> None:
        self.path = Path(path).expanduser()
        self.summary = self.path / "harden.json"
        self.work = work = self.path / "training"
        self.request = work / "request.json"
        self.run = work / "run"
        self.draft = work / "draft"

    @property
    def is_finished(self) -> bool:
        return (self.path / "config.json").exists() and self.summary.exists()

    def round(self, number: int) -> Path:
        return self.run / f"round_{number}.safetensors"

    def sample(self, number: int) -> Path:
        return self.work / f"generated_round_{number}.jsonl"

    def check(self, model_files: Sequence[Path], recover: bool) -> None:
        """Refuse a folder in which anything could be lost."""
        homes = {file.parent.resolve() for file in model_files}
        if any(self.path.resolve().is_relative_to(home) for home in homes):
            raise InputError(f"{self.path} is in the source model's folder. Name a new folder.")
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path} is a file. Name a new folder.")
        if self.request.exists():
            if not recover:
                advice = "" if self.is_finished else ", or add --recover to go on with it"
                raise InputError(f"{self.path} already holds a run. Name a new folder{advice}.")
        elif set(self.path.rglob("*")) - {self.work, self.work / "lock"}:
            raise InputError(f"{self.path} holds other files. Name a new folder.")

    @contextmanager
    def claimed(self, request: dict[str, Any]) -> Iterator[None]:
        """Hold the folder for this request. After a mistake, the corrected command can have it."""
        is_new = not self.path.exists()
        self.work.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self.work / "lock").acquire(blocking=False)
        except Timeout:
            raise InputError(f"{self.path} is in use by another run. Wait for it.") from None
        with lock:
            is_first_try = not self.request.exists()
            if is_first_try:
                write_json(request, self.request)
            earlier = read_json(self.request)
            if changed := [name for name in request if request[name] != earlier.get(name)]:
                raise InputError(
                    f"The run in {self.path} began with another value for: {', '.join(changed)}. "
                    "Repeat its command with --recover, or name a new folder."
                )
            try:
                yield
            except InputError:
                if is_first_try and not self.run.exists():
                    shutil.rmtree(self.path if is_new else self.work)
                raise

    def publish(self) -> None:
        """Move the draft into place, and delete the checkpoints."""
        # transformers knows a model by its config.
        for file in sorted(self.draft.iterdir(), key=lambda file: file.name == "config.json"):
            file.replace(self.path / file.name)
        self.draft.rmdir()
        shutil.rmtree(self.run)


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def write_json(value: object, path: Path) -> None:
    with safe_output(path) as file:
        file.write(json.dumps(value, indent=2) + "\n")
