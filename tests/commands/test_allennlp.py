"""`adventure train`, `predict` and `evaluate`."""

import json
import logging
import shutil
import sys
from pathlib import Path

import pytest

from adventure_allennlp.commands import _allennlp, main
from adventure_allennlp.errors import InputError

ROOT = Path(__file__).parents[2]
TRAIN = ["train", "fixtures/tiny.jsonnet"]
SPREADSHEET = "context;claim;label;id\nA café is open.;It is shut.;1;a\nA dog runs.;It moves.;0;b\n"
READING = [
    *("--columns", "premise=context,hypothesis=claim"),
    *("--label-names", "entailment,contradiction"),
    *("--encoding", "cp1252"),
]


@pytest.fixture
def adventure(monkeypatch, capsys):
    """Runs a command, and returns its status, output and errors."""
    monkeypatch.chdir(ROOT)
    # Training takes over the process's logging.
    root = logging.getLogger()
    monkeypatch.setattr(root, "handlers", [])
    monkeypatch.setattr(root, "level", root.level)
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)

    def run(*arguments):
        capsys.readouterr()
        return main(list(map(str, arguments))), *capsys.readouterr()

    return run


@pytest.fixture
def spreadsheet(tmp_path):
    (tmp_path / "mine.csv").write_text(SPREADSHEET, encoding="cp1252")
    return tmp_path / "mine.csv"


def assert_refused(result, message):
    status, _, errors = result
    assert status == 1
    assert message in errors.partition("adventure: error: ")[2]
    assert "Traceback" not in errors


def test_a_corrected_command_trains_into_the_same_folder(adventure, tmp_path):
    run = tmp_path / "run"
    result = adventure(*TRAIN, "-s", run, "-o", '{train_data_path: "absent.jsonl"}')
    assert_refused(result, "absent.jsonl: no such file")
    status, _, errors = adventure(*TRAIN, "-s", run)
    assert status == 0 and "\r" not in errors and "it/s" not in errors
    assert_refused(adventure(*TRAIN, "-s", run), "already holds a run")
    assert_refused(adventure("train", run / "config.json", "-s", run, "-f"), "would delete")
    assert (run / "model.tar.gz").exists()
    assert adventure(*TRAIN, "-s", run, "--force", "--dry-run")[0] == 0
    assert not (run / "model.tar.gz").exists() and list(tmp_path.iterdir()) == [run]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["train", "absent.jsonnet"], "absent.jsonnet: no such file"),
        (["train", "Makefile"], "not valid Jsonnet"),
        ([*TRAIN, "-o", "{oops"], "not valid Jsonnet"),
        ([*TRAIN, "-o", '{"no.such": 1}'], "no.such"),
        ([*TRAIN, "-o", '{"model.type": "oops"}'], "oops"),
        ([*TRAIN, "-o", '{"model.oops": 1}'], "oops"),
        ([*TRAIN, "-o", '{"trainer.num_epochs": "two"}'], "num_epochs"),
        ([*TRAIN, "-o", '{"trainer.patiense": 2}'], "Did you mean `patience`?"),
        ([*TRAIN, "-o", '{"trainer.use_amp": true}'], "`trainer.use_amp` needs a GPU"),
        ([*TRAIN, "--include-package", "oops"], "no such package"),
    ],
)
def test_a_mistake_in_training_is_one_message(adventure, tmp_path, arguments, message):
    assert_refused(adventure(*arguments, "-s", tmp_path / "run"), message)


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"train_data_path": "{run}/kept.jsonl"}, "--force would delete"),
        ({"validation_data_path": "{link}"}, "--force would delete"),
        ({"dataset_reader.augmenters.lexicon": {"path": "{run}/kept.jsonl"}}, "would delete"),
        ({"train_data_path": "mistyped.jsonl"}, "mistyped.jsonl: no such file"),
        ({"train_data_path": "Makefile"}, "no known header"),
        ({"model.type": "oops"}, "oops"),
    ],
)
def test_force_deletes_nothing_for_a_run_that_cannot_start(
    adventure, tiny_run, tmp_path, overrides, message
):
    def contents():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    run, link = shutil.copytree(tiny_run, tmp_path / "run"), tmp_path / "link"
    link.symlink_to(shutil.copy(ROOT / "fixtures/demo/dev.jsonl", run / "kept.jsonl"))
    before = contents()
    text = json.dumps(overrides).replace("{run}", str(run)).replace("{link}", str(link))
    assert_refused(adventure(*TRAIN, "-s", run, "--force", "-o", text), message)
    assert contents() == before


def test_force_spares_a_folder_that_is_not_a_run(adventure, tmp_path):
    (tmp_path / "thesis.tex").touch()
    assert_refused(adventure(*TRAIN, "-s", tmp_path, "--force"), "is not a training run")
    assert (tmp_path / "thesis.tex").exists()


def test_spawned_workers_are_told_to_import_the_plugin():
    options = _allennlp.parse("train", ["config", "-s", "run"])
    assert options.include_package == ["adventure_allennlp.plugin"]


def test_a_workers_mistake_loses_its_traceback():
    from torch.multiprocessing import ProcessRaisedException

    text = (
        "Traceback (most recent call last):\n  ...\nadventure_allennlp.errors.InputError: Oops.\n"
    )
    with pytest.raises(InputError, match=r"^Oops\.$"), _allennlp.mistakes_as_input_errors():
        raise ProcessRaisedException(text, 0, 0)


def test_a_bug_keeps_its_traceback():
    with pytest.raises(ZeroDivisionError), _allennlp.mistakes_as_input_errors():
        raise ZeroDivisionError


@pytest.mark.parametrize("route", [[], ["--use-dataset-reader"]])
def test_predict_reads_a_users_table(adventure, tiny_archive, spreadsheet, tmp_path, route):
    output = tmp_path / "new/out.jsonl"
    options = [*READING, *route, "--silent", "--output-file", output]
    assert adventure("predict", tiny_archive, spreadsheet, *options)[0] == 0
    rows = [json.loads(line) for line in output.read_text().splitlines()]
    assert [(row["pairID"], row["gold_label"]) for row in rows] == [
        ("a", "contradiction"),
        ("b", "entailment"),
    ]


def test_predict_leaves_no_output_after_a_bad_line(adventure, tiny_archive, pair_file, tmp_path):
    pairs = pair_file([("A dog runs.", "It moves."), ("A dog runs.", " ")])
    result = adventure("predict", tiny_archive, pairs, "--output-file", tmp_path / "out")
    assert_refused(result, "line 2: the hypothesis")
    assert list(tmp_path.iterdir()) == [Path(pairs)]


def test_evaluate_agrees_with_predict(adventure, tiny_archive, spreadsheet, tmp_path):
    _, printed, _ = adventure("predict", tiny_archive, spreadsheet, *READING)
    rows = [
        json.loads(line.removeprefix("prediction:"))
        for line in printed.splitlines()
        if line.startswith("prediction:")
    ]
    output = tmp_path / "metrics.json"
    _, printed, _ = adventure(
        "evaluate", tiny_archive, spreadsheet, *READING, "--output-file", output
    )
    assert json.loads(printed) == json.loads(output.read_text())
    assert json.loads(printed)["accuracy"] == sum(r["label"] == r["gold_label"] for r in rows) / 2


def test_evaluate_needs_labels(adventure, tiny_archive, pair_file):
    assert_refused(adventure("evaluate", tiny_archive, pair_file([("P", "H")])), "label")


@pytest.mark.parametrize("command", ["predict", "evaluate"])
def test_mistakes_with_files(adventure, tiny_archive, spreadsheet, tmp_path, command):
    assert_refused(adventure(command, "absent.tar.gz", spreadsheet), "absent.tar.gz: no such")
    assert_refused(adventure(command, tmp_path, spreadsheet), "config.json: no such")
    assert_refused(adventure(command, spreadsheet, tiny_archive), "archive")
    result = adventure(command, tiny_archive, spreadsheet, "--output-file", spreadsheet)
    assert_refused(result, "also an input")
    assert spreadsheet.read_text(encoding="cp1252") == SPREADSHEET


@pytest.mark.parametrize(("command", "key"), [("predict", "label"), ("evaluate", "accuracy")])
def test_a_dash_has_standard_output_to_itself(adventure, tiny_archive, pair_file, command, key):
    pairs = pair_file([("A dog runs.", "It moves.", "entailment")])
    status, output, _ = adventure(command, tiny_archive, pairs, "--output-file", "-")
    assert status == 0
    assert key in json.loads(output)
    assert not Path("-").exists()
