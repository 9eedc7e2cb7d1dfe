import json

import pandas as pd

from adventure_allennlp.api import explain
from adventure_allennlp.commands import main

ROWS = [
    ("No dog barked.", "No poodle barked.", "entailment"),
    ("Ed failed to sell the car.", "Ed sold the car.", "entailment"),
    ("The sky is blue.", "Prices rose.", "contradiction"),
    ("Ed sang.", "Ed sang.", "-"),
]


def test_a_line_for_each_pair_and_the_disagreements(pair_file, tmp_path, capsys):
    assert main(["explain", pair_file(ROWS), "-o", str(tmp_path / "out.jsonl")]) == 0
    records = [json.loads(line) for line in (tmp_path / "out.jsonl").read_text().splitlines()]
    assert [list(record)[:5] for record in records] == 4 * [
        ["sentence1", "sentence2", "gold_label", "label", "steps"]
    ]
    assert [r["label"] for r in records] == ["entailment", "contradiction", None, "entailment"]
    assert (records[2]["steps"], records[3]["gold_label"]) == ([], None)
    summary = capsys.readouterr().out
    assert "Answered 3 of 4 pairs" in summary
    assert "1 of the 2 that have a gold label agree" in summary
    assert "Line 2 is labelled entailment, but logic gives contradiction" in summary


def test_standard_output_holds_only_the_pairs(pair_file, capsys):
    assert main(["explain", pair_file([row[:2] for row in ROWS])]) == 0
    out, err = capsys.readouterr()
    assert len([json.loads(line) for line in out.splitlines()]) == 4
    assert "agree" not in err


def test_it_does_not_write_over_its_input(pair_file, capsys):
    path = pair_file(ROWS)
    assert main(["explain", path, "-o", path]) == 1
    assert "also an input" in capsys.readouterr().err


def test_two_classes_are_told_from_the_data_or_by_the_option():
    rows = [ROWS[0], (*ROWS[1][:2], "neutral")]
    assert explain(rows).agreed == 2
    rows.append(("Ed sang.", "Ed did not sing.", "contradiction"))
    assert (explain(rows).agreed, explain(rows, two_class=True).agreed) == (2, 3)


def test_a_lexicon_and_a_rule_of_the_users(tmp_path, monkeypatch):
    (tmp_path / "terms.csv").write_text("source,target,relation\nrouter,gizmo,hypernym\n")
    (tmp_path / "explained_rules.py").write_text(
        "from adventure_allennlp.generation.edits import Edit\n"
        "from adventure_allennlp.generation.rules import Rule\n"
        "from adventure_allennlp.knowledge.relation import Relation\n"
        "class Priority(Rule):\n"
        "    name = 'priority'\n"
        "    def edits(self, sentence):\n"
        "        for word in sentence.words:\n"
        "            if word.text == 'P1':\n"
        "                yield Edit(word.start, word.end, 'P2', Relation.EXCLUSIVE)\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    pairs = [("We sold a router.", "We sold a gizmo."), ("The ticket is P2.", "The ticket is P1.")]
    assert explain(pairs)[1].label is None
    found = explain(pairs, lexicon=tmp_path / "terms.csv", include_package="explained_rules")
    assert [each.label for each in found] == ["entailment", "contradiction"]


def test_a_dataframe_in_and_out():
    frame = pd.DataFrame(ROWS, columns=["premise", "hypothesis", "label"]).assign(team=list("abcd"))
    found = explain(frame)
    assert (found.answered, found.agreed, len(found.disagreements)) == (3, 1, 1)
    table = found.to_pandas()
    assert list(table.team) == list("abcd")
    assert table.reason[0] == "poodle is a kind of dog; 'no' turns that round"
    assert "&lt;b&gt;" in explain([("Ed <b>sang</b>.", "Ed sang.")])._repr_html_()
