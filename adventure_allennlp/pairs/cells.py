"""Names and values as the cells of a table hold them."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any

from adventure_allennlp.errors import InputError

IsHeader = Callable[[Iterable[str]], bool]
MAX_TITLE_LINES = 20

# Spreadsheets run a cell that starts with one of these, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*\s*[=+\-@]")


def escape_formula(cell: str) -> str:
    """Make a spreadsheet show `cell` as text. Reading the table back undoes this."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unescape_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def plain(value: Any) -> Any:
    """Python's own kind of value. pandas and NumPy put NaN in an empty cell."""
    value = value.tolist() if hasattr(value, "tolist") else value
    return None if isinstance(value, float) and value != value else value


@lru_cache(256)
def simplify(name: str) -> str:
    """A name without case, spaces or punctuation, so that `Gold Label` matches `gold_label`."""
    return "".join(filter(str.isalnum, name.casefold()))


def check_names(names: Sequence[str], place: object) -> None:
    seen = set()
    for name in filter(None, names):
        if name.casefold() in seen:
            raise InputError(f"{place}: two columns are called {name!r}. Rename one.")
        seen.add(name.casefold())
