"""Whole runs, on tiny models. Each start of the trainer takes some seconds, so they are few."""

import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from safetensors.torch import load_file
from transformers import AutoModelForSequenceClassification, pipeline

from adventure_allennlp import api, read_pairs
from adventure_allennlp.commands import main
from adventure_allennlp.errors import InputError

FIXTURES = Path(__file__).parents[2] / "fixtures"
TRAIN = str(FIXTURES / "demo/dev.jsonl")
ORDER = ["contradiction", "entailment", "neutral"]
RULES = "negate,drop_modifier,number"
FAST = '{"trainer.optimizer.lr": 0.01}'


def contents(folder):
    return {file.name: file.read_bytes() for file in Path(folder).iterdir() if file.is_file()}


def test_a_model_is_written_only_within_the_limit(tiny_transformer, tmp_path, capfd):
    source, output = tiny_transformer(labels=ORDER), tmp_path / "hard"
    before = contents(source)
    options = {"pairs": 128, "rules": RULES, "overrides": FAST, "attack": 3}
    options |= {"dev": FIXTURES / "demo/test.jsonl", "lexicon": FIXTURES / "lexicons/lexicon.tsv"}
    capfd.readouterr()

    refused = api.harden(source, TRAIN, output, max_drop=-1, **options)
    assert not refused.passed
    assert set(contents(output)) == {"harden.json"}
    assert [row["qualifies"] for row in refused.summary["rounds"]] == [None, *[False] * 4]
    flags = [f"--{name}={value}" for name, value in options.items()]
    command = ["harden", source, "--train", TRAIN, "-o", str(output), *flags, "--max-drop=-1"]
    assert capfd.readouterr().out == ""
    assert main([*command, "--recover"]) == 3
    assert "no model was written" in capfd.readouterr().out
    with pytest.raises(InputError, match="add --recover"):
        api.harden(source, TRAIN, output, **options)
    with pytest.raises(InputError, match="another value for: --pairs"):
        api.harden(source, TRAIN, output, recover=True, **options | {"pairs": 64})

    log = (output / "training/trainer.log").read_bytes()
    result = api.harden(source, TRAIN, output, max_drop=1, recover=True, onnx=True, **options)
    assert (output / "training/trainer.log").read_bytes() == log
    assert contents(source) == before
    assert not list(output.rglob("*.th"))
    metrics = json.loads((output / "training/run/metrics.json").read_text())
    assert metrics["training_original_pairs"] == 16 >= metrics["training_generated_pairs"] > 0
    assert metrics["training_screened_wrong"] > 0

    old, new = (load_file(Path(folder, "model.safetensors")) for folder in (source, output))
    changed = {name for name in old if not old[name].equal(new[name])}
    assert "classifier.weight" in changed and any("layer.1." in name for name in changed)
    assert not any("layer.0." in name or "embeddings" in name for name in changed)
    model = AutoModelForSequenceClassification.from_pretrained(output)
    assert list(model.config.id2label.values()) == ORDER
    texts = "A dog runs.", "A dog is not a cat."
    answer = pipeline("text-classification", output)({"text": texts[0], "text_pair": texts[1]})
    (row,) = api.load_classifier(output / "model.onnx").probabilities([texts])
    assert (answer["label"], answer["score"]) == (
        ORDER[row.argmax()],
        pytest.approx(row.max(), 1e-3),
    )

    table = result.to_pandas()
    (kept,) = table[table.kept].itertuples()
    assert kept.generated == table.generated[1:].max()
    scores = json.loads((output / "report.json").read_text())
    assert scores["after"]["dev"]["accuracy"] == pytest.approx(kept.accuracy)
    assert scores["before"]["generated"]["accuracy"] == pytest.approx(table.generated[0])
    assert scores["after"]["held_out"]["attack"]["n"] == 3
    assert "A fresh attack broke" in (output / "README.md").read_text()
    assert "<iframe" in result._repr_html_()
    assert api.harden(source, TRAIN, output, recover=True, **options).summary == result.summary


def test_sentences_and_an_unnamed_two_class_model_on_two_workers(
    tiny_transformer, tmp_path, capsys
):
    source, output = tiny_transformer("gpt2", labels=["LABEL_0", "LABEL_1"]), tmp_path / "hard"
    text = tmp_path / "my sentences.txt"
    text.write_text("\n\n".join(pair.premise for pair in read_pairs(TRAIN)))
    command = ["harden", source, "--train", str(text), "--sentences", "-o", str(output)]
    command += ["--model-labels", "not_entailment,entailment", "--rules", RULES, "--attack", "2"]
    assert main([*command, "--workers", "2"]) == 0
    assert "This will take about" in capsys.readouterr().err
    config = json.loads((output / "config.json").read_text())
    assert config["label2id"] == {"not_entailment": 0, "entailment": 1}
    assert config.get("pad_token_id") is None
    summary = json.loads((output / "harden.json").read_text())
    kept = summary["rounds"][summary["kept"]]
    assert kept["accuracy"] is None and 0.9 <= kept["agreement"] < 1
    generated = read_pairs(output / "training/run/generated_epoch_0.jsonl")
    assert {(p.label, p.order) for p in generated} == {("entailment", 1), ("not_entailment", 1)}


def test_a_killed_run_recovers_to_the_same_model(tiny_deberta, tmp_path):
    def command(name):
        options = ["--pairs", "1280", "--rules", RULES, "--attack", "0", "--max-drop", "1"]
        overrides = (
            '{"trainer.optimizer.lr": 0.01, "trainer.checkpointer.save_every_num_batches": 2}'
        )
        paths = ["--train", TRAIN, "-o", str(tmp_path / name)]
        return ["harden", tiny_deberta, *paths, *options, "--overrides", overrides]

    run = tmp_path / "killed/training/run"
    with subprocess.Popen(
        [sys.executable, "-m", "adventure_allennlp", *command("killed")]
    ) as first:
        while first.poll() is None and not (run / "round_2.safetensors").exists():
            time.sleep(0.005)
        first.kill()
    assert main(command("unbroken")) == 0
    # The trainer had all that time to finish, had it outlived the command.
    assert any(run.glob("model_state_*")) and not (run / "metrics.json").exists()
    first_round = (run / "metrics_epoch_0.json").stat().st_mtime_ns
    assert main([*command("killed"), "--recover"]) == 0
    assert (run / "metrics_epoch_0.json").stat().st_mtime_ns == first_round
    one, other = (load_file(tmp_path / n / "model.safetensors") for n in ("killed", "unbroken"))
    assert all(np.array_equal(one[name], other[name]) for name in one)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"model": len}, "cannot be hardened"),
        ({"output": "bert"}, "source model's folder"),
        ({"output": "bert/new"}, "source model's folder"),
        ({"output": "."}, "holds other files"),
        ({"train": "absent.jsonl"}, "no such file"),
        ({"train": [("A dog runs.", "It moves."), ("A dog runs.", "It sleeps.")]}, "too few"),
        ({"train": ["It is on.", "It is off."], "sentences": True}, "too few"),
        ({"train": [(str(n), "42") for n in range(9)]}, "make no pair"),
        ({"max_drop": 2}, "--max-drop is 2. Give a fraction"),
        ({"max_drop": float("nan")}, "--max-drop is nan"),
        ({"pairs": 0}, "--pairs is 0"),
        ({"rules": "negat"}, "not a rule"),
        ({"device": "cuda:99"}, "cannot be used"),
    ],
)
def test_a_mistake_leaves_nothing_behind(tiny_transformer, tmp_path, monkeypatch, change, message):
    monkeypatch.chdir(tmp_path)
    arguments = {"model": tiny_transformer(), "train": TRAIN, "output": "hard", "rules": RULES}
    before = set(tmp_path.rglob("*"))
    with pytest.raises(InputError, match=message):
        api.harden(**arguments | change)
    assert set(tmp_path.rglob("*")) == before
