import json
from pathlib import Path

import pytest

from adventure_allennlp import Label, read_pairs
from adventure_allennlp.commands import main
from adventure_allennlp.errors import InputError
from adventure_allennlp.generation.documents import claims_about, read_documents
from adventure_allennlp.generation.documents.editing import KINDS

POLICY = Path("fixtures/demo/policy.md").read_text()
PEOPLE = (
    "Helen Marsh bought the mill in 1994. The roof needed a year of work, and it was a long job "
    "for a small firm. Peter Kowalczyk painted the big chapel."
)
PRICES = "| Speed | Price |\n|---|---|\n| Standard | $5 |\n| Express | $15 |"


def claims(text, kind=None, seeds=6):
    """The supported claims, or with a kind of mistake the unsupported ones."""
    found = [claims_about(text, seed=seed, kinds=kind and [kind]) for seed in range(seeds)]
    return {pair.hypothesis for pairs in found for pair in pairs[bool(kind) :: 2]}


@pytest.mark.parametrize(
    ("text", "claim"),
    [
        ("The council has approved the plan.", "The plan has been approved by the council."),
        ("The storm destroyed 1,372 houses.", "The storm destroyed about 1,400 houses."),
        ("The road was closed, police said.", "According to police, the road was closed."),
        ("Mia Roth, who is 40, sold the old farm.", "Mia Roth sold the old farm."),
        ("Tom Kowalczyk retired last spring. He bought a farm.", "Tom Kowalczyk purchased a farm."),
        (
            "The firm makes steel pipes. The firm owns two mills.",
            "The company makes steel pipes and owns two mills.",
        ),
        (PRICES, "The price for Express is $15."),
    ],
)
def test_supported_claims(text, claim):
    assert claim in claims(text, seeds=20)


@pytest.mark.parametrize(
    ("text", "kind", "words"),
    [
        (PRICES, "figure_from_elsewhere", "Express is $5."),
        (POLICY, "figure_from_elsewhere", "Tents carry a one-year warranty"),
        (PEOPLE, "wrong_subject", "Peter Kowalczyk purchased the mill"),
        ("Our shop repairs tents for up to $40.", "dropped_condition", "tents for $40."),
        ("We repair big tents unless the poles are broken.", "dropped_condition", "tents."),
        ("Customers must return the big box.", "changed_duty", "may choose to return"),
        ("The big strike led to the closure.", "reversed_link", "resulted from the closure"),
        ("The company won the long case.", "opposite", "lost the long case"),
    ],
)
def test_unsupported_claims(text, kind, words):
    assert any(words in claim for claim in claims(text, kind))


def test_a_swap_that_another_sentence_supports_is_no_error():
    text = f"{PEOPLE} It was a hard year. Later, Peter Kowalczyk bought the mill too."
    assert not any("Kowalczyk purchased" in claim for claim in claims(text, "wrong_subject"))


def test_evidence_is_not_removed_if_it_is_said_twice():
    text = "The company bought a mill in Derby. The roof leaked for years."
    assert any("mill" in claim for claim in claims(text, "evidence_removed"))
    twice = f"{text} In Derby, a mill was bought by the company."
    pairs = claims_about(twice, kinds=["evidence_removed"])
    assert not [p for p in pairs[1::2] if "mill" in p.edit[0]]


def test_a_detail_is_taken_out_of_the_evidence_and_stays_in_the_claim():
    text = "Mia Roth, who grew up in Leeds, bought the farm."
    found = [
        p for s in range(6) for p in claims_about(text, seed=s, kinds=["detail_removed"])[1::2]
    ]
    assert {pair.premise for pair in found} >= {"Mia Roth bought the farm."}
    assert {p.hypothesis[slice(*p.extras["span"])] for p in found} >= {"grew up in Leeds"}


def test_a_rule_keeps_its_limit_and_a_denial_its_modifiers():
    text = "Customers can return a parcel within 30 days. The firm did not sell big red tents."
    found = claims(text)
    assert found and all("30 days" in claim for claim in found if "return" in claim)
    assert all("red tents" in claim for claim in found if "sell" in claim)


def test_a_rules_figure_is_not_rounded():
    found = claims("Customers should reheat the big meal to 165 degrees Fahrenheit.", seeds=12)
    assert found and not any("160" in claim for claim in found)


def test_pairs_are_twins_that_say_where_they_are_from():
    pairs = claims_about(POLICY)
    assert pairs == claims_about(POLICY) != claims_about(POLICY, seed=1) and len(pairs) >= 20
    assert {pair.label for pair in pairs[::2]} == {Label.ENTAILMENT}
    for good, bad in zip(pairs[::2], pairs[1::2], strict=True):
        assert good.hypothesis not in POLICY and Label.ENTAILMENT not in bad.right_labels
        assert bad.steps and bad.extras["family"] == KINDS[bad.rule]["family"]
        if not bad.rule.endswith("_removed"):
            assert bad.hypothesis[slice(*bad.extras["span"])] == bad.edit[1]
        for start, end in good.extras["evidence"]:
            assert POLICY[start:end].strip(" |.").split()[-1].lower() in good.premise.lower()


@pytest.mark.parametrize("text", ["", "# Title", "¿Dónde está la casa de mi madre?", "a " * 5000])
def test_a_text_with_no_statement_gives_no_pair(text):
    assert claims_about(text) == []


def test_reads_files_folders_and_logs_once_each(tmp_path):
    (tmp_path / "deep" / ".git").mkdir(parents=True)
    (tmp_path / "deep" / ".git" / "hidden.txt").write_text("Hidden.")
    (tmp_path / "deep" / "a.md").write_text("One.")
    (tmp_path / "b.HTML").write_text("<p>Two.</p>")
    (tmp_path / "photo.png").write_bytes(b"\x89PNG")
    rows = [{"response": "Yes.", "retrieved_contexts": each} for each in (["One."], ["A.", "B."])]
    (tmp_path / "log.jsonl").write_text("\n".join(map(json.dumps, rows)))
    found = read_documents([tmp_path, tmp_path / "log.jsonl"])
    assert [each.text for each in found] == ["<p>Two.</p>", "One.", "A.\n\nB."]
    with pytest.raises(InputError, match=r"photo\.png is not read as a document"):
        list(read_documents(tmp_path / "photo.png"))


def test_augment_writes_pairs_that_are_read_back(tmp_path, capsys):
    page, out = tmp_path / "page.html", tmp_path / "out.jsonl"
    page.write_text("<h1>Mill</h1><p>The <b>company</b> bought the mill in 1994.</p>")
    assert main(["augment", "--documents", str(page), "-o", str(out)]) == 0
    pairs = list(read_pairs(out))
    assert pairs and {p.premise for p in pairs} == {"Mill. The company bought the mill in 1994."}
    assert pairs[0].extras["document"] == page.name
    for more, message in [
        (["-o", str(page)], "page.html"),
        (["--alpha", "2"], "--alpha is not for --documents"),
        (["--rules", "negate"], "'negate' is no kind of mistake"),
    ]:
        assert main(["augment", "--documents", str(tmp_path), *more]) == 1
        assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("old", "new"), [("\n", "\r\n"), ("\n", "\r"), ("\n", "  \n"), ("é", "e\u0301")]
)
def test_a_document_gives_the_same_claims_however_it_was_saved(old, new):
    text = "# Café\n\nThe company bought the café in 1994.\n\nThe staff sold 40 cakes in May.\n"
    assert claims_about(text.replace(old, new)) == claims_about(text) != []
