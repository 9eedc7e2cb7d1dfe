"""Parquet files, folders of them, and the folders that `datasets` saves, through PyArrow."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow
from more_itertools import chunked
from pyarrow import ipc, parquet

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath, damage_named
from adventure_allennlp.pairs.cells import check_names, plain

_ROWS_AT_ONCE, _BYTES_AT_ONCE = 4096, 2**28
_SPLIT = re.compile(r"(?<![a-z])(?:train|test|dev|val)[a-z]*(?:_(?:mis)?matched)?")


def arrow_records(path: StrPath, class_names: dict[str, Sequence[str]]) -> Iterator[dict[str, Any]]:
    """The rows. `class_names` gets the names that `datasets` stored for numbers, by column."""
    path = Path(path)
    with damage_named(path, "a data set" if path.is_dir() else "a Parquet file"):
        for batch in _batches(path):
            check_names(batch.schema.names, path)
            stored = json.loads((batch.schema.metadata or {}).get(b"huggingface", "{}"))
            for column, feature in (stored.get("info", {}).get("features") or {}).items():
                if isinstance(feature, dict) and feature.get("_type") == "ClassLabel":
                    class_names[column] = feature["names"]
            for row in batch.to_pylist():
                yield {key: plain(value) for key, value in row.items()}


def _batches(path: Path) -> Iterator[Any]:
    if (state := path / "state.json").is_file():
        for shard in json.loads(state.read_bytes())["_data_files"]:
            with open(path / shard["filename"], "rb") as stream:
                yield from ipc.open_stream(stream)
        return
    for shard in _shards(path) if path.is_dir() else [path]:
        with parquet.ParquetFile(shard) as file:
            # A value that is stored once may fill every row, and be as large as its row group.
            sizes = (file.metadata.row_group(n).total_byte_size for n in range(file.num_row_groups))
            yield from file.iter_batches(min(64, 1 + _BYTES_AT_ONCE // max([1, *sizes])))


def _shards(folder: Path) -> list[Path]:
    shards = sorted(folder.glob("[!._]*.parquet"), key=lambda each: (len(each.name), each.name))
    if len(splits := {name for each in shards for name in _SPLIT.findall(each.name)}) > 1:
        raise InputError(
            f"{folder} mixes the splits {', '.join(sorted(splits))}. Name one file, or give each "
            "split a folder."
        )
    if not shards:
        files = [*folder.glob("*/state.json"), *folder.glob("*/*.parquet")]
        inside = {str(file.parent) for file in files}
        advice = f"one of its splits: {', '.join(sorted(inside))}" if inside else "a file in it"
        raise InputError(f"{folder} is a folder, and not one data set. Name {advice}.")
    return shards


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
