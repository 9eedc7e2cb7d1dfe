"""Tables with a header, separated by tabs, commas or semicolons, as people really save them."""

import csv
import logging
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, islice, pairwise

from more_itertools import consume, peekable, rstrip

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import MAX_LINE_LENGTH, Lines, StrPath, read_lines
from adventure_allennlp.pairs.cells import (
    MAX_TITLE_LINES,
    IsHeader,
    check_names,
    simplify,
    unescape_formula,
)
from adventure_allennlp.pairs.labels import spelled_label
from adventure_allennlp.pairs.spreadsheets import is_workbook, sheet_lines

logger = logging.getLogger(__name__)

Rows = Iterator[tuple[int, dict[str, str]]]

DELIMITERS = "\t,;"
_MAX_LINES_IN_ROW = 100
# A spreadsheet quotes a cell only for what it holds, so `"Go"` is text with its quotes.
_QUOTED = re.compile(r'""|"(?=.*[",].)((?:[^"]|"")*+)"')
# Two cells, with a NUL between them, that read as one sentence.
_RUNS_ON = re.compile(r"[^\0]*[^\W\d]\0[a-z]\S*+ +\S.*|[A-Z][^\0]*(?<=\w)\0.+[.!?]")
_THOUSANDS = re.compile(r"[^\0]*\s\W?\d{1,3}\0\d{3}(?: .*)?[.!?]")

# The csv module's one limit is for the whole process. Ours is on a row.
csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH + 1))


def read_table(path: StrPath, required_columns: Collection[str], encoding: str = "utf-8") -> Rows:
    """Yield each row's line number and its cells by column name.

    The required columns may be in any case, and come back spelled as they were asked for.
    """
    wanted = {simplify(name): name for name in required_columns}

    def is_header(cells: Iterable[str]) -> bool:
        return wanted.keys() <= set(map(simplify, cells))

    lines = sheet_lines(path, is_header) if is_workbook(path) else read_lines(path, encoding)
    advice = f"Start the file with a header that names {', '.join(required_columns)}."
    for number, row in table_rows(lines, path, is_header, advice):
        yield number, {wanted.get(simplify(name), name): cell for name, cell in row.items()}


def table_rows(
    lines: Lines, path: StrPath, is_header: IsHeader, advice: str, exact: bool = False
) -> Rows:
    """Find the header, which settles the delimiter, and yield the rows below it.

    Unless `exact`, cells lose the spaces round them.
    """
    lines = iter(lines)
    number, header, delimiter = _find_header(lines, path, is_header, advice)
    lines = chain([(number, header)], lines)
    if delimiter == "\t" and '"' not in header:
        split = _tab_rows(lines, header.rstrip().count("\t") + 1)
    else:
        split = _csv_rows(lines, delimiter, path, spaced=not exact or f"{delimiter} " in header)
    clean = unescape_formula if exact else lambda cell: unescape_formula(cell.strip())
    rows = peekable((n, list(map(clean, cells))) for n, cells in split if "".join(cells).strip())
    names: list[str] = []
    may_be_from_r = delimiter == "\t" or header.startswith('"')
    for number, cells in rows:
        # Files that were joined end to end each have a header.
        if not names or is_header(cells):
            names = list(rstrip(map(str.strip, cells), lambda name: not name))
            check_names(names, f"{path}, line {number}")
            # R numbers the rows in a first column that its header leaves out.
            first = rows.peek((0, [""]))[1]
            is_longer = may_be_from_r and len(first) == len(names) + 1 and first[-1]
            keys = ["", *names] if is_longer and first[0].strip('"').isdecimal() else names
            continue
        if "".join(cells[len(keys) :]).strip() or (keys != names and len(cells) != len(keys)):
            raise InputError(
                f"{path}, line {number}: the row has {len(cells)} cells, and should have "
                f"{len(keys)}. Put double quotes round a cell that holds {delimiter!r}, and name "
                "every column in the header (R leaves out that of its row names)."
            )
        yield number, dict(zip(keys, chain(cells, [""] * len(keys)), strict=False))


def is_blank(line: str) -> bool:
    return not line.strip(DELIMITERS + " \r\n\ufeff")


def split_line(line: str, delimiter: str) -> list[str]:
    """The cells of a line that is taken by itself."""
    if delimiter == "\t":
        return line.split("\t")
    text = line.replace("\n", " ").replace("\r", " ")  # A workbook's cell may hold these.
    return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True), [])


def _find_header(
    lines: Lines, path: StrPath, is_header: IsHeader, advice: str
) -> tuple[int, str, str]:
    titles: list[str] = []
    filled = (each for each in lines if not is_blank(each[1]))
    for number, line in islice(filled, MAX_TITLE_LINES + 1):
        for delimiter in DELIMITERS:
            if is_header(split_line(line, delimiter)):
                if titles:
                    logger.warning("%s: skipped %d line(s) above the header.", path, len(titles))
                return number, line, delimiter
        titles.append(f", line {number}: found {line[:100]!r}, and no known header")
    raise InputError(f"{path}{titles[0] if titles else ' is empty'}. {advice}")


def _csv_rows(
    lines: Lines, delimiter: str, path: StrPath, spaced: bool
) -> Iterator[tuple[int, list[str]]]:
    row: list[tuple[int, str]] = []  # The lines of the row that is being read.

    def texts() -> Iterator[str]:
        size = 0
        for number, line in lines:
            size = size + len(line) + 1 if row else len(line)
            row.append((number, line))
            if size > MAX_LINE_LENGTH:
                raise csv.Error(f"it is longer than the limit of {MAX_LINE_LENGTH:,} characters")
            yield _ended(line)

    try:
        for cells in csv.reader(texts(), delimiter=delimiter, skipinitialspace=spaced, strict=True):
            if cut := _cut_at(delimiter, cells, row[0][1]):
                raise InputError(
                    f"{path}, line {row[0][0]}: the {delimiter!r} after {cut[-40:]!r} seems part "
                    "of a sentence. Put double quotes round each sentence."
                )
            yield row[0][0], cells
            row.clear()
    except csv.Error as error:
        raise InputError(
            f"{path}, line {row[0][0]}: the row is not valid CSV ({error}). A cell that starts "
            'with a double quote must end with one, and a quote inside it is written "".'
        ) from None


def _cut_at(delimiter: str, cells: list[str], line: str) -> str | None:
    """In a row with no label to vouch for it, a cell whose sentence runs on into the next."""
    for cell, following in pairwise(cells):
        both = f"{cell}\0{following}"
        is_cut = _RUNS_ON.fullmatch(both) and f"{cell}{delimiter} {following}" in line
        if is_cut or (_THOUSANDS.fullmatch(both) and f"{cell},{following}" in line):
            has_label = any(map(spelled_label, cells)) or cells[-1].isdecimal()
            # Some files have a space after every delimiter.
            is_odd = any(b and f"{a}{delimiter}{b}" in line for a, b in pairwise(cells))
            return cell if is_odd and not has_label else None
    return None


def _tab_rows(lines: Lines, width: int) -> Iterator[tuple[int, list[str]]]:
    """Split at tabs, taking quotes as CSV quoting only where a spreadsheet would have put them.

    In SNLI and other corpora a quote is plain text, and often never closed. A CSV parser would
    swallow the rows after it.
    """
    ahead = peekable(lines)
    for number, line in ahead:
        cells = line.rstrip("\r\n").split("\t")
        if '"' in line:
            cells = _row_with_quoted_breaks(line, ahead, width) or list(map(_unquote, cells))
        yield number, cells


def _row_with_quoted_breaks(line: str, ahead: peekable, width: int) -> list[str] | None:
    """Take the row as CSV, if that makes one whole row out of lines that are not whole rows."""
    texts = [line, *(text for _, text in ahead[:_MAX_LINES_IN_ROW])]
    reader = csv.reader(map(_ended, texts), delimiter="\t", strict=True)
    try:
        cells = next(reader)
    except csv.Error:
        return None
    if len(cells) != width or all(t.count("\t") + 1 == width for t in texts[: reader.line_num]):
        return None
    consume(ahead, reader.line_num - 1)
    return cells


def _ended(line: str) -> str:
    return line if line.endswith(("\n", "\r")) else line + "\n"


def _unquote(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell
