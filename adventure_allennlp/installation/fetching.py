"""Downloading a data set into the data folder."""

import gzip
import random
import shutil
import sys
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pooch
import requests

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import damage_named, read_lines, safe_binary_output, safe_output
from adventure_allennlp.pairs import read_pairs, write_pairs

# For each wait on the server, not for the whole download.
TIMEOUT_SECONDS = 30.0
_SAMPLE_SEED = 13


def fetch(dataset: dict[str, Any], folder: Path) -> Iterator[Path]:
    """Write the data set's files that `folder` lacks, and yield each. None is overwritten."""
    for download in dataset["downloads"]:
        url, members = download["url"], download["files"]
        if not (missing := [name for name in members if not (folder / name).exists()]):
            continue
        advice = (
            f"{download.get('advice', 'Try again, or get it another way.')} Then put it in the "
            f"data folder as {', '.join(members)}, and run this command again."
        )
        with downloaded(url, download.get("checksum"), folder, advice) as file:
            for name in missing:
                with damage_named(url, "an archive", advice):
                    _unpack(file, members[name], folder / name)
                yield folder / name
    for name, recipe in dataset.get("derived", {}).items():
        if not (folder / name).exists():
            _derive(recipe, folder / recipe["source"], folder / name)
            yield folder / name


@contextmanager
def downloaded(url: str, checksum: str | None, folder: Path, advice: str) -> Iterator[Path]:
    """A temporary copy under `folder`, since the system's own may have too little room."""
    pooch.get_logger().setLevel("WARNING")
    downloader = pooch.HTTPDownloader(sys.stderr.isatty(), 1 << 20, timeout=TIMEOUT_SECONDS)
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".fetch-", dir=folder) as scratch:
        try:
            file = pooch.retrieve(url, checksum, Path(url).name, scratch, downloader=downloader)
        except (requests.RequestException, ValueError) as error:
            raise InputError(f"{url} could not be downloaded ({error}). {advice}") from None
        yield Path(file)


def _unpack(file: Path, member: str, target: Path) -> None:
    # Unzipping a .gz proves it whole, where no checksum does.
    opener: Any = gzip.open if file.suffix == ".gz" else open
    with (
        zipfile.Path(file, member).open("rb") if member else opener(file, "rb") as source,
        safe_binary_output(target) as output,
    ):
        shutil.copyfileobj(source, output)


def _derive(recipe: dict[str, Any], source: Path, target: Path) -> None:
    if "percent" in recipe:
        # Every size takes the start of one shuffle, so each sample holds the smaller ones.
        pairs = [replace(pair, line=None, extras={}) for pair in read_pairs(source)]
        random.Random(_SAMPLE_SEED).shuffle(pairs)
        write_pairs(pairs[: len(pairs) * recipe["percent"] // 100], target)
    else:
        ending = recipe.get("ending", "")
        lines = (f"{line}\n" for _, line in read_lines(source) if line.rstrip().endswith(ending))
        with safe_output(target) as file:
            file.writelines(islice(lines, recipe.get("limit")))
