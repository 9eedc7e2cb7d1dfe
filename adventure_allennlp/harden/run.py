"""The stages of a run: plan, train, judge, and write the model."""

import os
import shutil
import time
from typing import Any

from adventure_allennlp.attack.settings import DEFAULT_BUDGET
from adventure_allennlp.classifiers import local_files
from adventure_allennlp.classifiers.checkpoint import Checkpoint
from adventure_allennlp.classifiers.onnx_network import export_onnx
from adventure_allennlp.files import StrPath
from adventure_allennlp.harden import trainer
from adventure_allennlp.harden.folder import Folder, read_json, write_json
from adventure_allennlp.harden.judging import Judge
from adventure_allennlp.harden.plan import ROUNDS, Plan, make_plan
from adventure_allennlp.harden.result import HardenResult
from adventure_allennlp.harden.settings import Settings
from adventure_allennlp.report.reporting import report

# What a pair costs to make, screen and train on, in pairs scored. From nli-deberta-v3-xsmall.
_TRAINING_COST = 7


def run(model: StrPath, train: Any, output: StrPath, settings: Settings) -> HardenResult:
    folder = Folder(output)
    if int(os.environ.get("RANK", 0)):  # Under a launcher, all but the first worker only train.
        trainer.train(make_plan(model, train, settings), folder)
        raise SystemExit
    folder.check(local_files(model), settings.recover)
    plan = make_plan(model, train, settings)
    with folder.claimed(plan.request()):
        if folder.is_finished:
            if settings.onnx and not (folder.path / "model.onnx").exists():
                export_onnx(Checkpoint(str(folder.path)), folder.path)
            return HardenResult(folder.path, read_json(folder.summary))
        source = plan.source.classifier()
        judge = Judge(plan, source)
        if not folder.round(ROUNDS).exists():
            _estimate(plan, source, judge)
            trainer.train(plan, folder)
        plan.say("Scoring the rounds on held-out pairs.")
        summary = _summary(plan, judge)
        summary["kept"], summary["rounds"] = judge.choose(
            lambda n: plan.source.classifier(folder.round(n))
        )
        result = HardenResult(folder.path, summary)
        if result.passed:
            _write_model(plan, judge, folder, result)
        else:
            write_json(summary, folder.summary)
        return result


def _estimate(plan: Plan, source: Any, judge: Judge) -> None:
    start, sample = time.monotonic(), plan.originals[:32]
    source.probabilities(sample)
    # The checked pairs are scored for the choice, and twice for the report.
    scored = 5 * len(judge.checked) + 2 * DEFAULT_BUDGET * plan.settings.attack
    seconds = (time.monotonic() - start) / len(sample) * (_TRAINING_COST * plan.pairs + scored)
    plan.say_time(f"Training on {plan.pairs:,} pairs. This will take about {{}}.", seconds)


def _summary(plan: Plan, judge: Judge) -> dict[str, Any]:
    return {
        "source": plan.source.name,
        "revision": plan.source.checkpoint.revision,
        "labels": list(map(str, plan.source.labels)),
        "pairs": plan.pairs,
        "originals": len(plan.originals),
        "held_out": len(judge.checked),
        "generated": len(judge.generated),
        **plan.settings.model_dump(include={"seed", "max_drop", "min_agreement", "draw"}),
    }


def _write_model(plan: Plan, judge: Judge, folder: Folder, result: HardenResult) -> None:
    settings, summary, draft = plan.settings, result.summary, folder.draft
    plan.say(f"Keeping round {summary['kept']}, and comparing it with the source.")
    shutil.rmtree(draft, ignore_errors=True)
    plan.source.save(draft, folder.round(summary["kept"]))
    if settings.onnx:
        export_onnx(Checkpoint(str(draft)), draft)
    # The report attacks the first set. `dev` may share sentences with training.
    every = {"held_out": plan.held_out, "generated": judge.generated, "dev": plan.dev}
    sets = {name: kept for name, pairs in every.items() if (kept := [p for p in pairs if p.label])}
    options = settings.model_dump(include={"attack", "device", "progress"})
    compared = report(
        {"before": plan.source.classifier(), "after": draft}, sets, probe=0, **options
    )
    compared.to_html(draft / "report.html")
    compared.to_json(draft / "report.json")
    if settings.attack:
        summary["attack"] = {m: by[next(iter(sets))]["attack"] for m, by in compared.scores.items()}
    (draft / "README.md").write_text(result.model_card(), "utf-8")
    write_json(summary, draft / folder.summary.name)
    folder.publish()
