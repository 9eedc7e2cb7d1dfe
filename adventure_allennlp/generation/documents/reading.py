"""Documents as they come: files, folders of them, and the sources in a log."""

import os
from collections.abc import Iterable, Iterator, Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from more_itertools import always_iterable, unique_everseen

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath, format_suffix, read_pieces
from adventure_allennlp.pairs import Pair, read_pairs
from adventure_allennlp.pairs.writing import TABLES

_TEXTS = (".txt", ".md", ".markdown", ".html", ".htm")
_LOGS = (".jsonl", ".json", *TABLES)


class Document(NamedTuple):
    name: str
    text: str


def read_documents(
    paths: StrPath | Iterable[StrPath],
    *,
    columns: Mapping[str, str] | None = None,
    encoding: str = "utf-8",
) -> Iterator[Document]:
    """Each distinct text once. A row of a log gives its passages as one text."""
    found = (
        each
        for given in _as_paths(paths)
        for path in files_in(given)
        # A name has no more of an absolute path than the last part that was given.
        for name in [path.relative_to(given.parent) if path.is_absolute() else path]
        for each in _read(path, str(name), columns, encoding)
    )
    return unique_everseen(found, lambda each: sha256(ascii(each.text).encode()).digest())


def files_in(paths: StrPath | Iterable[StrPath]) -> list[Path]:
    """Of a folder, its text, Markdown and HTML files at any depth, but for hidden ones."""
    files = []
    for path in _as_paths(paths):
        inside = [
            each
            for each in sorted(path.rglob("*"))
            if format_suffix(each) in _TEXTS and each.is_file()
            if not any(part.startswith(".") for part in each.relative_to(path).parts)
        ]
        if path.is_dir() and not inside:
            raise InputError(f"{path} holds no documents. They end in {', '.join(_TEXTS)}.")
        files += inside or [path]
    return files


def is_log(path: Path) -> bool:
    return format_suffix(path) in _LOGS or str(path) == "-"


def read_log(path: Path, columns: Mapping[str, str] | None, encoding: str) -> Iterator[Pair]:
    options: dict[str, Any] = {"labelled": False, "strict_labels": False, "answers": True}
    return read_pairs(str(path), columns=columns, encoding=encoding, **options)


def _as_paths(paths: StrPath | Iterable[StrPath]) -> Iterator[Path]:
    return (Path(path).expanduser() for path in always_iterable(paths, (str, os.PathLike)))


def _read(
    path: Path, name: str, columns: Mapping[str, str] | None, encoding: str
) -> Iterator[Document]:
    suffix = format_suffix(path)
    if is_log(path):
        for pair in read_log(path, columns, encoding):
            yield Document(f"{name}:{pair.line}", pair.premise)
    elif suffix in (*_TEXTS, ""):
        text = "".join(piece for _, piece in read_pieces(path, encoding))
        yield Document(name, text.removeprefix("\ufeff"))
    else:
        raise InputError(
            f"{path} is not read as a document. Save its text as one of {', '.join(_TEXTS)}."
        )
