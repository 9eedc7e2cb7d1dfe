"""Writing pairs with SNLI's keys, so that any NLI tool reads them."""

import csv
import json
from collections.abc import Iterable
from tempfile import TemporaryFile
from typing import Any, TextIO

from more_itertools import countable

from adventure_allennlp.files import StrPath, format_suffix, safe_output
from adventure_allennlp.pairs.pair import Pair
from adventure_allennlp.pairs.tables import escape_formula

_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_COLUMNS = (
    *("sentence1", "sentence2", "gold_label"),
    *("rule", "order", "edit_from", "edit_to", "line", "pairID", "category"),
)
# A user's column with one of these names would be taken for ours when it is read back.
_RESERVED = {name.casefold() for name in (*_COLUMNS, "edit")}


def write_pairs(
    pairs: Iterable[Pair], path: StrPath | None = None, *, inputs: Iterable[StrPath] = ()
) -> int:
    """Write JSON Lines, or a table if `path` ends in `.csv` or `.tsv`, and return the count.

    The file appears whole or not at all, and never over one of `inputs`. A further `.gz` gzips
    it. Without a path, the pairs go to standard output.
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
    delimiter = None if path is None else _DELIMITERS.get(format_suffix(path))
    counted = countable(records)
    with safe_output(path, inputs) as file:
        if delimiter:
            _write_table(counted, file, delimiter, columns)
        else:
            file.writelines(_json(record) + "\n" for record in counted)
    return counted.items_seen


def pair_to_record(pair: Pair) -> dict[str, Any]:
    """A pair as a JSON object, without the fields that it lacks, and with its extras last."""
    record = {
        "sentence1": pair.premise,
        "sentence2": pair.hypothesis,
        "gold_label": pair.label and str(pair.label),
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
        taken = key.casefold() in _RESERVED or key in record
        record[f"input_{key}" if taken else key] = value
    return record


def _write_table(
    records: Iterable[dict[str, Any]], file: TextIO, delimiter: str, first: Iterable[str]
) -> None:
    # The last pair may bring a new column, so the rows wait on disk until the header is known.
    columns = dict.fromkeys(first)
    with TemporaryFile("w+", encoding="utf-8") as waiting:
        for record in records:
            record |= {f"edit_{side}": text for side, text in record.pop("edit", {}).items()}
            columns |= dict.fromkeys(record)
            waiting.write(_json(record) + "\n")
        waiting.seek(0)
        table = csv.writer(file, delimiter=delimiter, lineterminator="\n")
        table.writerow(map(_cell, columns))
        table.writerows(map(_cell, map(json.loads(row).get, columns)) for row in waiting)


def _cell(value: object) -> object:
    if value is None or isinstance(value, int | float):
        return value
    text = _encodable(value) if isinstance(value, str) else _json(value)
    # The csv module would leave a lone carriage return unquoted, where it ends the row.
    return escape_formula(text.replace("\r\n", "\n").replace("\r", "\n"))


def _json(value: object) -> str:
    return _encodable(json.dumps(value, ensure_ascii=False, default=_plain))


def _plain(value: Any) -> object:
    """A DataFrame's cell may hold an array or a date."""
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _encodable(text: str) -> str:
    """Half of a Unicode character, which JSON can hold, stays the escape that it came as."""
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()
