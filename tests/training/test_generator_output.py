import pytest

from adventure_allennlp.training.generator_output import adds_nothing, bare_words, is_degenerate


@pytest.mark.parametrize(
    ("text", "degenerate"),
    [
        ("a dog", True),
        ("a dog dog runs", True),
        ("a dog is a dog is", True),
        ("a dog sees a dog", False),
    ],
)
def test_degenerate_output(text, degenerate):
    assert is_degenerate(text.split()) == degenerate


@pytest.mark.parametrize(
    ("text", "nothing_new"),
    [
        ("The dogs are running.", True),
        ("There is a dog in the park.", True),
        ("The dogs are not running.", False),
        ("Three dogs run.", False),
        ("The dogs run to a ball.", False),
    ],
)
def test_output_that_only_repeats_the_premise(text, nothing_new):
    premise = bare_words("Two brown dogs run through a park.")
    assert adds_nothing(bare_words(text), premise) == nothing_new
