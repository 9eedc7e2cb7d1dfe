import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from adventure_allennlp import Pair, load_predictor, read_pairs
from adventure_allennlp.errors import InputError

FIXTURES = Path(__file__).parents[2] / "fixtures"


@pytest.fixture(scope="module")
def predictor(tiny_archive):
    return load_predictor(tiny_archive)


def test_gives_probabilities_by_label_name(predictor):
    output = predictor.predict("A dog runs.", "An animal moves.")
    assert list(output) == ["label", "probs"]
    assert list(output["probs"]) == ["contradiction", "entailment", "neutral"]
    assert sum(output["probs"].values()) == pytest.approx(1)
    assert output["label"] == max(output["probs"], key=output["probs"].get)


@pytest.mark.parametrize("gold", ["-", 2, "not_entailment", "Entailment"])
def test_echoes_the_id_and_any_gold_label(predictor, gold):
    record = {"sentence1": "A dog runs.", "sentence2": "It is.", "pairID": 7, "gold_label": gold}
    expected = predictor.predict("A dog runs.", "It is.") | {"pairID": 7, "gold_label": gold}
    assert predictor.predict_json(record) == expected


def test_every_way_in_gives_the_same_answers(predictor):
    path = FIXTURES / "demo/test.jsonl"
    lines = path.read_text().splitlines()
    from_json = [predictor.predict_json(predictor.load_line(line)) for line in lines]
    from_reader = predictor.predict_batch_instance(list(predictor._dataset_reader.read(path)))
    rows = predictor.probabilities(list(read_pairs(path)))
    for outputs in (from_json, from_reader):
        found = [[output["probs"][label] for label in predictor.labels] for output in outputs]
        np.testing.assert_allclose(found, rows, atol=1e-5)
        assert [o["gold_label"] for o in outputs] == [json.loads(x)["gold_label"] for x in lines]


def test_one_very_long_sentence_leaves_the_others_alone(predictor):
    short = Pair("A dog runs.", "A dog moves.")
    rows = predictor.probabilities([short] * 63 + [Pair("! " * 4999, "? " * 4999)])
    assert np.isfinite(rows).all()
    np.testing.assert_allclose(rows[0], predictor.probabilities([short])[0], atol=1e-5)


def test_bad_input_is_named(predictor):
    with pytest.raises(InputError, match="found no hypothesis"):
        predictor.predict_json({"premise": "A dog runs."})
    with pytest.raises(InputError, match="the hypothesis is empty"):
        predictor.predict("A dog runs.", " ")
    with pytest.raises(InputError, match="--use-dataset-reader"):
        predictor.load_line("premise,hypothesis")


def test_an_archive_needs_none_of_its_training_files(train_tiny, tmp_path, monkeypatch):
    data = shutil.copytree(FIXTURES / "lexicons", tmp_path / "data")
    shutil.copy(FIXTURES / "demo/dev.jsonl", data)
    (data / "glove.txt").write_text("heron 1 2\nstork -3 4\n")
    words = {"type": "pretrained_words", "embedding_dim": 2, "pretrained_file": data / "glove.txt"}
    run = train_tiny(
        {
            "train_data_path": data / "dev.jsonl",
            "dataset_reader.augmenters.ppdb": {"path": data / "ppdb.txt"},
            "model.text_field_embedder.token_embedders.tokens": words,
            "trainer.callbacks.0.pretrained_file": data / "glove.txt",
        }
    )
    shutil.rmtree(data)
    monkeypatch.chdir(tmp_path)
    predictor = load_predictor(run / "model.tar.gz")
    answers = [predictor.predict("A bird.", word)["probs"] for word in ("heron", "stork", "qzx")]
    assert len({tuple(answer.values()) for answer in answers}) == 3
