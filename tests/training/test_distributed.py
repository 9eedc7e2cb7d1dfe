import json
import os
import subprocess
import sys
from pathlib import Path

import torch

ROOT = Path(__file__).parents[2]
# Worker 0 gets the first, third and fifth pairs. No rule matches worker 1's, which have no verb.
ROWS = [
    ("The dog is sleeping.", "The dog is resting.", "entailment"),
    ("Qzx wvu.", "Zzq the.", "neutral"),
    ("The cat is running.", "The cat is sitting.", "contradiction"),
    ("Vvx jjq.", "Qqv the.", "entailment"),
    ("The man is singing.", "The man is famous.", "neutral"),
]


def test_two_workers_on_uneven_shards_end_with_equal_weights(tmp_path, pair_file):
    run = tmp_path / "run"
    overrides = {
        "train_data_path": pair_file(ROWS),
        "test_data_path": "fixtures/demo/test.jsonl",
        "evaluate_on_test": True,
        "distributed": {"cuda_devices": [-1, -1]},
        "data_loader.batch_size": 2,
        "dataset_reader.alpha": 3,
        "dataset_reader.augmenters.wordnet": {
            "type": "lexicon",
            "path": "fixtures/lexicons/lexicon.tsv",
        },
        "trainer.learning_rate_scheduler": {"type": "polynomial_decay"},
        "trainer.callbacks.1": {"type": "snapshot"},
    }
    command = [sys.executable, "-m", "allennlp", "train", "fixtures/tiny.jsonnet", "-s", run]
    command += ["-o", json.dumps(overrides), "--include-package", "worker_snapshots"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT), "tests/harness"])}
    result = subprocess.run(
        command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=600
    )
    assert result.returncode == 0, result.stderr[-3000:]

    first, second = (torch.load(run / f"worker_{worker}.th") for worker in range(2))
    torch.testing.assert_close(first, second, rtol=0, atol=0)
    assert first["policy"]["logits"].abs().sum() > 0
    assert first["reinforce"]["baselines"]
    metrics = json.loads((run / "metrics.json").read_text())
    # The short shard repeats a pair for its last batch.
    assert metrics["training_original_pairs"] == 6
    assert metrics["training_generated_negate"] > 0
    schedule = torch.load(next(run.glob("training_state_*.th")))["learning_rate_scheduler"]
    assert schedule["steps"] == schedule["total_steps"] == 3 * 2
    assert "test_accuracy" in metrics
    assert (run / "model.tar.gz").exists()
