"""Reading users' text files, and writing files that appear whole or not at all."""

import errno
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
from typing import Any, BinaryIO, TextIO

from adventure_allennlp.errors import InputError
from adventure_allennlp.public_data.catalogue import dataset_with

StrPath = str | os.PathLike[str]

MAX_LINE_LENGTH = 1_000_000
# In a row. A spreadsheet may save all of its 1,048,576 empty rows.
MAX_BLANK_LINES, MAX_BLANK_CHARACTERS = 1_100_000, 50_000_000
STANDARD_OUTPUT = "-"
RETROFITTED_VECTORS = "runs/retrofitted.txt"

# Undecodable bytes arrive as lone surrogates. NUL means UTF-16, or a file that is not text.
_NOT_TEXT = re.compile("[\0\udc80-\udcff]")
_SIGNATURES = {
    "Parquet": rb"PAR1\x15",
    "xlsx or zip": rb"PK\x03\x04",
    "gzip": rb"\x1f\x8b",
    "bz2": rb"BZh\d1AY&SY",
    "xz": rb"\xfd7zXZ",
    "Zstandard": rb"\x28\xb5\x2f\xfd",
    "7z": rb"7z\xbc\xaf",
    "tar": rb".{257}ustar[\0 ]",
    "xls or Word": rb"\xd0\xcf\x11\xe0",
    "Arrow or Feather": rb"ARROW1\0|\xff\xff\xff\xff",
    "PDF": rb"%PDF-\d",
}
_NOT_TEXT_SUFFIXES = (
    *(".parquet", ".xlsx", ".xls", ".ods", ".arrow", ".feather"),
    *(".zip", ".bz2", ".xz", ".zst", ".7z"),
)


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
    blank_lines = blank_characters = 0
    try:
        with _open_text(path, encoding) as file:
            while piece := file.readline(MAX_LINE_LENGTH + 1):
                if (not piece.isascii() or "\0" in piece) and _NOT_TEXT.search(piece):
                    raise UnicodeError
                if piece.lstrip(" \t\n,;\ufeff"):
                    blank_lines = blank_characters = 0
                else:
                    blank_lines, blank_characters = blank_lines + 1, blank_characters + len(piece)
                    if blank_lines > MAX_BLANK_LINES or blank_characters > MAX_BLANK_CHARACTERS:
                        raise InputError(
                            f"{path}, line {number}: the blank lines up to here pass the limit of "
                            f"{MAX_BLANK_LINES:,} lines or {MAX_BLANK_CHARACTERS:,} characters in "
                            "a row. Check that it is the right file, or remove them."
                        )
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


def binary_format(path: StrPath) -> str | None:
    """The format that a file's first bytes name, if it is not text. A pipe is not looked at."""
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return None
    with open(path, "rb") as file:
        return _format_of(file.read(512))


@contextmanager
def damage_named(path: StrPath, what: str) -> Iterator[None]:
    """For reading a binary format, whose library may raise anything at a damaged file."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        reason = " ".join(str(error).split())[:200] or type(error).__name__
        raise InputError(
            f"{path} cannot be read as {what}: {reason}. Get the file again, or save it anew."
        ) from None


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


def is_gzip_name(path: StrPath) -> bool:
    return os.fspath(path).lower().endswith(".gz")


@contextmanager
def safe_output(path: StrPath | None, inputs: Iterable[StrPath] = ()) -> Iterator[TextIO]:
    """Write UTF-8 text to `path`, whole or not at all, and never over one of `inputs`.

    A name that ends in `.gz` is gzipped. `None` and `-` are standard output.
    """
    if path is None or path == STANDARD_OUTPUT:
        yield sys.stdout
        sys.stdout.flush()
        return
    if (suffix := format_suffix(path)) in _NOT_TEXT_SUFFIXES:
        ending = suffix + ".gz" * is_gzip_name(path)
        raise InputError(f"{path}: this output cannot be written as {ending}. Use another ending.")
    with (
        safe_binary_output(path, inputs) as binary,
        io.TextIOWrapper(binary, encoding="utf-8", newline="") as text,
    ):
        yield text


@contextmanager
def safe_binary_output(path: StrPath, inputs: Iterable[StrPath] = ()) -> Iterator[BinaryIO]:
    """`safe_output` for bytes."""
    with draft_of(path, inputs) as draft, io.BufferedWriter(_Output(draft, path)) as file:
        if is_gzip_name(path):
            # With no name or time in the header, the same content gives the same bytes.
            with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as zipped:
                yield zipped  # type: ignore[misc]
        else:
            yield file


class _Output(io.FileIO):
    """A failed write names no file, and the draft's own name would mean nothing to the user."""

    def __init__(self, draft: Path, path: StrPath) -> None:
        super().__init__(draft, "wb")
        self._path = os.fspath(path)

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError as error:
            error.filename = self._path
            raise


def full_disk(error: BaseException | None) -> OSError | None:
    """The error that says a disk is full, if it is `error` or led to it."""
    while error is not None:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            return error
        error = error.__context__
    return None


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
    if path.exists() and not path.is_file() and not path.is_dir():
        yield path  # A pipe or a device cannot be replaced.
        return
    # `nodir/../in.csv` does not exist, but what it resolves to does.
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file to write.")
    if target.exists() and not target.is_file():
        yield target
        return
    if target.exists() and any(target.samefile(file) for file in _files_of(inputs)):
        raise InputError(f"{path} is also an input, and would be lost. Write to another file.")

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


def _files_of(inputs: Iterable[StrPath]) -> Iterator[Path]:
    for path in (Path(os.path.expanduser(each)) for each in inputs):
        if path.is_dir():  # One that `datasets` saved.
            yield from (*path.glob("*.arrow"), *path.glob("state.json"), *path.glob("*_info.json"))
        elif path.exists():
            yield path


def summary_stream(*outputs: StrPath | None) -> TextIO:
    """Where a command prints for its reader: standard output, unless one of `outputs` has it."""
    return sys.stderr if STANDARD_OUTPUT in outputs else sys.stdout


def _format_of(start: bytes) -> str | None:
    return next((name for name, mark in _SIGNATURES.items() if re.match(mark, start, re.S)), None)


@contextmanager
def _open_text(path: StrPath, encoding: str) -> Iterator[TextIO]:
    with open(path, "rb") as file:
        binary = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(b"\x1f\x8b") else file
        if name := _format_of(binary.peek(512)):
            raise InputError(
                f"{path} is in the {name} format{', gzipped' * (binary is not file)}, and cannot "
                "be read as text. Unpack it, or save it as text such as CSV."
            )
        try:
            text = io.TextIOWrapper(binary, encoding=encoding, errors="surrogateescape")
        except LookupError:
            raise InputError(
                f"{encoding!r} is not an encoding. Use a name such as utf-8, cp1252 or utf-16."
            ) from None
        with text:
            yield text
