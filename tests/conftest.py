import json
import logging
import os
import signal
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent

# Tiny models gain nothing from threads, which wait on each other when the machine is busy.
os.environ["OMP_NUM_THREADS"] = "1"


def _train(folder, overrides=None, config="fixtures/tiny.jsonnet", **options):
    from allennlp.commands.train import train_model_from_file

    import adventure_allennlp.plugin  # noqa: F401

    # AllenNLP takes over the process's logging and signals, and never gives them back.
    root = logging.getLogger()
    before = root.handlers[:], root.level, sys.excepthook, signal.getsignal(signal.SIGTERM)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(ROOT)
        try:
            text = json.dumps(overrides or {}, default=os.fspath)
            train_model_from_file(config, folder, overrides=text, **options)
        finally:
            root.handlers[:], level, sys.excepthook, on_terminate = before
            root.setLevel(level)
            signal.signal(signal.SIGTERM, on_terminate)
    return folder


@pytest.fixture
def train_tiny(tmp_path):
    """Trains fixtures/tiny.jsonnet, or another `config`, and returns the run's folder."""
    return lambda overrides=None, name="run", **options: _train(
        tmp_path / name, overrides, **options
    )


@pytest.fixture(scope="session")
def tiny_run(tmp_path_factory):
    return _train(tmp_path_factory.mktemp("tiny") / "run")


@pytest.fixture(scope="session")
def tiny_archive(tiny_run):
    return tiny_run / "model.tar.gz"


@pytest.fixture
def pair_file(tmp_path):
    """Writes (premise, hypothesis, label) rows as JSON Lines."""

    def write(rows, name="pairs.jsonl"):
        keys = ("sentence1", "sentence2", "gold_label")
        lines = (json.dumps(dict(zip(keys, row, strict=False))) + "\n" for row in rows)
        (tmp_path / name).write_text("".join(lines))
        return str(tmp_path / name)

    return write
