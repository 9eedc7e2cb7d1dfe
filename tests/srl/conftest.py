import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from allennlp.commands.train import train_model
from allennlp.common import Params

import adventure_allennlp.plugin  # noqa: F401

ROOT = Path(__file__).parents[2]
CONLL = ROOT / "fixtures/srl/tiny.gold_conll"


@pytest.fixture(scope="session")
def conll():
    return CONLL


@pytest.fixture(scope="session")
def write_vectors():
    """Writes made-up vectors for the words of the CoNLL fixture."""
    rows = [line.split() for line in CONLL.read_text().splitlines() if line.startswith("tiny")]
    words = sorted({row[3].lower() for row in rows})

    def write(path, dim):
        vectors = np.random.default_rng(0).normal(size=(len(words), dim)).round(3)
        lines = (" ".join([word, *map(str, row)]) for word, row in zip(words, vectors, strict=True))
        path.write_text("\n".join(lines) + "\n")
        return str(path)

    return write


@pytest.fixture(scope="session")
def train_srl_config():
    def train(name, folder, overrides):
        config = str(ROOT / f"training_configs/srl/{name}.jsonnet")
        train_model(Params.from_file(config, json.dumps(overrides)), folder)
        return folder / "model.tar.gz"

    return train


@pytest.fixture(scope="session")
def tagger_archive(tmp_path_factory, train_srl_config, write_vectors):
    """tagger.jsonnet, trained on the fixture. The files that it was made from are then deleted."""
    inputs = tmp_path_factory.mktemp("tagger_inputs")
    vectors = write_vectors(inputs / "vectors.txt", 100)
    (inputs / "train").write_text(CONLL.read_text() * 40)
    overrides = {
        "train_data_path": str(inputs / "train"),
        "validation_data_path": None,
        "test_data_path": str(CONLL),
        "vocabulary.pretrained_files.tokens": vectors,
        "model.text_field_embedder.token_embedders.tokens.pretrained_file": vectors,
        "model.encoder.hidden_size": 24,
        "model.encoder.num_layers": 2,
        "model.ignore_span_metric": not shutil.which("perl"),
        "trainer.num_epochs": 8,
        "trainer.optimizer.lr": 0.03,
        "trainer.learning_rate_scheduler.warmup_steps": 5,
    }
    archive = train_srl_config("tagger", tmp_path_factory.mktemp("tagger"), overrides)
    shutil.rmtree(inputs)
    return archive


@pytest.fixture
def other_tagger(tagger_archive, tmp_path):
    """A working archive with another checksum: gzip readers ignore trailing zeros."""
    path = tmp_path / "other.tar.gz"
    path.write_bytes(tagger_archive.read_bytes() + b"\0")
    return path
