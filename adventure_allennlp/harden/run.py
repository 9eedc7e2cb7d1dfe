"""The stages of a run: plan, train, judge, and write the model."""

import os
import shutil
import time
from typing import Any

from more_itertools import always_iterable

from adventure_allennlp.attack.settings import DEFAULT_BUDGET
from adventure_allennlp.classifiers import Classifier, display_name
from adventure_allennlp.classifiers.checkpoint import Checkpoint
from adventure_allennlp.classifiers.onnx_network import export_onnx
from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath
from adventure_allennlp.harden import trainer
from adventure_allennlp.harden.answers import holds_answers
from adventure_allennlp.harden.document_judging import DocumentJudge
from adventure_allennlp.harden.document_plan import DocumentPlan, plan_for_documents
from adventure_allennlp.harden.folder import Folder, read_json, write_json
from adventure_allennlp.harden.judging import Comparison, Judge
from adventure_allennlp.harden.plan import ROUNDS, Plan, make_plan
from adventure_allennlp.harden.result import HardenResult
from adventure_allennlp.harden.settings import Settings
from adventure_allennlp.report.reporting import report
from adventure_allennlp.report.sets import PairSet

# What a pair costs to make, screen and train on, in pairs scored. From nli-deberta-v3-xsmall.
_TRAINING_COST, _LESSON_COST = 7, 3


def run(model: StrPath, train: Any, output: StrPath, settings: Settings) -> HardenResult:
    folder = Folder(output)
    resume = settings.recover and folder.is_under_way
    is_finished = folder.has_model and not (resume or settings.force)
    is_trained = is_finished or (resume and folder.round(ROUNDS).exists())
    if "RANK" in os.environ:  # Under `accelerate launch`, all but the first worker only train.
        settings = settings.model_copy(update={"workers": int(os.environ.get("WORLD_SIZE", 1))})
        if int(os.environ["RANK"]):
            if not is_trained:
                trainer.train(_plan(model, train, settings), folder)
            raise SystemExit
    folder.check(model, settings)
    plan = _plan(model, train, settings)
    request = plan.request()
    if resume or is_finished:
        folder.require_same(request)
    if is_finished:
        if settings.onnx and not (folder.path / "model.onnx").exists():
            export_onnx(Checkpoint(str(folder.path)), folder.path)
        return HardenResult(folder.path, read_json(folder.summary))
    source = plan.source.classifier()
    judge = DocumentJudge(plan, source) if isinstance(plan, DocumentPlan) else Judge(plan, source)
    with folder.claimed(request, resume):
        if not is_trained:
            _estimate(plan, source)
            trainer.train(plan, folder)
        plan.say("Scoring the rounds on held-out pairs.")
        kept, rounds = judge.choose(lambda n, share: plan.source.classifier(folder.round(n), share))
        row = next((row["round"] for row in rounds if row["qualifies"]), None)
        result = HardenResult(folder.path, _summary(plan, judge) | {"kept": row, "rounds": rounds})
        if kept:
            plan.say("Comparing the new model with the source.")
            _write_model(plan, judge.compare(kept), folder, result)
        elif not folder.has_model:
            write_json(result.summary, folder.summary)
        return result


def _plan(model: StrPath, train: Any, settings: Settings) -> Plan:
    has_documents = any(True for _ in always_iterable(settings.documents))
    if not has_documents and train is None:
        raise InputError("Give --documents PATH, --train FILE, or both.")
    if not has_documents and not holds_answers(train, settings):
        return make_plan(model, train, settings)
    # The held-out claims are already an attack on the checker.
    update = {"attack": 0, "draw": settings.draw or "even"}
    return plan_for_documents(model, train, settings.model_copy(update=update))


def _estimate(plan: Plan, source: Classifier) -> None:
    start, sample, cost = time.monotonic(), plan.originals[:32], _TRAINING_COST
    if isinstance(plan, DocumentPlan):
        sample, cost = [each.claims[0] for each in plan.batches()[0].lessons], _LESSON_COST
    kind = "claims with their evidence" if isinstance(plan, DocumentPlan) else "sentence pairs"
    source.probabilities(sample)
    # The checked pairs are scored for the choice, and twice for the report.
    scored = 5 * len(plan.checked) + 2 * DEFAULT_BUDGET * plan.settings.attack
    seconds = (time.monotonic() - start) / len(sample) * (cost * plan.pairs + scored)
    plan.say_time(f"Training on {plan.pairs:,} {kind}. This will take about {{}}.", seconds)


def _summary(plan: Plan, judge: Judge) -> dict[str, Any]:
    return {
        "source": plan.source.name,
        "revision": plan.source.checkpoint.revision,
        "labels": list(map(str, plan.source.labels)),
        "pairs": plan.pairs,
        "originals": len(plan.originals),
        "held_out": len(plan.checked),
        "general": len(plan.general),
        "too_long": plan.too_long,
        "generated": len(judge.generated),
        **plan.settings.model_dump(include={"seed", "max_drop", "min_agreement"}),
        "draw": plan.draw,
        "teacher": plan.settings.teacher and display_name(plan.settings.teacher),
    } | ({"lessons": plan.taught} if isinstance(plan, DocumentPlan) else {})


def _write_model(plan: Plan, comparison: Comparison, folder: Folder, result: HardenResult) -> None:
    settings, summary, draft = plan.settings, result.summary, folder.draft
    before, after, every, figures = comparison
    summary |= figures
    shutil.rmtree(draft, ignore_errors=True)
    kept = summary["rounds"][summary["kept"]]
    plan.source.save(draft, folder.round(kept["of_round"]), kept["share"], figures.get("threshold"))
    if settings.onnx:
        export_onnx(Checkpoint(str(draft)), draft)
    labelled = {name: [pair for pair in pairs if pair.label] for name, pairs in every.items()}
    sets = {name: PairSet(name, pairs) for name, pairs in labelled.items() if pairs}
    options = settings.model_dump(include={"attack", "device", "progress"})
    compared = report({"before": before, "after": after}, sets, probe=0, **options)
    compared.to_html(folder.private_draft / "report.html")
    compared.to_json(draft / "report.json")
    if settings.attack:
        summary["attack"] = {m: by[next(iter(sets))]["attack"] for m, by in compared.scores.items()}
    (draft / "README.md").write_text(result.model_card(), "utf-8")
    write_json(summary, draft / folder.summary.name)
    folder.publish()
