"""Progress bars and text tables, as every command shows them."""

from collections.abc import Iterable, Sequence
from typing import Any

from tabulate import tabulate
from tqdm import tqdm


def progress_bar(
    items: Iterable[Any] | None = None, *, unit: str, total: int | None = None, show: bool = True
) -> tqdm:
    """A bar on standard error, if that is a terminal: it would flood a log."""
    return tqdm(items, total=total, unit=f" {unit}", leave=False, disable=None if show else True)


def text_table(rows: Sequence[Sequence[object]], *, left: int = 1) -> str:
    """`rows`, header first, with the first `left` columns aligned left and the others right."""
    sides = ["left" if column < left else "right" for column in range(len(rows[0]))]
    return tabulate(rows, tablefmt="plain", colalign=sides, disable_numparse=True)
