import json
from collections import Counter

import pytest
import torch
from transformers import BertConfig, BertForSequenceClassification, BertTokenizerFast

from adventure_allennlp import Label, Pair, read_pairs, write_pairs
from adventure_allennlp.classifiers import load_classifier
from adventure_allennlp.commands import main
from adventure_allennlp.report.audit import Audit, sample

E, N, C = Label.ENTAILMENT, Label.NEUTRAL, Label.CONTRADICTION
PAIRS = [
    Pair("a", "not a", C, rule="negate"),
    Pair("b", "not b", C, rule="negate"),
    Pair("b", "not c", N, rule="negate"),
    Pair("a", "b", E, rule="synonym"),
]


@pytest.fixture
def judge(tmp_path):
    """Saves a tiny model that always gives the first of its labels, and returns its folder."""

    def save(*labels):
        folder = tmp_path / "judge"
        folder.mkdir()
        (folder / "vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\na\nb\nnot\n")
        BertTokenizerFast(folder / "vocab.txt").save_pretrained(folder)
        sizes = {"hidden_size": 4, "num_hidden_layers": 1, "num_attention_heads": 1}
        config = BertConfig(vocab_size=8, id2label=dict(enumerate(labels)), **sizes)
        model = BertForSequenceClassification(config)
        with torch.no_grad():
            model.classifier.bias[0] = 100
        model.save_pretrained(folder)
        return str(folder)

    return save


@pytest.fixture
def file(tmp_path):
    write_pairs(PAIRS, tmp_path / "pairs.jsonl")
    return str(tmp_path / "pairs.jsonl")


def test_figures_disagreements_and_kept_pairs(judge, file, tmp_path, capsys):
    figures, kept = tmp_path / "audit.json", tmp_path / "kept.jsonl"
    folder = judge("CONTRADICTION", "NEUTRAL", "ENTAILMENT")
    assert main(["audit", file, "--judge", folder, f"--json={figures}", f"--keep={kept}"]) == 0
    results = json.loads(figures.read_text())
    assert (results["n"], results["agreement"]) == (4, 0.5)
    assert results["interval"] == pytest.approx([0.15, 0.85], abs=0.001)  # Wilson's, for 2 of 4
    assert results["rules"]["negate"]["agreement"] == pytest.approx(2 / 3)
    assert results["rules"]["negate"]["labels"]["neutral"]["agreement"] == 0
    assert [(pair, pair.rule) for pair in read_pairs(kept)] == [(p, "negate") for p in PAIRS[:2]]
    assert "labelled entailment, judged contradiction" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("labels", "options", "agreement"),
    [
        (("entailment", "neutral", "contradiction"), [], 0.25),
        (("contradiction", "neutral", "entailment"), ["--two-class"], 0.75),
        (("not_entailment", "entailment"), [], 0.75),
        (("LABEL_0", "LABEL_1", "LABEL_2"), ["--judge-labels=contradiction,neutral,entails"], 0.5),
    ],
)
def test_labels_are_matched_by_name(judge, file, tmp_path, labels, options, agreement):
    figures = tmp_path / "audit.json"
    assert main(["audit", file, "--judge", judge(*labels), f"--json={figures}", *options]) == 0
    assert json.loads(figures.read_text())["agreement"] == agreement


def test_a_judge_without_nli_labels_is_refused(judge, file, capsys):
    assert main(["audit", file, "--judge", judge("NEGATIVE", "POSITIVE")]) == 1
    assert "--model-labels" in capsys.readouterr().err


def test_a_folder_without_a_model_is_refused(file, tmp_path, capsys):
    assert main(["audit", file, "--judge", str(tmp_path)]) == 1
    assert "config.json: no such file" in capsys.readouterr().err


def test_sampling():
    pairs = [Pair(str(i), "h", E, rule="rare" if i % 100 == 0 else "common") for i in range(1000)]
    chosen = sample(pairs, 100, seed=1)
    assert len(set(chosen)) == 100
    assert 35 < sum(int(pair.premise) < 500 for pair in chosen) < 65
    assert chosen == sample(pairs, 100, seed=1) != sample(pairs, 100, seed=2)
    by_rule = Counter(pair.rule for pair in sample(pairs, 20, seed=1, per_rule=True))
    assert by_rule == {"common": 20, "rare": 10}


def test_not_entailment_agrees_with_either_other_verdict():
    judge = load_classifier(lambda pairs: torch.eye(3), labels=[N, C, E])
    audit = Audit(judge, two_class=False)
    pairs = [Pair(text, "h", Label.NOT_ENTAILMENT) for text in "abc"]
    assert list(audit.agreed(pairs, examples=1)) == pairs[:2]


@pytest.mark.parametrize("option", ["--json", "--keep"])
def test_a_dash_has_standard_output_to_itself(judge, file, capsys, option):
    folder = judge("entailment", "neutral", "contradiction")
    assert main(["audit", file, "--judge", folder, option, "-"]) == 0
    output, errors = capsys.readouterr()
    assert {"agreement", "sentence1"} & set(json.loads(output))
    assert "all labels" in errors and "judged entailment" in errors
