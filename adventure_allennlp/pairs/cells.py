"""Names and values as the cells of a table hold them."""

import ast
import json
import re
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

from adventure_allennlp.errors import InputError

IsHeader = Callable[[Iterable[str]], bool]
MAX_TITLE_LINES = 20
# Stands in for a formula that no spreadsheet program has worked out, or that failed.
NO_VALUE = "#NO_VALUE!"

# Spreadsheets run a cell that starts with one of these, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*\s*[=+\-@]")
_NOT_IN_NAME = re.compile(r"[\W_]+")
_STRING = re.compile(r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+\"""")
_STRINGS = re.compile(rf"\[\s*(?:(?:{_STRING.pattern})\s*+,?\s*+)*+\]")
_STARTS_LIST = re.compile(r"""\[\s*(u?['"]|[{\]]|None|null)|\('""")


def escape_formula(cell: str) -> str:
    """Make a spreadsheet show `cell` as text. Reading the table back undoes this."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unescape_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def plain(value: Any) -> Any:
    """Python's own kind of value. pandas and NumPy put NaN in an empty cell."""
    value = value.tolist() if hasattr(value, "tolist") else value
    return None if isinstance(value, float) and value != value else value


def as_list(value: object) -> object:
    """Text that spells a list as JSON, Python or NumPy does, as that list."""
    if not (isinstance(value, str) and _STARTS_LIST.match(value)):
        return value
    with suppress(ValueError, RecursionError):
        return json.loads(value)
    failures = (ValueError, SyntaxError, TypeError, MemoryError, RecursionError)
    with suppress(*failures), warnings.catch_warnings(action="ignore"):
        if _STRINGS.fullmatch(value):  # NumPy writes no commas.
            return list(map(ast.literal_eval, _STRING.findall(value)))
        return ast.literal_eval(value)
    return value


@lru_cache(256)
def simplify(name: str) -> str:
    """A name without case, spaces or punctuation, so that `Gold Label` matches `gold_label`."""
    return _NOT_IN_NAME.sub("", name[:200].casefold())  # Every cell may be asked about.


def check_names(names: Sequence[str], place: object) -> None:
    seen = set()
    for name in filter(None, names):
        if name.casefold() in seen:
            raise InputError(f"{place}: two columns are called {name!r}. Rename one.")
        seen.add(name.casefold())
