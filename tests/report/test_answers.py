import random

import numpy as np
import pytest
from sklearn import metrics as reference

from adventure_allennlp.classifiers import load_classifier
from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.pairs.two_class import settled
from adventure_allennlp.report.answers import Answers, answer
from adventure_allennlp.report.sets import SetFile

E, N, C, NOT = Label


def answers(gold, predicted, labels=(E, N, C)):
    """Each answer has the probability 0.8."""
    pairs = settled(Pair(f"p{i}", "h", label) for i, label in enumerate(gold))
    rest = 0.2 / (len(labels) - 1)
    rows = [[0.8 if label == said else rest for label in labels] for said in predicted]
    return Answers(pairs, labels, np.array(rows))


@pytest.mark.parametrize("order", [(E, N, C), (C, E, N)])
def test_scores_are_scikit_learns_in_any_label_order(order):
    rng = random.Random(0)
    gold, predicted = rng.choices([E, N, C], [1, 2, 5], k=300), rng.choices([E, N, C], k=300)
    result = answers(gold, predicted, order).scores()
    expected = reference.classification_report(gold, predicted, output_dict=True)
    assert result["accuracy"] == pytest.approx(expected["accuracy"])
    assert result["macro_f1"] == pytest.approx(expected["macro avg"]["f1-score"])
    assert result["majority"] == gold.count(C) / 300
    for ours, theirs in {"precision": "precision", "recall": "recall", "f1": "f1-score"}.items():
        assert result[ours] == pytest.approx({key: expected[key][theirs] for key in (E, N, C)})
    assert result["confusion"][C][E] == list(zip(gold, predicted, strict=True)).count((C, E))


def test_the_interval_is_wilsons():
    result = answers([E] * 10, [E] * 8 + [C] * 2).scores()
    assert result["interval"] == pytest.approx([0.4902, 0.9433], abs=1e-4)


def test_macro_f1_is_over_the_labels_that_the_set_has():
    result = answers([E, E, C, C], [E, E, C, N]).scores()
    assert result["macro_f1"] == pytest.approx((1 + 2 / 3) / 2)
    assert result["confusion"] == {E: {E: 2, N: 0, C: 0}, C: {E: 0, N: 1, C: 1}}


@pytest.mark.parametrize(
    ("labels", "gold", "predicted", "two_way", "correct"),
    [
        ((E, N, C), [E, N, N], [E, C, E], True, [1, 1, 0]),
        ((E, N, C), [E, NOT, NOT], [E, C, N], True, [1, 1, 1]),
        ((E, N, C), [E, N, C, NOT], [E, C, N, C], False, [1, 0, 0, 1]),  # One stray row.
        ((E, N, C), [E, N, NOT], [E, C, C], False, [1, 0, 1]),
        ((N, E), [E, N, C, C], [E, N, N, E], True, [1, 1, 1, 0]),
        ((E, NOT), [E, N, C], [NOT, NOT, NOT], True, [0, 1, 1]),
        ((E, C), [E, NOT], [C, C], True, [0, 1]),
    ],
)
def test_two_class_sets_and_models(labels, gold, predicted, two_way, correct):
    result = answers(gold, predicted, labels)
    assert (result.two_way, result.correct.tolist()) == (two_way, correct)


@pytest.mark.parametrize("path", ["scitail.jsonl", "monli.jsonl"])
@pytest.mark.parametrize(("negatives", "right"), [([N], True), ([N, C], False)])
def test_a_files_name_decides_nothing(pair_file, path, negatives, right):
    rows = [("a", "b", label) for label in [*negatives, E]]
    assert (C in SetFile(path, pair_file(rows, path)).read().pairs[0].right_labels) is right


def test_merged_labels_add_their_probabilities():
    result = answers([N, E], [C, C])
    assert result.confidence == pytest.approx([0.9, 0.9])
    assert result.loss == pytest.approx(-np.log([0.9, 0.1]).mean())


def test_a_second_right_answer_counts_as_the_gold_label():
    pairs = [Pair("a", "b", N, also_right=frozenset({C})), Pair("a", "c", C)]
    result = Answers(pairs, [E, N, C], np.eye(3)[[2, 2]])
    assert result.predicted == [C, C] and result.scores()["recall"] == {N: 1, C: 1}


def test_mistakes_come_surest_first_and_once():
    pairs = [Pair("a", "h", C), Pair("b", "h", C), Pair("b", "h", C), Pair("c", "h", E)]
    rows = np.array([[0.6, 0.4], [0.9, 0.1], [0.9, 0.1], [1, 0]])
    assert Answers(pairs, [E, C], rows).mistakes() == [1, 0]


def test_a_label_that_the_model_lacks_is_an_error():
    model = load_classifier(lambda pairs: [{E: 1, C: 0} for _ in pairs])
    with pytest.raises(InputError, match="s, line 7: the label is neutral, but the model knows"):
        answer(model, [Pair("a", "b", N, line=7)], "s")


def test_the_paired_test_is_mcnemars():
    ahead, behind = answers([E] * 20, [E] * 19 + [N]), answers([E] * 20, [N] * 9 + [E] * 11)
    result = ahead.versus(behind)
    assert (result["wins"], result["losses"], result["difference"]) == (9, 1, 0.4)
    assert result["p_value"] == pytest.approx(2 * 11 / 1024)
    assert ahead.versus(ahead)["p_value"] == 1


def test_a_two_class_model_gains_nothing_from_its_easier_task():
    assert answers([C, C], [N, N], (E, N)).versus(answers([C, C], [N, N]))["difference"] == 0
