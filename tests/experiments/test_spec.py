import json
from pathlib import Path

import pytest

from adventure_allennlp.errors import InputError
from adventure_allennlp.experiments.spec import Spec, read_jsonnet, select

ROOT = Path(__file__).parents[2]
CONFIG = {"train_data_path": "train.txt", "test_data_path": "test.txt", "a": {"b": [{"c": 1}]}}
ROW = {"name": "plain", "config": "config.json"}


def read(path):
    spec = Spec.read(read_jsonnet(str(path)), str(path))
    return spec, spec.runs(Path("out"))


@pytest.fixture
def runs_of(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("config.json").write_text(json.dumps(CONFIG))

    def runs(**spec):
        # With the byte-order mark that Windows editors add.
        Path("spec.json").write_text(json.dumps({"rows": [ROW]} | spec), encoding="utf-8-sig")
        return read("spec.json")[1]

    return runs


def test_a_row_overrides_a_size_which_overrides_the_spec(runs_of):
    (run,) = runs_of(
        overrides={"x": "spec", "y": "spec", "z": "spec"},
        sizes=[{"name": "1%", "overrides": {"y": "size", "z": "size"}}],
        rows=[ROW | {"overrides": {"z": "row"}}],
        seeds=[7],
    )
    keys = ("x", "y", "z", "random_seed", "numpy_seed", "pytorch_seed")
    assert [run.config[key] for key in keys] == ["spec", "size", "row", 7, 7, 7]


def test_runs_that_train_alike_share_a_key(runs_of):
    same = ROW | {"name": "same", "overrides": {"a.b.0.c": 1.0}}
    other = ROW | {"name": "other", "overrides": {"a.b.0.c": 2}}
    keys = [run.folder for run in runs_of(rows=[ROW, same, other], seeds=[1, 2])]
    assert keys[0] == keys[1]
    assert len(set(keys)) == 4


def test_select(runs_of):
    runs = runs_of(rows=[ROW, ROW | {"name": "b"}], seeds=[1, 2, 3])
    chosen = select(runs, row=["b"], size=None, seed=["1", "3"])
    assert list(map(str, chosen)) == ["b, all, seed 1", "b, all, seed 3"]
    with pytest.raises(InputError, match=r"no row 'c'\. It has plain, b"):
        select(runs, row=["c"])


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"seed": [1]}, "`seed` is .*: Extra inputs"),
        ({"rows": []}, "`rows` is .*: List should have at least 1"),
        ({"rows": [ROW, ROW]}, "'plain' is listed twice"),
        ({"rows": [{"name": "x"}]}, "`rows.0.config`: Field required"),
        ({"rows": [ROW | {"config": "gone"}]}, "gone: no such file"),
        ({"rows": [ROW | {"published": {"test": {"9%": 1}}}]}, "'9%', which is no size"),
        ({"rows": [ROW | {"published": {"dev": {}}}]}, "'dev', which is no set"),
        ({"sets": [{"name": "x", "path": "y", "twoclass": True}]}, "sets.0.twoclass"),
        ({"sets": [{"name": "x", "path": "y", "challenge": "z"}]}, "challenge 'z' is not one"),
        ({"overrides": {"a.x.c": 1}}, "row plain, size all: overrides .* unused keys: .'a.x.c'"),
        ({"overrides": {"a.b.1": 1}}, "unused keys: .'a.b.1'"),
        ({"overrides": {"test_data_path": None}}, "nothing to score on"),
    ],
)
def test_a_bad_spec_is_explained(runs_of, spec, message):
    with pytest.raises(InputError, match=message):
        runs_of(**spec)


@pytest.mark.parametrize(
    "path", sorted(ROOT.glob("training_configs/experiments/*.jsonnet")), ids=lambda path: path.stem
)
def test_shipped_specs_have_distinct_runs_and_turn_off_only_what_is_on(path, monkeypatch):
    monkeypatch.chdir(ROOT)
    spec, runs = read(path)
    assert len({json.dumps(run.config) for run in runs}) == len(runs)
    for row in spec.rows:
        config = read_jsonnet(row.config)
        for key in (key for key, value in row.overrides.items() if value is None):
            block = config
            for part in key.split("."):
                block = block[int(part) if isinstance(block, list) else part]
            assert block is not None


def test_the_spec_in_the_docs(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    text = (ROOT / "docs/training.md").read_text(encoding="utf-8")
    spec = tmp_path / "ablation.jsonnet"
    spec.write_text(text.split("```jsonnet")[1].split("```")[0])
    _, runs = read(spec)
    assert len({run.folder for run in runs}) == 8
    assert runs[0].config["dataset_reader"]["augmenters"]["negate"] is not None
    assert [each.read().name for each in runs[0].sets] == ["test", "negated"]
