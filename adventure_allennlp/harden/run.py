"""The stages of a run. One that was completed before a kill is not repeated."""

import logging
import shutil
from dataclasses import dataclass
from typing import Any

import numpy as np

from adventure_allennlp.attack.settings import DEFAULT_BUDGET
from adventure_allennlp.classifiers import warn_of_label_order
from adventure_allennlp.classifiers.checkpoint import Checkpoint
from adventure_allennlp.classifiers.onnx_network import export_onnx
from adventure_allennlp.harden import trainer
from adventure_allennlp.harden.choosing import Judge, accuracy
from adventure_allennlp.harden.data import with_targets
from adventure_allennlp.harden.folder import Folder, read_json, write_json
from adventure_allennlp.harden.plan import Plan
from adventure_allennlp.harden.progress import Progress
from adventure_allennlp.harden.result import HardenResult
from adventure_allennlp.pairs import Pair, read_pairs, write_pairs
from adventure_allennlp.report.reporting import report

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run:
    """`attack` is the number of inputs for the report's attack."""

    plan: Plan
    folder: Folder
    progress: Progress
    attack: int

    def complete(self, max_drop: float, min_agreement: float, onnx: bool) -> dict[str, Any]:
        """Returns the summary."""
        plan, folder = self.plan, self.folder
        if folder.is_finished:
            if onnx and not (folder.path / "model.onnx").exists():
                export_onnx(Checkpoint(str(folder.path)), folder.path)
            return read_json(folder.summary)
        if not folder.source_scores.exists():
            self._prepare()
        if not folder.is_trained:
            self.progress.say(f"Training on {plan.pairs:,} pairs. The log is {folder.log}.")
            with self.progress.training(plan.pairs) as advance:
                trainer.train(folder, plan.overrides, plan.workers, advance)
        summary = self._choose(max_drop, min_agreement)
        if summary["kept"] is None:
            write_json(summary, folder.summary)
        else:
            self._write_model(summary, onnx)
        return summary

    def _prepare(self) -> None:
        """Ask the source model about every pair, once, and write what the trainer reads."""
        plan, folder, labels = self.plan, self.folder, self.plan.source.labels
        model = plan.source.classifier()
        # Held-out pairs are scored before training, for the choice, and twice for the report.
        scored = len(plan.originals) + 6 * len(plan.checked) + 2 * DEFAULT_BUDGET * self.attack
        self.progress.estimate(model, plan.originals, plan.pairs, scored)
        generated = plan.generate()
        checked = self.progress.score(model, plan.checked)
        gold = [pair.label for pair in plan.checked]
        if any(gold):
            warn_of_label_order(labels, checked, gold, model=plan.source.name)
        rows = self.progress.score(model, plan.originals)
        targeted = (with_targets(*each, labels) for each in zip(plan.originals, rows, strict=True))
        write_pairs(targeted, folder.originals)
        write_pairs(generated, folder.generated)
        trainer.write_config(
            folder,
            plan.source,
            pairs=plan.pairs,
            data_size=len(plan.originals),
            augmenters=plan.augmenters,
            seed=plan.seed,
            workers=plan.workers,
        )
        on_generated = accuracy(generated, model.probabilities(generated), labels)
        write_json({"generated": on_generated, "checked": checked.tolist()}, folder.source_scores)

    def _choose(self, max_drop: float, min_agreement: float) -> dict[str, Any]:
        self.progress.say("Scoring the rounds on held-out pairs.")
        plan, source, rounds = self.plan, self.plan.source, self.folder.rounds()
        before = read_json(self.folder.source_scores)
        checked, generated = np.array(before["checked"]), list(read_pairs(self.folder.generated))
        judge = Judge(plan.checked, checked, source.labels, generated, max_drop, min_agreement)
        kept, table = judge.choose(rounds, lambda number: source.classifier(rounds[number]))
        first = {"round": 0, "generated": before["generated"], **judge.on_originals(checked)}
        if any(row["round"] == kept and row["generated"] <= first["generated"] for row in table):
            logger.warning("The new model does no better on generated pairs. Try more --pairs.")
        return {
            "source": source.name,
            "revision": source.checkpoint.revision,
            "labels": list(map(str, source.labels)),
            "pairs": plan.pairs,
            "originals": len(plan.originals),
            "held_out": len(plan.checked),
            "generated": len(generated),
            "seed": plan.seed,
            "max_drop": max_drop,
            "min_agreement": min_agreement,
            "kept": kept,
            "rounds": [first | {"qualifies": None}, *table],
        }

    def _write_model(self, summary: dict[str, Any], onnx: bool) -> None:
        self.progress.say(f"Keeping round {summary['kept']}, and comparing it with the source.")
        source, draft = self.plan.source, self.folder.draft
        shutil.rmtree(draft, ignore_errors=True)
        source.save(self.folder.rounds()[summary["kept"]], draft)
        if onnx:
            export_onnx(Checkpoint(str(draft)), draft)
        sets = self._sets()
        compared = report(
            {"before": source.classifier(), "after": draft},
            sets,
            probe=0,
            attack=self.attack,
            device=source.device,
            progress=self.progress.show,
        )
        compared.to_html(draft / "report.html")
        compared.to_json(draft / "report.json")
        if self.attack:
            summary["attack"] = {
                m: by[next(iter(sets))]["attack"] for m, by in compared.scores.items()
            }
        (draft / "README.md").write_text(HardenResult(draft, summary).model_card(), "utf-8")
        write_json(summary, draft / self.folder.summary.name)
        self.folder.publish()

    def _sets(self) -> dict[str, list[Pair]]:
        """For the report, which attacks the first. `dev` may share sentences with training."""
        named: dict[str, list[Pair]] = {
            "held_out": [pair for pair in self.plan.held_out if pair.label],
            "generated": list(read_pairs(self.folder.generated)),
            "dev": [pair for pair in self.plan.dev if pair.label],
        }
        return {name: pairs for name, pairs in named.items() if pairs}
