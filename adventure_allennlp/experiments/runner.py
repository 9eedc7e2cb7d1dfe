"""Doing the runs that are not yet done, each in a process of its own."""

import json
import logging
import multiprocessing
import os
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import torch
from allennlp.commands import train
from allennlp.common import Params
from allennlp.common.util import peak_cpu_memory
from filelock import FileLock, Timeout

from adventure_allennlp import plugin
from adventure_allennlp.display import progress_bar
from adventure_allennlp.errors import InputError
from adventure_allennlp.experiments.run import DONE, NO_DATA, Run, set_key
from adventure_allennlp.files import missing_file
from adventure_allennlp.predictors.nli import load_predictor
from adventure_allennlp.report.answers import answer

# A worker's exit status when another process has the run.
_BUSY = 75

logger = logging.getLogger(__name__)
_say = partial(print, flush=True)


def complete(runs: Sequence[Run], after_each: Callable[[], object]) -> list[Run]:
    """Do what is left of `runs`, and return those that failed or have no data."""
    todo = [run for run in runs if run.record()["status"] != DONE]
    # A bad set should stop us now, and not after the first training.
    for set_file in {set_key(each): each for run in todo for each in run.sets}.values():
        set_file.read()
    elsewhere = []
    with redirect_stdout(sys.stderr):
        _say(f"{len(runs) - len(todo)} of {len(runs)} runs are done already.")
        for number, run in enumerate(todo, 1):
            _say(f"[{number}/{len(todo)}] {run}")
            elsewhere += [] if _attempt(run) else [run]
            after_each()
        # The other process may have stopped by now, or have scored other sets than ours.
        for run in list(elsewhere):
            _say(f"[again] {run}")
            if _attempt(run):
                elsewhere.remove(run)
    return [run for run in todo if run not in elsewhere and run.record()["status"] != DONE]


def _attempt(run: Run) -> bool:
    """Work on the run and say how it went. False if another process has it."""
    exit_status = 0 if run.record()["status"] in (DONE, NO_DATA) else _in_a_process(run)
    record = run.record()
    if exit_status == _BUSY:
        _say("  Left to another process, which is working on it.")
    elif record["status"] == NO_DATA:
        _say(f"  Not run. {missing_file(str(run.config.get('train_data_path')))}")
    elif record["status"] == DONE:
        figures = ", ".join(f"{name} {s['accuracy']:.2%}" for name, s in record["scores"].items())
        _say(f"  {figures}; trained in {record['training']['cpu_seconds']:,.0f} CPU-seconds.")
    else:
        reason = run.result().get("error", f"its process ended with status {exit_status}.")
        _say(f"  Failed: {reason}\n  The log is {run.folder / 'log.txt'}")
        if any(run.folder.glob("model/*.th")):
            _say(f"  Its checkpoints are kept. To start it afresh, delete {run.folder}")
    return exit_status != _BUSY


def _in_a_process(run: Run) -> int | None:
    process = multiprocessing.get_context("spawn").Process(target=work, args=[run])
    process.start()
    with progress_bar(total=run.config.get("trainer", {}).get("num_epochs"), unit="epochs") as bar:
        try:
            while process.is_alive():
                process.join(2)
                bar.update(len(list(run.folder.glob("model/metrics_epoch_*.json"))) - bar.n)
        finally:
            process.kill()
    return process.exitcode


def work(run: Run) -> None:
    """The lock is held here, and not by the parent, so that it lasts as long as the work does."""
    try:
        lock = FileLock(run.folder / "lock").acquire(blocking=False)
    except Timeout:
        sys.exit(_BUSY)
    with lock, open(run.folder / "log.txt", "a", buffering=1, encoding="utf-8") as log:
        logging.basicConfig(stream=log, level="INFO", format="%(asctime)s %(name)s: %(message)s")
        try:
            with redirect_stdout(log), redirect_stderr(log):
                _train_and_score(run)
        except Exception as error:
            logger.exception("The run failed.")
            run.save(run.result() | {"error": f"{type(error).__name__}: {error}"})


def _train_and_score(run: Run) -> None:
    result = run.result()
    result.pop("error", None)
    run.save(result)
    if "training" not in result or not run.archive.exists():
        run.save(result := {"training": _train(run), "scores": {}})
    device = run.config["trainer"].get("cuda_device")
    predictor = load_predictor(run.archive, cuda_device=-1 if device is None else device)
    for each in run.sets:
        if (key := set_key(each)) not in result["scores"]:
            scores = answer(predictor, each.read().pairs, each.name).scores()
            result["scores"][key] = {"set": each.name, "path": Path(each.path).name, **scores}
    run.save(result)
    for checkpoint in run.folder.glob("model/*.th"):
        checkpoint.unlink()


def _train(run: Run) -> dict[str, Any]:
    """Train, from a checkpoint if there is one, and say what it cost."""
    started, folder = time.monotonic(), run.archive.parent
    if replace(run).folder != run.folder:
        raise InputError("Its files have changed since the command started. Give it again.")
    resumed = any(folder.glob("model_state_*.th"))
    options = {"include_package": [plugin.__name__], "file_friendly_logging": True}
    train.train_model(Params(run.config).duplicate(), folder, resumed, not resumed, **options)
    metrics = json.loads((folder / "metrics.json").read_bytes())
    # AllenNLP's figure for each worker is in MiB, and 0 on Windows.
    peaks = [mib * 2**20 for key, mib in metrics.items() if key.startswith("peak_worker")]
    return {
        "cpu_seconds": round(sum(os.times()[:4]), 1),
        "wall_seconds": round(time.monotonic() - started, 1),
        "peak_memory_mb": round(max(*peaks, *peak_cpu_memory().values(), 0) / 1e6) or None,
        "threads": torch.get_num_threads(),
        # If so, the costs leave out the work done before the interruption.
        "resumed": resumed,
        "best_epoch": metrics.get("best_epoch"),
        "best_validation_accuracy": metrics.get("best_validation_accuracy"),
    }
