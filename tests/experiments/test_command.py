"""Tables and bookkeeping on recorded results, and then one real run from start to finish."""

import csv
import json
import logging
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from allennlp.training import GradientDescentTrainer
from filelock import FileLock

from adventure_allennlp.commands import main
from adventure_allennlp.experiments import runner
from adventure_allennlp.experiments.run import set_key
from adventure_allennlp.experiments.spec import Spec, read_jsonnet

DEMO = Path(__file__).parents[2] / "fixtures" / "demo"
CONFIG = {
    "dataset_reader": {"type": "nli", "max_instances": 64},
    "train_data_path": str(DEMO / "train.jsonl"),
    "validation_data_path": str(DEMO / "dev.jsonl"),
    "test_data_path": str(DEMO / "test.jsonl"),
    "model": {
        "type": "intra_decomposable_attention",
        "text_field_embedder": {
            "token_embedders": {"tokens": {"type": "embedding", "embedding_dim": 8}}
        },
        "hidden_dim": 8,
    },
    "data_loader": {"batch_size": 8},
    "trainer": {"num_epochs": 4, "optimizer": "adam", "cuda_device": -1},
}
ROW = {"name": "plain", "config": "config.json"}
OTHER = ROW | {"name": "wide", "overrides": {"model.hidden_dim": 9}}
COMMAND = ["experiment", "spec.json", "-s", "out"]
COST = {"cpu_seconds": 12.0, "peak_memory_mb": 700, "resumed": False}


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("config.json").write_text(json.dumps(CONFIG))


@pytest.fixture
def worked(monkeypatch):
    """Stands in for the worker: seed n scores 50 + 10n per cent, and the row `wide` fails."""
    runs = []

    def work(run):
        runs.append(str(run))
        if run.row == "wide":
            run.save({"scores": {}, "error": "RuntimeError: too wide"})
            return 1
        accuracy = 0.5 + run.seed / 10
        score = {"n": 200, "accuracy": accuracy, "macro_f1": 0.5, "majority": 0.4, "two_way": False}
        score["interval"] = [accuracy - 0.07, accuracy + 0.07]
        run.save({"training": COST, "scores": {set_key(each): score for each in run.sets}})
        return 0

    monkeypatch.setattr(runner, "_in_a_process", work)
    return runs


def write_spec(**spec):
    Path("spec.json").write_text(json.dumps({"rows": [ROW]} | spec))
    return Spec.read(read_jsonnet("spec.json"), "spec.json").runs(Path("out"))


def read_csv():
    return list(csv.DictReader(Path("out/spec.csv").read_text().splitlines()))


def test_tables_give_mean_spread_and_published_figure_and_say_what_was_not_run(worked, capsys):
    sizes = [
        {"name": "1%"},
        {"name": "10%", "overrides": {"dataset_reader.max_instances": 640}},
        {"name": "100%", "overrides": {"train_data_path": "absent.jsonl"}},
    ]
    write_spec(rows=[ROW | {"published": {"test": {"1%": 57.68}}}], sizes=sizes, seeds=[1, 2, 3])
    assert main([*COMMAND, "--sizes", "1%"]) == 0
    text = Path("out/spec.md").read_text()
    assert text == capsys.readouterr().out
    assert "| plain | 70.00 ± 10.00 (3 seeds) | 57.68 | not run | not run (no data) |" in text
    assert "200 pairs. The majority class scores 40.00. One run's 95% interval is about ±7" in text
    assert "| plain | 12 s, 700 MB | – | – |" in text
    done, undone, _ = read_csv()
    assert (done["accuracy"], done["spread"], done["published"]) == ("70.00", "10.00", "57.68")
    assert (undone["accuracy"], undone["status"]) == ("", "not run")


def test_only_what_is_left_is_run_and_a_failure_stops_nothing(worked, capsys):
    write_spec(rows=[OTHER, ROW], seeds=[1, 2])
    assert main([*COMMAND, "--tables-only"]) == 0
    assert main([*COMMAND, "--seeds", "2", "--rows", "plain"]) == 0
    assert main(COMMAND) == 1
    done = ["plain, all, seed 2", "wide, all, seed 1", "plain, all, seed 1", "wide, all, seed 2"]
    assert worked == done
    assert "Failed: RuntimeError: too wide" in capsys.readouterr().err
    assert [row["status"] for row in read_csv()] == ["failed", "2 seeds"]


@pytest.mark.parametrize(
    ("overrides", "changed"),
    [
        ({"train_data_path": "mine/terms.tsv"}, True),
        ({"train_data_path": "mine/*.tsv"}, True),
        ({"dataset_reader.augmenters": {"lexicon": {"path": "mine/terms.tsv"}}}, True),
        ({"model.model_name": "mine"}, True),
        ({"dataset_reader.mode": "mine"}, False),
    ],
)
def test_a_change_to_any_file_that_the_config_names_is_another_run(overrides, changed):
    Path("mine").mkdir()
    folders = []
    for content in ("old", "newer", "old"):
        Path("mine/terms.tsv").write_text(content)
        folders.append(write_spec(overrides=overrides)[0].folder)
    assert folders[0] == folders[2] and (folders[0] != folders[1]) == changed


def test_no_table_has_a_path_of_the_machine_or_an_errors_text(worked, tmp_path):
    write_spec(rows=[OTHER, ROW])
    assert main([*COMMAND[:-1], str(tmp_path / "out")]) == 1
    text = "".join(path.read_text() for path in Path("out").glob("spec.*"))
    assert '"archive": "runs/' in text and str(tmp_path) not in text and "too wide" not in text


def test_a_bad_set_is_found_before_any_training(worked, capsys):
    write_spec(sets=[{"name": "dev", "path": "absent.jsonl"}])
    assert main(COMMAND) == 1
    assert "absent.jsonl: no such file" in capsys.readouterr().err
    assert worked == []


def test_names_stay_text(worked):
    name = "=<b>$\\x$|_"
    write_spec(rows=[ROW | {"name": name}])
    assert main(COMMAND) == 0
    assert read_csv()[0]["row"] == f"'{name}"
    assert r"| =\<b\>$\\x$\|\_ |" in Path("out/spec.md").read_text()
    assert name in ElementTree.parse("out/spec.svg").getroot().itertext()


@pytest.fixture
def here(monkeypatch):
    """The worker runs in this process, which has AllenNLP imported already."""
    monkeypatch.setattr(logging.getLogger(), "handlers", [])
    monkeypatch.setattr(logging.getLogger(), "level", logging.getLogger().level)
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)

    def work(run):
        try:
            return runner.work(run)
        except SystemExit as stop:
            return stop.code
        finally:
            logging.getLogger().handlers.clear()

    monkeypatch.setattr(runner, "_in_a_process", work)


def test_a_run_that_another_process_holds_is_left_alone(here, capsys):
    (run,) = write_spec()
    with FileLock(run.folder / "lock"):
        assert main(COMMAND) == 0
    assert "Left to another process" in capsys.readouterr().err
    assert not run.archive.parent.exists()
    assert read_csv()[0]["status"] == "unfinished"


def test_a_real_run_in_its_own_process():
    (run,) = write_spec()
    assert main(COMMAND) == 0
    (record,) = json.loads(Path("out/spec.json").read_text())
    assert record["training"]["cpu_seconds"] > 0 and record["training"]["peak_memory_mb"] > 100
    assert record["scores"]["test"]["n"] == len((DEMO / "test.jsonl").read_text().splitlines())
    assert not any(run.folder.glob("model/*.th"))


def test_errors_cost_no_checkpoint_and_a_new_set_no_training(here, monkeypatch):
    (run,) = write_spec()
    train_epoch = GradientDescentTrainer._train_epoch

    def failing(self, epoch):
        return train_epoch(self, epoch) if epoch < 2 else 1 / 0

    with monkeypatch.context() as patch:
        patch.setattr(GradientDescentTrainer, "_train_epoch", failing)
        assert main(COMMAND) == 1
        kept = {path: path.stat().st_mtime_ns for path in run.folder.glob("model/*_state_*.th")}
        assert main(COMMAND) == 1
    assert kept and kept == {path: path.stat().st_mtime_ns for path in kept}
    assert main(COMMAND) == 0
    assert run.result()["training"]["resumed"]
    trained_at = run.archive.stat().st_mtime_ns

    write_spec(sets=[{"name": "again", "path": CONFIG["test_data_path"]}])
    assert main(COMMAND) == 0
    (record,) = json.loads(Path("out/spec.json").read_text())
    assert record["scores"]["again"]["recall"] == record["scores"]["test"]["recall"]
    assert run.archive.stat().st_mtime_ns == trained_at
