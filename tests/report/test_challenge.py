import pytest

from adventure_allennlp.commands import main
from adventure_allennlp.pairs import Label, Pair, read_pairs
from adventure_allennlp.report.challenge import build_challenge
from adventure_allennlp.report.sets import SetFile


def test_nega_keeps_whole_negation_words_in_either_sentence():
    kept = ["He is not here.", "No one came.", "She NEVER runs.", "It isn't.", "It doesn’t fit."]
    left = ["A note on a knot.", "Nobody knows.", "It is seldom north.", "He cannot go."]
    pairs = [Pair("A dog.", text) for text in kept + left] + [Pair(kept[0], "A dog.")]
    assert build_challenge("nega", pairs, "file") == [*pairs[: len(kept)], pairs[-1]]


def test_nega_snli_has_the_papers_size(request):
    path = request.config.rootpath / "data/snli/test.jsonl.gz"
    if not path.exists():
        pytest.skip("needs SNLI: run `adventure fetch snli`")
    assert len(SetFile("nega", str(path), challenge="nega").read().pairs) == 201


@pytest.mark.parametrize(
    ("name", "premise", "hypothesis", "label"),
    [
        (
            "soswap",
            "A woman is pulling a child on a sled.",
            "A child is pulling a woman on a sled.",
            Label.CONTRADICTION,
        ),
        (
            "addamod",
            "A boy in a red shirt holds a ball.",
            "A boy in a shirt holds a red ball.",
            Label.NEUTRAL,
        ),
    ],
)
def test_a_regenerated_set_has_one_pair_a_sentence_and_says_what_it_is(
    pair_file, tmp_path, capsys, name, premise, hypothesis, label
):
    rows = [(premise, "One.", "neutral"), (premise, "Two.", "-"), ("It rains.", premise, "neutral")]
    out = tmp_path / "out.csv"
    assert main(["challenge", name, pair_file(rows), "-o", str(out)]) == 0
    (pair,) = read_pairs(out)
    assert pair == Pair(premise, hypothesis, label)
    assert pair.category == f"{name}_regenerated"
    assert f"{name}_regenerated: 1 {label}, from 3 pairs." in capsys.readouterr().err


def test_an_empty_set_is_an_error_and_writes_nothing(pair_file, tmp_path, capsys):
    path, out = pair_file([("A dog.", "A cat.", "neutral")]), tmp_path / "out.jsonl"
    assert main(["challenge", "nega", path, "-o", str(out)]) == 1
    assert "none of its pairs suits the nega set" in capsys.readouterr().err
    assert not out.exists()
