import csv
import json
from dataclasses import astuple

import pytest

from adventure_allennlp import Label, Pair, read_pairs, write_pairs

GENERATED = Pair(
    "A dog.", "An animal.", Label.ENTAILMENT, 7, rule="hypernym", order=1, edit=("dog", "animal")
)


def test_standard_output_gets_snli_keys_and_the_provenance(capsys):
    assert write_pairs([GENERATED]) == 1
    assert json.loads(capsys.readouterr().out) == {
        "sentence1": "A dog.",
        "sentence2": "An animal.",
        "gold_label": "entailment",
        "rule": "hypernym",
        "order": 1,
        "edit": {"from": "dog", "to": "animal"},
        "line": 7,
    }


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.tsv.gz"])
def test_provenance_reads_back(tmp_path, name):
    write_pairs([GENERATED], tmp_path / name)
    assert [astuple(pair) for pair in read_pairs(tmp_path / name)] == [astuple(GENERATED)]


@pytest.mark.parametrize("text", ["=1+1", "+1 is one", "-5 is cold", "@home", "\t=1"])
def test_a_spreadsheet_sees_no_formula(tmp_path, text):
    write_pairs([Pair(text, "H", Label.NEUTRAL, category=text)], tmp_path / "out.csv")
    with open(tmp_path / "out.csv", newline="") as file:
        [row] = csv.DictReader(file)
    assert row["sentence1"] == row["category"] == f"'{text}"
