"""A finished report, and the forms that it can take."""

import json
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Literal

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath, safe_output
from adventure_allennlp.pages.wording import in_frame
from adventure_allennlp.report.gate import Check, junit

if TYPE_CHECKING:
    from pandas import DataFrame

    from adventure_allennlp.report.findings import Findings


class Report:
    """`scores` is the JSON, as {model: {set: scores}}, and `checks` are the gate's.

    It prints as the command's table, and shows in a notebook as the page.
    """

    def __init__(
        self, findings: "Findings", checks: Sequence[Check], inputs: Sequence[StrPath] = ()
    ) -> None:
        self._findings = findings
        self._inputs = inputs
        self.checks = list(checks)
        self.scores = findings.scores
        for check in checks:
            if result := self.scores[check.model].get(check.set):
                outcome = {"status": check.status, "message": check.message}
                result.setdefault("gate", {})[check.kind] = outcome

    @property
    def passed(self) -> bool:
        """Whether no check of the gate failed."""
        return all(check.status != "failed" for check in self.checks)

    def to_html(self, path: StrPath | None = None) -> str:
        """The page, which is also written to `path` if there is one."""
        from adventure_allennlp.report.page import render_page

        return self._written(render_page(self._findings, self.checks), path)

    def to_json(self, path: StrPath | None = None) -> str:
        """Every figure, as a later report takes for its baseline."""
        return self._written(json.dumps(self.scores, indent=2, ensure_ascii=False) + "\n", path)

    def to_junit(self, path: StrPath | None = None) -> str:
        """The gate's checks, as the JUnit XML that CI services show."""
        unchecked = [
            Check(model, name, "fail_under", "skipped", "No limit was set.")
            for model, by_set in self.scores.items()
            for name in by_set
        ]
        return self._written(junit(self.checks or unchecked), path)

    def to_pandas(self, by: Literal["set", "pair"] = "set") -> "DataFrame":
        """A row for each model and set; or for each model and pair, with the pair's own columns."""
        if by not in ("set", "pair"):
            raise InputError(f'by is {by!r}. Give "set" or "pair".')
        import pandas

        return pandas.DataFrame(self._set_rows() if by == "set" else self._pair_rows())

    def __repr__(self) -> str:
        from adventure_allennlp.report.terminal import render_text

        return render_text(self._findings, self.checks)

    def _repr_html_(self) -> str:
        return in_frame("Robustness report", self.to_html())

    def _written(self, text: str, path: StrPath | None) -> str:
        if path is not None:
            with safe_output(path, self._inputs) as file:
                file.write(text)
        return text

    def _set_rows(self) -> Iterator[dict[str, Any]]:
        for model, by_set in self.scores.items():
            for name, result in by_set.items():
                low, high = result["interval"]
                row = {"model": model, "set": name, "n": result["n"]}
                row |= {"accuracy": result["accuracy"], "low": low, "high": high}
                others = ("majority", "macro_f1", "two_way", "windowed", "revision")
                yield row | {key: result[key] for key in others}

    def _pair_rows(self) -> Iterator[dict[str, Any]]:
        for model, by_set in self._findings.answers.items():
            for pair_set, answers in zip(self._findings.sets, by_set, strict=True):
                columns = (answers.gold, answers.predicted, answers.confidence, answers.correct)
                for pair, gold, predicted, confidence, correct in zip(
                    pair_set.pairs, *(column.tolist() for column in columns), strict=True
                ):
                    row = {"model": model, "set": pair_set.name, "line": pair.line}
                    row |= {"premise": pair.premise, "hypothesis": pair.hypothesis, "gold": gold}
                    row |= {"predicted": predicted, "confidence": confidence, "correct": correct}
                    known = {"pair_id": pair.pair_id, "category": pair.category, "rule": pair.rule}
                    row |= {key: value for key, value in known.items() if value is not None}
                    yield row | {
                        f"input_{key}" if key in row else key: value
                        for key, value in pair.extras.items()
                    }
