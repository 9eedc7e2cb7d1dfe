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
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, repeat
from pathlib import Path
from typing import BinaryIO, TextIO

from more_itertools import duplicates_everseen

from adventure_allennlp.errors import InputError
from adventure_allennlp.public_data.catalogue import DATASETS, files_of

StrPath = str | os.PathLike[str]
Lines = Iterable[tuple[int, str]]

MAX_LINE_LENGTH = 20_000_000  # An answer's sources may be whole books.
# In a row. A spreadsheet may save all of its 1,048,576 empty rows.
MAX_BLANK_LINES = 1_100_000
STANDARD_OUTPUT = "-"
RETROFITTED_VECTORS = "runs/retrofitted.txt"

_SHARDS = ("*.arrow", "*.parquet", "state.json", "*_info.json")
_NOT_TEXT_SUFFIXES = (
    *(".parquet", ".xlsx", ".xls", ".ods", ".arrow", ".feather"),
    *(".zip", ".bz2", ".xz", ".zst", ".7z"),
)


def read_text(path: StrPath) -> str:
    return "".join(piece for _, piece in read_pieces(path)).removeprefix("\ufeff")


def read_lines(path: StrPath, encoding: str = "utf-8") -> Iterator[tuple[int, str]]:
    """Yield each line's number and its text without the ending. The file may be gzipped."""
    return whole_lines(read_pieces(path, encoding), path)


def whole_lines(pieces: Lines, path: StrPath, endings: bool = False) -> Iterator[tuple[int, str]]:
    """Turn the output of `read_pieces` into lines, refusing one that is past the limit."""
    for number, piece in pieces:
        if len(line := piece.rstrip("\r\n")) > MAX_LINE_LENGTH:
            raise InputError(
                f"{path}, line {number}: the line is longer than the limit of "
                f"{MAX_LINE_LENGTH:,} characters. Put one record on each line."
            )
        yield number, (piece if endings else line).removeprefix("\ufeff")


def read_pieces(path: StrPath, encoding: str = "utf-8") -> Iterator[tuple[int, str]]:
    """Yield numbered lines with their endings. A line past the limit comes in several pieces."""
    number, blanks = 1, 0
    try:
        with open(path, "rb") as file:
            binary = gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
            text = io.TextIOWrapper(binary, encoding, newline="")
            while piece := text.readline(MAX_LINE_LENGTH + 2):
                if (blanks := blanks + 1 if piece.isspace() else 0) > MAX_BLANK_LINES:
                    raise InputError(
                        f"{path}, line {number}: over {MAX_BLANK_LINES:,} lines in a row are "
                        "blank. Check that it is the right file."
                    )
                yield number, piece
                number += piece.endswith(("\n", "\r"))
    except UnicodeError as error:
        if (suffix := format_suffix(path)) in _NOT_TEXT_SUFFIXES:
            problem = f"is in the {suffix[1:]} format, and cannot be read as text"
            raise InputError(f"{path} {problem}. Unpack it, or save it as CSV.") from None
        if isinstance(error, UnicodeDecodeError):  # Python decodes some lines ahead.
            number += error.object.count(b"\n", 0, error.start)
        raise InputError(
            f"{path}, line {number}: this is not {encoding} text. Unpack the file or save it as "
            "UTF-8 text, or name a pair file's encoding with --encoding (`encoding` in a config), "
            "such as cp1252 or utf-16."
        ) from None
    except LookupError:
        raise InputError(f"{encoding!r} is not an encoding, as utf-8 and cp1252 are.") from None
    except FileNotFoundError:
        raise missing_file(path) from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(
            f"{path}: the gzip data is damaged or cut short ({error}). Get the file again."
        ) from None
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None


@contextmanager
def damage_named(path: StrPath, what: str, advice: str = "Get the file again.") -> Iterator[None]:
    """For reading a binary format, whose library may raise anything at a damaged file."""
    try:
        yield
    except Exception as error:
        if isinstance(error, InputError) or full_disk(error):
            raise
        reason = " ".join(str(error).split())[:200] or type(error).__name__
        raise InputError(f"{path} cannot be read as {what}: {reason}. {advice}") from None


def missing_file(path: StrPath) -> InputError:
    """The error for a file that is not there, naming the command that makes it if one does."""
    location = Path(path)
    if location == Path(RETROFITTED_VECTORS):
        return InputError(f"{path}: no such file. Run `adventure retrofit`.")
    for name, dataset in DATASETS.items():
        if any(location.match(f"data/{file}") for file in files_of(dataset)):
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
        _refuse_an_input(Path("/dev/stdout"), "Standard output", inputs)
        yield sys.stdout
        sys.stdout.flush()
        return
    _require_text_name(path)
    with (
        safe_binary_output(path, inputs) as binary,
        io.TextIOWrapper(binary, encoding="utf-8", newline="") as text,
    ):
        yield text


@contextmanager
def safe_binary_output(path: StrPath, inputs: Iterable[StrPath] = ()) -> Iterator[BinaryIO]:
    """`safe_output` for bytes, in a file."""
    with draft_of(path, inputs) as draft, open(draft, "wb") as file:
        if is_gzip_name(path):
            # With no name or time in the header, the same content gives the same bytes.
            with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as zipped:
                yield zipped  # type: ignore[misc]
        else:
            yield file


@contextmanager
def draft_of(path: StrPath, inputs: Iterable[StrPath] = ()) -> Iterator[Path]:
    """An empty file beside `path`, which takes its place if the block succeeds."""
    # `nodir/../in.csv` does not exist, but what it resolves to does. A pipe resolves to nothing.
    target = Path(path if Path(path).is_fifo() else os.path.realpath(path))
    if target.is_dir():
        raise InputError(f"{path} is a folder. Give the name of a file to write.")
    if target.exists() and not target.is_file():
        yield target  # A pipe or a device cannot be replaced.
        return
    _refuse_an_input(target, path, inputs)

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
    except Exception as error:
        if full := full_disk(error):  # A failed write names no file.
            full.filename = full.filename or os.fspath(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def written(text: str, path: StrPath | None, inputs: Iterable[StrPath] = ()) -> str:
    """`text`, which is also written to `path` if there is one."""
    if path is not None:
        with safe_output(path, inputs) as file:
            file.write(text)
    return text


def partial_name(path: StrPath) -> str:
    """Where a stopped run leaves what it had: `out.partial.jsonl`."""
    return re.sub(r"(\.\w+)?(\.gz)?$", r".partial\g<0>", os.fspath(path), count=1, flags=re.I)


@contextmanager
def growing_output(path: StrPath | None) -> Iterator[Callable[[str], object]]:
    """Write text that a kill must not lose. It is in the partial file until the block succeeds."""
    if path is None:
        yield len
    elif path == STANDARD_OUTPUT or (os.path.exists(path) and not os.path.isfile(path)):
        with safe_output(path) as file:
            yield lambda text: print(text, end="", file=file, flush=True)
    else:
        partial, pack = Path(partial_name(path)), gzip.compress if is_gzip_name(path) else bytes
        modes = chain(["wb"], repeat("ab"))  # An earlier partial file stays until there is news.

        def write(text: str) -> None:
            with open(partial, next(modes)) as file:
                file.write(pack(text.encode()))

        yield write
        with draft_of(path) as draft:
            shutil.copyfile(partial, draft)
        partial.unlink()


class _Checked(Exception):
    """Leaves a draft without putting it in place."""


def check_outputs(
    outputs: Sequence[StrPath], inputs: Sequence[StrPath], text: bool = False
) -> None:
    """So that a bad path stops a command before its slow part. With `text`, none is a table."""
    for path in duplicates_everseen(outputs, key=os.path.realpath):
        raise InputError(f"{path} is named for two outputs. Name a file for each.")
    for path in outputs:
        if text:
            _require_text_name(path)
        _refuse_an_input(Path(partial_name(path)), partial_name(path), inputs)
        if path != STANDARD_OUTPUT:
            with suppress(_Checked), draft_of(path, inputs):
                raise _Checked


def _require_text_name(path: StrPath) -> None:
    if (suffix := format_suffix(path)) in _NOT_TEXT_SUFFIXES:
        ending = suffix + ".gz" * is_gzip_name(path)
        raise InputError(f"{path}: this output cannot be written as {ending}. Use another ending.")


def _refuse_an_input(target: Path, name: StrPath, inputs: Iterable[StrPath]) -> None:
    """Standard input is one too, and so are the shards of a data set that is a folder."""
    paths = [Path(os.path.expanduser(each)) for each in (*inputs, "/dev/stdin")]
    paths += [file for path in paths for names in _SHARDS for file in path.glob(names)]
    if target.is_file() and any(path.exists() and target.samefile(path) for path in paths):
        raise InputError(f"{name} is also an input, and would be lost. Write to another file.")


def full_disk(error: BaseException | None) -> OSError | None:
    """The error that says a disk is full, if it is `error` or led to it."""
    while error is not None:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            return error
        error = error.__context__
    return None


def summary_stream(*outputs: StrPath | None) -> TextIO:
    """Where a command prints for its reader: standard output, unless one of `outputs` has it."""
    return sys.stderr if STANDARD_OUTPUT in outputs else sys.stdout
