"""A point is `batch:N`, `writing:PART:N` or `after:PART:N`: the Nth batch, or half-way through or
just after writing the Nth file whose name holds PART.
"""

import json
import multiprocessing
import os
import signal
import tarfile
from itertools import count
from pathlib import Path

import pytest
import torch
from allennlp.training.moving_average import ExponentialMovingAverage

import adventure_allennlp.plugin  # noqa: F401
from adventure_allennlp.training.callback import AdventureCallback

# Epochs have three batches, and the validation loss falls with each.
SHARED = {
    "trainer.callbacks": [
        {
            "type": "adventure",
            "pretraining_epochs": 2,
            "generators": {"neutral": {"hidden_dim": 8, "copy": True, "temperature": 0.7}},
            "reinforce": {"type": "per_example"},
            "rule_policy": {},
        }
    ],
    "trainer.optimizer.lr": 0.002,
    "dataset_reader.augmenters": {
        "negate": {},
        "lexicon": {"path": "fixtures/lexicons/lexicon.tsv"},
    },
    "trainer.moving_average": {"type": "exponential", "decay": 0.9},
}
SCENARIOS = {
    "improving": (
        {"trainer.num_epochs": 5, "trainer.validation_metric": "-loss"},
        [
            "batch:2",
            "batch:5",
            "batch:11",
            "writing:training_state:4",
            "writing:model_state:4",
            "after:model_state:5",
            "writing:best.th:3",
            "writing:model.tar.gz:1",
        ],
    ),
    "out of patience": (
        {"trainer.num_epochs": 8, "trainer.validation_metric": "+loss", "trainer.patience": 2},
        ["after:model_state:3", "after:model_state:5"],
    ),
    "hard pairs": (
        {
            "trainer.num_epochs": 5,
            "trainer.validation_metric": "-loss",
            "trainer.callbacks": [
                SHARED["trainer.callbacks"][0]
                | {"rule_policy": {"type": "contextual", "oversample": 3}}
            ],
        },
        ["batch:11"],
    ),
}


def archived_weights(run):
    with tarfile.open(run / "model.tar.gz") as archive:
        return torch.load(archive.extractfile("weights.th"))


def arrange_death(point):
    kind, *part, nth = point.split(":")
    calls = count(1)
    on_batch, replace = AdventureCallback.on_batch, Path.replace

    def fatal_batch(*args, **options):
        on_batch(*args, **options)
        if kind == "batch" and options["is_training"] and next(calls) == int(nth):
            os.kill(os.getpid(), signal.SIGKILL)

    def fatal_replace(draft, target):
        if not part or part[0] not in Path(target).name or next(calls) != int(nth):
            return replace(draft, target)
        if kind == "writing":
            os.truncate(draft, draft.stat().st_size // 2)
        else:
            replace(draft, target)
        os.kill(os.getpid(), signal.SIGKILL)

    AdventureCallback.on_batch, Path.replace = fatal_batch, fatal_replace


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_killed_run_recovers_to_the_archive_of_an_unbroken_one(train_tiny, tmp_path, scenario):
    overrides, points = SHARED | SCENARIOS[scenario][0], SCENARIOS[scenario][1]
    unbroken = train_tiny(overrides)
    metrics = json.loads((unbroken / "metrics.json").read_text())
    assert (metrics["best_epoch"], metrics["epoch"]) == (2 if "patience" in scenario else 4, 4)

    def doomed(point):
        arrange_death(point)
        train_tiny(overrides, point)

    for point in points:
        # A fork has AllenNLP and the parser loaded already.
        process = multiprocessing.get_context("fork").Process(target=doomed, args=[point])
        process.start()
        process.join()
        assert process.exitcode == -signal.SIGKILL, f"{point} was never reached"
        assert not (tmp_path / point / "model.tar.gz").exists()
        run = train_tiny(overrides, point, recover=True)
        torch.testing.assert_close(
            archived_weights(run), archived_weights(unbroken), rtol=0, atol=0
        )
        names = {path.name for path in run.glob("*generat*")}
        assert names == {path.name for path in unbroken.glob("*generat*")}
        assert all((run / n).read_bytes() == (unbroken / n).read_bytes() for n in names), point
        assert not list(run.glob(".*.part"))


def test_a_restored_average_still_acts_on_the_model():
    saved = ExponentialMovingAverage([("weight", torch.tensor([5.0]))]).state_dict()
    weight = torch.tensor([1.0])
    average = ExponentialMovingAverage([("weight", weight)])
    average.load_state_dict(saved)
    average.assign_average_value()
    assert weight.item() == 5
