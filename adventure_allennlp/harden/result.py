"""What hardening came to, and the forms that it can take."""

import html
from pathlib import Path
from typing import TYPE_CHECKING, Any

from adventure_allennlp.display import text_table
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
        """Whether a round qualified, and so a model was written."""
        return self.summary["kept"] is not None

    def to_pandas(self) -> "DataFrame":
        """A row for each round of training. Round 0 is the source model."""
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
        page = self.folder / "report.html"
        return text + (in_frame("Before and after", page.read_text("utf-8")) if self.passed else "")

    def _findings(self) -> str:
        summary = self.summary
        rows = [["", "generated", "accuracy", "agreement", ""]]
        for row in summary["rounds"]:
            verdict = "kept" if row["round"] == summary["kept"] else ""
            rows.append(
                [
                    f"round {row['round']}" if row["round"] else "source",
                    *("-" if row[name] is None else percent(row[name]) for name in rows[0][1:4]),
                    "outside the limit" if row["qualifies"] is False else verdict,
                ]
            )
        text = (
            f"{text_table(rows)}\n\nPercentages, on {summary['generated']:,} pairs generated from "
            f"held-out sentences, and on {summary['held_out']:,} held-out pairs."
        )
        if attack := summary.get("attack"):
            before, after = (
                f"{each['broken']} of {each['n'] - each['already_wrong']}"
                for each in (attack["before"], attack["after"])
            )
            text += f"\nA fresh attack broke {before} inputs before, and {after} after."
        return text

    def _outcome(self) -> str:
        summary = self.summary
        if self.passed:
            return f"Wrote the model and report.html to {self.folder}."
        if summary["rounds"][0]["accuracy"] is None:
            limit, option = f"agreement at {percent(summary['min_agreement'])}%", "--min-agreement"
        else:
            limit = f"accuracy within {percent(summary['max_drop'])} points of the source model's"
            option = "--max-drop"
        return (
            f"No round kept its {limit}, so no model was written. Try more data or fewer --pairs. "
            f"To accept a round as it is, repeat the command with --recover and a looser {option}."
        )
