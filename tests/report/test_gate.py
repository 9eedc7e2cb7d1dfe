import json
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest

from adventure_allennlp import Label, Pair, read_pairs, write_pairs
from adventure_allennlp.api import attack, load_classifier, report
from adventure_allennlp.errors import InputError

FIXTURES = Path(__file__).parents[2] / "fixtures"
E, N, C = LABELS = ("entailment", "neutral", "contradiction")


def rows(counts):
    """So many pairs of each label. A premise is its label and its number."""
    return [(f"{label} {i}", "h", label) for label, n in counts.items() for i in range(n)]


def knows(**right):
    """A model that gets the first so many of each label right."""

    def model(pairs):
        for premise, _ in pairs:
            label, _, number = premise.partition(" ")
            is_right = label in LABELS and int(number) < right.get(label, 10**6)
            said = label if is_right else C if label == E else E
            yield {each: float(each == said) for each in LABELS}

    return lambda pairs: list(model(pairs))


SET = rows({E: 50, C: 50})


def gate(models, data=SET, **limits):
    return report(models, data, probe=0, **limits)


def statuses(result):
    return {f"{each.model} {each.set}": each.status for each in result.checks}


def test_a_floor_holds_for_every_model_and_a_sets_own_comes_first():
    models, sets = {"a": knows(entailment=30), "b": knows(entailment=29)}, {"x": SET, "y": SET}
    assert statuses(gate(models, sets, fail_under={None: 0.8, "y": 0.5})) == {
        "a x": "passed",
        "a y": "passed",
        "b x": "failed",
        "b y": "passed",
    }
    assert list(statuses(gate(models, sets, fail_under={"y": 0.5}))) == ["a y", "b y"]


@pytest.mark.parametrize(
    ("right", "limit", "passed"),
    [(38, 0.02, True), (37, 0.02, False), (39, None, False), (41, 0, True)],
)
def test_any_drop_past_the_limit_fails_though_the_intervals_overlap(right, limit, passed):
    old = gate({"old": knows(entailment=40)})
    new = gate({"new": knows(entailment=right)}, baseline=old, max_drop=limit)
    outcome = new.scores["new"]["data"]["gate"]["max_drop"]
    assert new.passed is passed is (outcome["status"] == "passed")
    assert "from 0.9000 (95% interval 0.8256 to 0.9448)" in outcome["message"]


def test_a_new_set_is_skipped_and_said():
    result = gate({"m": knows()}, {"x": SET, "y": SET}, baseline=gate(knows(), {"x": SET}))
    assert statuses(result) == {"m x": "passed", "m y": "skipped"}
    assert repr(result).endswith("The gate passed: 1 of 1 check passed, and 1 could not be made.")


def test_a_change_to_two_classes_cannot_hide_a_drop(models):
    data = [("p", label, label) for label in LABELS]
    [check] = gate(models["binary"], data, baseline=gate(models["echo"], data)).checks
    assert check.status == "failed" and "cannot be compared" in check.message


@pytest.mark.parametrize(
    ("limits", "message"),
    [
        ({"fail_under": 80}, r"For 80%, write 0\.8"),
        ({"fail_under": float("nan")}, "not a fraction"),
        ({"fail_under": {"y": 0.5}}, "--fail-under y: no such set. The sets are data"),
        ({"max_drop": 0.1}, "needs --baseline"),
        ({"baseline": {}, "max_drop": -0.1}, "not a fraction"),
        ({"baseline": {}}, "has the models"),
        ({"baseline": {"accuracy": 0.9}}, "not a report's figures"),
        ({"baseline": {"m": {"data": {"n": 1, "accuracy": float("nan")}}}}, "m: data: accuracy"),
        ({"baseline": "gone.json"}, "no such file"),
        ({"baseline": __file__}, "Invalid JSON"),
    ],
)
def test_a_limit_that_could_not_hold_anything_is_refused(limits, message):
    with pytest.raises(InputError, match=message):
        gate(knows(), **limits)


def test_a_baseline_that_matches_nothing_is_refused():
    old = gate({"a": knows(), "b": knows()}, {"x": SET})
    with pytest.raises(InputError, match="has the models a, b, and this report has c"):
        gate({"c": knows()}, {"x": SET}, baseline=old)
    with pytest.raises(InputError, match="has the sets x, and this report has y"):
        gate({"a": knows()}, {"y": SET}, baseline=old)


def test_a_baseline_file_may_come_from_windows(tmp_path):
    text = json.dumps(gate(knows()).scores, indent=2)
    (tmp_path / "old.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert not gate(knows(entailment=49), baseline=tmp_path / "old.json").passed


def test_junit_is_xml_whatever_the_names():
    old = gate(knows(), {"y": SET})
    models, sets = {'<m a="&">\x1b': knows()}, {"é": rows({N: 1}), "y": SET}
    result = gate(models, sets, fail_under=0.8, baseline=old)
    result.checks[0] = result.checks[0]._replace(status="failed")
    [suite] = ElementTree.fromstring(result.to_junit().encode())
    assert [suite.get(key) for key in ("tests", "failures", "skipped")] == ["4", "1", "1"]
    assert suite[0].get("classname") == '<m a="&">\ufffd' and "é: fail-under" in suite[0].get(
        "name"
    )
    assert [case[0].tag for case in suite] == ["failure", "system-out", "skipped", "system-out"]
    assert 'skipped="1"' in old.to_junit()


def test_junit_suits_jenkins():
    root = ElementTree.fromstring(gate({"nli-v1.2": knows()}, fail_under=0.5).to_junit().encode())
    assert [root.get("time"), root[0].get("time")] == ["0", "0"]
    name = "nli-v1.2 on data: fail-under"
    assert root[0][0].attrib == {"classname": "nli-v1_2", "name": name, "time": "0"}


@pytest.mark.parametrize(
    ("sets", "message"),
    [
        ({}, "set y is missing"),
        ({"z": SET}, "set y is missing"),
        ({"y": SET[1:]}, "it had 100 pairs, and has 99"),
        ({"y": [*SET, SET[0]]}, "have changed"),
        ({"y": [(premise, "other", label) for premise, _, label in SET]}, "have changed"),
        (
            {
                "y": [(p, h, E if label == C else C) for p, h, label in SET[49:51]]
                + SET[:49]
                + SET[51:]
            },
            "have changed",
        ),
    ],
)
def test_a_baselines_set_that_is_missing_or_changed_fails(sets, message):
    old = gate(knows(), {"x": SET, "y": SET})
    new = gate(knows(), {"x": SET[::-1]} | sets, baseline=old, max_drop=0.1)
    [failed] = [check for check in new.checks if check.status == "failed"]
    assert failed.set == "y" and message in failed.message
    assert all(message in text for text in (new.to_json(), new.to_junit(), new.to_html()))


def test_a_model_that_the_baseline_lacks_fails():
    old = gate({"a": knows(), "b": knows()})
    new = gate({"a": knows(), "typo": knows()}, baseline=old)
    assert statuses(new) == {"a data": "passed", "typo data": "failed"}


@pytest.mark.parametrize(
    ("rare", "kept", "passed"),
    [(1, 0, True), (5, 4, True), (10, 8, True), (3, 0, False), (10, 5, False), (100, 90, False)],
)
def test_a_labels_recall_may_fall_only_as_far_as_its_noise(rare, kept, passed):
    data = rows({E: 200, C: rare})
    old = gate(knows(entailment=150), data)
    [check] = gate(knows(contradiction=kept), data, baseline=old, max_drop=0.01).checks
    assert "no drop" in check.message
    assert (check.status == "passed") is passed is ("recall of contradiction" not in check.message)


def test_allowing_everything_cannot_replace_blocking_everything(models):
    assert not gate(models["allow"], baseline=gate(models["block"])).passed


@pytest.mark.parametrize("release", ["6311b3e", "9b59b5c"])
def test_an_earlier_releases_baseline_still_serves(release, models):
    demo = list(read_pairs(FIXTURES / "demo/test.jsonl"))
    sets = {"demo": demo, "two": [pair for pair in demo if pair.label != C]}
    model = load_classifier(FIXTURES / "archives/0.1.0-paper.tar.gz")
    baseline = FIXTURES / f"baselines/{release}.json"
    same = gate(model, sets, baseline=baseline)
    assert same.passed and len(same.checks) == 2
    for check in same.checks:  # `two` was scored with three classes then.
        assert check.message.count(f"{same.scores[check.model][check.set]['accuracy']:.4f} (") == 2
    assert set(statuses(gate(models["block"], sets, baseline=baseline)).values()) == {"failed"}
    other = [replace(pair, premise=pair.premise.upper()) for pair in demo]
    assert "changed" in gate(model, sets | {"demo": other}, baseline=baseline).checks[0].message


def test_what_is_committed_has_no_sentence_and_nothing_has_a_path(adventure, tmp_path):
    sentences = ["Hildegard is feeding a heron.", "A heron is being fed."]
    for folder in "ab":
        (tmp_path / folder).mkdir()
        write_pairs([Pair(*sentences, Label.CONTRADICTION)], tmp_path / folder / "x.jsonl")
    model, outputs = f"{tmp_path}/m.py:allow", "--json r.json --junit r.xml -o r.html"
    data = f"{tmp_path}/a/x.jsonl {tmp_path}/b/x.jsonl"
    assert adventure(f"report {model} --data {data} --attack 1 --fail-under 0.5 {outputs}")[0] == 3
    assert adventure(f"audit a/x.jsonl --judge {model} --json audit.json")[0] == 0
    assert json.loads(Path("r.json").read_text())["allow"]["x_1"]["probe"]["negate"]["mistakes"]
    for name in ("r.json", "r.xml", "r.html", "audit.json"):
        text = Path(name).read_text("utf-8")
        assert tmp_path.name not in text
        assert ("heron" in text) is ("Hildegard" in text) is (name == "r.html")


QUITS = "import sys\ndef f(pairs):\n    sys.exit()\n"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("m.py:echo --data a.jsonl --baseline old.json --max-drop 1", "write 0.01"),
        ("m.py:echo --data a.jsonl --baseline old.json --max-drop 0.5", "write 0.005"),
        ("m.py:echo --data a.jsonl --baseline old.json --max-drop 0 --max-drop 0.4", "twice"),
        ("m.py:echo --data a.jsonl --baseline gone.json --baseline old.json", "twice"),
        ("m.py:echo --data a.jsonl --fail-under 0.9 --fail-under 0.1", "twice"),
        ("m.py:echo --data a.jsonl --fail-under a=0.9 --fail-under a=0.1", "for a is given twice"),
        ("quits.py:f --data a.jsonl --fail-under 0.9", "exit"),
        ("m.py:echo --data predicted.jsonl --fail-under 0.9", "predict"),
        ("m.py:echo --data blank.jsonl --fail-under 0.9", "only 1 of its 100"),
        ("m.py:echo --data turned.jsonl --fail-under 0.1", "--model-labels contradiction,neutral,"),
    ],
)
def test_a_gate_that_could_not_check_stops(adventure, pair_file, line, message):
    Path("quits.py").write_text(QUITS)
    pair_file([("p", label, label) for label in LABELS], "a.jsonl")
    pair_file([("p", E, E), *[("p", C, "")] * 99], "blank.jsonl")
    pair_file([("p", "h")], "unlabelled.jsonl")
    pair_file(
        [("p", *each) for each in zip(LABELS, LABELS[::-1], strict=True)] * 20, "turned.jsonl"
    )
    assert adventure("predict m.py:echo unlabelled.jsonl --output-file predicted.jsonl")[0] == 0
    assert adventure("report m.py:echo --data a.jsonl --probe 0 --json old.json")[0] == 0
    status, _, errors = adventure(f"report {line} --probe 0")
    assert status == 1 and message in errors


def test_one_stray_row_does_not_make_a_set_two_class(models):
    data = [("p", E, E), *[("p", C, N), ("p", N, C)] * 2, ("p", N, "not_entailment")]
    assert gate(models["echo"], data).scores["echo"]["data"]["accuracy"] == 2 / 6


def test_a_swapped_name_is_scored_as_the_attack_scores_it(models, tmp_path):
    text = ["The Buyer must keep records. The Seller is a firm."]
    assert attack(models["allow"], text, rules=["other_name"]).write(tmp_path / "failures.jsonl")
    assert not attack(models["block"], text, rules=["other_name"]).failures
    for name, passed in {"allow": False, "block": True}.items():
        assert gate(models[name], tmp_path / "failures.jsonl", fail_under=1).passed is passed
