"""The report as one HTML page, with no script and nothing to fetch."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from adventure_allennlp.evaluation import gate
from adventure_allennlp.evaluation.report import wording
from adventure_allennlp.evaluation.report.findings import TABLE_1, Findings
from adventure_allennlp.evaluation.report.notes import label_order_warnings, revisions, set_notes
from adventure_allennlp.pairs import Step

SIGNIFICANCE = 0.05


def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "percent": wording.percent,
        "points": wording.points,
        "p_value": wording.p_value,
        "count": "{:,}".format,
        "step_record": Step.to_record,
    }
    environment.globals |= {"mark_differences": wording.mark_differences, "verdict": _verdict}
    return environment


def render_page(findings: Findings, checks: Sequence[gate.Check] = ()) -> str:
    return (
        templates()
        .get_template("page.html")
        .render(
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
    )


def _verdict(test: dict[str, Any]) -> str:
    if test["p_value"] >= SIGNIFICANCE:
        return "unclear"
    return "better" if test["difference"] > 0 else "worse"
