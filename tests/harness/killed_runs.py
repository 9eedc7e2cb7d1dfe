"""Trains once unbroken, and once for each point at which the process is killed and recovered.

Usage: killed_runs.py FOLDER OVERRIDES POINT...
A point is `batch:N`, `writing:PART:N` or `after:PART:N`: the Nth batch, or half-way through or just
after writing the Nth file whose name holds PART. Forking spares each run AllenNLP's start-up.
"""

import multiprocessing
import os
import signal
import sys
from itertools import count
from pathlib import Path

from allennlp.commands.train import train_model_from_file

import adventure_allennlp.plugin  # noqa: F401
from adventure_allennlp.training.callback import AdventureCallback


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def arrange_death(point):
    kind, *part, nth = point.split(":")
    calls = count(1)
    on_batch, replace = AdventureCallback.on_batch, Path.replace

    def fatal_batch(*args, **options):
        on_batch(*args, **options)
        if options["is_training"] and next(calls) == int(nth):
            die()

    def fatal_replace(draft, target):
        if part[0] not in Path(target).name or next(calls) != int(nth):
            return replace(draft, target)
        if kind == "writing":
            os.truncate(draft, draft.stat().st_size // 2)
        else:
            replace(draft, target)
        die()

    if kind == "batch":
        AdventureCallback.on_batch = fatal_batch
    else:
        Path.replace = fatal_replace


def train(folder, point=None, recover=False):
    if point:
        arrange_death(point)
    train_model_from_file("fixtures/tiny.jsonnet", folder, overrides=sys.argv[2], recover=recover)


def run(*args):
    process = multiprocessing.get_context("fork").Process(target=train, args=args)
    process.start()
    process.join()
    return process.exitcode


if __name__ == "__main__":
    root = Path(sys.argv[1])
    assert run(root / "unbroken") == 0
    for point in sys.argv[3:]:
        folder = root / point.replace(":", "-")
        assert run(folder, point) == -signal.SIGKILL, f"{point} was never reached"
        assert not (folder / "model.tar.gz").exists()
        assert run(folder, None, True) == 0, f"could not recover from {point}"
