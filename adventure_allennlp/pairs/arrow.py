"""Parquet files and the folders that `datasets` saves, through PyArrow."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow
from more_itertools import chunked
from pyarrow import ipc, parquet

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath, damage_named
from adventure_allennlp.pairs.cells import check_names, plain

_ROWS_AT_ONCE = 4096


def arrow_records(path: StrPath, class_names: dict[str, Sequence[str]]) -> Iterator[dict[str, Any]]:
    """The rows. `class_names` gets the names that `datasets` stored for numbers, by column."""
    path = Path(path)
    with damage_named(path, "a saved `Dataset`" if path.is_dir() else "a Parquet file"):
        for batch in _saved_batches(path) if path.is_dir() else _parquet_batches(path):
            check_names(batch.schema.names, path)
            stored = json.loads((batch.schema.metadata or {}).get(b"huggingface", "{}"))
            for column, feature in (stored.get("info", {}).get("features") or {}).items():
                if isinstance(feature, dict) and feature.get("_type") == "ClassLabel":
                    class_names[column] = feature["names"]
            for row in batch.to_pylist():
                yield {key: plain(value) for key, value in row.items()}


def _parquet_batches(path: Path) -> Iterator[Any]:
    with parquet.ParquetFile(path) as file:
        yield from file.iter_batches(_ROWS_AT_ONCE)


def _saved_batches(folder: Path) -> Iterator[Any]:
    if not (folder / "state.json").is_file():
        splits = sorted(str(state.parent) for state in folder.glob("*/state.json"))
        advice = f"Name one of its splits: {', '.join(splits)}" if splits else "Name a file in it"
        raise InputError(f"{folder} is a folder, and not one saved `Dataset`. {advice}.")
    for shard in json.loads((folder / "state.json").read_bytes())["_data_files"]:
        with open(folder / shard["filename"], "rb") as file:
            yield from ipc.open_stream(file)


def write_parquet(
    columns: Mapping[str, set[type]], rows: Iterable[Sequence[Any]], file: BinaryIO
) -> None:
    """`columns` has the types of each column's values. One with a mix is written as text."""
    numeric = {(bool,): bool, (int,): int, (float,): float, (float, int): float}
    casts = [numeric.get(tuple(sorted(types, key=str)), str) for types in columns.values()]
    kinds = {bool: "bool", int: "int64", float: "double", str: "string"}
    schema = pyarrow.schema(zip(columns, map(kinds.get, casts), strict=True))
    with parquet.ParquetWriter(file, schema) as writer:
        for part in chunked(rows, _ROWS_AT_ONCE):
            arrays = [
                [None if value is None else cast(value) for value in column]
                for cast, column in zip(casts, zip(*part, strict=True), strict=True)
            ]
            writer.write_batch(pyarrow.record_batch(arrays, schema=schema))
