import json
import os
import shutil
import sys
from importlib import import_module

import pytest
import torch
from allennlp.common.params import with_overrides
from allennlp.data import DataLoader
from allennlp.models import load_archive

import adventure_allennlp.plugin  # noqa: F401
from adventure_allennlp.errors import InputError

MODULE = """
from adventure_allennlp.dataset_readers.tokenizer import QuickSpacyTokenizer
class Words(QuickSpacyTokenizer): pass
"""


@pytest.fixture
def run_with(tiny_run, tmp_path, monkeypatch):
    """A copy of a run with a changed config, beside a module that nothing has imported."""
    (tmp_path / "stranger.py").write_text(MODULE)
    monkeypatch.syspath_prepend(tmp_path)

    def run_with(changes):
        run = shutil.copytree(tiny_run, tmp_path / "run")
        config = with_overrides(json.loads((run / "config.json").read_text()), changes)
        (run / "config.json").write_text(json.dumps(config))
        return run

    yield run_with
    sys.modules.pop("stranger", None)


@pytest.mark.parametrize(
    "changes",
    [
        {"model.type": "stranger.Words"},
        {"dataset_reader.tokenizer": {"type": "stranger.Words"}},
        {"dataset_reader.tokenizer": "stranger.Words"},
        {"dataset_reader.augmenters": {"stranger.Words": {}}},
        {"vocabulary": {"type": "stranger.Words"}},
        {"data_loader": {"batch_sampler": "stranger.Words"}},
        {"dataset_reader.tokenizer": {"type": "os.getcwd"}},
        {"dataset_reader.tokenizer": {"type": "collections.Counter"}},
    ],
)
def test_a_module_that_an_archive_names_is_not_imported(run_with, changes):
    with pytest.raises(InputError, match=r"no registered \w+. If you trust .* --include-package"):
        archive = load_archive(run_with(changes))
        DataLoader.from_params(
            archive.config["data_loader"], reader=archive.dataset_reader, data_path="x"
        )
    assert "stranger" not in sys.modules


def test_a_module_that_the_user_names_serves(run_with):
    run = run_with({"dataset_reader.tokenizer": {"type": "stranger.Words"}})
    words = import_module("stranger").Words
    assert isinstance(load_archive(run).dataset_reader._tokenizer, words)


@pytest.mark.parametrize(
    "tokenizer",
    [
        {"type": "spacy", "language": "stranger"},
        {"type": "pretrained_transformer", "tokenizer_kwargs": {"trust_remote_code": True}},
    ],
)
def test_an_option_that_runs_code_is_refused(run_with, tokenizer):
    with pytest.raises(InputError, match=r"would run code: `dataset_reader\.tokenizer\."):
        load_archive(run_with({"dataset_reader.tokenizer": tokenizer}))


def test_the_user_can_allow_such_an_option(run_with):
    run = run_with({"trainer.language": "stranger"})
    assert load_archive(run, overrides={"trainer.language": "stranger"}).model


def test_the_config_is_not_jsonnet(run_with):
    config = run_with({}) / "config.json"
    config.write_text(config.read_text() + "+ {note: importstr 'meta.json'}")
    with pytest.raises(InputError, match="not plain JSON"):
        load_archive(config.parent)


def test_weights_are_not_unpickled(run_with, tmp_path):
    class Program:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    run = run_with({})
    torch.save({"weight": Program()}, run / "best.th")
    with pytest.raises(InputError, match="hold more than tensors"):
        load_archive(run)
    assert not (tmp_path / "ran").exists()
