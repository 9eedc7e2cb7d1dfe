from itertools import product

import pytest

from adventure_allennlp import Augmenter, Label, Pair
from adventure_allennlp.generation.composition import Part, Side, sound_forms
from adventure_allennlp.generation.edits import Edit
from adventure_allennlp.generation.rules import Rule
from adventure_allennlp.knowledge.relation import Relation

E, N, C = Label.ENTAILMENT, Label.NEUTRAL, Label.CONTRADICTION
RELATIONS = {E: Relation.ENTAILED, C: Relation.EXCLUSIVE, N: Relation.INDEPENDENT}


class Prime(Rule):
    """Turns p into p' and h into h', under a given relation."""

    name = "prime"

    def __init__(self, relation):
        self.relation = relation

    def edits(self, sentence):
        yield Edit(0, 1, sentence.text + "'", self.relation)


def labels_of(augmenter, *pairs):
    return {(p.premise, p.hypothesis): p.label for p in augmenter(pairs)}


@pytest.mark.parametrize(
    ("original", "generated", "hypothesis_rewritten", "premise_rewritten"),
    [
        (E, E, E, None),
        (E, C, C, None),
        (E, N, N, N),
        (C, E, None, None),
        (C, C, None, None),
        (C, N, N, N),
        (N, E, N, N),
        (N, C, N, N),
        (N, N, N, N),
    ],
)
def test_table_3(original, generated, hypothesis_rewritten, premise_rewritten):
    augmenter = Augmenter([Prime(RELATIONS[generated])], mode="paper")
    expected = {
        ("p", "p'"): generated,
        ("h", "h'"): generated,
        ("p", "h'"): hypothesis_rewritten,
        ("p'", "h"): premise_rewritten,
    }
    found = labels_of(augmenter, Pair("p", "h", original))
    assert found == {sentences: label for sentences, label in expected.items() if label}


@pytest.mark.parametrize("negative", [N, Label.NOT_ENTAILMENT])
@pytest.mark.parametrize(
    ("mode", "relation", "first_order", "after_entailed", "after_negative"),
    [
        ("paper", Relation.EXCLUSIVE, False, False, None),
        ("paper", Relation.ENTAILED, True, True, None),
        ("paper", Relation.INDEPENDENT, None, None, None),
        ("sound", Relation.EXCLUSIVE, False, False, None),
        ("sound", Relation.ENTAILING, False, None, False),
        # Not being entailed says nothing about the negation.
        ("sound", Relation.NEGATED, False, False, None),
    ],
)
def test_two_classes(negative, mode, relation, first_order, after_entailed, after_negative):
    augmenter = Augmenter([Prime(relation)], mode=mode)
    found = labels_of(augmenter, Pair("p", "h", E), Pair("q", "i", negative))
    assert set(found.values()) <= {E, negative}
    label = {True: E, False: negative, None: None}
    assert found.get(("p", "p'")) == label[first_order]
    assert found.get(("p", "h'")) == label[after_entailed]
    assert found.get(("q", "i'")) == label[after_negative]


# A sentence is the set of worlds where it is true, written as bits.
ALL = 0b11111
SENTENCES = range(1, ALL)


def label_between(premise, hypothesis):
    return E if premise & hypothesis == premise else N if premise & hypothesis else C


def relation_between(old, new):
    if old == new:
        return Relation.EQUIVALENT
    if old & new in (old, new):
        return Relation.ENTAILED if old & new == old else Relation.ENTAILING
    if old & new == 0:
        return Relation.NEGATED if old | new == ALL else Relation.EXCLUSIVE
    return Relation.INDEPENDENT


def test_every_sound_form_holds_in_every_small_model():
    checked = set()
    for premise, hypothesis, new, side in product(SENTENCES, SENTENCES, SENTENCES, Side):
        if premise | hypothesis == ALL:
            continue  # Two sentences about a scene can always both be false.
        old, other = (premise, hypothesis) if side == Side.PREMISE else (hypothesis, premise)
        parts = {Part.OLD: old, Part.NEW: new, Part.OTHER: other, Part.NOT_OTHER: ALL ^ other}
        case = relation_between(old, new), side, label_between(premise, hypothesis)
        for form in sound_forms(*case, False):
            assert label_between(parts[form.premise], parts[form.hypothesis]) == form.label, case
            checked.add(form)
    assert len(checked) >= 15


@pytest.mark.parametrize(
    ("hypothesis", "label", "expected"),
    [
        (
            "A man is moving.",
            E,
            [
                ("A man is running.", "A man is not moving.", C),
                ("A man is not moving.", "A man is running.", C),
                ("A man is not moving.", "A man is not running.", E),
            ],
        ),
        (
            "A man is sleeping.",
            C,
            [
                ("A man is running.", "A man is not sleeping.", E),
                ("A man is not sleeping.", "A man is running.", N),
            ],
        ),
        (
            "A man is smiling.",
            N,
            [
                ("A man is running.", "A man is not smiling.", N),
                ("A man is not smiling.", "A man is not running.", N),
            ],
        ),
    ],
)
def test_second_order_negation(hypothesis, label, expected):
    pairs = Augmenter(["negate"])(Pair("A man is running.", hypothesis, label))
    assert {Pair(*row) for row in expected} <= set(pairs)


@pytest.mark.parametrize(
    ("hypothesis", "label"), [("A woman is running.", C), ("A tall man is running.", N)]
)
def test_negation_does_not_compose_when_the_subjects_differ(hypothesis, label):
    found = labels_of(Augmenter(["negate"]), Pair("A man is running.", hypothesis, label))
    negated = hypothesis.replace("is", "is not")
    assert (hypothesis, negated) in found
    assert ("A man is running.", negated) not in found
