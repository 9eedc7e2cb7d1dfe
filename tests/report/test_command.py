import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from adventure_allennlp import load_predictor, read_pairs
from adventure_allennlp.commands import main

TEST = Path(__file__).parents[3] / "fixtures" / "demo" / "test.jsonl"


@pytest.fixture
def report(tiny_archive, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("tiny").mkdir()
    shutil.copy(tiny_archive, "tiny/model.tar.gz")
    shutil.copy(TEST, "test.jsonl")

    def run(line):
        status = main(["report", "--json", "out.json", "--probe", "0", *line.split()])
        return json.loads(Path("out.json").read_bytes()) if status == 0 else None

    return run


def test_a_report_agrees_with_the_predictor(report, tiny_archive, capsys):
    result = report(
        "tiny/model.tar.gz twin=tiny/model.tar.gz --data test.jsonl -o a.html --probe 9"
    )
    predictor, pairs = load_predictor(tiny_archive), list(read_pairs(TEST))
    right = sum(predictor.predict(p.premise, p.hypothesis)["label"] == p.label for p in pairs)
    assert list(result) == ["tiny", "twin"]
    scores = result["twin"]["test"]
    assert scores["accuracy"] == right / len(pairs)
    assert scores["versus"]["tiny"]["p_value"] == 1
    assert "negate" in scores["probe"]
    assert max(each["n"] for each in scores["probe"].values()) <= 9
    shown = f"{100 * right / len(pairs):.1f}"
    assert shown in capsys.readouterr().out and shown in Path("a.html").read_text("utf-8")


def test_with_no_data_it_takes_the_known_sets_that_are_there(report, pair_file):
    rows = [("A dog runs.", "No dog runs.", "neutral"), ("A dog runs.", "It moves.", "entailment")]
    for folder in ("data/snli", "data/scitail"):
        Path(folder).mkdir(parents=True)
        pair_file(rows, f"{folder}/test.jsonl.gz")
    result = report("tiny/model.tar.gz --two-class nega_snli")["tiny"]
    assert {name: (each["n"], each["two_way"]) for name, each in result.items()} == {
        "snli_test": (2, False),
        "nega_snli": (1, True),
        "scitail_test": (2, True),
    }


def test_reading_options_and_clashing_names(report):
    for folder in "ab":
        Path(folder).mkdir()
        Path(folder, "x.csv").write_text("p,h,y\nA café.,A place.,1\n", encoding="cp1252")
    options = "--columns premise=p,hypothesis=h,label=y --label-names 1=neutral --encoding cp1252"
    result = report(f"tiny/model.tar.gz --data a/x.csv b/x.csv {options}")["tiny"]
    assert list(result) == ["a/x.csv", "b/x.csv"]
    assert result["a/x.csv"]["support"] == {"neutral": 1}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("gone.tar.gz --data test.jsonl", "gone.tar.gz: no such file"),
        ("test.jsonl --data test.jsonl", "not a sound model archive"),
        ("tiny/model.tar.gz", "holds none of the known sets"),
        ("tiny/model.tar.gz --data x=gone.csv", "gone.csv: no such file"),
        ("tiny/model.tar.gz --data empty.jsonl", "empty.jsonl holds no pairs"),
        ("tiny/model.tar.gz --data x=test.jsonl x=empty.jsonl", "x is given twice"),
        ("tiny/model.tar.gz --data test.jsonl --two-class y", "--two-class y: no such set"),
        ("tiny/model.tar.gz --data test.jsonl -o test.jsonl", "is also an input"),
        ("tiny/model.tar.gz --data test.jsonl -o ./out.json", "both the page and the JSON"),
        ("tiny/model.tar.gz --data test.jsonl --overrides {", "not valid Jsonnet"),
        (
            "tiny/model.tar.gz --data test.jsonl --overrides other={}",
            "no such archive. The archives are tiny",
        ),
        (
            "tiny/model.tar.gz --data test.jsonl --include-package nowhere",
            "there is no such package",
        ),
        ("tiny/model.tar.gz --data test.jsonl -o tiny/model.tar.gz", "is also an input"),
        ("tiny/model.tar.gz --data test.jsonl --baseline out.json", "is also an input"),
        ("tiny/model.tar.gz --data test.jsonl --junit out.json", "both the JSON and the JUnit XML"),
        ("tiny/model.tar.gz --data test.jsonl --fail-under 80", "For 80%, write 0.8"),
        ("tiny/model.tar.gz --data test.jsonl --cuda-device 99", "cuda:99 cannot be used"),
    ],
)
def test_a_mistake_gets_a_message_and_loses_nothing(report, capsys, line, message):
    Path("empty.jsonl").touch()
    Path("out.json").write_text("earlier")
    assert report(line) is None
    assert message in capsys.readouterr().err
    assert Path("out.json").read_text() == "earlier"
    assert Path("test.jsonl").read_bytes() == TEST.read_bytes()


def test_a_dash_has_standard_output_to_itself(report, capsys):
    assert (
        main(["report", "tiny/model.tar.gz", "--data", "test.jsonl", "--probe", "0", "--json", "-"])
        == 0
    )
    output, errors = capsys.readouterr()
    assert f"{100 * json.loads(output)['tiny']['test']['accuracy']:.1f}" in errors


ALWAYS = """
def entailment(pairs):
    return [{"entailment": 0.8, "neutral": 0.1, "contradiction": 0.1} for _ in pairs]
"""


def test_kinds_mix_and_overrides_can_name_one_archive(report):
    Path("always.py").write_text(ALWAYS)
    models = "a=tiny/model.tar.gz b=tiny/model.tar.gz always.py:entailment"
    result = report(models + ' --data test.jsonl --overrides b={"dataset_reader.max_tokens":4}')
    assert [by_set["test"]["windowed"] > 0 for by_set in result.values()] == [False, True, False]
    assert result["entailment"]["test"]["recall"]["entailment"] == 1
    assert list(result["entailment"]["test"]["versus"]) == ["a", "b"]


def test_a_failed_gate_exits_with_3_and_writes_everything_without_allennlp(tmp_path):
    (tmp_path / "always.py").write_text(ALWAYS)
    code = "import sys; sys.modules['allennlp'] = None; import adventure_allennlp.commands as c; "

    def run(line):
        arguments = ["report", "always:entailment", "--data", str(TEST), "--probe", "0"]
        command = [sys.executable, "-c", code + "sys.exit(c.main())", *arguments, *line.split()]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert run("--fail-under 0.9 --fail-under test=0.2 --json old.json").returncode == 0
    done = run("--fail-under 0.9 --baseline old.json --max-drop 0 -o a.html --junit a.xml")
    assert done.returncode == 3, done.stderr
    verdict = "The gate failed: 1 of 2 checks failed."
    assert done.stdout.endswith(verdict + "\n")
    assert verdict in (tmp_path / "a.html").read_text("utf-8")
    assert 'tests="2" failures="1"' in (tmp_path / "a.xml").read_text()
