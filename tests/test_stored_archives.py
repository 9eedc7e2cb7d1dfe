"""Stored models keep opening, and predict the same. Add archives here; never change or drop one."""

import json
from pathlib import Path

import pytest

from adventure_allennlp import load_predictor

ARCHIVES = Path(__file__).parents[1] / "fixtures/archives"


@pytest.mark.parametrize("name", ["0.1.0-paper", "0.1.0-robust", "0.1.0-logic"])
def test_loads_and_predicts_the_same(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    predictor = load_predictor(ARCHIVES / f"{name}.tar.gz")
    records = [json.loads(line) for line in (ARCHIVES / f"{name}.jsonl").read_text().splitlines()]
    assert len({record["label"] for record in records}) > 1
    for record in records:
        output = predictor.predict(record["premise"], record["hypothesis"])
        assert output["label"] == record["label"]
        assert output["probs"] == pytest.approx(record["probs"], abs=1e-4)
