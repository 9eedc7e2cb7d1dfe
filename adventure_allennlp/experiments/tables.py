"""An experiment's results as Markdown, CSV and JSON, with the plot beside them."""

import csv
import json
import re
from collections.abc import Sequence
from itertools import product
from operator import itemgetter
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from filelock import FileLock
from more_itertools import map_reduce

from adventure_allennlp.experiments.plot import write_plot
from adventure_allennlp.experiments.run import FAILED, STATUSES, Run
from adventure_allennlp.experiments.spec import Spec
from adventure_allennlp.files import safe_output, written
from adventure_allennlp.pairs.cells import escape_formula

Record = dict[str, Any]

_MARKUP = re.compile(r"[\\`*|<>\[\]&]|(?<![^\W_])_")
_FIGURES = (
    "accuracy",
    "spread",
    "published",
    "interval_low",
    "interval_high",
    "macro_f1",
    "majority",
)


def write_tables(spec_path: str, spec: Spec, runs: Sequence[Run], *, plot: bool = True) -> str:
    """Write the files, which are named after the spec, and return the Markdown."""
    name, directory = Path(spec_path).stem, runs[0].directory
    inputs = [spec_path, *(row.config for row in spec.rows), *(each.path for each in spec.sets)]
    # Without the lock, a slower process could replace these files with older ones.
    with FileLock(directory / "runs" / "tables.lock"):
        records = [run.record() for run in runs]
        cells = _cells(spec, runs, records)
        text = _markdown(spec.title or name, cells, records)
        written(text, directory / f"{name}.md", inputs)
        with safe_output(directory / f"{name}.csv", inputs) as file:
            table = csv.writer(file, lineterminator="\n")
            table.writerow(["set", "row", "size", "status", "seeds", *_FIGURES])
            for cell in cells:
                names = (escape_formula(cell[key]) for key in ("set", "row", "size", "status"))
                figures = (_figure(cell.get(key)) for key in _FIGURES)
                table.writerow([*names, len(cell["scores"]), *figures])
        written(json.dumps(records, indent=2), directory / f"{name}.json", inputs)
        if plot:
            write_plot(spec.title or name, cells, directory / f"{name}.svg")
    return text


def _cells(spec: Spec, runs: Sequence[Run], records: Sequence[Record]) -> list[Record]:
    """One for each set, row and size, with those of `_FIGURES` that it has, in per cent."""
    groups: dict[tuple[str, str, str], list[Record]] = {}
    for run, record in zip(runs, records, strict=True):
        for each in run.sets:
            groups.setdefault((each.name, run.row, run.size), []).append(record)
    cells = []
    for name, row, size in product(dict.fromkeys(key[0] for key in groups), spec.rows, spec.sizes):
        group = groups.get((name, row.name, size.name), [])
        scores = [each["scores"][name] for each in group if name in each["scores"]]
        why_not = [each["status"] for each in group if name not in each["scores"]]
        status = min(why_not, key=STATUSES.index, default="no such set")
        cell = {"set": name, "row": row.name, "size": size.name, "scores": scores, "status": status}
        cell["published"] = row.published.get(name, {}).get(size.name)
        if scores:
            failed = f", {why_not.count(FAILED)} failed" * (FAILED in why_not)
            cell["status"] = f"{len(scores)} seed{'s' * (len(scores) > 1)}{failed}"
            for key in ("accuracy", "macro_f1", "majority"):
                cell[key] = fmean(100 * each[key] for each in scores)
            # One run's 95% interval: the doubt that the set's size leaves.
            for end, key in enumerate(("interval_low", "interval_high")):
                cell[key] = fmean(100 * each["interval"][end] for each in scores)
        if len(scores) > 1:
            cell["spread"] = stdev(100 * each["accuracy"] for each in scores)
        cells.append(cell)
    return cells


def _markdown(title: str, cells: Sequence[Record], records: Sequence[Record]) -> str:
    parts = [f"# {_escape(title)}"]
    parts += ["Accuracy in per cent: the mean over seeds ± their standard deviation."]
    for name, own in map_reduce(cells, itemgetter("set")).items():
        parts += [f"## {_escape(name)}", _accuracy_table(own), *_set_notes(own)]
    parts += ["## Cost of training", _cost_table(records)]
    parts += ["Mean CPU time and greatest peak memory, over the runs that were not interrupted."]
    return "\n\n".join(parts) + "\n"


def _accuracy_table(cells: Sequence[Record]) -> str:
    with_published = {cell["size"] for cell in cells if cell["published"] is not None}
    rows: dict[str, dict[str, str]] = {}
    for cell in cells:
        row, size, status = rows.setdefault(cell["row"], {}), cell["size"], cell["status"]
        figure = " ± ".join(_figure(cell[key]) for key in ("accuracy", "spread") if key in cell)
        row[size] = f"{figure} ({status})" if figure else status
        if size in with_published:
            row[f"{size}, published"] = _figure(cell["published"]) or "–"
    return _table(rows)


def _set_notes(cells: Sequence[Record]) -> list[str]:
    """What the accuracies should be read against. Rows may differ in their test data."""
    kind = itemgetter("n", "majority", "two_way")
    kinds = map_reduce((c for c in cells if c["scores"]), lambda cell: kind(cell["scores"][0]))
    notes = []
    for (n, majority, two_way), same in kinds.items():
        margin = max(cell["interval_high"] - cell["interval_low"] for cell in same) / 2
        rows = f"For {', '.join(dict.fromkeys(_escape(cell['row']) for cell in same))}: "
        notes.append(
            f"{rows * (len(kinds) > 1)}{n:,} pairs{', scored as entailed or not' * two_way}. The "
            f"majority class scores {100 * majority:.2f}. One run's 95% interval is about "
            f"±{margin:.1f}."
        )
    return notes


def _cost_table(records: Sequence[Record]) -> str:
    rows: dict[str, dict[str, str]] = {}
    grouped = map_reduce(records, itemgetter("row", "size"), itemgetter("training"))
    for (row, size), trainings in grouped.items():
        costs = [each for each in trainings if each and not each["resumed"]]
        text = f"{fmean(each['cpu_seconds'] for each in costs):,.0f} s" if costs else "–"
        peak = max((each["peak_memory_mb"] or 0 for each in costs), default=0)
        rows.setdefault(row, {})[size] = f"{text}, {peak:,} MB" if peak else text
    return _table(rows)


def _table(rows: dict[str, dict[str, str]]) -> str:
    columns = list(next(iter(rows.values())))
    lines = [["", *columns], ["---", *["---:"] * len(columns)]]
    lines += [[name, *row.values()] for name, row in rows.items()]
    return "\n".join(f"| {' | '.join(map(_escape, line))} |" for line in lines)


def _figure(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}"


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
