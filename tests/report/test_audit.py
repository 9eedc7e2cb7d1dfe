import json
from collections import Counter
from pathlib import Path

import pytest

from adventure_allennlp import Label, Pair, read_pairs, write_pairs
from adventure_allennlp.report.audit import sample

E, N, C, NOT = Label
PAIRS = [
    Pair("a", "not a", C, rule="negate"),
    Pair("b", "not b", C, rule="negate"),
    Pair("b", "not c", N, rule="negate"),
    Pair("a", "b", E, rule="synonym"),
]


@pytest.fixture
def audit(adventure):
    write_pairs(PAIRS, "pairs.jsonl")
    return lambda options: adventure(f"audit pairs.jsonl {options}")


def test_figures_disagreements_and_kept_pairs(audit):
    status, output, _ = audit("--judge m.py:block --json audit.json --keep kept.jsonl")
    results = json.loads(Path("audit.json").read_text())
    assert (status, results["n"], results["agreement"]) == (0, 4, 0.5)
    assert results["interval"] == pytest.approx([0.15, 0.85], abs=0.001)  # Wilson's, for 2 of 4
    assert results["rules"]["negate"]["agreement"] == pytest.approx(2 / 3)
    assert results["rules"]["negate"]["labels"]["neutral"]["agreement"] == 0
    assert [(p, p.rule) for p in read_pairs("kept.jsonl")] == [(p, "negate") for p in PAIRS[:2]]
    assert "labelled entailment, judged contradiction" in output


@pytest.mark.parametrize(
    ("options", "agreement"),
    [("m.py:allow", 0.25), ("m.py:block --two-class", 0.75), ("m.py:binary", 0.25)],
)
def test_a_dash_has_standard_output_to_itself(audit, options, agreement):
    _, output, errors = audit(f"--json - --judge {options}")
    assert json.loads(output)["agreement"] == agreement
    assert "all labels" in errors and ", judged " in errors


def test_a_pair_without_a_rule_is_kept_as_it_came(audit):
    write_pairs([Pair("a", "neutral", NOT), Pair("b", "entailment", NOT)], "pairs.jsonl")
    _, output, errors = audit("--judge m.py:echo --keep -")
    kept = json.loads(output)
    assert kept["sentence1"] == "a" and "rule" not in kept
    assert "(no rule)" in errors


def test_a_judge_whose_labels_are_probably_out_of_order_filters_nothing(audit):
    turned = [Pair("a", said, gold, rule="r") for said, gold in [(E, C), (N, N), (C, E)]]
    write_pairs(turned * 20, "pairs.jsonl")
    status, _, errors = audit("--judge m.py:echo --keep kept.jsonl")
    assert status == 1 and "--model-labels contradiction,neutral,entailment" in errors
    assert not Path("kept.jsonl").exists()


def test_sampling():
    pairs = [Pair(str(i), "h", E, rule="rare" if i % 100 == 0 else "common") for i in range(1000)]
    chosen = sample(pairs, 100, seed=1)
    assert len(set(chosen)) == 100
    assert 35 < sum(int(pair.premise) < 500 for pair in chosen) < 65
    assert chosen == sample(pairs, 100, seed=1) != sample(pairs, 100, seed=2)
    by_rule = Counter(pair.rule for pair in sample(pairs, 20, seed=1, per_rule=True))
    assert by_rule == {"common": 20, "rare": 10}
