"""The report as one HTML page, with no script and nothing to fetch."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations
from typing import Any

from adventure_allennlp.pages import render
from adventure_allennlp.report import gate
from adventure_allennlp.report.findings import TABLE_1, Findings
from adventure_allennlp.report.notes import label_order_warnings, revisions, set_notes

SIGNIFICANCE = 0.05


def render_page(findings: Findings, checks: Sequence[gate.Check] = ()) -> str:
    return render(
        "page.html",
        "report",
        "attack",
        verdict=_verdict,
        findings=findings,
        models=list(findings.scores),
        scores=findings.scores,
        sets=findings.sets,
        matches=[(later, earlier) for earlier, later in combinations(findings.scores, 2)],
        notes=partial(set_notes, findings),
        warnings=label_order_warnings(findings),
        revisions=revisions(findings),
        checks=checks,
        gate_verdict=gate.verdict(checks),
        table_1=TABLE_1,
        significance=SIGNIFICANCE,
    )


def _verdict(test: dict[str, Any]) -> str:
    if test["p_value"] >= SIGNIFICANCE:
        return "unclear"
    return "better" if test["difference"] > 0 else "worse"
