import pytest

from adventure_allennlp.generation.rules.paper import relatives
from adventure_allennlp.knowledge import everyday, senses
from adventure_allennlp.knowledge.wordnet import named


@pytest.mark.parametrize(
    ("noun", "expected"),
    [
        ("dog", {"animal", "mammal"}),
        ("car", {"vehicle"}),
        ("nurse", {"person"}),
        ("coffee", {"beverage"}),
        ("bat", set()),
        ("nobody", set()),
        ("idea", set()),
    ],
)
def test_hypernyms_are_familiar_and_of_the_usual_sense(noun, expected):
    assert set(senses.hypernyms(noun)) == expected


def test_hyponyms_leave_out_names_and_kinds_of_people():
    assert "sedan" in senses.hyponyms("car")
    assert "berlin" not in senses.hyponyms("car")
    assert senses.hyponyms("woman") == ()


def test_paper_mode_pools_every_sense():
    assert {"canine", "sausage"} <= set(relatives("hypernym", "dog", "n"))
    assert "sell" in relatives("antonym", "buy", "v")


def test_listed_senses_exist():
    assert {named(name).pos for name in (*everyday.MODIFIERS, *everyday.SENSES.values())} == {"n"}


def test_no_two_words_are_listed_as_both_compatible_and_exclusive():
    def links(*tables):
        return {
            (key, other) for table in tables for key, others in table.items() for other in others
        }

    compatible = links(everyday.SYNONYMS, everyday.HYPERNYMS, everyday.HYPONYMS)
    assert not compatible & links(everyday.ANTONYMS, everyday.COHYPONYMS)
