"""No text makes a rule raise, however it was cut or jumbled."""

import random
from pathlib import Path

from adventure_allennlp import Augmenter

LINES = (Path(__file__).parents[1] / "logic/explained.txt").read_text("utf-8").splitlines()


def test_cut_and_jumbled_sentences_give_pairs_or_nothing():
    rng = random.Random(0)
    augmenter = Augmenter()
    sentences = [line.partition(" | ")[0] for line in LINES if not line.startswith("#")]
    sentences += [rule.example for rule in augmenter.rules if rule.example]
    texts = [",", "-", "'", "(a)", "not", "may"]
    for words in map(str.split, sentences):
        cut = rng.randrange(len(words))
        other = rng.choice(sentences).split()
        parts = words[: cut + 1], words[cut:], words[:cut] + other[rng.randrange(len(other)) :]
        texts += [" ".join(part) for part in (*parts, rng.sample(words, len(words)))]
    pairs = augmenter(texts)
    assert len(pairs) > len(texts)
    assert all(pair.premise.strip() and pair.hypothesis.strip() and pair.steps for pair in pairs)
