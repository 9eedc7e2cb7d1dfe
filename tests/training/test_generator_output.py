import pytest

from adventure_allennlp import Label, Pair
from adventure_allennlp.training.generator_output import is_useless


@pytest.mark.parametrize(
    ("text", "label", "dropped"),
    [
        ("...", "entailment", "always"),
        ("two brown dogs run through a park", "entailment", "always"),
        ("a cat", "neutral", "if strict"),
        ("a cat cat runs", "neutral", "if strict"),
        ("a cat is a cat is", "neutral", "if strict"),
        ("a cat sees a cat", "neutral", "never"),
        ("The dogs are running.", "entailment", "never"),
        ("The dogs are running.", "neutral", "if strict"),
        ("There is a dog in the park.", "contradiction", "if strict"),
        ("The dogs are not running.", "contradiction", "never"),
        ("Three dogs run.", "contradiction", "never"),
        ("The dogs run to a ball.", "neutral", "never"),
    ],
)
def test_useless_output(text, label, dropped):
    pair = Pair("Two brown dogs run through a park.", text, Label(label))
    assert is_useless(pair, strict=False) == (dropped == "always")
    assert is_useless(pair, strict=True) == (dropped != "never")
