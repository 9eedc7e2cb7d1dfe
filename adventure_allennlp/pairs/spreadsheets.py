"""Excel's xlsx workbooks, through openpyxl."""

import csv
import io
import os
import re
import warnings
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, BinaryIO

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath, damage_named, format_suffix
from adventure_allennlp.pairs.cells import MAX_TITLE_LINES, NO_VALUE, IsHeader, escape_formula
from adventure_allennlp.pairs.labels import spelled_label

MAX_ROWS, MAX_CELL_LENGTH = 1_048_576, 32_767
# XML cannot hold these, so Excel writes each as _x000B_ and so on.
_NOT_XML = re.compile("[\0-\b\v-\x1f\ufffe\uffff]")
_ESCAPED = re.compile("_x(00[01][0-9A-F]|FFF[EF])_")


def starts_with(path: StrPath, mark: bytes) -> bool:
    """A pipe is not looked at, since that would use it up."""
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return False
    with open(path, "rb") as file:
        return file.read(len(mark)) == mark


def is_workbook(path: StrPath) -> bool:
    return starts_with(path, b"PK\3\4") and format_suffix(path) not in (".zip", ".ods")


def sheet_lines(path: StrPath, is_header: IsHeader) -> Iterator[tuple[int, str]]:
    """Each row's number, and the row as a line of CSV, so that both are read by the same rules."""
    from openpyxl import load_workbook

    with open(path, "rb") as file, damage_named(path, "an xlsx workbook"):
        with warnings.catch_warnings(action="ignore"):  # About styles and the like.
            values, formulas = (load_workbook(file, True, data_only=only) for only in (True, False))
        visible = [sheet.title for sheet in values.worksheets if sheet.sheet_state == "visible"]
        likely = [name for name in visible if _is_table(_rows(values[name], formulas), is_header)]
        if len(likely) > 1:
            raise InputError(
                f"{path}: the sheets {' and '.join(map(repr, likely))} each seem to hold the data. "
                "Put their rows in one sheet, or hide those that you do not mean."
            )
        for number, cells in _rows(values[(likely or visible)[0]], formulas):
            line = io.StringIO()
            csv.writer(line, quoting=csv.QUOTE_ALL).writerow(map(escape_formula, cells))
            yield number, line.getvalue().removesuffix("\r\n")


def write_sheet(rows: Iterable[Iterable[Any]], file: BinaryIO, path: StrPath) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("pairs")

    def cell(value: Any, number: int) -> Any:
        # Excel keeps 15 digits of a number.
        if isinstance(value, int) and abs(value) >= 10**15:
            value = str(value)
        if not isinstance(value, str):
            return value
        text = _NOT_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", value)
        if len(text) > MAX_CELL_LENGTH:
            raise InputError(
                f"{path}, row {number}: a cell has {len(text):,} characters, and xlsx holds "
                f"{MAX_CELL_LENGTH:,}. Write .jsonl, .csv or .parquet."
            )
        made = WriteOnlyCell(sheet, text)
        made.data_type = "s"  # Or "=1+1" would be a formula, and "#N/A" an error.
        return made

    try:
        for number, row in enumerate(rows, 1):
            if number > MAX_ROWS:
                raise InputError(
                    f"{path}: a sheet holds {MAX_ROWS:,} rows. Write .jsonl, .csv or .parquet."
                )
            sheet.append([cell(value, number) for value in row])
    except BaseException:
        sheet.close()
        raise
    book.save(file)


def _is_table(rows: Iterable[tuple[int, list[str]]], is_header: IsHeader) -> bool:
    """Whether there is a header near the top, or two sentences with a label."""
    return any(
        is_header(cells) or (any(map(spelled_label, cells)) and sum(" " in c for c in cells) > 1)
        for _, cells in islice(rows, MAX_TITLE_LINES + 1)
    )


def _rows(sheet: Any, formulas: Any) -> Iterator[tuple[int, list[str]]]:
    views = (sheet, formulas[sheet.title])
    for view in views:
        view.reset_dimensions()  # Some programs state a wrong size, and rows would be lost.
    for number, rows in enumerate(islice(zip(*views, strict=True), MAX_ROWS), 1):
        if any(cells := list(map(_text, *rows))):
            yield number, cells


def _text(cell: Any, as_typed: Any) -> str:
    # A formula that gave empty text has another type than one that was never worked out.
    is_unsaved = cell.value is None and cell.data_type == "n"
    if as_typed.data_type == "f" and (is_unsaved or cell.data_type == "e"):
        return NO_VALUE
    text = "" if cell.value is None else str(cell.value)
    return _ESCAPED.sub(lambda found: chr(int(found[1], 16)), text)
