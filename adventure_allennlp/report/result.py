"""A finished report, and the forms that it can take."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, Literal

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath, written
from adventure_allennlp.pages import render
from adventure_allennlp.pages.wording import in_frame
from adventure_allennlp.report.findings import Findings
from adventure_allennlp.report.gate import Check, verdict
from adventure_allennlp.report.terminal import render_text

_NOT_XML = re.compile("[\0-\b\v\f\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Report:
    """`scores` is the JSON, as {model: {set: scores}}, and `checks` are the gate's.

    It prints as the command's table, and shows in a notebook as the page.
    """

    def __init__(self, findings: Findings, checks: list[Check], inputs: Sequence[StrPath]) -> None:
        self._findings, self._inputs = findings, inputs
        self.scores, self.checks = findings.scores, checks
        for check in checks:
            by_set = self.scores[check.model]
            name, key = check.set, str(check.kind)
            if name not in by_set:  # It has no place of its own, and must not go unseen.
                name, key = next(iter(by_set)), f"{key}:{name}"
            outcome = {"status": check.status, "message": check.message}
            by_set[name].setdefault("gate", {})[key] = outcome

    @property
    def passed(self) -> bool:
        """Whether no check of the gate failed."""
        return all(check.status != "failed" for check in self.checks)

    def to_html(self, path: StrPath | None = None) -> str:
        """The page, which is also written to `path` if there is one."""
        values = {"findings": self._findings, "checks": self.checks, "gate": verdict(self.checks)}
        return written(render("page.html", "report", "attack", **values), path, self._inputs)

    def to_json(self, path: StrPath | None = None) -> str:
        """Every figure and no sentence, as a later report takes for its baseline."""
        text = json.dumps(self.scores, indent=2, ensure_ascii=False)
        return written(text + "\n", path, self._inputs)

    def to_junit(self, path: StrPath | None = None) -> str:
        """The gate's checks, as the JUnit XML that CI services show."""
        checks = self.checks or [
            Check(model, name, "fail_under", "skipped", "No limit was set.")
            for model, by_set in self.scores.items()
            for name in by_set
        ]
        text = _NOT_XML.sub("\ufffd", render("junit.xml", "report", checks=checks))
        return written(text + "\n", path, self._inputs)

    def to_pandas(self, by: Literal["set", "pair"] = "set") -> Any:
        """A row for each model and set; or for each model and pair, with the pair's own columns."""
        if by not in ("set", "pair"):
            raise InputError(f'by is {by!r}. Give "set" or "pair".')
        import pandas

        rows = self._set_rows if by == "set" else self._pair_rows
        return pandas.DataFrame(
            {"model": model, "set": name} | row
            for model, by_set in self.scores.items()
            for name in by_set
            for row in rows(model, name)
        )

    def __repr__(self) -> str:
        return render_text(self._findings, self.checks)

    def _repr_html_(self) -> str:
        return in_frame("Robustness report", self.to_html())

    def _set_rows(self, model: str, name: str) -> Iterator[dict[str, Any]]:
        result = dict(self.scores[model][name])
        result["low"], result["high"] = result["interval"]
        keys = ("n", "accuracy", "low", "high", "majority", "macro_f1", "two_way", "windowed")
        yield {key: result[key] for key in (*keys, "revision")}

    def _pair_rows(self, model: str, name: str) -> Iterator[dict[str, Any]]:
        answers = self._findings.trials[model].answers[name]
        for number, pair in enumerate(answers.pairs):
            row = {"premise": pair.premise, "hypothesis": pair.hypothesis} | answers.row(number)
            known = {"pair_id": pair.pair_id, "category": pair.category, "rule": pair.rule}
            row |= {key: value for key, value in known.items() if value is not None}
            taken = {"model", "set", *row}
            yield row | {f"input_{k}" if k in taken else k: v for k, v in pair.extras.items()}
