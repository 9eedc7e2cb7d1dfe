import pytest

from adventure_allennlp import Augmenter, Label

both_modes = pytest.mark.parametrize("mode", ["paper", "sound"])


@both_modes
@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The crew shall rest.", "The crew shall not rest."),
        ("The crew must rest.", "The crew must not rest."),
        ("The crew will rest.", "The crew will not rest."),
        ("The woman carrying a ladder.", "The woman not carrying a ladder."),
        ("They're painting the fence.", "They're not painting the fence."),
        ("The gate is open.", "The gate is not open."),
        ("I am tired.", "I am not tired."),
        ("The goat ate hay.", "The goat did not eat hay."),
        ("The boy has a kite.", "The boy does not have a kite."),
        ("The boy has left.", "The boy has not left."),
        ("The boys have a kite.", "The boys do not have a kite."),
        ("The boy does his homework.", "The boy does not do his homework."),
        ("The man who is singing holds a cup.", "The man who is singing does not hold a cup."),
    ],
)
def test_negation(rewrites, mode, sentence, expected):
    assert rewrites(Augmenter(["negate"], mode=mode), sentence) == {expected: Label.CONTRADICTION}


@both_modes
@pytest.mark.parametrize(
    "sentence",
    [
        "Nobody is singing.",
        "Is the shop open?",
        "Is the shop open",
        "A red ball.",
    ],
)
def test_no_negation(mode, sentence):
    assert Augmenter(["negate"], mode=mode)(sentence) == []


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The gate is not open.", "The gate is open."),
        ("The gate isn't open.", "The gate is open."),
        ("The boy never sings.", "The boy sings."),
        ("The goat didn't eat hay.", "The goat ate hay."),
        ("The crew won't rest.", "The crew will rest."),
        ("The goat did not eat any hay.", None),
        ("The shop did not open until noon.", None),
    ],
)
def test_only_sound_mode_takes_a_negation_away(rewrites, sentence, expected):
    assert Augmenter(["negate"], mode="paper")(sentence) == []
    wanted = {expected: Label.CONTRADICTION} if expected else {}
    assert rewrites(Augmenter(["negate"]), sentence) == wanted


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The crew might rest.", "The crew might not rest."),
        ("Some people are swimming.", "Some people are not swimming."),
        ("Many people are swimming.", "Many people are not swimming."),
        ("The boy sometimes sings.", "The boy sometimes does not sing."),
    ],
)
def test_only_paper_mode_negates_where_both_can_hold(rewrites, sentence, expected):
    assert list(rewrites(Augmenter(["negate"], mode="paper"), sentence)) == [expected]
    assert Augmenter(["negate"], mode="sound")(sentence) == []
