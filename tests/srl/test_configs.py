import shutil

import pytest

from adventure_allennlp import Label, Pair, load_predictor, write_pairs
from adventure_allennlp.errors import InputError

PAIRS = [
    Pair("The girl is holding a kite.", "A girl holds a kite.", Label.ENTAILMENT),
    Pair("A man wearing a hat rides a horse.", "The man is cold.", Label.NEUTRAL),
    Pair("The boy sleeps in a tent.", "A red ball.", Label.CONTRADICTION),
]
TAGGER = "dataset_reader.tokenizer.tagger"


@pytest.fixture
def train(tmp_path, train_srl_config, write_vectors, tagger_archive, monkeypatch):
    """Trains in an empty folder, with the tagger where the configs look for it."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "runs/srl/tagger").mkdir(parents=True)
    shutil.copy(tagger_archive, tmp_path / "runs/srl/tagger")
    write_pairs(PAIRS * 10, "pairs.jsonl")

    def train(name, dim, extra=None):
        overrides = {
            "train_data_path": "pairs.jsonl",
            "validation_data_path": None,
            "test_data_path": None,
            "model.text_field_embedder.token_embedders.tokens.pretrained_file": write_vectors(
                tmp_path / "vectors.txt", dim
            ),
            "data_loader.batch_size": 3,
            "trainer.num_epochs": 2,
        }
        return train_srl_config(name, tmp_path / "model", overrides | (extra or {}))

    return train


@pytest.mark.parametrize(
    ("name", "word_dim", "input_dim"),
    [
        ("bilstm", 100, 100),
        ("bilstm_srl", 50, 100),
        ("bilstm_srl_equal", 100, 150),
        ("attention", 100, 100),
        ("attention_srl", 100, 150),
    ],
)
def test_each_config_learns_and_predicts(train, name, word_dim, input_dim):
    predictor = load_predictor(train(name, word_dim))
    assert predictor._model.embedder.get_output_dim() == input_dim
    assert [predictor.predict(p.premise, p.hypothesis)["label"] for p in PAIRS] == [
        pair.label for pair in PAIRS
    ]


def test_a_moved_model_needs_its_own_tagger(train, tagger_archive, other_tagger):
    archive = train("bilstm_srl", 50)
    new = ("The soup is hot.", "A horse is wearing a hat.")
    expected = load_predictor(archive).predict(*new)
    shutil.rmtree("runs")

    with pytest.raises(InputError, match=f"tagger is not at runs/srl/tagger.*{TAGGER}"):
        load_predictor(archive).predict(*new)
    with pytest.raises(InputError, match="trained with another SRL tagger"):
        load_predictor(archive, overrides={TAGGER: str(other_tagger)}).predict(*new)
    assert (
        load_predictor(archive, overrides={TAGGER: str(tagger_archive)}).predict(*new) == expected
    )


def test_generated_pairs_get_roles(train):
    rules = {"dataset_reader.augmenters": {"negate": {}}}
    vocabulary = train("bilstm_srl", 50, rules).parent / "vocabulary"
    assert "B-V" in (vocabulary / "roles.txt").read_text().split()
    assert "is not holding" in (vocabulary.parent / "generated_epoch_0.jsonl").read_text()
