"""Every shipped entailment config builds, and the other discriminators train and predict."""

import json
from pathlib import Path

import pytest
from allennlp.common import Params
from allennlp.data import DatasetReader

import adventure_allennlp.plugin  # noqa: F401
from adventure_allennlp import load_predictor
from adventure_allennlp.generation.rules import default_rule_names

CONFIGS = Path(__file__).parents[1] / "training_configs"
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
    data = {"train_data_path": pair_file(TWO_CLASS), "test_data_path": None}
    data |= {"validation_data_path": "fixtures/demo/test.jsonl", "trainer.num_epochs": 1}
    run = train_tiny(data | overrides, config=CONFIGS / f"{name}.jsonnet")
    assert json.loads((run / "metrics.json").read_text())["training_generated_pairs"] > 0
    output = load_predictor(run).predict("A dog runs.", "It moves.")
    assert list(output["probs"]) == ["entailment", "neutral"]
