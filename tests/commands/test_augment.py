import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from adventure_allennlp.commands import main
from adventure_allennlp.pairs import pair_from_record

FIXTURES = Path(__file__).parents[2] / "fixtures"
TRAIN = str(FIXTURES / "demo/train.jsonl")
MADE = {"sentence1", "sentence2", "rule", "order", "edit", "steps"}


@pytest.fixture
def sentences(tmp_path):
    path = tmp_path / "sentences.txt"
    path.write_text("It is red.\n\nA man sits on a sofa.\n")
    return str(path)


def test_output_says_how_each_pair_was_made(sentences, capsys):
    lexicon = str(FIXTURES / "lexicons/lexicon.tsv")
    options = ["--sentences", "--all", "--mode", "paper", "--rules", "lexicon"]
    assert main(["augment", sentences, *options, "--lexicon", lexicon]) == 0
    out, err = capsys.readouterr()
    assert json.loads(out) == {
        "sentence1": "A man sits on a sofa.",
        "sentence2": "A man sits on a couch.",
        "gold_label": "entailment",
        "rule": "lexicon",
        "order": 1,
        "edit": {"from": "sofa", "to": "couch"},
        "line": 3,
    }
    assert err.splitlines()[-2].split() == ["lexicon", "1", "1"]


def test_table_and_per_sentence(sentences, tmp_path):
    out = tmp_path / "out.csv"
    assert main(["augment", sentences, "--sentences", "--per-sentence", "2", "-o", str(out)]) == 0
    assert [row["line"] for row in csv.DictReader(out.read_text().splitlines())] == list("1133")


def test_two_class_data_gets_no_third_label(tmp_path, capsys):
    path = tmp_path / "two.tsv"
    path.write_text(
        "A dog is running.\tA dog is moving.\tentails\nIt is wet.\tIt is red.\tneutral\n"
    )
    assert main(["augment", str(path), "--all", "--rules", "negate"]) == 0
    pairs = [pair_from_record(json.loads(line)) for line in capsys.readouterr().out.splitlines()]
    assert {pair.label for pair in pairs} == {"neutral"}
    assert all("contradiction" in pair.right_labels for pair in pairs)


def test_same_bytes_whatever_the_hash_seed_and_workers_and_no_allennlp(tmp_path, capsys):
    path = tmp_path / "two_batches.jsonl"
    path.write_text("".join(Path(TRAIN).read_text().splitlines(keepends=True)[:270]))
    script = (
        "import sys; from adventure_allennlp.commands import main\n"
        "assert main(sys.argv[1:]) == 0 and 'allennlp' not in sys.modules"
    )
    command = [sys.executable, "-c", script, "augment", str(path), "--workers", "2"]
    environment = os.environ | {"PYTHONHASHSEED": "1"}
    apart = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert main(["augment", str(path)]) == 0
    assert capsys.readouterr().out == apart.stdout
    assert apart.stdout.count("\n") == 270


def test_a_pair_has_one_label_its_id_and_line_and_only_the_columns_asked_for(tmp_path, capsys):
    path = tmp_path / "in.csv"
    path.write_text(
        "id,premise,hypothesis,gold_label,label,email,team\n"
        "t7,The goat ate hay.,Hay.,entailment,0,jo@example.org,farm\n"
    )

    def first(*options):
        assert main(["augment", str(path), "--all", "--rules", "negate", *options]) == 0
        pair = json.loads(capsys.readouterr().out.splitlines()[0])
        return {key: pair[key] for key in pair.keys() - MADE}

    plain = {"gold_label": "contradiction", "pairID": "t7", "line": 2}
    assert first() == plain
    assert first("--keep-columns", "team,label") == plain | {"team": "farm", "input_label": "0"}


def test_another_seed_gives_other_pairs(sentences, capsys):
    outputs = set()
    for seed in "12":
        main(["augment", sentences, "--sentences", "--alpha", "3", "--seed", seed])
        outputs.add(capsys.readouterr().out)
    assert len(outputs) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--rules", "lexicon"], "--lexicon FILE"),
        (["--rules", "negat"], "'negat' is not a rule"),
        (["--ppdb", "missing.gz"], "missing.gz: no such file"),
        (["--keep-columns", "teem"], "no column 'teem'"),
        (["--alpha", "-1"], "alpha is -1"),
    ],
)
def test_mistakes(capsys, options, message):
    assert main(["augment", TRAIN, *options]) == 1
    assert message in capsys.readouterr().err


def test_input_is_never_overwritten(sentences, capsys):
    assert main(["augment", sentences, "--sentences", "-o", sentences]) == 1
    assert Path(sentences).read_text().startswith("It is red.")


def test_a_bad_last_line_stops_it_before_any_output(tmp_path, capsys):
    path = tmp_path / "bad.jsonl"
    path.write_text(Path(TRAIN).read_text() + '{"sentence1": "A", "sentence2": " "}\n')
    assert main(["augment", str(path)]) == 1
    out, err = capsys.readouterr()
    assert (out, "the hypothesis (sentence2) is empty" in err) == ("", True)


@pytest.mark.parametrize("in_text, in_lexicon", [("e\u0301", "é"), ("é", "e\u0301")])
def test_an_accent_matches_however_it_was_saved(tmp_path, capsys, in_text, in_lexicon):
    text, lexicon = tmp_path / "text.txt", tmp_path / "lexicon.csv"
    text.write_text(f"A man sits in a caf{in_text}.\n", encoding="utf-8")
    lexicon.write_text(f"source,target,relation\ncaf{in_lexicon},diner,synonym\n", encoding="utf-8")
    options = ["--sentences", "--all", "--mode", "paper", "--rules", "lexicon"]
    assert main(["augment", str(text), *options, "--lexicon", str(lexicon)]) == 0
    assert json.loads(capsys.readouterr().out)["sentence2"] == "A man sits in a diner."


OWN_RULES = """
from adventure_allennlp.generation.edits import substitute
from adventure_allennlp.generation.rules import Rule
from adventure_allennlp.knowledge.relation import Relation

class Shade(Rule):
    name = "shade"
    example = "A red kite is flying."

    def edits(self, sentence):
        for word in sentence.words:
            if word.lower == "red":
                yield from substitute(sentence, word, "scarlet", Relation.ENTAILING)
"""


@pytest.fixture
def own_rules(tmp_path, monkeypatch):
    (tmp_path / "shades.py").write_text(OWN_RULES)
    monkeypatch.syspath_prepend(tmp_path)
    yield ["--include-package", "shades"]
    sys.modules.pop("shades", None)


def test_a_users_rule_is_loaded_and_gets_a_step(sentences, own_rules, capsys):
    options = ["--sentences", "--per-sentence", "1", "--rules", "shade"]
    assert main(["augment", sentences, *options, *own_rules]) == 0
    pair = json.loads(capsys.readouterr().out)
    assert (pair["sentence2"], pair["gold_label"]) == ("It is scarlet.", "neutral")
    assert [(step["from"], step["to"]) for step in pair["steps"]] == [("red", "scarlet")]


@pytest.mark.parametrize("name", ["no_such_rules", "shades.py", "./shades", "no_such.rules"])
def test_a_missing_package_is_named(name, capsys):
    assert main(["augment", TRAIN, "--include-package", name]) == 1
    assert f"{name}: there is no such package" in capsys.readouterr().err


def test_every_rule_is_listed_with_an_example(own_rules, capsys):
    assert main(["rules", *own_rules]) == 0
    out = capsys.readouterr().out
    assert "The goat did not eat hay." in out
    assert "A scarlet kite is flying." in out
    assert "no example" not in out


def test_the_summary_says_what_each_row_did(tmp_path, capsys):
    text, lexicon = tmp_path / "text.txt", tmp_path / "lexicon.csv"
    text.write_text(
        "The Buyer must order at least 50 units from the Seller.\n"
        "The board approved the plan.\nThe firm may share a report.\n"
    )
    lexicon.write_text(
        "source,target,relation\nat least,at most,antonym\napprove,reject,antonym\n"
        "buyer,seller,swap\nreport,document,hypernym\nlorry,truck,synonym\n"
    )
    options = ["--sentences", "--all", "--rules", "lexicon", "--lexicon", str(lexicon)]
    assert main(["augment", str(text), *options]) == 0
    out, err = capsys.readouterr()
    made = {(p["sentence2"], p["gold_label"]) for p in map(json.loads, out.splitlines())}
    assert {
        ("The Buyer must order at most 50 units from the Seller.", "contradiction"),
        ("The board rejected the plan.", "contradiction"),
        ("The Seller must order at least 50 units from the Buyer.", "neutral"),
    } <= made
    rows = [" ".join(line.split()) for line in err.splitlines()]
    assert "approve -> reject 1" in rows
    assert "report -> document no label is sure under 'may' 0" in rows
    assert "lorry -> truck the source is in no sentence 0" in rows
