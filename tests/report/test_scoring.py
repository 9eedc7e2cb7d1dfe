import random

import numpy as np
import pytest
from sklearn import metrics as reference

from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.report.metrics import compare, scores
from adventure_allennlp.report.scoring import answer
from adventure_allennlp.report.sets import PairSet, SetFile

E, N, C, NOT = "entailment", "neutral", "contradiction", "not_entailment"


def make_set(gold, predicted, two_class=False):
    rows = enumerate(zip(gold, predicted, strict=True), 1)
    return PairSet("s", [Pair(f"p{i}", p, Label(g), line=i) for i, (g, p) in rows], two_class)


def answers(model, *args, **kwargs):
    return answer("m", model, [make_set(*args, **kwargs)])[0]


@pytest.mark.parametrize("order", [(E, N, C), (C, E, N)])
def test_scores_are_scikit_learns_in_any_label_order(scripted, order):
    rng = random.Random(0)
    gold, predicted = rng.choices([E, N, C], [1, 2, 5], k=300), rng.choices([E, N, C], k=300)
    result = scores(answers(scripted(*order), gold, predicted))
    expected = reference.classification_report(gold, predicted, output_dict=True)
    assert result["accuracy"] == pytest.approx(expected["accuracy"])
    assert result["macro_f1"] == pytest.approx(expected["macro avg"]["f1-score"])
    assert result["majority"] == gold.count(C) / 300
    for ours, theirs in {"precision": "precision", "recall": "recall", "f1": "f1-score"}.items():
        assert result[ours] == pytest.approx({key: expected[key][theirs] for key in (E, N, C)})
    assert result["confusion"][C][E] == list(zip(gold, predicted, strict=True)).count((C, E))


def test_the_interval_is_wilsons(scripted):
    result = scores(answers(scripted(E, N, C), [E] * 10, [E] * 8 + [C] * 2))
    assert result["interval"] == pytest.approx([0.4902, 0.9433], abs=1e-4)


def test_macro_f1_is_over_the_labels_that_the_set_has(scripted):
    result = scores(answers(scripted(E, N, C), [E, E, N, N], [E, E, N, C]))
    assert result["macro_f1"] == pytest.approx((1 + 2 / 3) / 2)
    assert result["confusion"] == {E: {E: 2, N: 0, C: 0}, N: {E: 0, N: 1, C: 1}}


@pytest.mark.parametrize(
    ("labels", "gold", "predicted", "two_class", "correct"),
    [
        ((E, N, C), [E, N, N], [E, C, E], True, [True, True, False]),  # SciTail
        ((E, N, C), [E, N, N], [E, C, N], False, [True, False, True]),  # MoNLI
        ((N, E), [E, N, C, C], [E, N, N, E], False, [True, True, True, False]),
        ((E, NOT), [E, N, C], [NOT, NOT, NOT], False, [False, True, True]),
        ((E, C), [E, NOT], [C, C], True, [False, True]),
    ],
)
def test_two_class_sets_and_models(scripted, labels, gold, predicted, two_class, correct):
    assert answers(scripted(*labels), gold, predicted, two_class).correct.tolist() == correct


def test_merged_labels_add_their_probabilities(scripted):
    result = answers(scripted(E, N, C), [N, N], [C, E], two_class=True)
    assert result.confidence == pytest.approx([0.9, 0.8])


@pytest.mark.parametrize(
    ("name", "path", "negative", "two_class"),
    [
        ("test", "scitail/test.jsonl", N, True),
        ("test", "scitail_1.0_test.txt", N, True),
        ("SciTail", "test.jsonl", N, True),
        ("test", "hans.jsonl", "non-entailment", True),
        ("test", "nmonli_test.jsonl", N, False),
        ("test", "scitail/mixed.jsonl", C, False),
    ],
)
def test_which_files_are_two_class(pair_file, tmp_path, name, path, negative, two_class):
    (tmp_path / "scitail").mkdir()
    path = pair_file([("a", "b", E), ("a", "c", negative)], path)
    assert SetFile(name, path).read().two_class is two_class


@pytest.mark.parametrize(("labels", "two_class"), [((E, C), False), ((N, C), True)])
def test_a_label_that_the_model_lacks_is_an_error(scripted, labels, two_class):
    with pytest.raises(InputError, match=r"set s has the label \w+ \(first on line \d\).* m lacks"):
        answers(scripted(*labels), [E, N], [C, C], two_class)


def test_a_diverged_model_is_an_error(scripted):
    model = scripted(E, N, C)
    model.probabilities = lambda pairs: np.full((len(pairs), 3), np.nan)
    with pytest.raises(InputError, match="not numbers"):
        answers(model, [E], [E])


def test_a_pair_in_two_sets_is_predicted_once(scripted):
    model = scripted(E, N, C)
    first, second = answer("m", model, [make_set([E, N], [E, C]), make_set([C, C], [E, N])])
    assert len(model.seen) == 3
    assert (first.predicted.tolist(), second.predicted.tolist()) == ([E, C], [E, N])


def test_the_paired_test_is_mcnemars(scripted):
    model, gold = scripted(E, N, C), [E] * 20
    ahead = answers(model, gold, [E] * 19 + [N])
    behind = answers(model, gold, [N] * 9 + [E] * 11)
    result = compare(ahead, behind)
    assert (result["wins"], result["losses"], result["difference"]) == (9, 1, 0.4)
    assert result["p_value"] == pytest.approx(2 * 11 / 1024)
    assert compare(ahead, ahead)["p_value"] == 1


def test_a_two_class_model_gains_nothing_from_its_easier_task(scripted):
    three_class = answers(scripted(E, N, C), [C, C], [N, N])
    two_class = answers(scripted(E, N), [C, C], [N, N])
    assert compare(two_class, three_class)["difference"] == 0
