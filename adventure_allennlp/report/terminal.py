"""The report as plain text."""

from collections.abc import Sequence
from typing import Any

from adventure_allennlp.display import text_table
from adventure_allennlp.pages.wording import p_value, percent, points
from adventure_allennlp.report.findings import Findings
from adventure_allennlp.report.gate import Check, verdict
from adventure_allennlp.report.notes import label_order_warnings, revisions, set_notes


def render_text(findings: Findings, checks: Sequence[Check] = ()) -> str:
    parts = [_accuracies(findings), _notes(findings), _probe(findings)]
    parts += [result.text(examples=0) for result in findings.attacks.values()]
    return "\n\n".join(filter(None, [*parts, _table_1(findings), _gate(checks)]))


def _gate(checks: Sequence[Check]) -> str:
    lines = [f"{each.status.upper()} {each.model} on {each.set}: {each.message}" for each in checks]
    return "\n".join([*lines, verdict(checks)]) if checks else ""


def _accuracies(findings: Findings) -> str:
    first, *others = findings.scores
    header = ["set", "model", "pairs", "majority", "accuracy", "95% interval", "macro F1"]
    rows = [header + [f"against {first}"] * bool(others)]
    for pair_set in findings.sets:
        for model, by_set in findings.scores.items():
            result = by_set[pair_set.name]
            rows.append(
                [
                    pair_set.name if model == first else "",
                    model + _two_way_mark(result),
                    f"{result['n']:,}",
                    percent(result["majority"]),
                    percent(result["accuracy"]),
                    " to ".join(map(percent, result["interval"])),
                    percent(result["macro_f1"]),
                    *[_difference(result["versus"].get(first))] * bool(others),
                ]
            )
    return text_table(rows, left=2)


def _difference(test: dict[str, Any] | None) -> str:
    if test is None:
        return ""
    return f"{points(test['difference'])}{_two_way_mark(test)} ({p_value(test['p_value'])})"


def _two_way_mark(result: dict[str, Any]) -> str:
    return "*" if result["two_way"] else ""


def _notes(findings: Findings) -> str:
    lines = [f"{each.name}: {note}" for each in findings.sets for note in set_notes(findings, each)]
    if any(each["two_way"] for by_set in findings.scores.values() for each in by_set.values()):
        lines.insert(0, "* Scored as entailed or not, since the set or a model has two classes.")
    lines += [f"{model} is at revision {commit}." for model, commit in revisions(findings).items()]
    return "\n".join(lines + label_order_warnings(findings))


def _probe(findings: Findings) -> str:
    rows = [
        [rule, f"{max(each['n'] for each in by_model.values()):,}"]
        + [
            percent(by_model[model]["failure_rate"]) if model in by_model else "-"
            for model in findings.scores
        ]
        for rule, by_model in findings.probes.items()
    ]
    title = f"Failures, in per cent, on pairs that rules made from {findings.sets[0].name}:\n"
    return title + text_table([["rule", "pairs", *findings.scores], *rows]) if rows else ""


def _table_1(findings: Findings) -> str:
    answers: dict[str, list[str]] = {}
    for model, examples in findings.table_1.items():
        for each in examples:
            answers.setdefault(f"{each['premise']} / {each['hypothesis']}", []).append(
                f"  {model}: {each['predicted']} ({percent(each['confidence'])}%)"
            )
    lines = [line for pair, said in answers.items() for line in (pair, *said)]
    return "\n".join(["Two contradictions from Kang et al. (2018):", *lines]) if lines else ""
