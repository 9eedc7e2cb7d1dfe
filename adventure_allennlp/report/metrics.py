"""Scores and tests, as fractions. scikit-learn and SciPy do the sums."""

from typing import Any

import numpy as np
from scipy.stats import binomtest
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

from adventure_allennlp.pairs import Label
from adventure_allennlp.report.scoring import Answers


def accuracy(answers: Answers) -> dict[str, Any]:
    """Accuracy, its 95% Wilson interval, and the score of always giving the commonest label."""
    n, correct = len(answers.gold), int(answers.correct.sum())
    interval = binomtest(correct, n).proportion_ci(method="wilson")
    _, counts = np.unique(answers.gold, return_counts=True)
    return {
        "n": n,
        "accuracy": correct / n,
        "interval": [float(interval.low), float(interval.high)],
        "majority": int(counts.max()) / n,
    }


def scores(answers: Answers) -> dict[str, Any]:
    """Every score of one model on one set. Macro F1 is over the labels that the set has."""
    labels = [label.value for label in Label]
    # Numbers in place of names are several times quicker for scikit-learn.
    gold, predicted = (
        (names[:, None] == np.array(labels)).argmax(axis=1)
        for names in (answers.gold, answers.predicted)
    )
    in_gold, in_either = np.unique(gold), np.union1d(gold, predicted)
    precision, recall, f1, support = precision_recall_fscore_support(
        gold, predicted, labels=in_gold, zero_division=0
    )
    confusion = confusion_matrix(gold, predicted, labels=range(len(labels)))

    def by_label(values: np.ndarray) -> dict[str, Any]:
        return {labels[i]: value for i, value in zip(in_gold, values.tolist(), strict=True)}

    return accuracy(answers) | {
        "two_way": answers.two_way,
        "macro_f1": float(f1.mean()),
        "precision": by_label(precision),
        "recall": by_label(recall),
        "f1": by_label(f1),
        "support": by_label(support.astype(int)),
        "confusion": {
            labels[i]: {labels[j]: int(confusion[i, j]) for j in in_either} for i in in_gold
        },
    }


def compare(answers: Answers, other: Answers) -> dict[str, Any]:
    """How far `answers` is ahead of `other` on the same pairs, with McNemar's exact test.

    If just one of them is scored two-way, both are here, or it would have the easier task.
    """
    two_way = answers.two_way or other.two_way
    ours, theirs = (each.correct_two_way if two_way else each.correct for each in (answers, other))
    wins, losses = int((ours & ~theirs).sum()), int((theirs & ~ours).sum())
    return {
        "difference": (wins - losses) / len(ours),
        "wins": wins,
        "losses": losses,
        "p_value": float(binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0,
        "two_way": two_way,
    }
