import subprocess
import sys

import datasets
import pandas as pd
import pytest

from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Label, Pair, as_pairs

PAIRS = [Pair("A dog.", "A pet.", Label.NEUTRAL), Pair("A cat.", "An animal.", Label.ENTAILMENT)]
COLUMNS = {
    "premise": ["A dog.", "A cat."],
    "hypothesis": ["A pet.", "An animal."],
    "label": ["neutral", "entailment"],
    "team": ["red", "blue"],
}


def numbered(names):
    data = datasets.Dataset.from_dict(COLUMNS | {"label": [0, 1]})
    return data.cast_column("label", datasets.ClassLabel(names=names))


@pytest.mark.parametrize(
    "source",
    [
        COLUMNS,
        pd.DataFrame(COLUMNS),
        pd.DataFrame(COLUMNS).convert_dtypes(),
        pd.DataFrame(COLUMNS).to_dict("records"),
        list(pd.DataFrame(COLUMNS).itertuples(index=False)),
        datasets.Dataset.from_dict(COLUMNS),
        numbered(["neutral", "entailment"]).with_format("numpy"),
        numbered(["neutral", "entailment"]).to_iterable_dataset(),
    ],
    ids=lambda source: type(source).__name__,
)
def test_every_kind_of_table_gives_the_same_pairs(source):
    pairs = list(as_pairs(source))
    assert pairs == PAIRS
    assert [(p.line, p.extras) for p in pairs] == [(1, {"team": "red"}), (2, {"team": "blue"})]


def test_paths_pairs_and_tuples(pair_file):
    rows = [(pair.premise, pair.hypothesis, str(pair.label)) for pair in PAIRS]
    for source in (pair_file(rows), rows, PAIRS, [Pair(*row) for row in rows]):
        pairs = list(as_pairs(source))
        assert pairs == PAIRS and pairs[0].label is Label.NEUTRAL
    assert list(as_pairs(PAIRS[0])) == PAIRS[:1]
    assert list(as_pairs({"premise": "P", "hypothesis": "H"}, labelled=False)) == [Pair("P", "H")]


@pytest.mark.parametrize("names", [["neutral", "entailment"], {"no": "neutral", "yes": "entails"}])
def test_label_names_come_before_a_datasets_own(names):
    assert list(as_pairs(numbered(["no", "yes"]), label_names=names)) == PAIRS


def test_a_gap_is_no_label():
    frame = pd.DataFrame(COLUMNS | {"label": [None, 0]})
    for source in (frame, frame.convert_dtypes(), frame.to_dict("records")):
        assert list(as_pairs(source, label_names=["entailment"])) == PAIRS[1:]


def test_an_integer_label_on_a_pair_needs_its_name():
    pair = Pair("A cat.", "An animal.", 0)
    assert list(as_pairs([pair], label_names=["entailment"])) == PAIRS[1:]
    with pytest.raises(InputError, match="row 1: the label 0 is a number"):
        list(as_pairs([pair]))


@pytest.mark.parametrize(
    "source, message",
    [
        (
            pd.DataFrame(COLUMNS | {"premise": ["P", None]}),
            "DataFrame, row 2: the premise is empty",
        ),
        (pd.DataFrame([["a", "b"]], columns=["x", "x"]), "two columns are called 'x'"),
        (pd.DataFrame([["a", "b"]]), "found no premise among '0', '1'"),
        (datasets.DatasetDict(test=numbered(["a", "b"])), r"Choose one, as in data\['test'\]"),
        (COLUMNS | {"label": ["neutral"]}, "differ in length"),
        ([Pair("", "H", Label.NEUTRAL)], "the premise is empty"),
        (["A dog."], "expected an object with a premise and a hypothesis"),
        ([], "holds no pairs"),
        (None, "Give a path, Pairs"),
    ],
)
def test_mistakes_are_named(source, message):
    with pytest.raises(InputError, match=message):
        list(as_pairs(source))


def test_neither_library_is_imported():
    code = (
        "import sys, adventure_allennlp.pairs; assert not {'pandas', 'datasets'} & {*sys.modules}"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
