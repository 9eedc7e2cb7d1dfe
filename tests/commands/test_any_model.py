"""`adventure predict` and `evaluate`, on an archive and on a model that is none."""

import csv
import gzip
import json
import math
import sys
from pathlib import Path

import pandas as pd
import pytest

from adventure_allennlp import Pair, load_predictor
from adventure_allennlp.commands import main

FUNCTION = """
def judge(pairs):
    same = {"entailment": 0.8, "neutral": 0.1, "contradiction": 0.1}
    other = {"entailment": 0.2, "neutral": 0.3, "contradiction": 0.5}
    return [same if premise == hypothesis else other for premise, hypothesis in pairs]
"""


@pytest.fixture
def adventure(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    Path("same_text.py").write_text(FUNCTION)

    def run(*arguments):
        capsys.readouterr()
        return main(list(map(str, arguments))), *capsys.readouterr()

    return run


@pytest.fixture(params=["archive", "archive's reader", "function"])
def model(request):
    if request.param == "function":
        return ["same_text:judge"]
    reader = ["--use-dataset-reader"] if "reader" in request.param else []
    return [*reader, request.getfixturevalue("tiny_archive")]


def test_the_users_columns_are_carried_through(adventure):
    Path("in.csv").write_text(
        "premise,hypothesis,label,id,category,probs,team\na,a,hidden,7,x,p,red\n"
    )
    status, output, _ = adventure("predict", "same_text:judge", "in.csv")
    assert status == 0
    assert json.loads(output) == {
        "label": "entailment",
        "probs": {"contradiction": 0.1, "entailment": 0.8, "neutral": 0.1},
        **{"sentence1": "a", "sentence2": "a", "pairID": "7", "category": "x", "team": "red"},
        **{"input_label": "hidden", "input_probs": "p"},
    }


def test_outputs_have_the_format_of_their_names(adventure, model, pair_file):
    pairs = pair_file(
        [("A dog runs.", "It is.", label) for label in ("hidden", "NA", 2, "neutral")]
    )
    for name in ("o.jsonl.gz", "o.csv", "o.xlsx", "o.parquet"):
        assert adventure("predict", *model, pairs, "--output-file", name)[0] == 0
    records = [
        json.loads(line) for line in gzip.decompress(Path("o.jsonl.gz").read_bytes()).splitlines()
    ]
    rows = list(csv.DictReader(Path("o.csv").read_text().splitlines()))
    assert [row["gold_label"] for row in rows] == ["", "", "", "neutral"]
    assert [float(row["prob_neutral"]) for row in rows] == [r["probs"]["neutral"] for r in records]
    for table in (pd.read_excel("o.xlsx"), pd.read_parquet("o.parquet")):
        assert list(table.prob_neutral) == pytest.approx([r["probs"]["neutral"] for r in records])
    status, _, errors = adventure("predict", *model, pairs, "--output-file", "o.zip")
    assert status == 1 and "cannot be written as .zip" in errors


@pytest.mark.parametrize("command", ["predict", "evaluate"])
def test_a_models_files_are_never_written_over(
    adventure, command, tiny_run, tiny_transformer, pair_file
):
    pairs, folder = pair_file([("a", "b", "neutral")]), Path(tiny_transformer())
    for model, file in [
        (tiny_run, tiny_run / "config.json"),
        (tiny_run / "model.tar.gz", tiny_run / "vocabulary/labels.txt"),
        (folder, folder / "tokenizer.json"),
        ("same_text:judge", Path("same_text.py")),
    ]:
        before = file.read_bytes()
        status, _, errors = adventure(command, model, pairs, "--output-file", file)
        assert status == 1 and "also an input" in errors
        assert file.read_bytes() == before


def test_evaluate_gives_accuracy_and_loss_for_each_file(adventure, pair_file):
    rows = [("a", "a", "entailment"), ("a", "b", "neutral")]
    files = f"{pair_file(rows, 'three.jsonl')},{pair_file(rows, 'scitail.jsonl')}"
    outputs = ["--output-file", "a.json,b.json", "--predictions-output-file", "a.jsonl,b.jsonl"]
    _, output, _ = adventure("evaluate", "same_text:judge", files, *outputs)
    assert json.loads(output) == pytest.approx(
        {
            **{"three_accuracy": 0.5, "three_loss": -math.log(0.8 * 0.3) / 2},
            **{"scitail_accuracy": 1, "scitail_loss": -math.log(0.8)},
        }
    )
    assert json.loads(Path("b.json").read_text())["accuracy"] == 1
    assert len(Path("a.jsonl").read_text().splitlines()) == 2


def test_evaluate_warns_of_a_better_order(adventure, pair_file, caplog):
    pairs = pair_file([("a", "a", "contradiction"), ("a", "b", "entailment")] * 20)
    assert adventure("evaluate", "same_text:judge", pairs)[0] == 0
    assert "gets 0% right" in caplog.text and "would get 100%" in caplog.text


def test_an_option_for_archives_is_refused_for_another_model(adventure, pair_file):
    status, _, errors = adventure(
        "predict", "same_text:judge", pair_file([("a", "b")]), "-o", "out"
    )
    assert status == 1 and "is for archives" in errors and "--output-file" in errors


@pytest.mark.parametrize("command", ["predict", "evaluate"])
def test_every_option_of_allennlps_is_still_taken(adventure, command, capsys):
    from adventure_allennlp.commands import _allennlp

    def flags(show_help):
        with pytest.raises(SystemExit):
            show_help()
        return {word for word in capsys.readouterr().out.split() if word.startswith("--")}

    stock = flags(lambda: _allennlp.parse(command, ["--help"]))
    assert len(stock) > 9
    assert {flag.rstrip(".,") for flag in stock} <= flags(lambda: main([command, "--help"]))


def test_every_route_through_an_archive_reads_a_long_premise_alike(
    adventure, tiny_archive, pair_file, caplog
):
    premise = "A man is sleeping on a bench. " * 40 + "A dog is running in a park."
    predictor = load_predictor(tiny_archive)
    windows = predictor._dataset_reader.windows(premise)
    assert len(windows) == 2 and windows[-1].endswith("in a park.")
    row = predictor.probabilities([Pair(premise, "A dog is running.")])[0]
    assert predictor.windowed == 1
    expected = row[predictor.labels.index("entailment")]

    pairs = pair_file([(premise, "A dog is running.", "entailment")])
    for route in ([], ["--use-dataset-reader"]):
        _, output, errors = adventure("predict", tiny_archive, pairs, "--output-file", "-", *route)
        assert json.loads(output)["probs"]["entailment"] == pytest.approx(expected, abs=1e-6)
        assert "1 pair was too long" in errors
    _, output, errors = adventure("evaluate", tiny_archive, pairs)
    assert json.loads(output)["loss"] == pytest.approx(-math.log(expected), abs=1e-5)
    assert "1 pair was too long" in errors
    assert "reads the first" not in caplog.text


def test_the_warning_for_cut_text_names_its_line(adventure, tiny_archive, pair_file, caplog):
    pairs = pair_file([("A dog.", "It is."), ("A dog.", "it " * 300)])
    assert adventure("predict", tiny_archive, pairs)[0] == 0
    assert "The hypothesis on line 2 has 300 tokens" in caplog.text
