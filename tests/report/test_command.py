import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from adventure_allennlp import load_predictor, read_pairs

FIXTURES = Path(__file__).parents[2] / "fixtures"
TEST = FIXTURES / "demo" / "test.jsonl"


@pytest.fixture
def report(adventure):
    """Gives the JSON, or the message for a mistake."""
    Path("tiny").mkdir()
    shutil.copy(FIXTURES / "archives" / "0.1.0-paper.tar.gz", "tiny/model.tar.gz")
    shutil.copy(TEST, "test.jsonl")

    def run(line):
        status, _, errors = adventure(f"report --json out.json --probe 0 {line}")
        return errors if status else json.loads(Path("out.json").read_bytes())

    return run


def test_a_report_agrees_with_the_predictor(report):
    result = report("tiny/model.tar.gz twin=tiny/model.tar.gz --data test.jsonl -o a.html")
    predictor, pairs = load_predictor("tiny/model.tar.gz"), list(read_pairs(TEST))
    right = sum(predictor.predict(p.premise, p.hypothesis)["label"] == p.label for p in pairs)
    assert list(result) == ["tiny", "twin"]
    assert result["twin"]["test"]["accuracy"] == right / len(pairs)
    assert result["twin"]["test"]["versus"]["tiny"]["p_value"] == 1
    assert f"{100 * right / len(pairs):.1f}" in Path("a.html").read_text("utf-8")


def test_the_probe_and_the_attack_are_on_the_first_set(report):
    result = report("m.py:allow --data test.jsonl other=test.jsonl --probe 5 --attack 2")["allow"]
    assert result["test"]["probe"]["negate"]["failure_rate"] == 1
    assert max(each["n"] for each in result["test"]["probe"].values()) <= 5
    assert result["test"]["attack"]["n"] == 2
    assert not {"probe", "attack"} & set(result["other"])


def test_with_no_data_it_takes_the_known_sets_that_are_there(report, pair_file):
    rows = [("A dog runs.", "No dog runs.", "neutral"), ("A dog runs.", "It moves.", "entailment")]
    for folder, more in {"data/snli": [("A.", "B.", "contradiction")], "data/scitail": []}.items():
        Path(folder).mkdir(parents=True)
        pair_file(rows + more, f"{folder}/test.jsonl.gz")
    result = report("m.py:echo --two-class nega_snli")["echo"]
    assert {name: (each["n"], each["two_way"]) for name, each in result.items()} == {
        "snli_test": (3, False),
        "nega_snli": (1, True),
        "scitail_test": (2, True),
    }


def test_reading_options_and_clashing_names(report):
    for folder in "ab":
        Path(folder).mkdir()
        Path(folder, "x.csv").write_text("p,h,y\nA café.,A place.,1\n", encoding="cp1252")
    options = "--columns premise=p,hypothesis=h,label=y --label-names 1=neutral --encoding cp1252"
    result = report(f"m.py:echo --data a/x.csv b/x.csv {options}")["echo"]
    assert list(result) == ["a/x.csv", "b/x.csv"]
    assert result["a/x.csv"]["support"] == {"neutral": 1}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("gone.tar.gz --data test.jsonl", "gone.tar.gz: no such file"),
        ("m.py:echo", "holds none of the known sets"),
        ("m.py:echo --data x=gone.csv", "gone.csv: no such file"),
        ("m.py:echo --data x=test.jsonl x=other.jsonl", "x is given twice"),
        ("m.py:echo --data test.jsonl --two-class y", "--two-class y: no such set"),
        ("m.py:echo --data test.jsonl --probe -1", "0 for no probe"),
        ("m.py:echo --data test.jsonl --overrides {}", "no model here is one"),
        ("tiny/model.tar.gz --data test.jsonl --overrides x={}", "The archives are tiny"),
        ("m.py:echo --data test.jsonl --include-package nowhere", "there is no such package"),
        ("m.py:echo --data test.jsonl --include-package quits", "called sys.exit()"),
        ("m.py:echo --data test.jsonl -o out.xlsx", "cannot be written as .xlsx"),
        ("m.py:echo --data test.jsonl -o test.jsonl", "is also an input"),
        ("m.py:echo --data test.jsonl -o m.py", "is also an input"),
        ("m.py:echo --data test.jsonl --baseline out.json", "is also an input"),
        ("m.py:echo --data test.jsonl -o ./out.json", "is named for two outputs"),
        ("m.py:echo --data test.jsonl --junit out.json", "is named for two outputs"),
    ],
)
def test_a_mistake_gets_a_message_and_loses_nothing(report, line, message):
    report("m.py:allow --data test.jsonl")
    Path("quits.py").write_text("raise SystemExit")
    earlier = Path("out.json").read_text()
    assert message in report(line)
    assert Path("out.json").read_text() == earlier
    assert Path("test.jsonl").read_bytes() == TEST.read_bytes()


def test_a_dash_has_standard_output_to_itself(adventure):
    _, output, errors = adventure(f"report m.py:echo --data {TEST} --probe 0 --json -")
    assert f"{100 * json.loads(output)['echo']['test']['accuracy']:.1f}" in errors


def test_kinds_mix_and_overrides_can_name_one_archive(report):
    models = "a=tiny/model.tar.gz b=tiny/model.tar.gz m.py:allow"
    result = report(models + ' --data test.jsonl --overrides b={"dataset_reader.max_tokens":4}')
    assert [by_set["test"]["windowed"] > 0 for by_set in result.values()] == [False, True, False]
    assert list(result["allow"]["test"]["versus"]) == ["a", "b"]


def test_a_failed_gate_exits_with_3_and_writes_everything_without_allennlp(report):
    report("m.py:allow --data test.jsonl --fail-under 0.9 --fail-under test=0.2")
    code = "import sys; sys.modules['allennlp'] = None; import adventure_allennlp.commands as c; "
    line = "report m:allow --data test.jsonl --probe 0 --fail-under 0.9 --baseline out.json"
    command = [sys.executable, "-c", code + "sys.exit(c.main())", *line.split()]
    done = subprocess.run([*command, "-o=a.html", "--junit=a.xml"], capture_output=True, text=True)
    assert done.returncode == 3, done.stderr
    verdict = "The gate failed: 1 of 2 checks failed."
    assert done.stdout.endswith(verdict + "\n")
    assert verdict in Path("a.html").read_text("utf-8")
    assert 'tests="2" failures="1"' in Path("a.xml").read_text()
