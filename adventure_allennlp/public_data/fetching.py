"""Downloading a data set into the data folder."""

import gzip
import hashlib
import random
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

import requests

from adventure_allennlp.display import progress_bar
from adventure_allennlp.errors import InputError
from adventure_allennlp.files import read_lines, safe_binary_output, safe_output
from adventure_allennlp.pairs import read_pairs, write_pairs
from adventure_allennlp.public_data.catalogue import Dataset, Download, Excerpt, Sample

TIMEOUT_SECONDS = 30.0
_SAMPLE_SEED = 13


def fetch(dataset: Dataset, folder: Path) -> Iterator[Path]:
    """Write the data set's files that `folder` lacks, and yield each. None is overwritten."""
    for download in dataset.downloads:
        missing = {name: m for name, m in download.files.items() if not (folder / name).exists()}
        if missing:
            folder.mkdir(parents=True, exist_ok=True)
            # Beside the data, since the system's temporary folder may be too small for GloVe.
            with TemporaryDirectory(prefix=".fetch-", dir=folder) as scratch:
                file = _download(download, scratch)
                for name, member in missing.items():
                    _unpack(file, member, folder / name, download)
                    yield folder / name
    for name, recipe in dataset.derived.items():
        if not (folder / name).exists():
            _derive(recipe, folder / recipe.source, folder / name)
            yield folder / name


def _download(download: Download, scratch: str) -> Path:
    path = Path(scratch, "download")
    try:
        # The timeout is on each wait for the server, not on the whole download.
        with requests.get(download.url, stream=True, timeout=TIMEOUT_SECONDS) as response:
            response.raise_for_status()
            size = response.headers.get("Content-Length", "")
            total = int(size) >> 20 if size.isdecimal() else None
            with safe_binary_output(path) as output:
                for part in progress_bar(response.iter_content(1 << 20), unit="MB", total=total):
                    output.write(part)
    except requests.RequestException as error:
        raise InputError(
            f"{download.url} could not be downloaded: {_reason(error)}. {_what_to_do(download)}"
        ) from None
    if download.checksum:
        algorithm, _, expected = download.checksum.partition(":")
        with open(path, "rb") as file:
            found = hashlib.file_digest(file, algorithm).hexdigest()
        if found != expected:
            raise InputError(
                f"{download.url} has the {algorithm} {found}, not {expected}, so it was not kept. "
                "It was damaged on the way, or has changed. Try again."
            )
    return path


def _what_to_do(download: Download) -> str:
    return (
        f"{download.advice} Then put it in the data folder as {', '.join(download.files)}, and "
        "run this command again."
    )


def _reason(error: requests.RequestException) -> str:
    if (response := error.response) is not None and not response.ok:
        gone = response.status_code in (404, 410)
        return "the server has no such file" if gone else f"the server said {response.status_code}"
    if "timed out" in str(error):  # requests calls a stall in mid-download a ConnectionError.
        return f"the server said nothing for {TIMEOUT_SECONDS:g} seconds"
    return f"the connection failed ({error})"


def _unpack(file: Path, member: str | None, target: Path, download: Download) -> None:
    try:
        with ExitStack() as stack:
            source: IO[Any] | gzip.GzipFile = stack.enter_context(open(file, "rb"))
            if member:
                source = stack.enter_context(zipfile.ZipFile(source).open(member))
            elif download.url.endswith(
                ".gz"
            ):  # Unzipping it proves it whole, where no checksum does.
                source = stack.enter_context(gzip.GzipFile(fileobj=source))
            shutil.copyfileobj(source, stack.enter_context(safe_binary_output(target)))
    except (KeyError, EOFError, zlib.error, zipfile.BadZipFile, gzip.BadGzipFile) as error:
        raise InputError(
            f"{download.url} is damaged, or not the expected archive ({error}). "
            f"{_what_to_do(download)}"
        ) from None


def _derive(recipe: Sample | Excerpt, source: Path, target: Path) -> None:
    if isinstance(recipe, Excerpt):
        with safe_output(target) as file:
            lines = (line for _, line in read_lines(source))
            wanted = (f"{line}\n" for line in lines if line.rstrip().endswith(recipe.ending))
            file.writelines(islice(wanted, recipe.limit))
    else:
        # Every size takes the start of one shuffle, so each sample holds the smaller ones.
        pairs = [replace(pair, line=None, extras={}) for pair in read_pairs(source)]
        random.Random(_SAMPLE_SEED).shuffle(pairs)
        write_pairs(pairs[: len(pairs) * recipe.percent // 100], target)
