import random
from itertools import product

import pytest

from adventure_allennlp import Augmenter, Label, Pair
from adventure_allennlp.generation.composition import LOGIC, Side
from adventure_allennlp.generation.edits import Edit
from adventure_allennlp.generation.rules import Rule
from adventure_allennlp.knowledge.relation import Relation

pytestmark = pytest.mark.usefixtures("letters_as_sentences")

E, N, C = Label.ENTAILMENT, Label.NEUTRAL, Label.CONTRADICTION
NOT_E = Label.NOT_ENTAILMENT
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
        old = (premise, hypothesis)[side]
        found = label_between(*((new, hypothesis) if side is Side.PREMISE else (premise, new)))
        label = label_between(premise, hypothesis)
        for before in {label, NOT_E if label != E else E}:
            if after := LOGIC.get(case := (side, before, relation_between(old, new))):
                assert found == after or (after == NOT_E and found != E), case
                checked.add(case)
    assert checked == set(LOGIC)


@pytest.mark.parametrize(
    ("rule", "original", "made", "vetoed"),
    [
        (
            "negate",
            Pair("A man is running.", "A man is moving.", E),
            Pair("A man is running.", "A man is not moving.", C),
            Pair("A man is not moving.", "A man is running.", C),
        ),
        (
            "negate",
            Pair("A man is running.", "A man is sleeping.", C),
            Pair("A man is sleeping.", "A man is not sleeping.", C),
            Pair("A man is running.", "A man is not sleeping.", E),
        ),
        (
            "time",
            Pair("The guide followed the group.", "The guide led the group.", C),
            Pair("The guide once again led the group.", "The guide led the group.", E),
            Pair("The guide followed the group.", "The guide once again led the group.", C),
        ),
    ],
)
def test_a_file_a_batch_and_a_policy_get_the_same_pairs(rule, original, made, vetoed):
    augmenter = Augmenter([rule], alpha=100)
    written = set(augmenter(original))
    assert made in written and vetoed not in written
    assert {each.pair for each in augmenter.candidates([original], [E, N, C])} == written
    drawn = augmenter.draw([original, Pair("x", "y", C)], random.Random(0), labels=[E, N, C]).pairs
    assert set() < set(drawn) <= written


def test_only_forms_that_read_as_right_inherit_a_label():
    inherited = {
        (label, "H" if pair.premise == "p" else "P", relation.name.lower(), pair.label)
        for label, relation in product((E, N, C), Relation)
        for pair in Augmenter([Prime(relation)])(Pair("p", "h", label))
        if pair.order == 2
    }
    assert inherited == {
        *((E, "H", "exclusive", C), (E, "H", "negated", C), (C, "H", "entailing", C)),
        *((N, "H", "equivalent", N), (N, "P", "equivalent", N), (N, "P", "entailed", N)),
    }


def test_a_swapped_name_may_be_called_a_contradiction(with_lexicon):
    for augmenter in Augmenter(["swap_parties"]), with_lexicon(("buyer", "seller", "swap")):
        pairs = augmenter("The Buyer pays the Seller.")
        assert {(pair.label, pair.also_right) for pair in pairs} == {(N, frozenset([C]))}
    assert not any(pair.also_right for pair in Augmenter(["hyponym"])("The man is in a coat."))
