"""The generators' own words: they share only text with the discriminator."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from adventure_allennlp.knowledge.vectors import read_vectors
from adventure_allennlp.pairs import Pair

PADDING, UNKNOWN, START, END = range(4)
_MAX_WORDS = 60
_WORD = re.compile(r"\w+(?:['’.-]\w+)*|\S")
_LOOSE_PUNCTUATION = re.compile(r" (?=[.,;:!?)%])|(?<=[($]) ")


def split_words(sentence: str) -> list[str]:
    return _WORD.findall(sentence.lower())[:_MAX_WORDS]


class GeneratorVocabulary:
    """Every word of the training pairs, with its pretrained vector if there is a source."""

    def __init__(self, pairs: Iterable[Pair], pretrained_file: str | None = None) -> None:
        sentences = {sentence for pair in pairs for sentence in (pair.premise, pair.hypothesis)}
        words = sorted({word for sentence in sentences for word in split_words(sentence)})
        self._words = ["<padding>", "<unknown>", "<start>", "<end>", *words]
        self._ids = {word: index for index, word in enumerate(self._words)}
        self._pretrained_file = pretrained_file

    def __len__(self) -> int:
        return len(self._words)

    @cached_property
    def vectors(self) -> torch.Tensor | None:
        if self._pretrained_file is None:
            return None
        words, found = read_vectors(self._pretrained_file, wanted=self._ids, limit=0)
        table = np.random.default_rng(0).normal(0, 0.4, (len(self), found.shape[1]))
        table[[self._ids[word] for word in words]] = found
        return torch.from_numpy(table).float()

    def ids(self, sentence: str) -> list[int]:
        return [self._ids.get(word, UNKNOWN) for word in split_words(sentence)]

    def encode(self, sentences: Sequence[str]) -> torch.Tensor:
        """Padded ids, each row closed by END."""
        rows = [torch.tensor([*self.ids(sentence), END]) for sentence in sentences]
        return pad_sequence(rows, batch_first=True, padding_value=PADDING)

    def decode(self, ids: Iterable[int]) -> str:
        text = _LOOSE_PUNCTUATION.sub("", " ".join(self._words[i] for i in ids if i > END))
        return text[:1].upper() + text[1:]

    def is_finished(self, ids: Sequence[int]) -> bool:
        return END in ids
