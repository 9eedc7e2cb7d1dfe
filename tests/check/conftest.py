import pytest

from adventure_allennlp.language.terms import share_found


def by_overlap(pairs):
    """Entails a claim whose words are all in the premise."""
    shares = (0.99 if share_found(claim, premise) == 1 else 0.01 for premise, claim in pairs)
    return [{"entailment": share, "not_entailment": 1 - share} for share in shares]


@pytest.fixture
def model():
    return by_overlap
