import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from adventure_allennlp import Label, Pair
from adventure_allennlp.classifiers import (
    Classifier,
    display_name,
    load_classifier,
    require_label_order,
)
from adventure_allennlp.classifiers.labels import plain_pairs
from adventure_allennlp.errors import InputError

E, N, C = Label.ENTAILMENT, Label.NEUTRAL, Label.CONTRADICTION
PAIRS = [Pair("a", "a", line=1), Pair("a", "b", line=2)]


def test_answers_are_matched_by_name_and_nothing_else_is_asked():
    answers = {
        ("a", "a"): {"entails": 0.9, "neutral": 0.1},
        ("a", "b"): {"neutral": 1, "entails": 0},
    }
    classifier = load_classifier(lambda pairs: map(answers.__getitem__, pairs))
    assert classifier.probabilities(PAIRS).tolist() == [[0.9, 0.1], [0, 1]]
    assert classifier.labels == [E, N]
    assert load_classifier(classifier) is classifier
    with pytest.raises(InputError, match="has its labels"):
        load_classifier(classifier, labels=[N, E])


def test_a_long_pair_is_entailed_only_if_each_claim_is():
    class Short(Classifier):
        labels = (E, N, C)

        def fits(self, pair):
            return len(pair.hypothesis) < 20

        def _score(self, pairs):
            return np.array([[0.35, 0.33, 0.32] if "dog" in p.hypothesis else rest for p in pairs])

    rest = [0.45, 0.55, 0]
    pair = Pair("A dog runs. A cat sits.", "A dog is running. A cat is old.")
    assert Short().probabilities([pair]).tolist() == [rest]


@pytest.mark.parametrize(
    ("result", "message"),
    [
        (None, "returned None"),
        ({"entailment": 1, "neutral": 0}, "returned {"),
        ([{"entailment": 1, "neutral": 0}], "1 answers for 2 pairs"),
        (["entailment", "neutral"], "answered 'entailment'"),
        ([{"label": "entailment", "score": 0.9}] * 2, "not a number"),
        ([{"entailment": 3.1, "neutral": -2.1}] * 2, "add up to 1"),
        ([{"entailment": float("nan"), "neutral": 0}] * 2, "add up to 1"),
        ([{"entailment": 1, "neutral": 0}, {"entailment": 1, "contradiction": 0}], "for line 2"),
    ],
)
def test_the_wrong_shape_is_one_message(result, message):
    with pytest.raises(
        InputError, match=r"Return a list with one \{label: probability\}"
    ) as caught:
        load_classifier(lambda _: result).probabilities(PAIRS)
    assert message in str(caught.value)


def test_a_functions_own_names_are_labelled_in_its_order_or_by_name():
    answers = [{"yes": 0.9, "no": 0.1}, {"no": 0.7, "yes": 0.3}]
    steady = load_classifier(lambda _: answers[:1], labels=[E, N])
    assert steady.probabilities(PAIRS[:1]).tolist() == [[0.9, 0.1]]
    with pytest.raises(InputError, match="no fixed order"):
        load_classifier(lambda _: answers, labels=[E, N]).probabilities(PAIRS)
    by_name = load_classifier(lambda _: answers, labels={"no": N, "yes": E})
    assert by_name.probabilities(PAIRS)[:, by_name.labels.index(E)].tolist() == [0.9, 0.3]


def test_the_manuals_example(capsys):
    page = (Path(__file__).parents[2] / "docs/data.md").read_text()
    code = page.partition("```python\n")[2].partition("```")[0]
    exec(code, {})
    assert code.endswith(f"# {capsys.readouterr().out}")


def test_a_function_is_found_from_the_current_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [path for path in sys.path if path])
    (tmp_path / "my_nli.py").write_text(
        "def good(pairs): return [{'entailment': 1, 'neutral': 0}] * len(pairs)\n"
        "def bad(pairs): return 1 / 0\n"
    )
    for name in ("my_nli:good", f"{tmp_path}/my_nli.py:good"):
        assert load_classifier(name).labels == [E, N]
    for name, message in [
        ("my_nli:bad", r"ZeroDivisionError.*my_nli\.py, line 2"),
        ("my_nli:absent", "has no function absent"),
        ("absent_module:good", "no module absent_module"),
    ]:
        with pytest.raises(InputError, match=message):
            load_classifier(name).probabilities(PAIRS)


def test_files_of_one_name_are_two_models_with_their_own_helpers(tmp_path):
    for name, score in (("old", 0.25), ("new", 0.75)):
        (tmp_path / name / "parts").mkdir(parents=True)
        (tmp_path / name / "parts/early.py").write_text(f"score = {score}")
        (tmp_path / name / "parts/late.py").write_text(f"rest = {1 - score}")
        (tmp_path / name / "model.py").write_text(
            "import sys\nsys.path.append(__file__.replace('model.py', 'parts'))\n"
            "import early\ndef f(pairs):\n from parts import late\n"
            " return [{'entailment': early.score, 'neutral': late.rest}] * len(pairs)"
        )
    models = [load_classifier(f"{tmp_path}/{name}/model.py:f") for name in ("old", "new")]
    assert [model.probabilities(PAIRS)[0, 0] for model in models * 2] == [0.25, 0.75] * 2


@pytest.mark.parametrize(
    "code", ["sys.exit()", "def f(pairs): sys.exit(0)", "def f(pairs): yield sys.exit(3)"]
)
def test_exiting_is_an_error(tmp_path, code):
    (tmp_path / "model.py").write_text(f"import sys\n{code}")
    with pytest.raises(InputError, match=r"called sys\.exit\(\) .*model\.py, line 2"):
        load_classifier(f"{tmp_path}/model.py:f").probabilities(PAIRS)


def test_the_command_keeps_a_functions_printing_apart_and_its_own_input_whole(tmp_path):
    (tmp_path / "model.py").write_text(
        "import os, sys\nprint('one')\ndef f(pairs):\n"
        " print('two', file=sys.__stdout__); os.write(1, b'three')\n"
        " for _ in pairs: print('four'); yield {'entailment': 1, 'neutral': 0}"
    )
    (tmp_path / "c.csv").write_text(table := "premise,hypothesis\na,b\n")

    def predict(*options):
        command = [sys.executable, "-m", "adventure_allennlp", "predict", "model:f", "-", *options]
        with open(tmp_path / "c.csv") as file:
            return subprocess.run(command, cwd=tmp_path, stdin=file, capture_output=True, text=True)

    result = predict()
    assert json.loads(result.stdout)["label"] == "entailment"
    assert all(word in result.stderr for word in ("one", "two", "three", "four"))
    assert "also an input" in predict("--output-file", "c.csv").stderr
    assert (tmp_path / "c.csv").read_text() == table


@pytest.mark.parametrize(
    ("column", "order"),
    [
        ({N: 0, C: 1, E: 2}, "neutral,contradiction,entailment"),
        ({N: 0, C: 0, E: 1}, "not_entailment,entailment"),
    ],
)
def test_plain_pairs_suggest_the_order_of_unnamed_classes(column, order):
    gold = {(pair.premise, pair.hypothesis): pair.label for pair in plain_pairs()}
    rows = np.eye(len(set(column.values())))
    classifier = load_classifier(lambda pairs: [rows[column[gold[pair]]] for pair in pairs])
    with pytest.raises(InputError, match=f"point to --model-labels {order}\\."):
        classifier.probabilities(plain_pairs())


def oracle(order):
    """Calls its classes by this order. It is right on the plain pairs if that is E, N, C."""
    gold = {(pair.premise, pair.hypothesis): [E, N, C].index(pair.label) for pair in plain_pairs()}
    rows = [dict(zip(order, row, strict=True)) for row in np.eye(3)]
    return lambda pairs: [rows[gold[pair]] for pair in pairs]


def labelled(labels, **fields):
    return [Pair("p", "h", label, **fields) for label in labels]


GOLD, ROWS = [E, N, C] * 20, np.tile(np.eye(3), (20, 1))


@pytest.mark.parametrize(
    ("order", "pairs", "rows"),
    [
        ([E, N, C], labelled(GOLD), ROWS),
        ([C, N, E], labelled(GOLD[:3]), ROWS[:3]),  # Too few to tell.
        ([C, N, E], labelled([E] * 60), np.eye(3)[[0] * 60]),  # One blind spot.
        ([C, N, E], labelled(GOLD, rule="negate"), ROWS),  # An attack's failures.
        ([C, N, E], labelled([None] * 60), ROWS),
    ],
)
def test_an_order_that_may_be_right_passes(order, pairs, rows, caplog):
    assert require_label_order(load_classifier(oracle(order)), pairs, rows) is None
    assert not caplog.text


def test_a_models_wrong_order_stops_with_the_right_one():
    with pytest.raises(InputError, match=r"33% right.*--model-labels entailment,neutral,contra"):
        require_label_order(load_classifier(oracle([C, N, E])), labelled(GOLD), ROWS, "m")


def test_given_labels_replace_a_functions_own_unless_plain_pairs_refute_them():
    misnamed = oracle([C, N, E])
    assert load_classifier(misnamed, labels=[E, N, C]).labels == [E, N, C]
    assert load_classifier(misnamed, labels=[E, N, C], keep_own_labels=True).labels == [C, N, E]
    with pytest.raises(InputError, match="point to --model-labels entailment,neutral,contra"):
        load_classifier(misnamed, labels=[N, E, C]).probabilities(plain_pairs())


def test_a_proved_order_puts_the_doubt_on_the_data(caplog):
    model, pairs = load_classifier(oracle([E, N, C])), labelled(GOLD[::-1])
    with pytest.raises(InputError, match="Correct --label-names"):
        require_label_order(model, pairs, ROWS, renamed=True)
    assert require_label_order(model, pairs, ROWS) == [C, N, E]
    assert "chosen to be hard" in caplog.text


@pytest.mark.parametrize(
    ("model", "name"),
    [
        ("us/nli", "nli"),
        (f"us/nli@{'a' * 40}", "nli@aaaaaaa"),
        ("my.module:judge", "judge"),
        (len, "len"),
    ],
)
def test_short_names(model, name):
    assert display_name(model) == name
