"""The process that trains one run and scores it. Its job comes as JSON on standard input."""

import json
import logging
import os
import shutil
import sys
import time
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from adventure_allennlp.experiments.folder import RunFolder
from adventure_allennlp.report.sets import SetFile

# The exit status when another process has the run.
BUSY = 75

logger = logging.getLogger(__name__)


def main() -> int:
    job = json.load(sys.stdin)
    folder = RunFolder(Path(job["folder"]))
    sets = {key: SetFile(**fields) for key, fields in job["sets"].items()}
    try:
        # Held here and not by the parent, so it lasts exactly as long as the work does.
        lock = FileLock(folder.path / "lock").acquire(blocking=False)
    except Timeout:
        return BUSY
    with (
        lock,
        open(folder.log, "a", buffering=1, encoding="utf-8") as log,
        redirect_stdout(log),
        redirect_stderr(log),
    ):
        logging.basicConfig(level=logging.INFO, format="%(asctime)s %(name)s: %(message)s")
        try:
            _complete(folder, job["config"], sets)
        except Exception as error:
            logger.exception("The run failed.")
            folder.save(folder.result() | {"error": f"{type(error).__name__}: {error}"})
            return 1
    return 0


def _complete(folder: RunFolder, config: dict[str, Any], sets: dict[str, SetFile]) -> None:
    result = folder.result()
    result.pop("error", None)
    folder.save(result)
    missing = {key: each for key, each in sets.items() if key not in result["scores"]}
    if not missing:
        return
    if "training" not in result or not folder.archive.exists():
        result, missing = {"training": _train(folder, config), "scores": {}}, sets
        folder.save(result)
    for checkpoint in folder.model.glob("*.th"):
        checkpoint.unlink()
    result["scores"] |= _score(folder, config, missing)
    folder.save(result)


def _train(folder: RunFolder, config: dict[str, Any]) -> dict[str, Any]:
    """Train, from a checkpoint if there is a sound one, and say what it cost."""
    started = time.monotonic()
    import torch
    from allennlp.commands.train import train_model
    from allennlp.common import Params

    import adventure_allennlp.plugin as plugin

    def train(recover: bool) -> None:
        train_model(
            Params(config).duplicate(),
            folder.model,
            recover=recover,
            include_package=[plugin.__name__],
            file_friendly_logging=True,
        )

    resumed = any(folder.model.glob("training_state_*.th"))
    if resumed:
        try:
            train(recover=True)
        except Exception:
            logger.exception("The run could not be resumed, so it starts again.")
            resumed = False
    if not resumed:
        shutil.rmtree(folder.model, ignore_errors=True)
        train(recover=False)

    metrics = json.loads((folder.model / "metrics.json").read_bytes())
    return {
        "cpu_seconds": round(sum(os.times()[:4]), 1),
        "wall_seconds": round(time.monotonic() - started, 1),
        "peak_memory_mb": _peak_memory_mb(),
        "threads": torch.get_num_threads(),
        # If so, the costs leave out the work done before the interruption.
        "resumed": resumed,
        "best_epoch": metrics.get("best_epoch"),
        "best_validation_accuracy": metrics.get("best_validation_accuracy"),
    }


def _peak_memory_mb() -> int | None:
    if sys.platform == "win32":
        return None
    import resource

    usage = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return round(max(each.ru_maxrss for each in usage) * bytes_per_unit / 1e6)


def _score(folder: RunFolder, config: dict[str, Any], sets: dict[str, SetFile]) -> dict[str, Any]:
    from adventure_allennlp.predictors.nli import load_predictor
    from adventure_allennlp.report.metrics import scores
    from adventure_allennlp.report.scoring import answer

    device = config["trainer"].get("cuda_device")
    predictor = load_predictor(folder.archive, cuda_device=-1 if device is None else device)
    answers = answer(str(folder.archive), predictor, [each.read() for each in sets.values()])
    return {
        key: {"set": each.name, "path": each.path, **scores(answered)}
        for (key, each), answered in zip(sets.items(), answers, strict=True)
    }


if __name__ == "__main__":
    sys.exit(main())
