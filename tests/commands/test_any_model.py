"""`adventure predict` and `evaluate`, which treat an archive as any other model."""

import argparse
import csv
import gzip
import json
import math
import sys
from pathlib import Path

import pandas as pd
import pytest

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


@pytest.fixture(params=["archive", "function"])
def model(request):
    is_archive = request.param == "archive"
    return request.getfixturevalue("tiny_archive") if is_archive else "same_text:judge"


def assert_refused(result, message):
    status, _, errors = result
    assert status == 1 and message in errors.partition("adventure: error: ")[2]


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
        assert adventure("predict", model, pairs, "--output-file", name)[0] == 0
    records = [
        json.loads(line) for line in gzip.decompress(Path("o.jsonl.gz").read_bytes()).splitlines()
    ]
    rows = list(csv.DictReader(Path("o.csv").read_text().splitlines()))
    assert [row["gold_label"] for row in rows] == ["", "", "", "neutral"]
    assert [float(row["prob_neutral"]) for row in rows] == [r["probs"]["neutral"] for r in records]
    for table in (pd.read_excel("o.xlsx"), pd.read_parquet("o.parquet")):
        assert list(table.prob_neutral) == pytest.approx([r["probs"]["neutral"] for r in records])
    status, _, errors = adventure("predict", model, pairs, "--output-file", "o.zip")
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
    rows = [("a", "a", "entailment"), ("a", "b", "neutral"), ("a", "b", "contradiction")]
    files = f"{pair_file(rows, 'three.jsonl')},{pair_file(rows[:2], 'two.jsonl')}"
    _, output, _ = adventure("evaluate", "same_text:judge", files, "--output-file", "a.json,b.json")
    assert json.loads(output) == pytest.approx(
        {
            **{"three_accuracy": 2 / 3, "three_loss": -math.log(0.8 * 0.3 * 0.5) / 3},
            **{"two_accuracy": 1, "two_loss": -math.log(0.8)},
        }
    )
    assert json.loads(Path("b.json").read_text())["accuracy"] == 1


def test_evaluate_names_no_path_of_the_machine(adventure, pair_file):
    files = [pair_file([("a", "a", "entailment")], name) for name in ("x.jsonl", "x.json")]
    _, output, _ = adventure("evaluate", "same_text:judge", ",".join(files))
    assert list(json.loads(output)) == ["x_1_accuracy", "x_1_loss", "x_2_accuracy", "x_2_loss"]


def test_evaluate_agrees_with_predict_on_a_users_table(adventure, model):
    table = "context;claim;label;id\nA café is open.;It is shut.;1;a\nA dog runs.;It moves.;0;b\n"
    Path("in.csv").write_text(table, encoding="cp1252")
    arguments = [model, "in.csv", "--columns", "premise=context,hypothesis=claim"]
    arguments += ["--label-names", "entailment,contradiction", "--encoding", "cp1252"]
    rows = [json.loads(line) for line in adventure("predict", *arguments)[1].splitlines()]
    assert [row["sentence1"] for row in rows] == ["A café is open.", "A dog runs."]
    assert json.loads(adventure("evaluate", *arguments, "--output-file", "-")[1]) == pytest.approx(
        {
            "accuracy": sum(row["label"] == row["gold_label"] for row in rows) / 2,
            "loss": -sum(math.log(row["probs"][row["gold_label"]]) for row in rows) / 2,
        }
    )


@pytest.mark.parametrize("command", ["predict", "evaluate"])
def test_a_wrong_label_order_stops_the_command(adventure, pair_file, command):
    pairs = pair_file([("a", "a", "contradiction"), ("a", "b", "entailment")] * 20)
    result = adventure(command, "same_text:judge", pairs, "--output-file", "out.json")
    assert_refused(result, "--model-labels contradiction,neutral,entailment")
    assert not Path("out.json").exists()


@pytest.mark.parametrize("command", ["predict", "evaluate"])
def test_a_mistake_is_one_message_and_no_output(adventure, tiny_archive, pair_file, command):
    good = pair_file([("a", "b", "neutral")])
    bad = pair_file([("a", "b", "neutral"), ("a", " ", "neutral")], "bad.jsonl")
    for arguments, message in [
        (["absent.tar.gz", good], "absent.tar.gz: no such"),
        ([Path.cwd(), good], "config.json: no such"),
        ([tiny_archive, good, "--overrides", "{oops"], "not valid Jsonnet"),
        ([tiny_archive, good, "--device", "cuda:99"], "cuda:99 cannot be used"),
        (["same_text:judge", good, "--overrides", "{}"], "is not an archive"),
        ([tiny_archive, good, "--model-labels", "neutral,entailment"], "names its own classes"),
        (["same_text:judge", bad], "line 2: the hypothesis"),
    ]:
        assert_refused(adventure(command, *arguments, "--output-file", "out.json"), message)
        assert not Path("out.json").exists()
    assert_refused(adventure(command, tiny_archive, good, "--output-file", good), "also an input")


def test_a_prediction_is_never_taken_for_gold(adventure, pair_file):
    for name in ("out.jsonl", "out.csv"):
        adventure("predict", "same_text:judge", pair_file([("P", "H")]), "--output-file", name)
        assert_refused(adventure("evaluate", "same_text:judge", name), name)


def test_evaluate_needs_labels(adventure, pair_file):
    assert_refused(adventure("evaluate", "same_text:judge", pair_file([("P", "H")])), "label")


def test_allennlps_own_commands_agree_with_ours(adventure, tiny_archive, pair_file):
    from allennlp.commands import Subcommand

    def allennlp(command, *arguments):
        subparsers = argparse.ArgumentParser().add_subparsers()
        parser = Subcommand.by_name(command)().add_subparser(subparsers)
        options = parser.parse_args([str(tiny_archive), *arguments])
        return options.func(options)

    rows = [
        ("A dog runs.", "It moves.", "entailment"),
        ("A man sits.", "He runs.", "contradiction"),
    ]
    short = pair_file(rows, "short.jsonl")
    ours = json.loads(adventure("evaluate", tiny_archive, short)[1])
    assert allennlp("evaluate", short) == pytest.approx(ours, abs=1e-5)

    pairs = pair_file([*rows, ("A man sits on a bench. " * 50 + "A dog runs.", *rows[0][1:])])
    _, output, errors = adventure("predict", tiny_archive, pairs)
    assert "1 pair was too long" in errors
    expected = [pytest.approx(json.loads(line)["probs"], abs=1e-5) for line in output.splitlines()]
    for route in ([], ["--use-dataset-reader"]):
        allennlp("predict", pairs, "--output-file", "theirs", *route)
        lines = Path("theirs").read_text().splitlines()
        assert [json.loads(line)["probs"] for line in lines] == expected
