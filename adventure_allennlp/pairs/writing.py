"""Writing pairs with SNLI's keys, so that any NLI tool reads them."""

import csv
import json
from collections.abc import Iterable
from typing import Any

from adventure_allennlp.files import StrPath, format_suffix, safe_output
from adventure_allennlp.pairs.pair import Pair
from adventure_allennlp.pairs.tables import escape_formula

_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_COLUMNS = (
    *("sentence1", "sentence2", "gold_label"),
    *("rule", "order", "edit_from", "edit_to", "line", "pairID", "category"),
)


def write_pairs(
    pairs: Iterable[Pair], path: StrPath | None = None, *, inputs: Iterable[StrPath] = ()
) -> int:
    """Write JSON Lines, or a table if `path` ends in `.csv` or `.tsv`, and return the count.

    The file appears whole or not at all, and never over one of `inputs`. A further `.gz` gzips
    it. Without a path, the pairs go to standard output.
    """
    delimiter = None if path is None else _DELIMITERS.get(format_suffix(path))
    count = 0
    with safe_output(path, inputs) as file:
        if delimiter:
            table = csv.DictWriter(file, _COLUMNS, delimiter=delimiter, lineterminator="\n")
            table.writeheader()
        for pair in pairs:
            if delimiter:
                table.writerow(_row(pair))
            else:
                file.write(json.dumps(pair_to_record(pair), ensure_ascii=False) + "\n")
            count += 1
    return count


def pair_to_record(pair: Pair) -> dict[str, Any]:
    """A pair as a JSON object, without the fields that it lacks."""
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
    }
    return {key: value for key, value in record.items() if value is not None}


def _row(pair: Pair) -> dict[str, str]:
    record = pair_to_record(pair)
    record |= {f"edit_{side}": text for side, text in record.pop("edit", {}).items()}
    # The csv module would leave a lone carriage return unquoted, where it ends the row.
    cells = {key: str(v).replace("\r\n", "\n").replace("\r", "\n") for key, v in record.items()}
    return {key: escape_formula(cell) for key, cell in cells.items()}
