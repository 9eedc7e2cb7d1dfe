"""What the MODEL of a command stands for. Nothing here loads a model, or uses the network."""

import os
import re
from enum import Enum, auto
from pathlib import Path

from adventure_allennlp.files import StrPath, missing_file

_FUNCTION = re.compile(r"(.+\.py|[\w.]+):([^\W\d][\w.]*)")
_HUB_NAME = re.compile(r"(\w[\w.-]*(?:/\w[\w.-]*)?)(?:@(\S+))?")
_FILE_ENDINGS = (".gz", ".tgz", ".tar", ".onnx", ".th", ".json", ".jsonl", ".csv", ".tsv", ".py")


class Kind(Enum):
    ARCHIVE = auto()  # Or a run's folder.
    FOLDER = auto()  # Of Hugging Face's, with torch or ONNX weights.
    HUB = auto()
    FUNCTION = auto()
    CHAT = auto()


def kind_of(model: StrPath) -> Kind:
    """A path that exists comes first. One that does not, and can be nothing else, is an error."""
    name, path = os.fspath(model), Path(os.path.expanduser(model))
    if path.is_dir():
        is_transformers = not (path / "vocabulary").exists() and (
            b'"model_type"' in _config(path) or any(path.glob("*.onnx"))
        )
        return Kind.FOLDER if is_transformers else Kind.ARCHIVE
    if path.exists():
        return Kind.FOLDER if path.suffix == ".onnx" else Kind.ARCHIVE
    if re.fullmatch(r"openai:\S+", name):
        return Kind.CHAT
    if _FUNCTION.fullmatch(name):
        return Kind.FUNCTION
    if isinstance(model, str) and _HUB_NAME.fullmatch(name) and not name.endswith(_FILE_ENDINGS):
        return Kind.HUB
    raise missing_file(model)


def display_name(model: object) -> str:
    """A short name, for a table's heading."""
    if not isinstance(model, str | os.PathLike):
        return getattr(model, "__name__", None) or getattr(model, "name", type(model).__name__)
    kind, name = kind_of(model), os.fspath(model)
    if kind is Kind.FUNCTION:
        return name.rpartition(":")[2]
    if kind is Kind.CHAT:
        return name.partition(":")[2]
    if kind is Kind.HUB:
        repository, at, revision = name.partition("@")
        return (
            repository.rpartition("/")[2]
            + at
            + re.sub(r"^([0-9a-f]{7})[0-9a-f]{33}$", r"\1", revision)
        )
    path = Path(os.path.abspath(os.path.expanduser(name)))
    # These are called the same everywhere, so the folder says more.
    named = path.parent if path.name in ("model.tar.gz", "model.onnx") else path
    return named.name.removesuffix(".tar.gz").removesuffix(".onnx")


def local_files(model: object) -> list[Path]:
    """The files that a model is made of, which no output may replace."""
    if not isinstance(model, str | os.PathLike):
        return []
    kind, path = kind_of(model), Path(os.path.expanduser(model))
    if kind is Kind.FUNCTION:
        module = os.fspath(path).rpartition(":")[0]
        stem = module.removesuffix(".py") if module.endswith(".py") else module.replace(".", "/")
        return [file for file in (Path(f"{stem}.py"), Path(stem, "__init__.py")) if file.exists()]
    if kind is Kind.HUB or not path.exists():
        return []
    if kind is Kind.ARCHIVE and not path.is_dir():
        return [path, *(local_files(path.parent) if (path.parent / "vocabulary").is_dir() else [])]
    # Not every file: users keep reports and predictions beside a model, and write them again.
    patterns = (
        *("*config.json", "meta.json", "*.tar.gz", "*.th", "vocabulary/*"),
        *("*.safetensors", "*.bin", "*.index.json", "*.onnx*", "onnx/*"),
        *("tokenizer*", "vocab.*", "merges.txt", "*.model", "*_tokens*.json"),
    )
    folder = path if path.is_dir() else folder_of(path)
    return sorted({file for pattern in patterns for file in folder.glob(pattern)})


def folder_of(onnx_file: Path) -> Path:
    """Where an ONNX file's config and tokenizer are: beside it or, as on the Hub, one level up."""
    folder = onnx_file.absolute().parent
    return folder.parent if folder.name == "onnx" and not _config(folder) else folder


def _config(folder: Path) -> bytes:
    path = folder / "config.json"
    return path.read_bytes() if path.is_file() else b""
