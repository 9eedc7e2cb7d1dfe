import pytest

from adventure_allennlp import Pair
from adventure_allennlp.logic.explaining import explain_pairs


@pytest.fixture
def explained():
    def run(premise, hypothesis, **options):
        [found] = explain_pairs([Pair(premise, hypothesis)], **options)
        return found

    return run
