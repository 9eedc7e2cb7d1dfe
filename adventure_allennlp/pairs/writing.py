"""Writing pairs with SNLI's keys, so that any NLI tool reads them."""

import csv
import json
import re
from collections.abc import Iterable
from itertools import chain
from tempfile import TemporaryFile
from typing import Any

from more_itertools import countable

from adventure_allennlp.files import StrPath, format_suffix, safe_binary_output, safe_output
from adventure_allennlp.pairs.cells import escape_formula, plain, simplify
from adventure_allennlp.pairs.pair import Pair
from adventure_allennlp.pairs.records import LABEL_NAMES
from adventure_allennlp.pairs.spreadsheets import write_sheet

_DELIMITERS = {".csv": ",", ".tsv": "\t"}
TABLES = (*_DELIMITERS, ".xlsx", ".parquet")
_COLUMNS = (
    *("sentence1", "sentence2", "gold_label"),
    *("rule", "order", "edit_from", "edit_to", "line", "pairID", "category"),
)
# A user's column with one of these names would be taken for ours when it is read back.
_RESERVED = {name.casefold() for name in (*_COLUMNS, "edit")}


def write_pairs(
    pairs: Iterable[Pair], path: StrPath | None = None, *, inputs: Iterable[StrPath] = ()
) -> int:
    """Write JSON Lines, or a table for `.csv`, `.tsv`, `.xlsx` or `.parquet`. Returns the count.

    The file appears whole or not at all, and never over one of `inputs`. A further `.gz` gzips
    text. Without a path, the pairs go to standard output.
    """
    return write_records(map(pair_to_record, pairs), path, inputs=inputs, columns=_COLUMNS)


def write_records(
    records: Iterable[dict[str, Any]],
    path: StrPath | None = None,
    *,
    inputs: Iterable[StrPath] = (),
    columns: Iterable[str] = (),
) -> int:
    """`write_pairs` for any JSON objects. A table starts with `columns`."""
    counted = countable(records)
    if path is not None and format_suffix(path) in TABLES:
        _write_table(counted, path, inputs, columns)
    else:
        with safe_output(path, inputs) as file:
            file.writelines(_json(record) + "\n" for record in counted)
    return counted.items_seen


def pair_to_record(pair: Pair) -> dict[str, Any]:
    """A pair as a JSON object, without the fields that it lacks, and with its extras last."""
    right = sorted(map(str, {pair.label, *pair.also_right})) if pair.label else []
    record = {
        "sentence1": pair.premise,
        "sentence2": pair.hypothesis,
        "gold_label": pair.label and str(pair.label),
        "right_labels": right if len(right) > 1 else None,
        "question": None if "question" in pair.extras else pair.question,
        "rule": pair.rule,
        "order": pair.order,
        "edit": pair.edit and {"from": pair.edit[0], "to": pair.edit[1]},
        "line": pair.line,
        "pairID": pair.pair_id,
        "category": pair.category,
        "steps": None if pair.steps is None else [step.to_record() for step in pair.steps],
    }
    record = {key: value for key, value in record.items() if value is not None}
    for key, value in pair.extras.items():
        if pair.rule and simplify(key) in LABEL_NAMES:
            continue  # It is the original's.
        taken = key.casefold() in _RESERVED or key in record or not key.strip()
        record[f"input_{key}" if taken else key] = value
    return record


def _write_table(
    records: Iterable[dict[str, Any]],
    path: StrPath,
    inputs: Iterable[StrPath],
    first: Iterable[str],
) -> None:
    suffix = format_suffix(path)
    is_binary = suffix not in _DELIMITERS and str(path).lower().endswith(suffix)  # Not gzipped.
    output: Any = (safe_binary_output if is_binary else safe_output)(path, inputs)
    # The last record may bring a new column, so the rows wait on disk until the header is known.
    with output as file, TemporaryFile("w+", encoding="utf-8") as waiting:
        columns: dict[str, set[type]] = {name: set() for name in first}
        for cells in map(_cells, records):
            for name, cell in cells.items():
                columns.setdefault(name, set()).update(() if cell is None else [type(cell)])
            waiting.write(json.dumps(cells) + "\n")
        waiting.seek(0)
        rows = (list(map(json.loads(line).get, columns)) for line in waiting)
        if suffix == ".parquet":
            from adventure_allennlp.pairs.arrow import write_parquet

            write_parquet(columns, rows, file)
        elif suffix == ".xlsx":
            write_sheet(chain([columns], rows), file, path)
        else:
            table = csv.writer(file, delimiter=_DELIMITERS[suffix], lineterminator="\n")
            table.writerows(map(_csv_cell, row) for row in chain([columns], rows))


def _cells(record: dict[str, Any]) -> dict[str, object]:
    if isinstance(record.get("edit"), dict):
        record |= {f"edit_{side}": text for side, text in record.pop("edit").items()}
    return {_encodable(name): _cell(value) for name, value in record.items()}


def _cell(value: Any) -> object:
    """Text, a number that every format holds, or None."""
    value = plain(value)
    if value is None or (isinstance(value, int | float) and abs(value) < 2**63):
        return value
    return _json(value) if isinstance(value, list | tuple | dict) else _encodable(str(value))


def _csv_cell(cell: object) -> object:
    # The csv module would leave a lone carriage return unquoted, where it ends the row.
    return escape_formula(re.sub("\r\n?", "\n", cell)) if isinstance(cell, str) else cell


def _json(value: object) -> str:
    def other(value: Any) -> object:  # An array or a date.
        return value.tolist() if hasattr(value, "tolist") else str(value)

    return _encodable(json.dumps(value, ensure_ascii=False, default=other))


def _encodable(text: str) -> str:
    """Half of a Unicode character, which JSON can hold, stays the escape that it came as."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()
