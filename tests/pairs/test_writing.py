import csv
import json
from dataclasses import astuple, replace

import pytest

from adventure_allennlp import Label, Pair, read_pairs, write_pairs
from adventure_allennlp.pairs import Step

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


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.tsv"])
def test_steps_read_back(tmp_path, name):
    steps = (
        Step("dog", "animal", "forward", ("no",), "reverse", 'A "dog" is an animal,\tso.'),
        Step("lake", "ocean", "alternation", (), "alternation", "One place.", "one_scene"),
    )
    write_pairs([replace(GENERATED, steps=each) for each in (None, (), steps)], tmp_path / name)
    pairs = list(read_pairs(tmp_path / name))
    assert [(p.steps, p.extras) for p in pairs] == [(None, {}), ((), {}), (steps, {})]


@pytest.mark.parametrize("steps", [3, "[boil", "[1]", ["boil"], [{"from": "a"}], {"a": "\ud83d"}])
def test_a_users_own_steps_are_just_another_column(tmp_path, steps):
    record = {"premise": "P", "hypothesis": "H", "label": "neutral", "steps": steps, "line": "B"}
    (tmp_path / "in.jsonl").write_text(json.dumps(record))
    [pair] = read_pairs(tmp_path / "in.jsonl")
    assert (pair.steps, pair.extras) == (None, {"steps": steps, "line": "B"})
    write_pairs([pair], tmp_path / "out.csv")
    write_pairs([pair], tmp_path / "out.jsonl")
    written = json.loads((tmp_path / "out.jsonl").read_text())
    assert (written["steps"], written["line"], written["input_line"]) == (steps, 1, "B")


@pytest.mark.parametrize("name", ["out.csv", "out.tsv"])
def test_a_table_has_every_pairs_extras(tmp_path, name):
    extras = [{"team": "=red"}, {"=tags": ["a"], "score": -1.5}]
    write_pairs([replace(GENERATED, extras=each) for each in extras], tmp_path / name)
    assert [pair.extras for pair in read_pairs(tmp_path / name)] == [
        {"team": "=red", "=tags": "", "score": ""},
        {"team": "", "=tags": '["a"]', "score": "-1.5"},
    ]


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv", "out.xlsx", "out.parquet"])
def test_other_right_labels_read_back(tmp_path, name):
    rival = Pair("P", "H", Label.NEUTRAL, also_right=frozenset([Label.CONTRADICTION]))
    write_pairs([GENERATED, rival], tmp_path / name)
    pairs = list(read_pairs(tmp_path / name))
    assert [(p.also_right, p.extras) for p in pairs] == [(set(), {}), (rival.also_right, {})]


@pytest.mark.parametrize(
    ("more", "also_right"),
    [
        ({"rule": "other_name"}, {"contradiction"}),
        ({"rule": "swap_parties"}, {"contradiction"}),
        ({"rule": "hyponym"}, set()),
        ({"rule": "other_name", "label": "entailment"}, set()),
        ({"label": "entailment", "right_labels": ["contradiction", "neutral"]}, set()),
    ],
)
def test_what_else_is_right_in_a_stored_or_corrected_file(tmp_path, more, also_right):
    record = {"premise": "P", "hypothesis": "H", "label": "neutral"} | more
    (tmp_path / "in.jsonl").write_text(json.dumps(record))
    assert [pair.also_right for pair in read_pairs(tmp_path / "in.jsonl")] == [also_right]


def test_a_generated_pair_has_one_label(capsys):
    write_pairs([replace(GENERATED, extras={"Label": "neutral", "label_text": "neutral"})])
    assert "neutral" not in capsys.readouterr().out
