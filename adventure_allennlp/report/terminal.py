"""The report as plain text."""

from collections.abc import Iterator, Sequence
from typing import Any

from adventure_allennlp.display import text_table
from adventure_allennlp.pages.wording import p_value, percent, points
from adventure_allennlp.report.findings import TABLE_1, Findings
from adventure_allennlp.report.gate import Check, verdict


def render_text(findings: Findings, checks: Sequence[Check]) -> str:
    parts = [_accuracies(findings), "\n".join(_notes(findings)), _probe(findings)]
    parts += [trial.attack.text(examples=0) for trial in findings.trials.values() if trial.attack]
    gate = [f"{each.status.upper()} {each.model} on {each.set}: {each.message}" for each in checks]
    parts += ["\n".join(_table_1(findings)), "\n".join([*gate, verdict(checks)]) if checks else ""]
    return "\n\n".join(filter(None, parts))


def _accuracies(findings: Findings) -> str:
    first, *others = findings.scores
    header = ["set", "model", "pairs", "majority", "accuracy", "95% interval", "macro F1"]
    rows = [[*header, f"against {first}" if others else ""]]
    for pair_set in findings.sets:
        for model, by_set in findings.scores.items():
            result = by_set[pair_set.name]
            row = [pair_set.name if model == first else "", model + _two_way_mark(result)]
            row += [f"{result['n']:,}", percent(result["majority"]), percent(result["accuracy"])]
            row += [" to ".join(map(percent, result["interval"])), percent(result["macro_f1"])]
            rows.append([*row, "" if model == first else _difference(result["versus"][first])])
    return text_table(rows, left=2)


def _difference(test: dict[str, Any]) -> str:
    return f"{points(test['difference'])}{_two_way_mark(test)} ({p_value(test['p_value'])})"


def _two_way_mark(result: dict[str, Any]) -> str:
    return "*" if result["two_way"] else ""


def _notes(findings: Findings) -> Iterator[str]:
    if any(each["two_way"] for by_set in findings.scores.values() for each in by_set.values()):
        yield "* Scored as entailed or not, since the set or a model has two classes."
    for pair_set in findings.sets:
        yield from (f"{pair_set.name}: {note}" for note in findings.notes(pair_set))
    for model, by_set in findings.scores.items():
        if commit := by_set[findings.sets[0].name]["revision"]:
            yield f"{model} is at revision {commit}."


def _probe(findings: Findings) -> str:
    rows = []
    for rule, by_model in findings.probes.items():
        rates = {model: percent(each["failure_rate"]) for model, each in by_model.items()}
        size = max(each["n"] for each in by_model.values())
        rows.append([rule, f"{size:,}", *(rates.get(model, "-") for model in findings.scores)])
    title = f"Failures, in per cent, on pairs that rules made from {findings.sets[0].name}:\n"
    return title + text_table([["rule", "pairs", *findings.scores], *rows]) if rows else ""


def _table_1(findings: Findings) -> Iterator[str]:
    yield "Two contradictions from Kang et al. (2018):"
    for number, pair in enumerate(TABLE_1):
        yield f"{pair.premise} / {pair.hypothesis}"
        for model, trial in findings.trials.items():
            row = trial.table_1.row(number)
            yield f"  {model}: {row['predicted']} ({percent(row['confidence'])}%)"
