"""Accuracy against data size, with a panel for each set."""

import math
from collections.abc import Sequence
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure
from more_itertools import map_reduce

from adventure_allennlp.files import safe_output

_PANELS_ACROSS = 3
# Names stay text, not formulas or outlines, and the same results give the same bytes.
_STYLE = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "", "font.size": 9}


def write_plot(title: str, cells: Sequence[dict[str, Any]], path: Path) -> None:
    by_set = map_reduce(cells, itemgetter("set"))
    across, down = min(len(by_set), _PANELS_ACROSS), math.ceil(len(by_set) / _PANELS_ACROSS)
    with rc_context(_STYLE), safe_output(path) as file:
        figure = Figure(figsize=(4 * across + 2, 3.4 * down), layout="constrained")
        figure.suptitle(title)
        for number, (name, own) in enumerate(by_set.items(), 1):
            lines = _draw_panel(figure.add_subplot(down, across, number, title=name), own)
        note = "hollow: published" if any(cell["published"] for cell in cells) else None
        figure.legend(lines.values(), lines, loc="outside right center", frameon=False, title=note)
        figure.savefig(file, format="svg", metadata={"Date": None})


def _draw_panel(axes: Any, cells: Sequence[dict[str, Any]]) -> dict[str, Any]:
    """Draw a line for each row, and return the lines by name."""
    by_row, sizes = (map_reduce(cells, itemgetter(key)) for key in ("row", "size"))
    lines = {}
    for number, (row, own) in enumerate(by_row.items()):
        # Rows stand a little apart, so that their error bars do not hide each other.
        xs = np.arange(len(sizes)) + 0.4 * ((number + 0.5) / len(by_row) - 0.5)
        style = {"color": f"C{number}", "marker": "os^D"[number // 10 % 4], "markersize": 5}
        figures = [[cell.get(key) for cell in own] for key in ("accuracy", "spread", "published")]
        means, spreads, published = np.array(figures, float)  # None becomes a gap.
        lines[row] = axes.errorbar(xs, means, np.nan_to_num(spreads), **style)
        axes.plot(xs, published, ":", fillstyle="none", linewidth=1, **style)
    axes.set_xticks(range(len(sizes)), list(sizes))
    axes.set(xlabel="training data", ylabel="accuracy (%)", xlim=(-0.4, len(sizes) - 0.6))
    axes.grid(axis="y", alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    return lines
