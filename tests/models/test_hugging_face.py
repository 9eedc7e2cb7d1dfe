import json
from pathlib import Path

import pytest
import torch
from allennlp.data import Vocabulary
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from adventure_allennlp import Pair
from adventure_allennlp.classifiers import load_classifier
from adventure_allennlp.dataset_readers.text import TextReader
from adventure_allennlp.errors import InputError
from adventure_allennlp.models.hugging_face import HuggingFaceClassifier

CONFIG = Path(__file__).parents[2] / "training_configs/harden.jsonnet"
PAIRS = [
    Pair("A dog runs.", "It moves."),
    Pair("The man is not a cat. " * 6, "A man sleeps."),
    Pair("The cat is not a dog.", "It is a cat."),
]


def texts(pairs):
    return [pair.premise for pair in pairs], [pair.hypothesis for pair in pairs]


@pytest.mark.parametrize("kind", ["bert", "roberta", "gpt2"])
def test_it_starts_as_the_source_model(tiny_transformer, kind):
    folder = tiny_transformer(kind, labels=["neutral", "contradiction", "entailment"])
    vocab = Vocabulary.empty()
    model = HuggingFaceClassifier(vocab, folder).train()
    assert vocab.get_token_index("entailment", "labels") == 2
    expected = load_classifier(folder).probabilities(PAIRS)
    assert model(*texts(PAIRS), [{}] * 3)["probs"].numpy() == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("tokens_kept", [2048, 12])
def test_saving_work_and_memory_changes_no_gradient(tiny_deberta, monkeypatch, tokens_kept):
    monkeypatch.setattr("adventure_allennlp.harden.student._TOKENS_KEPT", tokens_kept)
    ours = HuggingFaceClassifier(Vocabulary.empty(), tiny_deberta, frozen_share=0).train()
    stock = AutoModelForSequenceClassification.from_pretrained(tiny_deberta)
    inputs = AutoTokenizer.from_pretrained(tiny_deberta)(
        *texts(PAIRS), padding=True, return_tensors="pt"
    )
    labels = torch.tensor([0, 1, 2])
    stock(**inputs, labels=labels).loss.backward()
    ours(*texts(PAIRS), [{}] * 3, labels)["loss"].backward()
    trained = [name for name, each in ours.network.named_parameters() if each.requires_grad]
    assert "deberta.encoder.layer.0.attention.self.key_proj.weight" in trained
    for name in trained:
        gradients = (model.get_parameter(name).grad for model in (ours.network, stock))
        assert torch.allclose(*gradients, atol=1e-5), name


def test_the_loss_follows_targets_and_leaves_out_cut_pairs(tiny_transformer):
    folder = tiny_transformer()
    model = HuggingFaceClassifier(Vocabulary.empty(), folder).train()
    source, label = load_classifier(folder), torch.tensor([0])
    own = dict(zip(source.labels, source.probabilities(PAIRS[:1])[0].tolist(), strict=True))
    assert model(*texts(PAIRS[:1]), [own], label)["loss"].item() == pytest.approx(0, abs=1e-5)
    on_label = model(*texts(PAIRS[:1]), [{}], label)["loss"].item()
    assert on_label == pytest.approx(-torch.tensor(own["entailment"]).log().item(), 1e-4)
    assert model(*texts([Pair("A dog runs. " * 50, "It moves.")]), [{}], label)["loss"].item() == 0
    assert model.get_metrics()["too_long"] == 1


def test_bfloat16_gives_nearly_the_same_answers(tiny_deberta):
    full, half = (
        HuggingFaceClassifier(Vocabulary.empty(), tiny_deberta, bfloat16=on)
        .train()
        .logits(*texts(PAIRS))
        for on in (False, True)
    )
    half.sum().backward()
    assert 0 < (full - half).abs().max() < 0.2


def test_targets_must_be_probabilities(tmp_path):
    row = {"premise": "A dog runs.", "hypothesis": "It moves.", "targets": {"entailment": 3}}
    (tmp_path / "pairs.jsonl").write_text(json.dumps(row))
    with pytest.raises(InputError, match="line 1: `targets`"):
        TextReader().labelled_pairs(tmp_path / "pairs.jsonl")


def test_claims_about_documents_join_only_the_training_pairs():
    reader = TextReader(documents=[CONFIG.parents[1] / "fixtures/demo/policy.md"])
    claims = reader.training_sample(PAIRS)[len(PAIRS) :]
    assert len(claims) > 20 and {each.label for each in claims} == {"entailment", "not_entailment"}
    assert len(reader.labelled_pairs(CONFIG.parents[1] / "fixtures/demo/dev.jsonl")) == 45


def test_the_config_trains_and_archives_by_itself(train_tiny, tiny_transformer):
    overrides = {
        "model.model_name": tiny_transformer(),
        "train_data_path": "fixtures/demo/dev.jsonl",
        "validation_data_path": "fixtures/demo/test.jsonl",
        "dataset_reader.augmenters": {"negate": {}},
        "dataset_reader.documents": ["fixtures/demo/policy.md"],
        "trainer.num_epochs": 1,
    }
    run = train_tiny(overrides, config=CONFIG)
    metrics = json.loads((run / "metrics.json").read_text())
    assert metrics["training_generated_pairs"] > 0 and "validation_accuracy" in metrics
    assert load_classifier(run).probabilities(PAIRS).sum(1) == pytest.approx([1, 1, 1])
