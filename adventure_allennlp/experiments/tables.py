"""An experiment's results as Markdown, CSV and JSON, with the plot beside them."""

import csv
import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from filelock import FileLock
from more_itertools import map_reduce

from adventure_allennlp.experiments.cells import Cell, list_cells
from adventure_allennlp.experiments.plot import write_plot
from adventure_allennlp.experiments.runner import Outcome, read_outcome
from adventure_allennlp.experiments.spec import Run, Spec
from adventure_allennlp.files import safe_output
from adventure_allennlp.pairs.cells import escape_formula

_MARKUP = re.compile(r"[\\`*|<>\[\]&]|(?<![^\W_])_")


def write_tables(
    spec_path: str, spec: Spec, runs: Sequence[Run], directory: Path, *, plot: bool = True
) -> str:
    """Write the files, which are named after the spec, and return the Markdown."""
    name = Path(spec_path).stem
    inputs = [spec_path, *(row.config for row in spec.rows), *(each.path for each in spec.sets)]
    # Without the lock, a slower process could replace these files with older ones.
    with FileLock(directory / "runs" / "tables.lock"):
        outcomes = [read_outcome(run, directory) for run in runs]
        cells = list_cells(spec, outcomes)
        text = markdown(spec.title or name, cells)
        with safe_output(directory / f"{name}.md", inputs) as file:
            file.write(text)
        with safe_output(directory / f"{name}.csv", inputs) as file:
            records = [_cell_record(cell) for cell in cells]
            table = csv.DictWriter(file, list(records[0]), lineterminator="\n")
            table.writeheader()
            table.writerows(records)
        with safe_output(directory / f"{name}.json", inputs) as file:
            json.dump([_run_record(outcome) for outcome in outcomes], file, indent=2)
        if plot:
            write_plot(spec.title or name, cells, directory / f"{name}.svg")
    return text


def markdown(title: str, cells: Sequence[Cell]) -> str:
    parts = [
        f"# {_escape(title)}",
        "Accuracy in per cent: the mean over seeds ± their standard deviation.",
    ]
    for set_name, set_cells in map_reduce(cells, lambda cell: cell.set_name).items():
        parts += [f"## {_escape(set_name)}", _accuracy_table(set_cells), _set_note(set_cells)]
    parts += ["## Cost of training", _cost_table(cells)]
    return "\n\n".join(filter(None, parts)) + "\n"


def _accuracy_table(cells: Sequence[Cell]) -> str:
    with_published = {cell.size for cell in cells if cell.published is not None}
    rows: dict[str, dict[str, str]] = {}
    for cell in cells:
        row = rows.setdefault(cell.row, {})
        mean = cell.mean("accuracy")
        spread = "" if cell.spread is None else f" ± {cell.spread:.2f}"
        row[cell.size] = cell.status if mean is None else f"{mean:.2f}{spread} ({cell.status})"
        if cell.size in with_published:
            row[f"{cell.size}, published"] = _figure(cell.published) or "–"
    return _table(rows)


def _set_note(cells: Sequence[Cell]) -> str:
    """What the accuracies should be read against. Rows may differ in their test data."""
    notes = []
    scored = map_reduce(
        ((cell, each) for cell in cells for each in cell.scores),
        lambda item: (item[1]["n"], item[1]["majority"], item[1]["two_way"]),
    )
    for (n, majority, two_way), items in scored.items():
        margin = max(each["interval"][1] - each["interval"][0] for _, each in items) / 2
        rows = ", ".join(dict.fromkeys(_escape(cell.row) for cell, _ in items))
        notes.append(
            f"{f'For {rows}: ' if len(scored) > 1 else ''}"
            f"{n:,} pairs{', scored as entailed or not' if two_way else ''}. "
            f"The majority class scores {100 * majority:.2f}. "
            f"One run's 95% interval is about ±{100 * margin:.1f}."
        )
    return "\n\n".join(notes)


def _cost_table(cells: Sequence[Cell]) -> str:
    rows: dict[str, dict[str, str]] = {}
    for (row, size), same in map_reduce(cells, lambda cell: (cell.row, cell.size)).items():
        outcomes = max((cell.outcomes for cell in same), key=len)
        costs = [run.training for run in outcomes if run.training and not run.training["resumed"]]
        # Memory is not measured on Windows.
        peak = max((each["peak_memory_mb"] or 0 for each in costs), default=0)
        memory = f", {peak:,} MB" if peak else ""
        rows.setdefault(row, {})[size] = (
            f"{fmean(each['cpu_seconds'] for each in costs):,.0f} s{memory}" if costs else "–"
        )
    note = "Mean CPU time and greatest peak memory, over the runs that were not interrupted."
    return f"{_table(rows)}\n\n{note}"


def _table(rows: dict[str, dict[str, str]]) -> str:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(map(_escape, cells))} |"

    columns = list(next(iter(rows.values())))
    lines = [line(["", *columns]), line(["---", *["---:"] * len(columns)])]
    return "\n".join(lines + [line([name, *row.values()]) for name, row in rows.items()])


def _cell_record(cell: Cell) -> dict[str, Any]:
    low, high = cell.interval or (None, None)
    return {
        "set": escape_formula(cell.set_name),
        "row": escape_formula(cell.row),
        "size": escape_formula(cell.size),
        "status": cell.status,
        "seeds": len(cell.scores),
        "accuracy": _figure(cell.mean("accuracy")),
        "spread": _figure(cell.spread),
        "published": _figure(cell.published),
        "interval_low": _figure(low),
        "interval_high": _figure(high),
        "macro_f1": _figure(cell.mean("macro_f1")),
        "majority": _figure(cell.mean("majority")),
    }


def _run_record(outcome: Outcome) -> dict[str, Any]:
    return {
        "row": outcome.run.row,
        "size": outcome.run.size,
        "seed": outcome.run.seed,
        "status": outcome.status,
        "error": outcome.error,
        "archive": outcome.training and str(outcome.folder.archive),
        "training": outcome.training,
        "scores": outcome.scores,
    }


def _figure(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}"


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
