"""`adventure train`."""

import json
import logging
import shutil
import sys
from contextlib import nullcontext
from itertools import count
from pathlib import Path

import pytest

from adventure_allennlp.commands import _allennlp, main
from adventure_allennlp.errors import InputError
from adventure_allennlp.models.pair_classifier import PairClassifier

ROOT = Path(__file__).parents[2]
TRAIN = ["train", "fixtures/tiny.jsonnet"]


@pytest.fixture
def adventure(monkeypatch, capsys):
    """Runs a command, and returns its status, output and errors."""
    monkeypatch.chdir(ROOT)
    # Training takes over the process's logging.
    root = logging.getLogger()
    monkeypatch.setattr(root, "handlers", [])
    monkeypatch.setattr(root, "level", root.level)
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)

    # AllenNLP would look through all its modules at each call.
    monkeypatch.setattr("allennlp.common.plugins.import_plugins", lambda: None)

    def run(*arguments):
        capsys.readouterr()
        return main(list(map(str, arguments))), *capsys.readouterr()

    return run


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
    assert (run / "model.tar.gz").exists() and list(tmp_path.iterdir()) == [run]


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


@pytest.mark.parametrize("fails_at", [0, 4, None])
def test_force_keeps_the_old_run_until_the_new_one_is_done(
    train_tiny, tiny_run, tmp_path, monkeypatch, fails_at
):
    """Under AllenNLP's own command too. An epoch has three batches."""
    (shutil.copytree(tiny_run, tmp_path / "run") / "old").touch()
    batches, forward = count(), PairClassifier.forward

    def failing(self, **fields):
        return 1 / 0 if self.training and next(batches) == fails_at else forward(self, **fields)

    monkeypatch.setattr(PairClassifier, "forward", failing)
    with nullcontext() if fails_at is None else pytest.raises(ZeroDivisionError):
        train_tiny({"trainer.num_epochs": 2, "trainer.callbacks": ["adventure"]}, force=True)
    kept = [path.parent.name.partition("-")[0] for path in tmp_path.glob("*/old")]
    assert kept == {0: ["run"], 4: ["run.old"], None: []}[fails_at]


def test_force_spares_a_folder_that_is_not_a_run(adventure, tmp_path):
    (tmp_path / "thesis.tex").touch()
    assert_refused(adventure(*TRAIN, "-s", tmp_path, "--force"), "is not a training run")
    assert (tmp_path / "thesis.tex").exists()


def test_spawned_workers_are_told_to_import_the_plugin(adventure, monkeypatch, tmp_path):
    seen = {}
    monkeypatch.setattr("allennlp.commands.train.train_model", lambda **given: seen.update(given))
    adventure(*TRAIN, "-s", tmp_path / "run")
    assert seen["include_package"] == ["adventure_allennlp.plugin"]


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
