import numpy as np
import pytest

from adventure_allennlp import Label, Pair
from adventure_allennlp.classifiers import load_classifier
from adventure_allennlp.harden.judging import Guard
from adventure_allennlp.harden.settings import Settings

E, NOT = Label.ENTAILMENT, Label.NOT_ENTAILMENT
RIGHT, WRONG = [1.0, 0.0], [0.0, 1.0]


@pytest.mark.parametrize(
    ("label", "kept", "lost", "won", "never", "max_drop", "qualifies"),
    [
        (E, 870, 20, 10, 100, 0.01, True),  # Just the limit.
        (E, 870, 24, 10, 96, 0.01, False),
        (E, 240, 9, 5, 46, 0.01, True),  # Over the limit, but by chance.
        (E, 240, 6, 0, 54, 0.01, False),
        (E, 19, 1, 0, 0, 0.01, True),
        (E, 7, 3, 0, 0, 0.01, False),  # Too few for accuracy to tell, so agreement does.
        (E, 0, 1, 30, 9, 0.01, False),  # A gain on known failures hides no loss.
        (E, 50, 0, 50, 0, 0.01, True),
        (E, 250, 0, 2, 48, -0.01, False),
        (None, 90, 5, 5, 0, 0.01, True),
        (None, 89, 5, 6, 0, 0.01, False),
    ],
)
def test_a_loss_is_told_from_noise(label, kept, lost, won, never, max_drop, qualifies):
    before = [RIGHT] * (kept + lost) + [WRONG] * (won + never)
    after = [RIGHT] * kept + [WRONG] * lost + [RIGHT] * won + [WRONG] * never
    source = load_classifier(lambda pairs: [before[int(n)] for _, n in pairs], labels=[E, NOT])
    guard = Guard([Pair("p", str(n), label) for n in range(len(before))], source)
    assert guard.check(np.array(after), Settings(max_drop=max_drop))["qualifies"] == qualifies
