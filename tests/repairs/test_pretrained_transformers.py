import gzip
import json
from pathlib import Path

import pytest

from adventure_allennlp import load_predictor

CONFIG = Path(__file__).parents[2] / "training_configs/transformer.jsonnet"


def test_deberta_trains_under_the_rules_and_predicts(
    train_tiny, tiny_deberta, tmp_path, monkeypatch
):
    """Its tokenizer needs one repair, and its lack of token types the other."""
    monkeypatch.setenv("HOME", str(tmp_path))
    encoder = json.dumps({"name": tiny_deberta, "width": 16})
    (tmp_path / "mine.jsonnet").write_text(f"(import '{CONFIG}') + {{ encoder:: {encoder} }}")
    overrides = {
        "train_data_path": "fixtures/demo/dev.jsonl",
        "validation_data_path": "fixtures/demo/test.jsonl",
        "test_data_path": None,
        "trainer.num_epochs": 1,
        "trainer.optimizer": {"type": "huggingface_adamw"},
        "dataset_reader.fraction": 0.3,
    }
    run = train_tiny(overrides, config=tmp_path / "mine.jsonnet")
    assert json.loads((run / "metrics.json").read_text())["training_generated_pairs"] > 0
    assert str(tmp_path).encode() not in gzip.decompress((run / "model.tar.gz").read_bytes())
    predictor = load_predictor(run / "model.tar.gz")
    tokens = predictor._dataset_reader.text_to_instance("a [SEP] dog", "it")["tokens"]
    assert [token.text for token in tokens].count("[SEP]") == 2
    output = predictor.predict("A dog runs. " * 100, "It moves.")
    assert sum(output["probs"].values()) == pytest.approx(1)
