import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adventure_allennlp import Label, Pair
from adventure_allennlp.classifiers import load_classifier
from adventure_allennlp.classifiers.windows import deciding_window, windows

E, N, C = Label.ENTAILMENT, Label.NEUTRAL, Label.CONTRADICTION


def split(text, room, size=lambda text: len(text.split())):
    found = windows(Pair(text, "h"), lambda pair: size(pair.premise) <= room)
    return [pair.premise for pair in found]


def test_windows_are_whole_sentences_and_overlap():
    text = "Mr. Li came. He sat down. It was late. Nobody spoke much. He left again."
    assert split(text, 10) == [
        "Mr. Li came. He sat down. It was late.",
        "It was late. Nobody spoke much. He left again.",
    ]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 50), min_size=1, max_size=20), st.integers(2, 40))
def test_every_window_fits_and_no_word_or_sentence_that_fits_is_lost(lengths, room):
    sentences = [" ".join(f"S{i}w{j}" for j in range(n)) + "!" for i, n in enumerate(lengths)]
    found = split(" ".join(sentences), room)
    assert max(len(window.split()) for window in found) <= room
    assert set(" ".join(found).split()) == set(" ".join(sentences).split())
    for sentence, length in zip(sentences, lengths, strict=True):
        assert length > room or any(sentence in window for window in found)


def test_text_without_spaces_is_split_too():
    found = split("狗" * 99 + "猫", 30, len)
    assert max(map(len, found)) <= 30 and "猫" in found[-1]


@pytest.mark.parametrize(
    ("rows", "chosen"),
    [
        ([[0, 0, 1], [0.5, 0.4, 0.1], [0.6, 0.4, 0], [0, 1, 0]], 2),
        ([[0, 1, 0], [0.1, 0.3, 0.6], [0, 0.2, 0.8], [0.4, 0.6, 0]], 2),
        ([[0.1, 0.9, 0], [0.3, 0.7, 0]], 1),
    ],
)
def test_entailment_decides_and_then_contradiction(rows, chosen):
    assert deciding_window(np.array(rows), [E, N, C]) == chosen


def test_the_end_of_a_long_premise_is_read(tiny_transformer):
    classifier = load_classifier(tiny_transformer())
    cat = classifier.checkpoint.tokenizer.convert_tokens_to_ids("cat")

    def entails_if_repeated(batch):
        return 9 * np.eye(3)[np.where((batch["input_ids"] == cat).sum(1) == 2, 0, 2)]

    classifier.network = entails_if_repeated
    filler = "The dog runs. " * 40
    pairs = [Pair(text, "A cat sleeps.") for text in (filler + "A cat sleeps.", filler, "A cat.")]
    assert [classifier.labels[i] for i in classifier.probabilities(pairs).argmax(1)] == [E, C, E]
    assert classifier.windowed == 2
