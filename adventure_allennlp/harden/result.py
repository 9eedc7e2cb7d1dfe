"""What hardening came to, and the forms that it can take."""

import html
from pathlib import Path
from typing import TYPE_CHECKING, Any

from adventure_allennlp.display import text_table
from adventure_allennlp.harden.folder import Folder
from adventure_allennlp.pages.wording import in_frame, percent

if TYPE_CHECKING:
    from pandas import DataFrame


class HardenResult:
    """`folder` holds the model if `passed`, and `summary` is its `harden.json`.

    It prints as the command's text, and shows in a notebook with the before-and-after report.
    """

    def __init__(self, folder: Path, summary: dict[str, Any]) -> None:
        self.folder = folder
        self.summary = summary

    @property
    def passed(self) -> bool:
        """Whether a model was within the limits, and so was written."""
        return self.summary["kept"] is not None

    def to_pandas(self) -> "DataFrame":
        """A row for the source model, each round of training, and each average of the two."""
        import pandas

        rows = self.summary["rounds"]
        return pandas.DataFrame(
            row | {"kept": row["round"] == self.summary["kept"]} for row in rows
        )

    def model_card(self) -> str:
        from huggingface_hub import ModelCard, ModelCardData

        facts = ModelCardData(
            base_model=self.summary["source"] if self.summary["revision"] else None,
            language="en",
            library_name="transformers",
            pipeline_tag="text-classification",
            tags=["nli", "adventure-allennlp"],
        )
        template = str(Path(__file__).with_name("templates") / "card.md")
        return str(
            ModelCard.from_template(facts, template, findings=self._findings(), **self.summary)
        )

    def __repr__(self) -> str:
        return f"{self._findings()}\n\n{self._outcome()}"

    def _repr_html_(self) -> str:
        text = f"<pre>{html.escape(repr(self))}</pre>"
        if self.passed and self._page.exists():
            text += in_frame("Before and after", self._page.read_text("utf-8"))
        return text

    @property
    def _page(self) -> Path:
        """Release 0.1, which made no general check, kept it with the model."""
        home = Folder(self.folder).private if "general" in self.summary else self.folder
        return home / "report.html"

    def _findings(self) -> str:
        summary = self.summary
        columns = ["generated", "accuracy", "agreement", "general"]
        rows = [["", *columns, ""]]
        for row in summary["rounds"]:
            name = f"round {row.get('of_round', row['round'])}" if row["round"] else "source"
            if row.get("share", 1) < 1:
                name = f"{row['share']:.0%} of round {row['of_round']}"
            figures = ("-" if row.get(each) is None else percent(row[each]) for each in columns)
            verdict = {True: "kept", False: "outside the limit", None: ""}[row["qualifies"]]
            rows.append([name, *figures, verdict])
        text = (
            f"{text_table(rows)}\n\nPercentages, on {summary['generated']:,} pairs generated from "
            f"held-out sentences, on {summary['held_out']:,} held-out pairs, and on everyday pairs."
        )
        if "threshold" in summary:
            text = f"{_on_answers(summary.get('answers'))}\n\n{text}\n"
            text += f"`check` will flag a claim that scores under {summary['threshold']:.3f}."
        if too_long := summary.get("too_long"):
            text += f"\n{too_long:,} pair(s) were too long: left out, or split with no label."
        if attack := summary.get("attack"):
            before, after = (
                f"{each['broken']} of {each['n'] - each['already_wrong']}"
                for each in (attack["before"], attack["after"])
            )
            text += f"\nA fresh attack broke {before} inputs before, and {after} after."
        return text

    def _outcome(self) -> str:
        if not self.passed:
            return (
                "None is within the limits, so no model was written. To accept one, repeat the "
                "command with --recover and a looser --max-drop or --min-agreement."
            )
        source, kept = (self.summary["rounds"][row] for row in (0, self.summary["kept"]))
        text = f"Wrote the model to {self.folder}. The report is {self._page}."
        if kept["generated"] <= source["generated"]:
            text += "\nThe new model does no better on generated pairs. Try more data or --pairs."
        return text


def _on_answers(answers: dict[str, Any] | None) -> str:
    """Generated claims come from the rules that trained it, so only labels can show a gain."""
    if not answers or "auc" not in answers["after"]:
        return (
            "No gain on real answers is shown. To measure one, give --train fifty labelled "
            "answers or more, both good and bad."
        )
    measures = {"auc": "AUC", "missed": "missed", "false_alarms": "false alarms"}
    rows = [[f"{answers['n']:,} of your answers, held out", *measures.values()]]
    rows += [[m, *(percent(answers[m][key]) for key in measures)] for m in ("before", "after")]
    gain = answers["after"]["auc"] - answers["before"]["auc"]
    said, verdict = f"AUC moved by {100 * gain:+.1f} points", "No gain is shown on your answers"
    if interval := answers["auc_gain_interval"]:
        said += f" (95% interval {100 * interval[0]:+.1f} to {100 * interval[1]:+.1f})"
        verdict = "The new model is better on your answers" if interval[0] > 0 else verdict
    else:
        said += ", but too few are held out to tell"
    return f"{verdict}: {said}.\n\n{text_table(rows)}"
