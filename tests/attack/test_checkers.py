import json
from pathlib import Path

import pytest

from adventure_allennlp import Label, api, read_pairs
from adventure_allennlp.errors import InputError

POLICY = "fixtures/demo/policy.md"


def saying(share):
    return lambda pairs: [{"entailment": share, "not_entailment": 1 - share}] * len(pairs)


def test_the_two_directions_are_reported_apart(tmp_path):
    credulous, doubting = (api.attack(saying(p), documents=POLICY) for p in (0.999, 0.001))
    assert credulous.summary["missed"]["rate"] > 0.3 > credulous.summary["false_alarms"]["rate"]
    assert doubting.summary["missed"]["broken"] == 0
    assert doubting.summary["false_alarms"]["rate"] > 0.9
    assert "evidence_removed" not in credulous.summary["rules"]
    assert credulous.summary["queries"] <= 50 and '"broken": 1,' in credulous.to_json()[:40]
    for text in (str(credulous), credulous.to_html()):
        assert "Errors that it let through" in text and "figure from another sentence" in text

    edits = [pair.edit for pair in credulous.failures]
    assert len(set(edits)) == len(edits)
    credulous.write(tmp_path / "failures.jsonl")
    failures = list(read_pairs(tmp_path / "failures.jsonl", answers=True))
    assert {pair.premise for pair in failures} == {Path(POLICY).read_text()}
    for pair, answer in zip(failures, api.Checker(saying(0.999)).check(failures), strict=True):
        assert answer.supported != (pair.label is Label.ENTAILMENT)


def test_a_log_is_attacked_as_a_checker_and_its_good_answers_are_edited(tmp_path):
    source = "Acme was set up by two sisters. It opened its mill in 1994."
    rows = [
        {"response": answer, "retrieved_contexts": [source], "label": label}
        for answer, label in [
            ("The mill dates from 1994.", "entailment"),
            ("The mill has been closed since 2001.", "not_entailment"),
        ]
    ]
    (tmp_path / "log.jsonl").write_text("\n".join(map(json.dumps, rows)))
    found = api.attack(api.Checker(saying(0.001)), tmp_path / "log.jsonl")
    assert [p.hypothesis for p in found.failures if p.rule == "own_answer"] == [rows[0]["response"]]
    assert "missed" in api.attack(saying(0.5), tmp_path / "log.jsonl").summary


def test_a_documents_markup_stays_text_in_the_page(tmp_path):
    (tmp_path / "<b>.md").write_text("The company bought the <script>big mill in 1994 for cash.")
    (tmp_path / "<i>.md").write_text("The company bought the big mill in 1994.")
    page = api.attack(saying(0.001), documents=tmp_path).to_html()
    assert "&lt;i&gt;.md" in page and "<script" not in page


def test_a_failing_model_keeps_what_was_found(tmp_path):
    def fails_on_the_second(pairs):
        if any("farm" in premise for premise, _ in pairs):
            raise TimeoutError("slow")
        return saying(0.001)(pairs)

    for name, thing in [("a.txt", "mill"), ("b.txt", "farm")]:
        (tmp_path / name).write_text(f"The company bought the big {thing} in 1994.")
    with pytest.raises(api.AttackStopped, match="slow") as stop:
        api.attack(fails_on_the_second, documents=tmp_path)
    assert stop.value.result.summary["n"] == 1 and stop.value.result.failures


def test_it_never_takes_evidence_out():
    with pytest.raises(InputError, match="'evidence_removed' is no mistake to try"):
        api.attack(saying(0.5), documents=POLICY, rules="evidence_removed")


@pytest.mark.parametrize("options", [{}, {"data": ["A cat sat."], "documents": POLICY}])
def test_it_needs_just_one_source(options):
    with pytest.raises(InputError, match="FILE or --documents"):
        api.attack(saying(0.5), **options)
