"""Reading users' text files, and writing files that appear whole or not at all."""

import gzip
import io
import os
import re
import secrets
import shlex
import shutil
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO, TextIO

from adventure_allennlp.errors import InputError
from adventure_allennlp.public_data.catalogue import dataset_with

StrPath = str | os.PathLike[str]

MAX_LINE_LENGTH = 1_000_000
STANDARD_OUTPUT = "-"
RETROFITTED_VECTORS = "runs/retrofitted.txt"

# Undecodable bytes arrive as lone surrogates. NUL means UTF-16, or a file that is not text.
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")


def read_lines(path: StrPath, encoding: str = "utf-8") -> Iterator[tuple[int, str]]:
    """Yield each line's number and its text without the ending. The file may be gzipped."""
    return whole_lines(read_pieces(path, encoding), path)


def whole_lines(pieces: Iterable[tuple[int, str]], path: StrPath) -> Iterator[tuple[int, str]]:
    """Turn the output of `read_pieces` into lines, refusing one that is past the limit."""
    for number, piece in pieces:
        line = piece.removesuffix("\n")
        if len(line) > MAX_LINE_LENGTH:
            raise InputError(
                f"{path}, line {number}: the line is longer than the limit of "
                f"{MAX_LINE_LENGTH:,} characters. Put one record on each line."
            )
        yield number, line.removeprefix("\ufeff")


def read_pieces(path: StrPath, encoding: str = "utf-8") -> Iterator[tuple[int, str]]:
    """Yield numbered lines with their endings. A line past the limit comes in several pieces."""
    number = 1
    try:
        with _open_text(path, encoding) as file:
            while piece := file.readline(MAX_LINE_LENGTH + 1):
                if (not piece.isascii() or "\0" in piece) and _NOT_TEXT.search(piece):
                    raise UnicodeError
                yield number, piece
                number += piece.endswith("\n")
    except UnicodeError:
        raise InputError(
            f"{path}, line {number}: this is not {encoding} text. Save the file as UTF-8 text, "
            "or name a pair file's encoding with --encoding (`encoding` in a config), "
            "such as cp1252 or utf-16."
        ) from None
    except FileNotFoundError:
        raise missing_file(path) from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(
            f"{path}: the gzip data is damaged or cut short ({error}). Get the file again."
        ) from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None


def missing_file(path: StrPath) -> InputError:
    """The error for a file that is not there, naming the command that makes it if one does."""
    location = Path(path)
    if location == Path(RETROFITTED_VECTORS):
        return InputError(f"{path}: no such file. Run `adventure retrofit`.")
    if location.parts[-3:-2] == ("data",) and (name := dataset_with("/".join(location.parts[-2:]))):
        folder = location.parents[1]
        option = "" if folder == Path("data") else f" --data-dir {shlex.quote(str(folder))}"
        return InputError(f"{path}: no such file. Run `adventure fetch {name}{option}`.")
    where = "" if location.is_absolute() else f", which is relative to {Path.cwd()}"
    return InputError(f"{path}: no such file. Check the path{where}.")


def format_suffix(path: StrPath) -> str:
    """The suffix that names a file's format: `.csv` for `Pairs.CSV.gz`."""
    return Path(os.fspath(path).lower().removesuffix(".gz")).suffix


@contextmanager
def safe_output(path: StrPath | None, inputs: Iterable[StrPath] = ()) -> Iterator[TextIO]:
    """Write UTF-8 text to `path`, whole or not at all, and never over one of `inputs`.

    A name that ends in `.gz` is gzipped. `None` and `-` are standard output.
    """
    if path is None or path == STANDARD_OUTPUT:
        yield sys.stdout
        sys.stdout.flush()
        return
    with (
        safe_binary_output(path, inputs) as binary,
        io.TextIOWrapper(binary, encoding="utf-8", newline="") as text,
    ):
        yield text


@contextmanager
def safe_binary_output(path: StrPath, inputs: Iterable[StrPath] = ()) -> Iterator[BinaryIO]:
    """`safe_output` for bytes."""
    with draft_of(path, inputs) as draft, open(draft, "wb") as file:
        if os.fspath(path).lower().endswith(".gz"):
            # With no name or time in the header, the same content gives the same bytes.
            with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as zipped:
                yield zipped  # type: ignore[misc]
        else:
            yield file


@contextmanager
def draft_of(path: StrPath, inputs: Iterable[StrPath] = ()) -> Iterator[Path]:
    """An empty file beside `path`, which takes its place if the block succeeds."""
    if path == STANDARD_OUTPUT:
        with TemporaryDirectory() as folder, open(Path(folder, "draft"), "x+b") as file:
            yield Path(file.name)
            sys.stdout.flush()
            shutil.copyfileobj(file, sys.stdout.buffer)
        return
    path = Path(path)
    if path.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file to write.")
    if path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
        yield path
        return
    if path.exists() and any(os.path.exists(other) and path.samefile(other) for other in inputs):
        raise InputError(f"{path} is also an input, and would be lost. Write to another file.")

    target = path.resolve()
    draft = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        draft.touch(exist_ok=False)
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}.") from None
    try:
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def summary_stream(*outputs: StrPath | None) -> TextIO:
    """Where a command prints for its reader: standard output, unless one of `outputs` has it."""
    return sys.stderr if STANDARD_OUTPUT in outputs else sys.stdout


@contextmanager
def _open_text(path: StrPath, encoding: str) -> Iterator[TextIO]:
    with open(path, "rb") as file:
        binary = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
        try:
            text = io.TextIOWrapper(binary, encoding=encoding, errors="surrogateescape")
        except LookupError:
            raise InputError(
                f"{encoding!r} is not an encoding. Use a name such as utf-8, cp1252 or utf-16."
            ) from None
        with text:
            yield text
