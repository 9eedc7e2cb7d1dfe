"""`report` as a function."""

import html
import re
from pathlib import Path

import datasets
import pandas as pd
import pytest

from adventure_allennlp.api import load_classifier, report
from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Pair

ROOT = Path(__file__).parents[2]
LABELS = ("entailment", "neutral", "contradiction")
COLUMNS = {
    "premise": ["A.", "Long B.", "C.", "D."],
    "hypothesis": ["entailment", "neutral", "neutral", "contradiction"],
    "label": ["entailment", "neutral", "contradiction", "contradiction"],
    "category": ["x", "x", "y", "y"],
    "ticket": [11, 12, 13, 14],
}


def echo(pairs):
    said = [hypothesis if hypothesis in LABELS else "neutral" for _, hypothesis in pairs]
    return [{label: float(label == each) for label in LABELS} for each in said]


@pytest.mark.parametrize(
    "data",
    [COLUMNS, pd.DataFrame(COLUMNS), pd.DataFrame(COLUMNS).to_dict("records")],
    ids=lambda data: type(data).__name__,
)
def test_a_users_columns_are_carried_through_and_nothing_is_printed(data, capsys):
    result = report(echo, data, probe=0)
    assert result.scores["echo"]["data"]["slices"]["category"]["y"]["accuracy"] == 0.5
    assert result.to_pandas()[["model", "n", "accuracy"]].values.tolist() == [["echo", 4, 0.75]]
    wrong = result.to_pandas("pair").query("not correct")
    assert wrong[["ticket", "category", "predicted"]].values.tolist() == [[13, "y", "neutral"]]
    assert result.passed and capsys.readouterr() == ("", "")


def test_several_models_and_sets_get_names(pair_file):
    data = datasets.Dataset.from_dict(COLUMNS)
    scores = report([echo, echo], datasets.DatasetDict(dev=data, test=data), probe=0).scores
    assert {model: list(by_set) for model, by_set in scores.items()} == {
        "echo_1": ["dev", "test"],
        "echo_2": ["dev", "test"],
    }
    path = pair_file([("A.", "neutral", "neutral")])
    assert list(report({"m": echo}, [path, data], probe=0).scores["m"]) == ["pairs", "data"]
    with pytest.raises(InputError, match="is also an input"):
        report(echo, path, probe=0).to_json(path)


def test_each_set_has_its_own_count_of_long_pairs_and_the_revision():
    model = load_classifier(echo)
    model.revision, model.fits = "c0ffee", lambda pair: pair.premise != "Long."
    long, short = Pair("Long.", "neutral", "neutral"), Pair("A.", "neutral", "neutral")
    result = report({"m": model}, {"a": [long, short, long], "b": [short], "c": [long]}, probe=0)
    assert result.to_pandas()[["windowed", "revision"]].values.tolist() == [
        [n, "c0ffee"] for n in (2, 0, 1)
    ]
    for text in (repr(result), result.to_html()):
        assert "c0ffee" in text and "2 of 3 pairs did not fit m" in text


def test_a_notebook_gets_the_page_in_a_frame():
    result = report({'"><b>': echo}, COLUMNS, probe=0)
    [page] = re.fullmatch(
        r'<iframe [^<>]* srcdoc="([^"]*)"[^<>]*></iframe>', result._repr_html_()
    ).groups()
    assert html.unescape(page) == result.to_html()


def test_the_manuals_example_runs(tmp_path, monkeypatch, capsys):
    example = re.findall(r"```python\n(.*?)```", (ROOT / "docs/attack.md").read_text(), re.DOTALL)[
        0
    ]
    monkeypatch.chdir(tmp_path)
    Path("tickets.csv").write_text(pd.DataFrame(COLUMNS | {"team": list("aabb")}).to_csv())
    archive = ROOT / "fixtures/archives/0.1.0-paper.tar.gz"
    exec(example.replace("cross-encoder/nli-deberta-v3-xsmall", str(archive)), {})
    assert "The gate" in capsys.readouterr().out and Path("report.html").exists()
