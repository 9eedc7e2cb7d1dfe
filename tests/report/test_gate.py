import json
from xml.etree import ElementTree

import pytest

from adventure_allennlp.api import report
from adventure_allennlp.errors import InputError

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
        ({"baseline": {"m": {"data": {"accuracy": float("nan")}}}}, "m: data: accuracy"),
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
