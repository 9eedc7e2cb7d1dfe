"""Values as the cells of a table hold them."""

import re

# Spreadsheets run a cell that starts with one of these, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*\s*[=+\-@]")


def escape_formula(cell: str) -> str:
    """Make a spreadsheet show `cell` as text. Reading the table back undoes this."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unescape_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def none_for_nan(value: object) -> object:
    """pandas and NumPy put NaN in an empty cell."""
    return None if isinstance(value, float) and value != value else value
