"""The one way in for pairs, whether they are in a file or already in Python."""

import os
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath
from adventure_allennlp.pairs.cells import check_names, plain
from adventure_allennlp.pairs.pair import Pair
from adventure_allennlp.pairs.reading import parse_records, read_pairs
from adventure_allennlp.pairs.records import RecordParser

# DataFrames and Datasets are known by their methods, so that neither library is needed.
PairSource = StrPath | Pair | Mapping[str, Any] | Iterable[Any]


def as_pairs(source: PairSource, *, encoding: str = "utf-8", **options: Any) -> Iterator[Pair]:
    """Stream the pairs in a file, a DataFrame, a `datasets.Dataset`, or a dict of columns.

    `source` may also be one or several `Pair`s or dicts, or several tuples of premise, hypothesis
    and label. The options and checks are those of `read_pairs`. Rows are numbered from 1.
    """
    if isinstance(source, str | os.PathLike):
        return read_pairs(source, encoding=encoding, **options)
    parser = RecordParser(**options)
    rows: Iterable[object]
    if hasattr(source, "features") and hasattr(source, "with_format"):
        name, rows = "the Dataset", source.with_format(None)
        features = (source.features or {}).items()
        parser.class_names = {key: each.names for key, each in features if hasattr(each, "int2str")}
    elif hasattr(source, "itertuples"):
        name, rows = "the DataFrame", _pandas_rows(source)
    elif hasattr(source, "iter_rows"):  # Polars
        name, rows = "the DataFrame", source.iter_rows(named=True)
    else:
        name, rows = "the data", _items(source)
    return parse_records(enumerate(map(_record, rows), 1), parser, name, "row")


def _pandas_rows(frame: Any) -> list[dict[str, Any]]:
    check_names(list(map(str, frame.columns)), "the DataFrame")
    return frame.astype(object).where(frame.notna(), None).to_dict("records")


def _items(source: object) -> Iterable[object]:
    if isinstance(source, Pair):
        return [source]
    if isinstance(source, Mapping):
        if source and all(hasattr(value, "features") for value in source.values()):
            raise InputError(
                f"the data has the splits {', '.join(map(str, source))}. Choose one, as in "
                f"data[{str(next(iter(source)))!r}]."
            )
        if not source or not all(map(_is_column, source.values())):
            return [source]
        if len({len(column) for column in source.values()}) > 1:
            lengths = ", ".join(f"{key} has {len(column):,}" for key, column in source.items())
            raise InputError(f"the columns differ in length: {lengths}. Give each one value a row.")
        return (dict(zip(source, row, strict=True)) for row in zip(*source.values(), strict=True))
    if not isinstance(source, Iterable) or isinstance(source, bytes):
        raise InputError(
            f"{reprlib.repr(source)} holds no pairs. Give a path, Pairs, dicts, a DataFrame or a "
            "Dataset."
        )
    return source


def _is_column(value: object) -> bool:
    return hasattr(value, "__len__") and not isinstance(value, str | bytes | Mapping)


def _record(item: object) -> object:
    if hasattr(item, "_asdict"):
        item = item._asdict()
    elif hasattr(item, "model_dump"):  # A Ragas sample, or a DeepEval test case.
        item = item.model_dump()
    elif isinstance(item, tuple | list) and len(item) in (2, 3):
        item = dict(zip(("premise", "hypothesis", "label"), item, strict=False))
    if not isinstance(item, Mapping):
        return item
    return {str(key): plain(value) for key, value in item.items()}
