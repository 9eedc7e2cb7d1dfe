"""Tables with a header, separated by tabs, commas or semicolons, as people really save them."""

import csv
import logging
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain

from more_itertools import consume, peekable

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import MAX_LINE_LENGTH, StrPath, read_lines
from adventure_allennlp.pairs.cells import unescape_formula
from adventure_allennlp.pairs.spreadsheets import is_workbook, sheet_lines

logger = logging.getLogger(__name__)

Lines = Iterable[tuple[int, str]]
Rows = Iterator[tuple[int, dict[str, str]]]

DELIMITERS = "\t,;"
MAX_TITLE_LINES = 20
_MAX_LINES_IN_ROW = 100
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')

# The csv module's one limit is for the whole process. Ours is on a row.
csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH + 1))


def read_table(path: StrPath, required_columns: Collection[str], encoding: str = "utf-8") -> Rows:
    """Yield each row's line number and its cells by column name.

    The required columns may be in any case, and come back spelled as they were asked for.
    """
    wanted = {simplify(name): name for name in required_columns}

    def is_header(cells: list[str]) -> bool:
        return wanted.keys() <= set(map(simplify, cells))

    rows = table_rows(
        sheet_lines(path, is_header, MAX_TITLE_LINES + 1)
        if is_workbook(path)
        else read_lines(path, encoding),
        path,
        is_header,
        advice=f"Start the file with a header that names {', '.join(required_columns)}.",
    )
    for number, row in rows:
        yield number, {wanted.get(simplify(name), name): cell for name, cell in row.items()}


def table_rows(
    lines: Lines, path: StrPath, is_header: Callable[[list[str]], bool], advice: str
) -> Rows:
    """Find the header, which settles the delimiter, and yield the rows below it."""
    lines = iter(lines)
    number, header, delimiter = _find_header(lines, path, is_header, advice)
    names = split_line(header, delimiter)
    if header.count('"') % 2:  # A column's name may have a line break in it.
        _, names = next(_csv_rows(chain([(number, header)], lines), delimiter, path))
    names = [unescape_formula(name.strip()) for name in names]
    while not names[-1]:
        names.pop()
    for name in filter(None, names):
        if [other.casefold() for other in names].count(name.casefold()) > 1:
            raise InputError(f"{path}, line {number}: two columns are called {name!r}. Rename one.")

    if delimiter == "\t" and '"' not in header:
        rows = _tab_rows(lines, len(names))
    else:
        rows = _csv_rows(lines, delimiter, path)
    row_names = None
    for number, cells in rows:
        cells = [unescape_formula(cell.strip()) for cell in cells]
        if not any(cells):
            continue
        if row_names is None:
            row_names = _has_row_names(cells, names, header, delimiter)
        if row_names and len(cells) == len(names) + 1:
            del cells[0]
        elif row_names and cells != names:
            raise InputError(
                f"{path}, line {number}: the row has {len(cells)} cells, but the first has a row "
                f"number and {len(names)} more. Give each row a cell for each name in the header."
            )
        if any(cells[len(names) :]):
            raise InputError(
                f"{path}, line {number}: the row has {len(cells)} cells, but the header has "
                f"{len(names)}. Put double quotes round a cell that holds {delimiter!r}, or name "
                "every column in the header (R leaves out that of its row names)."
            )
        # Files that were joined end to end repeat their header.
        if cells[: len(names)] != names:
            yield number, dict(zip(names, chain(cells, [""] * len(names)), strict=False))


def simplify(name: str) -> str:
    """A name without case, spaces or punctuation, so that `Gold Label` matches `gold_label`."""
    return "".join(filter(str.isalnum, name.casefold()))


def split_line(line: str, delimiter: str) -> list[str]:
    """The cells of a line that is taken by itself."""
    if delimiter == "\t":
        return [cell.strip().strip('"').strip() for cell in line.split("\t")]
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:
        return []
    return [cell.strip() for cell in cells]


def _has_row_names(cells: list[str], names: list[str], header: str, delimiter: str) -> bool:
    """R numbers the rows in a first column that its header leaves out."""
    is_from_r = delimiter == "\t" or header.startswith('"')
    is_numbered = cells[0].strip('"').isdecimal()
    return is_from_r and is_numbered and len(cells) == len(names) + 1 and bool(cells[-1].strip())


def _find_header(
    lines: Lines, path: StrPath, is_header: Callable[[list[str]], bool], advice: str
) -> tuple[int, str, str]:
    titles: list[tuple[int, str]] = []
    for number, line in lines:
        for delimiter in DELIMITERS:
            if is_header(split_line(line, delimiter)):
                if titles:
                    logger.warning("%s: skipped %d line(s) above the header.", path, len(titles))
                return number, line, delimiter
        if line.strip(DELIMITERS + " "):
            titles.append((number, line))
        if len(titles) > MAX_TITLE_LINES:
            break
    if not titles:
        raise InputError(f"{path} is empty. {advice}")
    number, line = titles[0]
    raise InputError(f"{path}, line {number}: found {line[:100]!r}, and no known header. {advice}")


def _csv_rows(lines: Lines, delimiter: str, path: StrPath) -> Iterator[tuple[int, list[str]]]:
    numbers: list[int] = []  # Of the lines in the row that is being read.

    def texts() -> Iterator[str]:
        size = 0
        for number, line in lines:
            size = size + len(line) + 1 if numbers else len(line)
            numbers.append(number)
            if size > MAX_LINE_LENGTH:
                raise csv.Error(f"it is longer than the limit of {MAX_LINE_LENGTH:,} characters")
            yield line + "\n"

    try:
        for cells in csv.reader(texts(), delimiter=delimiter, skipinitialspace=True, strict=True):
            yield numbers[0], cells
            numbers.clear()
    except csv.Error as error:
        raise InputError(
            f"{path}, line {numbers[0]}: the row is not valid CSV ({error}). A cell that starts "
            'with a double quote must end with one, and a quote inside it is written "".'
        ) from None


def _tab_rows(lines: Lines, width: int) -> Iterator[tuple[int, list[str]]]:
    """Split at tabs, taking quotes as CSV quoting only where a spreadsheet would have put them.

    In SNLI and other corpora a quote is plain text, and often never closed. A CSV parser would
    swallow the rows after it.
    """
    ahead = peekable(lines)
    for number, line in ahead:
        cells = line.split("\t")
        if '"' in line:
            cells = _row_with_quoted_breaks(line, ahead, width) or list(map(_unquote, cells))
        yield number, cells


def _row_with_quoted_breaks(
    line: str, ahead: "peekable[tuple[int, str]]", width: int
) -> list[str] | None:
    """Take the row as CSV, if that makes one whole row out of lines that are not whole rows."""
    texts = [line]

    def further() -> Iterator[str]:
        yield line + "\n"
        for index in range(_MAX_LINES_IN_ROW):
            for _, text in ahead[index : index + 1]:
                texts.append(text)
                yield text + "\n"

    try:
        cells = next(csv.reader(further(), delimiter="\t", strict=True))
    except csv.Error:
        return None
    if len(cells) != width or all(text.count("\t") + 1 == width for text in texts):
        return None
    consume(ahead, len(texts) - 1)
    return cells


def _unquote(cell: str) -> str:
    """A spreadsheet quotes a cell only for what it holds, so `"Go"` is text with its quotes."""
    inside = cell[1:-1]
    if _QUOTED.fullmatch(cell) and (not inside or '"' in inside or "," in inside):
        return inside.replace('""', '"')
    return cell
