import json
from xml.etree import ElementTree

import pytest

from adventure_allennlp.errors import InputError
from adventure_allennlp.report.gate import Gate, junit, verdict


def scores(**by_model):
    return {
        model: {
            name: {"accuracy": a, "interval": [a - 0.05, a + 0.05], "n": 100, "two_way": False}
            for name, a in by_set.items()
        }
        for model, by_set in by_model.items()
    }


def check(new, **limits):
    return Gate(list(new), list(next(iter(new.values()))), **limits).check(new)


def statuses(new, **limits):
    return {f"{each.model} {each.set}": each.status for each in check(new, **limits)}


def test_a_floor_holds_for_every_model_and_a_sets_own_comes_first():
    new = scores(a={"x": 0.8, "y": 0.6}, b={"x": 0.7999, "y": 0.4})
    assert statuses(new, fail_under={None: 0.8, "y": 0.5}) == {
        "a x": "passed",
        "a y": "passed",
        "b x": "failed",
        "b y": "failed",
    }
    assert statuses(new, fail_under={"y": 0}) == {"a y": "passed", "b y": "passed"}


@pytest.mark.parametrize(
    "accuracy, limit, status",
    [(0.88, 0.02, "passed"), (0.879, 0.02, "failed"), (0.899, None, "failed"), (0.91, 0, "passed")],
)
def test_any_drop_past_the_limit_fails_though_the_intervals_overlap(accuracy, limit, status):
    [found] = check(scores(new={"x": accuracy}), baseline=scores(old={"x": 0.9}), max_drop=limit)
    assert found.status == status
    assert "0.8500 to 0.9500" in found.message
    assert f"{accuracy - 0.05:.4f} to {accuracy + 0.05:.4f}" in found.message


def test_what_has_no_match_is_skipped_and_said():
    new = scores(a={"x": 0.5, "y": 0.5}, b={"x": 0.1, "y": 0.1})
    old = scores(c={"x": 0.9}, a={"z": 0.9, "x": 0.5})
    assert statuses(new, baseline=old) == {"a x": "passed"} | dict.fromkeys(
        ["a y", "a z", "b x", "b y"], "skipped"
    )
    assert verdict(check(new, baseline=old)) == (
        "The gate passed: 1 of 1 check passed, and 4 could not be made."
    )


def test_a_change_to_two_classes_cannot_hide_a_drop():
    new = scores(a={"x": 0.9})
    new["a"]["x"] |= {"two_way": True, "n": 50}
    [found] = check(new, baseline=scores(a={"x": 0.8}))
    assert found.status == "failed" and "had 100 pairs, and now has 50" in found.message


@pytest.mark.parametrize(
    "limits, message",
    [
        ({"fail_under": 80}, r"For 80%, write 0\.8"),
        ({"fail_under": float("nan")}, "not a fraction"),
        ({"fail_under": {"y": 0.5}}, "--fail-under y: no such set. The sets are x"),
        ({"max_drop": 0.1}, "needs --baseline"),
        ({"baseline": scores(a={"x": 0.9}), "max_drop": -0.1}, "not a fraction"),
        ({"baseline": scores(a={"y": 0.9})}, "has the sets y, and this report has x"),
        ({"baseline": scores(b={"x": 0.9}, c={"x": 0.9})}, "has the models b, c"),
        ({"baseline": {"accuracy": 0.9}}, "not a report's figures"),
        ({"baseline": scores(a={"x": float("nan")})}, "not a report's figures"),
        ({"baseline": "gone.json"}, "no such file"),
        ({"baseline": __file__}, "is not JSON"),
    ],
)
def test_a_limit_that_could_not_hold_anything_is_refused(limits, message):
    with pytest.raises(InputError, match=message):
        Gate(["a"], ["x"], **limits)


def test_a_baseline_file_may_come_from_windows(tmp_path):
    text = json.dumps(scores(a={"x": 0.9}), indent=2)
    (tmp_path / "old.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert statuses(scores(a={"x": 0.8}), baseline=tmp_path / "old.json") == {"a x": "failed"}


def test_junit_is_xml_whatever_the_names():
    new = scores(**{'<m a="&">\x1b': {"é": 0.5, "y": 0.9}})
    checks = check(new, fail_under=0.8, baseline=scores(old={"y": 0.9}))
    [suite] = ElementTree.fromstring(junit(checks).encode())
    assert [suite.get(key) for key in ("tests", "failures", "skipped")] == ["4", "1", "1"]
    assert suite[0].attrib == {"classname": '<m a="&">\ufffd', "name": "é: fail-under"}
    assert [case[0].tag for case in suite] == ["failure", "system-out", "skipped", "system-out"]
