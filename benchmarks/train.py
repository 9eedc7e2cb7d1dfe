"""Training speed under `allennlp train`, in CPU time on one thread.

Usage: python benchmarks/train.py [speed] [robust] [memory]

speed   our decomposable attention beside allennlp-models', on SNLI 1%
robust  robust.jsonnet on SNLI 1%: the rules' share, time to the best epoch, prediction speed
memory  robust.jsonnet's peak memory over one epoch of SNLI 10%
"""

import json
import multiprocessing
import os
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from multiprocessing.connection import wait
from pathlib import Path
from typing import Any

os.environ["OMP_NUM_THREADS"] = "1"

from allennlp.commands import main as allennlp
from allennlp.training import GradientDescentTrainer, TrainerCallback

import adventure_allennlp.plugin
from adventure_allennlp import load_predictor, read_pairs
from adventure_allennlp.dataset_readers.nli import NliReader
from adventure_allennlp.training.adversary import Adversary

TRAIN = "data/snli/train_1pct.jsonl.gz"
EPOCHS, BATCH_SIZE, WIDTH = 3, 64, 200
BATCHES_A_TURN = 10


def layers(inputs: int, last: int = WIDTH, activation: str = "relu") -> dict[str, Any]:
    return {
        "input_dim": inputs,
        "num_layers": 2,
        "hidden_dims": [WIDTH, last],
        "activations": ["relu", activation],
        "dropout": [0.2, 0.2 if activation == "relu" else 0.0],
    }


# allennlp-models' own recipe, length buckets included, with trainable embeddings and our optimiser.
STOCK = {
    "dataset_reader": {
        "type": "snli",
        "tokenizer": {"type": "quick_spacy"},
        "token_indexers": {"tokens": {"type": "single_id", "lowercase_tokens": True}},
    },
    "data_loader": {"batch_sampler": {"type": "bucket", "batch_size": BATCH_SIZE}},
    "model": {
        "type": "decomposable_attention",
        "text_field_embedder": {
            "token_embedders": {"tokens": {"embedding_dim": 300, "projection_dim": WIDTH}}
        },
        "attend_feedforward": layers(WIDTH),
        "matrix_attention": {"type": "dot_product"},
        "compare_feedforward": layers(2 * WIDTH),
        "aggregate_feedforward": layers(2 * WIDTH, 3, "linear"),
    },
    "trainer.callbacks": [{"type": "stopwatch"}],
}


@TrainerCallback.register("stopwatch")
class Stopwatch(TrainerCallback):
    """Writes each epoch's CPU time: from its start to its last training batch, and by part."""

    # This run's semaphore and the next run's.
    turns: tuple[Any, Any]

    def on_batch(self, *_: Any, **__: Any) -> None:
        """Runs take turns, so that a change in the machine's load falls on all alike."""
        if self.trainer._total_batches_completed % BATCHES_A_TURN == 0:
            self.turns[1].release()
            self.turns[0].acquire()

    def on_start(self, trainer: GradientDescentTrainer, **_: Any) -> None:
        self.trainer = trainer
        self.epochs: list[dict[str, float]] = []
        trainer._train_epoch = self._epoch(trainer._train_epoch)
        Adversary.play = self._timed(Adversary.play, "drawing")
        NliReader.to_training_instances = self._timed(NliReader.to_training_instances, "reading")

    def on_epoch(self, trainer: GradientDescentTrainer, **_: Any) -> None:
        self.epochs[-1]["since_start"] = time.process_time()
        self.epochs[-1]["peak_gb"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        Path(self.serialization_dir, "times.json").write_text(json.dumps(self.epochs))

    def _epoch(self, train_epoch: Callable) -> Callable:
        def counted(epoch: int) -> Any:
            self.epochs.append({"training": 0, "drawing": 0, "reading": 0})
            return self._timed(train_epoch, "training")(epoch)

        return counted

    def _timed(self, function: Callable, part: str) -> Callable:
        def timed(*args: Any) -> Any:
            start = time.process_time()
            result = function(*args)
            self.epochs[-1][part] += time.process_time() - start
            return result

        return timed


def train(config: str, runs: dict[Path, dict[str, Any]]) -> list[list[dict[str, float]]]:
    """Each run's times, for its folder and overrides. All must have equally many batches."""

    def run(number: int, folder: Path, overrides: dict[str, Any]) -> None:
        os.dup2(os.open(f"{folder}.log", os.O_WRONLY | os.O_CREAT), 1)
        os.dup2(1, 2)
        sys.argv = ["allennlp", "train", f"training_configs/{config}.jsonnet", "-s", str(folder)]
        timed = overrides if "trainer.callbacks" in overrides else overrides | stopwatch
        sys.argv += ["-o", json.dumps(timed)]
        Stopwatch.turns = turns[number], turns[(number + 1) % len(runs)]
        Stopwatch.turns[0].acquire()
        allennlp()
        Stopwatch.turns[1].release()

    stopwatch = {"trainer.callbacks.1": {"type": "stopwatch"}}
    context = multiprocessing.get_context("fork")
    turns = [context.Semaphore(int(number == 0)) for number in range(len(runs))]
    running = {}
    for number, (folder, overrides) in enumerate(runs.items()):
        process = context.Process(target=run, args=(number, folder, overrides), daemon=True)
        process.start()
        running[process.sentinel] = process, folder
    while running:
        process, folder = running.pop(wait(running)[0])
        process.join()
        if process.exitcode:
            for other, _ in running.values():
                other.kill()
            sys.exit(Path(f"{folder}.log").read_text()[-3000:])
    return [json.loads((folder / "times.json").read_text()) for folder in runs]


def speed(folder: Path) -> None:
    pairs = list(read_pairs(TRAIN))
    plain = folder / "train.jsonl"  # The stock reader cannot open gzipped files.
    adventure_allennlp.write_pairs(pairs, plain)
    shared = {
        "train_data_path": str(plain),
        "validation_data_path": None,
        "test_data_path": None,
        "trainer.num_epochs": EPOCHS,
        "trainer.patience": None,
        "trainer.grad_norm": False,
    }
    contenders = {
        "allennlp-models": STOCK,
        "ours, without intra-attention": {"model.intra_attention": False},
        "ours, with intra-attention": {},
    }
    rates = {}
    runs = {folder / f"speed{n}": shared | own for n, own in enumerate(contenders.values())}
    for name, (_, *later) in zip(contenders, train("paper/baseline", runs), strict=True):
        rates[name] = len(pairs) * len(later) / sum(epoch["training"] for epoch in later)
        ratio = rates[name] / rates["allennlp-models"]
        print(f"{name}: {rates[name]:,.0f} pairs a second, {ratio:.2f}x")


def robust(folder: Path) -> None:
    [epochs] = train("robust", {folder / "robust": {}})
    best = json.loads((folder / "robust/metrics.json").read_text())["best_epoch"]
    training, drawing, reading = (
        sum(epoch[part] for epoch in epochs[1:]) for part in ("training", "drawing", "reading")
    )
    print(f"rules: {drawing / training:.1%} of training time after the first epoch")
    print(f"tokens and word relations of the rules' pairs: a further {reading / training:.1%}")
    print(f"best epoch ({best}) reached after {epochs[best]['since_start']:.0f} s")
    print(f"peak memory: {epochs[-1]['peak_gb']:.2f} GB")
    predictor = load_predictor(folder / "robust/model.tar.gz")
    pairs = list(read_pairs("data/snli/dev.jsonl.gz"))
    for state in ("cold", "warm"):
        start = time.process_time()
        predictor.probabilities(pairs)
        rate = len(pairs) / (time.process_time() - start)
        print(f"prediction, {state} word caches: {rate:,.0f} pairs a second")


def memory(folder: Path) -> None:
    overrides = {"train_data_path": "data/snli/train_10pct.jsonl.gz", "trainer.num_epochs": 1}
    [[epoch]] = train("robust", {folder / "memory": overrides})
    print(f"peak memory at SNLI 10%: {epoch['peak_gb']:.2f} GB")


if __name__ == "__main__":
    parts = {"speed": speed, "robust": robust, "memory": memory}
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        for part in sys.argv[1:] or parts:
            parts[part](Path(scratch))
            sys.stdout.flush()
