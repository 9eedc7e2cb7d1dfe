"""Telling one tagger from another."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath

HOW_TO_TRAIN = "adventure train training_configs/srl/tagger.jsonnet -s runs/srl/tagger"


@dataclass(frozen=True, slots=True)
class TaggerId:
    """A tagger is known by its archive's checksum, so it can be moved or renamed."""

    path: str = field(compare=False)
    sha256: str

    @classmethod
    def of(cls, tagger: StrPath) -> "TaggerId":
        archive = archive_file(tagger)
        if not archive.is_file():
            raise InputError(
                f"{archive}: no such SRL tagger. Check the path, which is relative to "
                f"{Path.cwd()}, or train one with `{HOW_TO_TRAIN}`."
            )
        with open(archive, "rb") as file:
            return cls(str(archive), hashlib.file_digest(file, "sha256").hexdigest())

    def __str__(self) -> str:
        return f"{self.path} (SHA-256 {self.sha256[:12]})"


def archive_file(tagger: StrPath) -> Path:
    """A training run's folder stands for the archive in it."""
    path = Path(tagger)
    return path / "model.tar.gz" if path.is_dir() else path
