import math

import numpy as np
import pytest

from adventure_allennlp import Label, Pair
from adventure_allennlp.harden.sampler import verdicts_of

E, N, C, NOT = Label


@pytest.mark.parametrize(
    ("pair", "labels", "probabilities", "right", "is_wrong"),
    [
        (Pair("p", "h", N), [E, N, C], [0.1, 0.3, 0.6], 0.3, True),
        (Pair("p", "h", N, also_right=frozenset([C])), [E, N, C], [0.1, 0.3, 0.6], 0.9, False),
        (Pair("p", "h", NOT), [E, N, C], [0.5, 0.3, 0.2], 0.5, True),
        (Pair("p", "h", C), [E, N], [0.2, 0.8], 0.8, False),
    ],
)
def test_any_right_label_counts(pair, labels, probabilities, right, is_wrong):
    (verdict,) = verdicts_of([pair], np.log([probabilities]) + 5, labels)
    assert verdict == (pytest.approx(-math.log(right)), is_wrong)
