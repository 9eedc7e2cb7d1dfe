"""Accuracy against data size, with a panel for each set."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from more_itertools import map_reduce

from adventure_allennlp.experiments.cells import Cell
from adventure_allennlp.files import safe_output

_PANELS_ACROSS = 3
# Names stay text, not formulas or outlines, and the same results give the same bytes.
_STYLE = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "", "font.size": 9}


def write_plot(title: str, cells: Sequence[Cell], path: Path) -> None:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    by_set = map_reduce(cells, lambda cell: cell.set_name)
    across, down = min(len(by_set), _PANELS_ACROSS), math.ceil(len(by_set) / _PANELS_ACROSS)
    with rc_context(_STYLE), safe_output(path) as file:
        figure = Figure(figsize=(4 * across + 2, 3.4 * down), layout="constrained")
        figure.suptitle(title)
        for number, (set_name, set_cells) in enumerate(by_set.items(), 1):
            axes = figure.add_subplot(down, across, number, title=set_name)
            legend = _draw_panel(axes, set_cells)
        figure.legend(
            legend.values(),
            legend.keys(),
            loc="outside right center",
            frameon=False,
            title="hollow: published" if any(cell.published for cell in cells) else None,
        )
        figure.savefig(file, format="svg", metadata={"Date": None})


def _draw_panel(axes: Any, cells: Sequence[Cell]) -> dict[str, Any]:
    """Draw a line for each row, and return the lines by name."""
    by_row = map_reduce(cells, lambda cell: cell.row)
    sizes = list(dict.fromkeys(cell.size for cell in cells))
    lines = {}
    for number, (row, row_cells) in enumerate(by_row.items()):
        # Rows stand a little apart, so that their error bars do not hide each other.
        xs = [x + 0.4 * ((number + 0.5) / len(by_row) - 0.5) for x in range(len(sizes))]
        style = {"color": f"C{number}", "marker": "os^D"[number // 10 % 4], "markersize": 5}
        means = [_or_gap(cell.mean("accuracy")) for cell in row_cells]
        lines[row] = axes.errorbar(xs, means, [cell.spread or 0 for cell in row_cells], **style)
        published = [_or_gap(cell.published) for cell in row_cells]
        axes.plot(xs, published, ":", fillstyle="none", linewidth=1, **style)
    axes.set_xticks(range(len(sizes)), sizes)
    axes.set(xlabel="training data", ylabel="accuracy (%)", xlim=(-0.4, len(sizes) - 0.6))
    axes.grid(axis="y", alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    return lines


def _or_gap(value: float | None) -> float:
    return math.nan if value is None else value
