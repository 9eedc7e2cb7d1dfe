import json
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
import torch

ROOT = Path(__file__).parents[2]
# Epochs have three batches. Validating on the training pairs makes the loss fall every epoch.
SHARED = {
    "validation_data_path": "fixtures/demo/dev.jsonl",
    "dataset_reader.augmenters": {
        "negate": {},
        "lexicon": {"path": "fixtures/lexicons/lexicon.tsv"},
    },
    "trainer.callbacks.0.pretraining_epochs": 2,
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
}


def archived_weights(run):
    with tarfile.open(run / "model.tar.gz") as archive:
        return torch.load(archive.extractfile("weights.th"))


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_killed_run_recovers_to_the_archive_of_an_unbroken_one(tmp_path, scenario):
    overrides, points = SCENARIOS[scenario]
    overrides = json.dumps(SHARED | overrides)
    command = [sys.executable, "tests/harness/killed_runs.py", tmp_path, overrides, *points]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-3000:]

    unbroken = tmp_path / "unbroken"
    metrics = json.loads((unbroken / "metrics.json").read_text())
    assert (metrics["best_epoch"], metrics["epoch"]) == (4 if scenario == "improving" else 2, 4)
    for point in points:
        run = tmp_path / point.replace(":", "-")
        torch.testing.assert_close(
            archived_weights(run), archived_weights(unbroken), rtol=0, atol=0
        )
        names = {path.name for path in run.glob("*generat*")}
        assert names == {path.name for path in unbroken.glob("*generat*")}
        assert all((run / n).read_bytes() == (unbroken / n).read_bytes() for n in names), point
        assert not list(run.glob(".*.part"))
