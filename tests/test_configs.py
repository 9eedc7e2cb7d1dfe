"""Every shipped entailment config builds, and the other discriminators train and predict."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from allennlp.common import Params
from allennlp.data import DatasetReader

import adventure_allennlp.plugin  # noqa: F401
from adventure_allennlp import load_predictor
from adventure_allennlp.generation.rules import default_rule_names

CONFIGS = Path(__file__).parents[1] / "training_configs"
SMALL = {
    "train_data_path": "fixtures/demo/dev.jsonl",
    "validation_data_path": "fixtures/demo/test.jsonl",
    "test_data_path": None,
}
NO_VECTORS = {"type": "pretrained_words", "embedding_dim": 300}
TWO_CLASS = [("The sun is a star.", "It shines.", "entails"), ("A rock fell.", "It is.", "neutral")]


def config(name):
    return Params.from_file(CONFIGS / f"{name}.jsonnet").as_dict(quiet=True)


@pytest.mark.parametrize("folder", ["paper", "paper/scitail"])
@pytest.mark.parametrize(
    ("row", "rules", "generators", "reinforce"),
    [
        ("baseline", False, False, False),
        ("retrofit", False, False, False),
        ("rules", True, False, False),
        ("seq2seq", False, True, False),
        ("adventure", True, True, True),
    ],
)
def test_the_papers_rows_have_the_papers_parts(folder, row, rules, generators, reinforce):
    found = config(f"{folder}/{row}")
    reader, callback = found["dataset_reader"], found["trainer"]["callbacks"][0]
    assert (reader["mode"], reader["alpha"]) == ("paper", 1.0 if folder == "paper" else 0.5)
    assert set(reader["augmenters"]) == ({"wordnet", "ppdb", "sick", "negate"} if rules else set())
    classes = 3 if folder == "paper" else 2
    assert sum(map(bool, callback.get("generators", {}).values())) == generators * classes
    assert callback.get("reinforce") == ({"type": "batch"} if reinforce else None)


def test_robust_has_every_sound_rule_and_differs_from_plain_in_nothing_else():
    robust, plain = config("robust"), config("robust_plain")
    reader = DatasetReader.from_params(Params(robust.pop("dataset_reader")))
    assert set(reader.augmenter.sources) == set(default_rule_names("sound"))
    assert not plain.pop("dataset_reader")["augmenters"]
    assert robust == plain


@pytest.mark.parametrize(
    ("name", "overrides"),
    [
        ("robust", {"model.text_field_embedder.token_embedders.tokens": NO_VECTORS}),
        ("esim", {"model.model.text_field_embedder.token_embedders.tokens": NO_VECTORS}),
    ],
)
def test_trains_and_predicts_on_two_class_data(train_tiny, pair_file, name, overrides):
    data = dict.fromkeys(SMALL, pair_file(TWO_CLASS)) | {"trainer.num_epochs": 1}
    run = train_tiny(data | overrides, config=CONFIGS / f"{name}.jsonnet")
    assert json.loads((run / "metrics.json").read_text())["training_generated_pairs"] > 0
    output = load_predictor(run).predict("A dog runs.", "It moves.")
    assert list(output["probs"]) == ["entailment", "neutral"]


def with_encoder(folder, tmp_path):
    path = tmp_path / "mine.jsonnet"
    encoder = json.dumps({"name": folder, "width": 16})
    path.write_text(f"(import '{CONFIGS}/transformer.jsonnet') + {{ encoder:: {encoder} }}")
    return path


def test_a_transformer_trains_under_the_same_rules(train_tiny, tiny_transformer, tmp_path):
    overrides = SMALL | {"trainer.num_epochs": 1, "dataset_reader.fraction": 0.3}
    folder = tiny_transformer("modernbert", max_position_embeddings=512)
    run = train_tiny(overrides, config=with_encoder(folder, tmp_path))
    assert json.loads((run / "metrics.json").read_text())["training_generated_pairs"] > 0
    output = load_predictor(run).predict("A dog runs. " * 200, "It moves. " * 200)
    assert sum(output["probs"].values()) == pytest.approx(1)


def test_deberta_trains_on_two_workers_under_the_stock_command(tiny_deberta, tmp_path):
    overrides = SMALL | {
        "trainer.num_epochs": 1,
        "trainer.optimizer": {"type": "huggingface_adamw"},
        "dataset_reader.augmenters": {},
        "distributed": {"cuda_devices": [-1, -1], "primary_port": 29517},
    }
    command = [sys.executable, "-m", "allennlp", "train", with_encoder(tiny_deberta, tmp_path)]
    command += ["-s", tmp_path / "run", "-o", json.dumps(overrides)]
    result = subprocess.run(command, cwd=CONFIGS.parent, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr[-3000:]
    output = load_predictor(tmp_path / "run/model.tar.gz").predict("A dog runs.", "It moves.")
    assert sum(output["probs"].values()) == pytest.approx(1)
