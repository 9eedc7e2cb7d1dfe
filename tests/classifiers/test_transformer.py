import json
import random
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers
from transformers import (
    AutoModel,
    AutoModelForSequenceClassification,
    AutoTokenizer,
    PreTrainedTokenizerFast,
    logging,
)

from adventure_allennlp import Label, Pair
from adventure_allennlp.classifiers import Classifier, load_classifier, onnx_network
from adventure_allennlp.classifiers.checkpoint import keep_special_tokens_as_text
from adventure_allennlp.errors import InputError

E, N, C = Label.ENTAILMENT, Label.NEUTRAL, Label.CONTRADICTION
UNNAMED = ("LABEL_0", "LABEL_1", "LABEL_2")
_rng = random.Random(0)
PAIRS = [
    Pair(
        *(
            " ".join(_rng.choices(["a", "dog", "cat", "runs", "not"], k=_rng.randint(1, n)))
            for n in (60, 9)
        )
    )
    for _ in range(60)
]


def stock_probabilities(folder, squash=lambda logits: logits.softmax(-1), **options):
    tokenizer = AutoTokenizer.from_pretrained(folder)
    model = AutoModelForSequenceClassification.from_pretrained(folder, dtype=torch.float32)
    with torch.no_grad():
        logits = [
            model(**tokenizer(p.premise, p.hypothesis, return_tensors="pt", **options)).logits
            for p in PAIRS
        ]
    rows = squash(torch.cat(logits)).numpy()
    assert rows.std(0).max() > 0.01
    return rows


@pytest.mark.parametrize("backend", ["torch", "onnx"])
@pytest.mark.parametrize("kind", ["bert", "roberta", "gpt2", "modernbert", "deberta"])
def test_answers_equal_those_of_transformers(request, tiny_transformer, kind, backend):
    folder = (
        request.getfixturevalue("tiny_deberta") if kind == "deberta" else tiny_transformer(kind)
    )
    classifier = load_classifier(folder, backend=backend)
    assert isinstance(classifier, Classifier)
    np.testing.assert_allclose(
        classifier.probabilities(PAIRS), stock_probabilities(folder), atol=1e-4
    )
    assert (classifier.labels, classifier.revision, classifier.windowed) == ([E, N, C], None, 0)
    assert classifier.probabilities([]).shape == (0, 3)

    # These have 128 positions, and their tokenizers state no limit.
    long = [Pair("A dog runs. " * 100, "It moves."), Pair("dog " * 500, "cat " * 500)]
    np.testing.assert_allclose(classifier.probabilities(long).sum(1), 1, atol=1e-5)
    assert classifier.windowed == 2


def test_loading_draws_no_bar_and_leaves_the_users_setting(tiny_transformer, capfd):
    folder = tiny_transformer()
    capfd.readouterr()
    load_classifier(folder)
    assert capfd.readouterr() == ("", "") and logging.is_progress_bar_enabled()


def test_token_types_are_given_though_the_tokenizer_leaves_them_out(tiny_transformer):
    folder = tiny_transformer("albert")
    expected = stock_probabilities(folder, return_token_type_ids=True)
    assert not np.allclose(expected, stock_probabilities(folder), atol=1e-3)
    np.testing.assert_allclose(load_classifier(folder).probabilities(PAIRS), expected, atol=1e-4)


def test_half_precision_is_not_kept(tiny_transformer):
    folder = tiny_transformer()
    AutoModelForSequenceClassification.from_pretrained(folder).half().save_pretrained(folder)
    found = load_classifier(folder).probabilities(PAIRS)
    np.testing.assert_allclose(found, stock_probabilities(folder), atol=1e-5)


def test_a_multi_label_head_has_a_sigmoid_for_each_class(tiny_transformer):
    folder = tiny_transformer(problem_type="multi_label_classification")
    found = load_classifier(folder).probabilities(PAIRS)
    np.testing.assert_allclose(found, stock_probabilities(folder, torch.sigmoid), atol=1e-4)


@pytest.mark.parametrize(
    ("name", "given", "is_entailment"),
    [
        ("consistent", None, True),
        ("hallucinated", None, False),
        ("LABEL_0", "entailment", True),
        ("LABEL_0", {"LABEL_0": "not_entailment"}, False),
        ("LABEL_0", "not_entailment,entailment", True),
    ],
)
def test_one_logit_is_two_classes(tiny_transformer, name, given, is_entailment):
    folder = tiny_transformer(labels=[name])
    classifier, high = (
        load_classifier(folder, labels=given),
        stock_probabilities(folder, torch.sigmoid),
    )
    assert classifier.labels.index(E) == is_entailment
    np.testing.assert_allclose(classifier.probabilities(PAIRS), np.c_[1 - high, high], atol=1e-4)


@pytest.mark.parametrize("text", ["a</s>b", "a [SEP] b", "</S>", "\uff1c/s\uff1e"])
def test_a_special_token_in_a_sentence_stays_text(text):
    pieces = ["<unk>", "</s>", "[SEP]", "[sep]", *"▁ab</s>[ep]"]
    backend = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 0))
    backend.normalizer = normalizers.Sequence([normalizers.NFKC(), normalizers.Lowercase()])
    backend.pre_tokenizer = pre_tokenizers.Metaspace()
    special = {"unk_token": "<unk>", "eos_token": "</s>", "sep_token": "[sep]"}
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=backend, **special)
    keep_special_tokens_as_text(tokenizer)
    ids = tokenizer(text)["input_ids"]
    assert not set(ids) & set(tokenizer.all_special_ids)
    read = "".join(tokenizer.convert_ids_to_tokens(ids)).replace("▁", " ").strip()
    assert read == backend.normalizer.normalize_str(text)


@pytest.mark.parametrize("premise", ["dog " * 124, "a." * 62, "é " * 124], ids=["dog", "a.", "é"])
def test_a_pair_fits_up_to_the_last_position(tiny_transformer, premise):
    classifier = load_classifier(tiny_transformer())
    assert classifier.fits(Pair(premise, "it"))
    assert not classifier.fits(Pair(premise, "it is"))


def test_no_word_of_a_long_hypothesis_is_left_out(tiny_transformer, monkeypatch):
    classifier, asked = load_classifier(tiny_transformer()), []
    score = classifier._score
    monkeypatch.setattr(classifier, "_score", lambda pairs: asked.extend(pairs) or score(pairs))
    words = ["dog", *["cat"] * 300, "runs"]
    classifier.probabilities([Pair("a dog", " ".join(words))])
    assert all(map(classifier.fits, asked))
    assert [word for pair in asked for word in pair.hypothesis.lower().split()] == words


@pytest.mark.parametrize(
    "pair", [Pair("", "A dog runs."), Pair("A dog.", " "), Pair(None, "A"), "A"]
)
def test_what_is_no_pair_of_texts_is_an_error(tiny_transformer, pair):
    with pytest.raises(InputError, match=r"is empty|not text|not a pair"):
        load_classifier(tiny_transformer()).probabilities([pair])


def test_labels_come_from_the_config_or_the_user(tiny_transformer):
    named = tiny_transformer(labels=("CONTRADICTION", "Neutral", "entails"), name="named")
    assert load_classifier(named).labels == [C, N, E]
    assert load_classifier(named, labels=[E, N, C]).labels == [E, N, C]
    assert load_classifier(named, labels=[E, N, C], keep_own_labels=True).labels == [C, N, E]
    fever = tiny_transformer(labels=("SUPPORTS", "REFUTES", "NOT ENOUGH INFO"), name="fever")
    assert load_classifier(fever).labels == [E, C, N]
    unnamed = tiny_transformer(labels=UNNAMED)
    assert load_classifier(unnamed, labels="neutral,entailment,contradiction").labels == [N, E, C]
    by_name = {"LABEL_2": "entailment", "LABEL_0": "neutral", "LABEL_1": "contradiction"}
    assert load_classifier(unnamed, labels=by_name).labels == [N, C, E]
    for labels in (None, [E, N], [E, E, C]):
        with pytest.raises(InputError, match=r"LABEL_0, LABEL_1, LABEL_2.*--model-labels"):
            load_classifier(unnamed, labels=labels)


@pytest.mark.parametrize("labels", [("score",), ("NEGATIVE", "POSITIVE"), tuple("abcde")])
def test_another_kind_of_classifier_is_refused(tiny_transformer, labels):
    with pytest.raises(InputError, match="NLI classifier"):
        load_classifier(tiny_transformer(labels=labels))


def test_a_model_with_no_head_is_refused_whatever_its_labels(tiny_transformer):
    folder = tiny_transformer()
    AutoModel.from_pretrained(folder).save_pretrained(folder)
    with pytest.raises(InputError, match=r"no weights for classifier\.bias"):
        load_classifier(folder, labels=[E, N, C])


@pytest.mark.parametrize("file", ["model.safetensors", "tokenizer.json"])
@pytest.mark.parametrize(
    "harm", [Path.unlink, lambda path: path.write_bytes(path.read_bytes()[:99])]
)
def test_a_damaged_folder_is_one_message(tiny_transformer, file, harm):
    folder = tiny_transformer()
    harm(Path(folder, file))
    with pytest.raises(InputError, match=r"cannot be loaded|has no tokenizer"):
        load_classifier(folder)


def test_a_repositorys_own_code_is_never_run(tiny_transformer, tmp_path):
    folder = Path(tiny_transformer())
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    config = json.loads((folder / "config.json").read_text())
    config["auto_map"] = {"AutoConfig": "own.A", "AutoModelForSequenceClassification": "own.B"}
    (folder / "config.json").write_text(json.dumps(config))
    load_classifier(folder)
    (folder / "config.json").write_text(json.dumps(config | {"model_type": "own"}))
    with pytest.raises(InputError, match="own code, which is never run"):
        load_classifier(folder)
    assert not (tmp_path / "ran").exists()


def test_a_model_on_the_hub_is_pinned_and_may_be_onnx_alone(
    tiny_transformer, tmp_path, monkeypatch
):
    cache = tmp_path / "hub"
    for setting in (
        "huggingface_hub.constants.HF_HUB_CACHE",
        "transformers.utils.hub.TRANSFORMERS_CACHE",
    ):
        monkeypatch.setattr(setting, str(cache), raising=False)
    (cache / "models--us--nli/refs").mkdir(parents=True)
    for ref, commit, labels in [("main", "a" * 40, (E, N, C)), ("v1", "b" * 40, (C, N, E))]:
        (cache / "models--us--nli/refs" / ref).write_text(commit)
        tiny_transformer(labels=map(str, labels), name=f"hub/models--us--nli/snapshots/{commit}")
    newest, pinned = load_classifier("us/nli"), load_classifier("us/nli@v1")
    assert (newest.revision, newest.labels) == ("a" * 40, [E, N, C])
    assert (pinned.revision, pinned.labels) == ("b" * 40, [C, N, E])
    snapshot = cache / "models--us--nli/snapshots" / ("a" * 40)
    (snapshot / "onnx").mkdir()
    onnx_network.export_onnx(newest.checkpoint, snapshot / "onnx")
    expected = newest.probabilities(PAIRS)
    (snapshot / "model.safetensors").unlink()
    np.testing.assert_allclose(load_classifier("us/nli").probabilities(PAIRS), expected, atol=1e-4)
    for name in ("us/nli@v2", "us/absent"):
        with pytest.raises(
            InputError, match=f"{name}: no such file or folder, and it cannot be downloaded"
        ):
            load_classifier(name)


@pytest.mark.parametrize("backend", ["torch", "onnx"])
def test_a_device_that_is_not_there(tiny_transformer, backend):
    with pytest.raises(InputError, match="cuda:99 cannot be used"):
        load_classifier(tiny_transformer(), device="cuda:99", backend=backend)


def test_an_export_is_made_once_for_each_state_of_the_model(tiny_transformer, tmp_path):
    folder = tiny_transformer()
    for _ in range(2):
        load_classifier(folder, backend="onnx")
    (export,) = (tmp_path / "assets").rglob("model.onnx")

    alone = shutil.copytree(
        folder, tmp_path / "alone", ignore=shutil.ignore_patterns("*.safetensors")
    )
    shutil.copy(export, alone)
    for model in (alone, alone / "model.onnx"):
        found = load_classifier(model).probabilities(PAIRS)
        np.testing.assert_allclose(found, stock_probabilities(folder), atol=1e-4)

    tiny_transformer(initializer_range=0.4)
    found = load_classifier(folder, backend="onnx").probabilities(PAIRS)
    np.testing.assert_allclose(found, stock_probabilities(folder), atol=1e-4)


def test_an_export_that_answers_differently_is_not_kept(tiny_transformer, tmp_path, monkeypatch):
    monkeypatch.setattr(
        onnx_network, "trim_deberta", lambda model: model.classifier.bias.data.add_(1)
    )
    with pytest.raises(InputError, match=r"answers differently\. Use --backend torch"):
        load_classifier(tiny_transformer(), backend="onnx")
    assert not list((tmp_path / "assets").rglob("*.onnx"))


def test_nothing_heavy_is_imported_before_it_is_needed(tiny_transformer, pair_file):
    program = """
import sys
import adventure_allennlp.classifiers
assert not {"torch", "transformers"} & set(sys.modules)
from adventure_allennlp.commands import main
assert main(["predict", *sys.argv[1:]]) == main(["evaluate", *sys.argv[1:]]) == 0
assert not {"allennlp", "cached_path"} & set(sys.modules)
"""
    pairs = pair_file([("A dog runs. " * 99, "It moves.", "neutral")])
    subprocess.run([sys.executable, "-c", program, tiny_transformer(), pairs], check=True)
