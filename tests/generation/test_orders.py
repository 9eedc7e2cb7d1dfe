import random
from collections import Counter
from pathlib import Path

from adventure_allennlp import Augmenter, Label, read_pairs


def test_paper_mode_entailments_are_not_nearly_all_first_order():
    batch = list(read_pairs(Path(__file__).parents[2] / "fixtures/demo/train.jsonl"))[:150]
    augmenter = Augmenter(["hypernym", "negate"], mode="paper", alpha=0.4)
    draw = augmenter.draw(batch, random.Random(0), labels={pair.label for pair in batch})
    orders = Counter(pair.order for pair in draw.pairs if pair.label == Label.ENTAILMENT)
    assert orders[2] >= 0.35 * orders.total()
