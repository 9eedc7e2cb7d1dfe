"""Whole runs, on tiny models."""

import json
import shutil
import sys
from pathlib import Path

import pytest
from safetensors.torch import load_file
from transformers import pipeline

from adventure_allennlp import Pair, api, read_pairs
from adventure_allennlp.commands import main
from adventure_allennlp.errors import InputError
from adventure_allennlp.harden.plan import make_plan
from adventure_allennlp.harden.settings import Settings
from adventure_allennlp.harden.trainer import HardenTrainer

FIXTURES = Path(__file__).parents[2] / "fixtures"
TRAIN = str(FIXTURES / "demo/dev.jsonl")
DEV = FIXTURES / "demo/test.jsonl"
FIRST = next(read_pairs(TRAIN))
ORDER = ["contradiction", "entailment", "neutral"]
RULES = "negate,drop_modifier,number"
QUICK = {"pairs": 64, "rules": RULES, "learning_rate": 0.01, "attack": 0}


def contents(folder):
    return {file.name: file.read_bytes() for file in Path(folder).iterdir() if file.is_file()}


def sentences(path):
    return [text for pair in read_pairs(path) for text in (pair.premise, pair.hypothesis)]


def stop_at(monkeypatch, last):
    """Returns the list that the steps taken are added to."""
    taken, compute_loss = [], HardenTrainer.compute_loss

    def stopping(self, *arguments, **options):
        taken.append(self.state.global_step)
        if len(taken) == last:
            raise KeyboardInterrupt
        return compute_loss(self, *arguments, **options)

    monkeypatch.setattr(HardenTrainer, "compute_loss", stopping)
    return taken


def test_a_model_is_written_only_within_the_limit(tiny_transformer, tmp_path, capfd, monkeypatch):
    source, output = tiny_transformer(labels=ORDER), tmp_path / "hard"
    before = contents(source)
    options = QUICK | {"attack": 3, "dev": DEV}
    options["lexicon"] = FIXTURES / "lexicons/lexicon.tsv"
    capfd.readouterr()

    assert not api.harden(source, TRAIN, output, max_drop=-1, **options).passed
    assert set(contents(output)) == {"harden.json"}
    assert capfd.readouterr().out == ""
    steps = stop_at(monkeypatch, None)
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    command = ["harden", source, "--train", TRAIN, "-o", str(output), *flags, "--max-drop=-1"]
    assert main([*command, "--recover"]) == 3
    assert "no model was written" in capfd.readouterr().out
    with pytest.raises(InputError, match="add --recover"):
        api.harden(source, TRAIN, output, **options)
    with pytest.raises(InputError, match="another value for: --seed"):
        api.harden(source, TRAIN, output, recover=True, seed=1, **options)

    result = api.harden(source, TRAIN, output, max_drop=1, recover=True, onnx=True, **options)
    assert not steps and contents(source) == before and not list(tmp_path.rglob("round_*"))
    old, new = (load_file(Path(folder, "model.safetensors")) for folder in (source, output))
    changed = {name for name in old if not old[name].equal(new[name])}
    assert "classifier.weight" in changed and any("layer.1." in name for name in changed)
    assert not any("layer.0." in name or "embeddings" in name for name in changed)
    texts = "A dog runs.", "A dog is not a cat."
    answer = pipeline("text-classification", output)({"text": texts[0], "text_pair": texts[1]})
    (row,) = api.load_classifier(output / "model.onnx").probabilities([texts])
    assert answer == {"label": ORDER[row.argmax()], "score": pytest.approx(row.max(), 1e-3)}

    table = result.to_pandas()
    (kept,) = table[table.kept].itertuples()
    scores = json.loads((output / "report.json").read_text())
    assert scores["after"]["dev"]["accuracy"] == pytest.approx(kept.accuracy)
    assert scores["before"]["generated"]["accuracy"] == pytest.approx(table.generated[0])
    assert scores["after"]["held_out"]["attack"]["n"] == 3
    assert "A fresh attack broke" in (output / "README.md").read_text()
    assert "<iframe" in result._repr_html_()
    published = b"".join(contents(output).values()).lower()
    assert all(file.is_file() for file in output.iterdir())
    for secret in (tmp_path, FIXTURES.parent, sys.prefix, *sentences(TRAIN), *sentences(DEV)):
        assert str(secret).lower().encode() not in published
    assert str(tmp_path).encode() not in b"".join(contents(f"{output}.private").values())
    assert api.harden(source, TRAIN, output, recover=True, **options).summary == result.summary


def test_sentences_and_an_unnamed_two_class_model_on_two_workers(
    tiny_transformer, tmp_path, capsys
):
    source, output = tiny_transformer("gpt2", labels=["LABEL_0", "LABEL_1"]), tmp_path / "hard"
    text = tmp_path / "my sentences.txt"
    text.write_text("\n\n".join(pair.premise for pair in read_pairs(TRAIN)))
    command = ["harden", source, "--train", str(text), "--sentences", "-o", str(output)]
    command += ["--model-labels", "not_entailment,entailment", "--rules", RULES, "--attack", "0"]
    command += ["--workers", "2", "--pairs", "128", "--save-every", "3"]
    assert main([*command, "--min-agreement", "1"]) == 3
    # Take the run back to its last step but one.
    run = tmp_path / "hard.private/run"
    shutil.rmtree(run / "checkpoint-4")
    unbroken = load_file((run / "round_4.safetensors").rename(tmp_path / "unbroken"))
    assert main([*command, "--min-agreement", "1", "--recover"]) == 3
    recovered = load_file(run / "round_4.safetensors")
    assert all(recovered[name].equal(unbroken[name]) for name in unbroken)
    assert main([*command, "--recover"]) == 0
    assert "This will take about" in capsys.readouterr().err
    config = json.loads((output / "config.json").read_text())
    assert config["label2id"] == {"not_entailment": 0, "entailment": 1}
    assert config.get("pad_token_id") is None
    summary = json.loads((output / "harden.json").read_text())
    kept = summary["rounds"][summary["kept"]]
    assert kept["accuracy"] is None and 0.9 <= kept["agreement"] < 1
    generated = read_pairs(next(tmp_path.rglob("generated_round_1.jsonl")))
    assert {(p.label, p.order) for p in generated} == {("entailment", 1), ("not_entailment", 1)}


def test_a_stopped_run_recovers_to_the_same_model(tiny_deberta, tmp_path, monkeypatch):
    options = QUICK | {"pairs": 192, "batch_size": 8, "save_every": 2}
    unbroken = api.harden(tiny_deberta, TRAIN, tmp_path / "unbroken", **options)
    steps = stop_at(monkeypatch, 8)
    with pytest.raises(KeyboardInterrupt):
        api.harden(tiny_deberta, TRAIN, tmp_path / "stopped", **options)
    (last,) = tmp_path.rglob("checkpoint-6/trainer_state.json")
    last.write_text(last.read_text()[:40])  # As a kill may leave it.
    recovered = api.harden(tiny_deberta, TRAIN, tmp_path / "stopped", recover=True, **options)
    assert steps == [*range(8), *range(4, 12)]
    assert recovered.summary == unbroken.summary
    weights = {contents(each.folder)["model.safetensors"] for each in (recovered, unbroken)}
    assert len(weights) == 1


def test_a_run_on_failures_alone_that_forgets_backs_off(tiny_transformer, tmp_path):
    source, output = tiny_transformer(), tmp_path / "hard"
    failures = api.attack(source, TRAIN, rules=RULES).failures
    with pytest.raises(InputError, match="overlaps"):
        api.harden(source, failures, output, dev=TRAIN)
    result = api.harden(source, failures, output, **QUICK | {"learning_rate": 0.05})
    rounds, kept = result.summary["rounds"], result.summary["kept"]
    assert rounds[kept]["share"] < 0.75 and rounds[kept - 1]["qualifies"] is False
    assert f"{rounds[kept]['share']:.0%} of round" in (output / "README.md").read_text()
    scores = json.loads((output / "report.json").read_text())
    assert scores["after"]["generated"]["accuracy"] == pytest.approx(rounds[kept]["generated"])


def test_force_keeps_the_old_model_until_the_new_one_is_good(
    tiny_transformer, tmp_path, monkeypatch
):
    source, output = tiny_transformer(), tmp_path / "hard"
    api.harden(source, TRAIN, output, **QUICK)
    (output / "model.onnx").write_text("of the old weights")
    (output / "notes.txt").write_text("mine")
    old, options = contents(output), QUICK | {"seed": 1}
    with pytest.raises(InputError, match="add --force"):
        api.harden(source, TRAIN, output, **options)
    stop_at(monkeypatch, 2)
    with pytest.raises(KeyboardInterrupt):
        api.harden(source, TRAIN, output, force=True, **options)
    assert not api.harden(source, TRAIN, output, recover=True, max_drop=-1, **options).passed
    assert contents(output) == old
    assert api.harden(source, TRAIN, output, recover=True, **options).passed
    new = contents(output)
    assert old.keys() - new.keys() == {"model.onnx"}
    replaced = contents(f"{output}.private/replaced")
    assert replaced["model.safetensors"] == old["model.safetensors"] != new["model.safetensors"]
    with pytest.raises(InputError, match="source model is in"):
        api.harden(f"{output}.private/replaced", TRAIN, output, force=True)


def test_a_folder_of_the_first_release_opens(tiny_transformer, tmp_path):
    source = tiny_transformer()
    output = shutil.copytree(source, tmp_path / "hard")
    row = {"generated": 0.5, "accuracy": 0.9, "agreement": 1.0}
    rounds = [row | {"round": 0, "qualifies": None}, row | {"round": 1, "qualifies": True}]
    summary = {"held_out": 9, "generated": 18, "kept": 1, "rounds": rounds}
    (output / "harden.json").write_text(json.dumps(summary))
    (output / "report.html").write_text("The old page")
    result = api.harden(source, TRAIN, output, recover=True, **QUICK)
    assert result.summary == summary and "The old page" in result._repr_html_()


def test_steps_follow_what_can_be_generated(tiny_transformer):
    source = tiny_transformer()
    few, more = (make_plan(source, TRAIN, Settings(rules=rules)) for rules in ("number", RULES))
    assert few.originals == more.originals and 2 * few.steps < more.steps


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
        ({"dev": TRAIN}, "--dev overlaps --train"),
        ({"dev": [(FIRST.premise.upper(), FIRST.hypothesis[:-1])]}, "overlaps.*on line 1"),
        ({"dev": TRAIN, "train": [FIRST.premise], "sentences": True}, "overlaps"),
        ({"dev": TRAIN, "train": [Pair(FIRST.premise, "It is.", rule="negate")]}, "overlaps"),
        ({"train": [(f"{n} " * 200, "It moves.") for n in range(9)]}, "No training pair fits"),
        ({"max_drop": 2}, "--max-drop is 2. It must be less than or equal to 1"),
        ({"max_drop": float("nan")}, "--max-drop is nan"),
        ({"pairs": 0}, "--pairs is 0"),
        ({"overrides": "{}"}, "no option --overrides"),
        ({"rules": "negat"}, "not a rule"),
        ({"device": "cuda:99"}, "cuda:99"),
    ],
)
def test_a_mistake_leaves_nothing_behind(tiny_transformer, tmp_path, monkeypatch, change, message):
    monkeypatch.chdir(tmp_path)
    arguments = {"model": tiny_transformer(), "train": TRAIN, "output": "hard", "rules": RULES}
    before = set(tmp_path.rglob("*"))
    with pytest.raises(InputError, match=message):
        api.harden(**arguments | change)
    assert set(tmp_path.rglob("*")) == before
