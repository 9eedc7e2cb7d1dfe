"""Tables with a header, separated by tabs, commas or semicolons, as people really save them."""

import csv
import logging
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import chain

from more_itertools import consume, peekable

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath, read_lines

logger = logging.getLogger(__name__)

Lines = Iterable[tuple[int, str]]
Rows = Iterator[tuple[int, dict[str, str]]]

DELIMITERS = "\t,;"
_MAX_TITLE_LINES = 20
_MAX_LINES_IN_ROW = 100
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
# Spreadsheets run a cell that starts with one of these, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*\s*[=+\-@]")


def read_table(path: StrPath, required_columns: Collection[str], encoding: str = "utf-8") -> Rows:
    """Yield each row's line number and its cells by column name.

    The required columns may be in any case, and come back spelled as they were asked for.
    """
    wanted = {simplify(name): name for name in required_columns}
    rows = table_rows(
        read_lines(path, encoding),
        path,
        is_header=lambda cells: wanted.keys() <= set(map(simplify, cells)),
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
    names = list(map(_unescape_formula, split_line(header, delimiter)))
    while not names[-1]:
        names.pop()
    for name in filter(None, names):
        if [other.casefold() for other in names].count(name.casefold()) > 1:
            raise InputError(f"{path}, line {number}: two columns are called {name!r}. Rename one.")

    if delimiter == "\t" and '"' not in header:
        rows = _tab_rows(lines, len(names))
    else:
        rows = _csv_rows(lines, delimiter, path)
    for number, cells in rows:
        cells = [_unescape_formula(cell.strip()) for cell in cells]
        if any(cells[len(names) :]):
            raise InputError(
                f"{path}, line {number}: the row has {len(cells)} cells, but the header has "
                f"{len(names)}. Put double quotes round a cell that holds {delimiter!r}."
            )
        # Files that were joined end to end repeat their header.
        if any(cells) and cells[: len(names)] != names:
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


def escape_formula(cell: str) -> str:
    """Make a spreadsheet show `cell` as text. Reading the table back undoes this."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def _unescape_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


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
        if len(titles) > _MAX_TITLE_LINES:
            break
    if not titles:
        raise InputError(f"{path} is empty. {advice}")
    number, line = titles[0]
    raise InputError(f"{path}, line {number}: found {line[:100]!r}, and no known header. {advice}")


def _csv_rows(lines: Lines, delimiter: str, path: StrPath) -> Iterator[tuple[int, list[str]]]:
    numbers: list[int] = []  # Of the lines in the row that is being read.

    def texts() -> Iterator[str]:
        for number, line in lines:
            numbers.append(number)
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
