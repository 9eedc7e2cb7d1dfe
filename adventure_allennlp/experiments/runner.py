"""Doing the runs that are not yet done, each in a process of its own."""

import glob
import json
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from adventure_allennlp.display import progress_bar
from adventure_allennlp.experiments import worker
from adventure_allennlp.experiments.folder import RunFolder
from adventure_allennlp.experiments.spec import Run, set_key
from adventure_allennlp.files import missing_file


class Status(StrEnum):
    DONE = "done"
    FAILED = "failed"
    NOT_SCORED = "not scored"
    UNFINISHED = "unfinished"
    NOT_RUN = "not run"
    NO_DATA = "not run (no data)"


@dataclass(frozen=True)
class Outcome:
    """How far a run has come. `scores` is keyed by set name."""

    run: Run
    folder: RunFolder
    status: Status
    training: dict[str, Any] | None
    scores: dict[str, dict[str, Any]]
    error: str | None


def read_outcome(run: Run, directory: Path) -> Outcome:
    folder = RunFolder.within(directory, run.key)
    result = folder.result()
    keys = {each.name: set_key(each) for each in run.sets}
    scores = {name: result["scores"][key] for name, key in keys.items() if key in result["scores"]}
    if len(scores) == len(keys):
        status = Status.DONE
    elif "error" in result:
        status = Status.FAILED
    elif "training" in result:
        status = Status.NOT_SCORED
    elif folder.path.exists():
        status = Status.UNFINISHED
    else:
        status = Status.NOT_RUN if _has_data(run) else Status.NO_DATA
    return Outcome(run, folder, status, result.get("training"), scores, result.get("error"))


def complete(runs: Sequence[Run], directory: Path, after_each: Callable[[], object]) -> list[Run]:
    """Do what is left of `runs`, and return those that failed or have no data."""
    todo = [run for run in runs if read_outcome(run, directory).status != Status.DONE]
    _say(f"{len(runs) - len(todo)} of {len(runs)} runs are done already.")
    # A bad set should stop us now, and not after the first training.
    for set_file in {set_key(each): each for run in todo for each in run.sets}.values():
        set_file.read()

    failed, elsewhere = [], []
    for number, run in enumerate(todo, 1):
        _say(f"[{number}/{len(todo)}] {run}")
        if not _attempt(run, directory):
            elsewhere.append(run)
        elif read_outcome(run, directory).status != Status.DONE:
            failed.append(run)
        after_each()
    # The other process may have stopped by now, or have scored other sets than ours.
    for run in elsewhere:
        _say(f"[again] {run}")
        if _attempt(run, directory) and read_outcome(run, directory).status != Status.DONE:
            failed.append(run)
    return failed


def _attempt(run: Run, directory: Path) -> bool:
    """Work on the run and say how it went. False if another process has it."""
    before = read_outcome(run, directory)
    if before.status == Status.NO_DATA:
        _say(f"  Not run. {missing_file(run.config['train_data_path'])}")
        return True
    exit_status = 0 if before.status == Status.DONE else _work(run, before.folder)
    if exit_status == worker.BUSY:
        _say("  Left to another process, which is working on it.")
        return False
    after = read_outcome(run, directory)
    if after.status == Status.DONE and after.training:
        figures = ", ".join(f"{name} {each['accuracy']:.2%}" for name, each in after.scores.items())
        _say(f"  {figures}; trained in {after.training['cpu_seconds']:,.0f} CPU-seconds.")
    else:
        reason = after.error or f"its process ended with status {exit_status}."
        _say(f"  Failed: {reason}\n  The log is {after.folder.log}")
    return True


def _work(run: Run, folder: RunFolder) -> int:
    sets = {set_key(each): asdict(each) for each in run.sets}
    job = {"folder": str(folder.path), "config": run.config, "sets": sets}
    epochs = run.config.get("trainer", {}).get("num_epochs")
    with (
        subprocess.Popen([sys.executable, "-m", worker.__name__], stdin=subprocess.PIPE) as process,
        progress_bar(total=epochs, unit="epochs") as bar,
    ):
        message: bytes | None = json.dumps(job).encode()
        try:
            while process.returncode is None:
                try:
                    process.communicate(message, timeout=2)
                except subprocess.TimeoutExpired:
                    message = None
                    bar.update(len(list(folder.model.glob("metrics_epoch_*.json"))) - bar.n)
        finally:
            process.kill()
    return process.returncode


def _has_data(run: Run) -> bool:
    path = run.config.get("train_data_path")
    return not isinstance(path, str) or "://" in path or Path(path).exists() or any(glob.glob(path))


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
