import random
from pathlib import Path

import numpy as np
import pytest

from adventure_allennlp import Label, Pair, read_pairs
from adventure_allennlp.classifiers import load_classifier
from adventure_allennlp.classifiers.checkpoint import Checkpoint
from adventure_allennlp.classifiers.labels import plain_pairs
from adventure_allennlp.errors import InputError
from adventure_allennlp.harden import data
from adventure_allennlp.harden.settings import Settings

E, N, C, NOT = Label
DEMO = list(read_pairs(Path(__file__).parents[2] / "fixtures/demo/train.jsonl"))


@pytest.mark.parametrize(
    ("pair", "labels", "source", "targets", "inherited"),
    [
        (Pair("p", "h"), [C, E, N], [0.1, 0.8, 0.1], [0.1, 0.8, 0.1], None),
        (Pair("p", "h", E), [C, E, N], [0.1, 0.8, 0.1], [0.1, 0.8, 0.1], E),
        (Pair("p", "h", E), [C, E, N], [0.2, 0.6, 0.2], [0.2, 0.6, 0.2], None),
        (Pair("p", "h", N), [C, E, N], [0.0, 1.0, 0.0], [0.0, 0.5, 0.5], None),
        (Pair("p", "h", N, rule="only"), [C, E, N], [0.1, 0.8, 0.1], [0, 0, 1], None),
        (Pair("p", "h", NOT), [C, E, N], [0.05, 0.8, 0.15], [0.15, 0.4, 0.45], None),
        (Pair("p", "h", NOT), [C, E, N], [0.8, 0.1, 0.1], [0.8, 0.1, 0.1], None),
        (Pair("p", "h", N, also_right={C}), [C, E, N], [0.8, 0.1, 0.1], [0.8, 0.1, 0.1], None),
        (Pair("p", "h", C), [NOT, E], [0.9, 0.1], [0.9, 0.1], NOT),
        (Pair("p", "h", C), [E, N], [0.1, 0.9], [0.1, 0.9], N),
    ],
)
def test_targets(pair, labels, source, targets, inherited):
    (original,), (found,) = data.with_targets([pair], np.array([source]), labels)
    assert (original.label, found.tolist()) == (inherited, pytest.approx(targets, abs=1e-6))


def test_held_out_premises_are_nowhere_in_training():
    pairs = [Pair(str(n), str(n + k), E if n < 30 else None) for n in range(100) for k in (1, 2)]
    failure = Pair("found", "by an attack", N, rule="only")
    trained, held = data.split_pairs([*pairs, failure], 20, 50, random.Random(0))
    assert (len(trained), len(held)) == (50, 20)
    assert all(pair.label for pair in held) and failure in trained
    seen = {text for pair in trained for text in (pair.premise, pair.hypothesis)}
    assert seen.isdisjoint(pair.premise for pair in held)


def test_sentences_are_paired_with_their_like_within_each_part():
    texts = [f"{topic} {n}{topic}" for topic in ("fees", "dogs") for n in range(30)]
    trained, held = data.split_sentences(texts, 100, 100, random.Random(0))
    assert (len(trained), len(held)) == (48, 12)
    assert all(p.premise != p.hypothesis and p.premise[:4] == p.hypothesis[:4] for p in trained)
    assert {p.hypothesis for p in trained}.isdisjoint(p.premise for p in held)


def test_a_long_premise_comes_in_parts_without_its_label(tiny_transformer):
    fits = Checkpoint(tiny_transformer()).fits
    short, long = Pair("A dog runs.", "It moves.", E), Pair("A cat sleeps. " * 50, "It moves.", C)
    assert list(data.parts_that_fit(short, fits)) == [short]
    parts = list(data.parts_that_fit(long, fits))
    assert sum(part.premise.count("sleeps") for part in parts) == 50
    assert all(part.label is None and fits(part) for part in parts)
    assert not list(data.parts_that_fit(Pair("dog " * 200, "It moves.", E), fits))


def knowing(labels, names):
    """A model that gives the demo corpus's labels, and has these `names` for its classes."""
    gold = {(pair.premise, pair.hypothesis): pair.label for pair in DEMO + plain_pairs()}

    def model(pairs):
        return [
            [float(gold.get(tuple(pair), labels[0]) == each) for each in labels] for pair in pairs
        ]

    return load_classifier(model, labels=names)


@pytest.mark.parametrize(
    ("model", "renamed", "message"),
    [
        (([E, C], [E, C]), {}, r"line \d+: the label is neutral"),
        (([E, N, C], [C, N, E]), {}, "--model-labels entailment,neutral,contradiction"),
        (([E, N, C], [E, N, C]), {E: C, C: E}, "probably in the wrong order"),
    ],
)
def test_labels_that_do_not_suit_the_model_are_refused(model, renamed, message):
    rows = [(p.premise, p.hypothesis, renamed.get(p.label, p.label)) for p in DEMO]
    with pytest.raises(InputError, match=message):
        data.read_pairs_for(knowing(*model), rows, Settings())


def test_a_wrong_label_order_shows_with_no_labels_of_the_users():
    with pytest.raises(InputError, match="--model-labels entailment,neutral,contradiction"):
        data.general_pairs(knowing([E, N, C], [C, N, E]))


def test_a_list_holds_paths_unless_it_is_of_sentences():
    assert data.sources_of(["a.csv", Path("b.csv")], False) == ["a.csv", Path("b.csv")]
    assert data.sources_of(["a.txt", "b.txt"], True) == ["a.txt", "b.txt"]
    assert data.sources_of(["A dog runs.", "Stop!"], True) == [["A dog runs.", "Stop!"]]
    assert data.sources_of([("p", "h"), ("q", "i")], False) == [[("p", "h"), ("q", "i")]]
