"""Parquet files and the folders that `datasets` saves, through PyArrow."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from more_itertools import chunked

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath, damage_named
from adventure_allennlp.pairs.cells import none_for_nan

ClassNames = dict[str, list[str]]
Records = Iterator[dict[str, Any]]

_ROWS_AT_ONCE = 4096
_PARQUET, _SAVED = "a Parquet file", "a folder saved by `datasets`"


def read_parquet(path: StrPath) -> tuple[ClassNames, Records]:
    """The names that `datasets` stored for numbered classes, by column; and the rows."""
    from pyarrow import parquet

    with damage_named(path, _PARQUET):
        schema = parquet.read_schema(path)
        metadata = json.loads((schema.metadata or {}).get(b"huggingface", "{}"))
        names = _class_names(metadata.get("info", {}))

    def records() -> Records:
        with damage_named(path, _PARQUET), parquet.ParquetFile(path) as file:
            yield from _records(file.iter_batches(_ROWS_AT_ONCE), path)

    return names, records()


def read_saved_dataset(path: StrPath) -> tuple[ClassNames, Records]:
    """The same for what `Dataset.save_to_disk` writes."""
    from pyarrow import ipc

    folder = Path(path)
    if not (folder / "state.json").is_file():
        splits = sorted(str(state.parent) for state in folder.glob("*/state.json"))
        advice = f"Name one of its splits: {', '.join(splits)}" if splits else "Name a file in it"
        raise InputError(f"{path} is a folder, and not one saved `Dataset`. {advice}.")
    with damage_named(path, _SAVED):
        names = _class_names(json.loads((folder / "dataset_info.json").read_bytes()))
        shards = json.loads((folder / "state.json").read_bytes())["_data_files"]

    def records() -> Records:
        with damage_named(path, _SAVED):
            for shard in shards:
                with open(folder / shard["filename"], "rb") as file:
                    yield from _records(ipc.open_stream(file), path)

    return names, records()


def write_parquet(
    columns: Mapping[str, set[type]], rows: Iterable[Sequence[Any]], file: BinaryIO
) -> None:
    """`columns` has the types of each column's values. One with a mix is written as text."""
    import pyarrow
    from pyarrow import parquet

    def arrow_type(types: set[type]) -> str:
        exact = {bool: "bool", int: "int64", float: "double"}
        if types == {int, float}:
            return "double"
        return exact.get(next(iter(types)), "string") if len(types) == 1 else "string"

    kinds = [arrow_type(types) for types in columns.values()]
    schema = pyarrow.schema(zip(columns, kinds, strict=True))
    casts = [{"string": str, "double": float}.get(kind) for kind in kinds]
    with parquet.ParquetWriter(file, schema) as writer:
        for part in chunked(rows, _ROWS_AT_ONCE):
            arrays = [
                [cast(value) if cast and value is not None else value for value in column]
                for cast, column in zip(casts, zip(*part, strict=True), strict=True)
            ]
            writer.write_batch(pyarrow.record_batch(arrays, schema=schema))


def _records(batches: Iterable[Any], path: StrPath) -> Records:
    for batch in batches:
        names = batch.schema.names
        if twice := [name for name in names if names.count(name) > 1]:
            raise InputError(f"{path}: two columns are called {twice[0]!r}. Rename one.")
        for row in batch.to_pylist():
            yield {key: none_for_nan(value) for key, value in row.items()}


def _class_names(info: Mapping[str, Any]) -> ClassNames:
    return {
        column: feature["names"]
        for column, feature in (info.get("features") or {}).items()
        if isinstance(feature, dict) and feature.get("_type") == "ClassLabel"
    }
