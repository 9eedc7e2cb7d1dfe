"""The networks that write a hypothesis for a premise. They share only text with a discriminator."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from adventure_allennlp.knowledge.vectors import read_vectors
from adventure_allennlp.models.modules.layers import ByteDropout
from adventure_allennlp.pairs import Pair

PADDING, UNKNOWN, START, END = range(4)
_MOST_READ, _MOST_WRITTEN = 60, 30
_NEVER = -1e9
_WORD = re.compile(r"\w+(?:['’.-]\w+)*|\S")
_LOOSE_PUNCTUATION = re.compile(r" (?=[.,;:!?)%])|(?<=[($]) ")
_State = tuple[torch.Tensor, torch.Tensor]
# From each sentence's last word to its next. Shape of each: (batch, 1)
Step = Callable[[torch.Tensor], torch.Tensor]


class Seq2Seq(torch.nn.Module):
    """What a generator needs of a network. Sentences are padded rows of ids, closed by `end`."""

    padding, start, end = PADDING, START, END
    # The most ids that `ids` gives.
    room = _MOST_READ + 1

    def ids(self, sentence: str) -> list[int]:
        raise NotImplementedError

    def text(self, ids: Sequence[int]) -> str:
        raise NotImplementedError

    def log_likelihoods(
        self, premises: torch.Tensor, hypotheses: torch.Tensor, temperature: float | None = None
    ) -> torch.Tensor:
        """Each hypothesis's log-probability; with a `temperature`, as `decode` would draw it."""
        raise NotImplementedError

    def stepper(self, premises: torch.Tensor, temperature: float) -> Step:
        raise NotImplementedError

    def fits(self, *sentences: str) -> bool:
        return all(len(self.ids(sentence)) < self.room for sentence in sentences)

    def encode(self, sentences: Iterable[str]) -> torch.Tensor:
        rows = [torch.tensor(self.ids(sentence)) for sentence in sentences]
        return pad_sequence(rows, True, self.padding).to(next(self.parameters()).device)

    @torch.no_grad()
    def decode(self, premises: torch.Tensor, temperature: float) -> torch.Tensor:
        """Hypotheses: sampled, or greedy at temperature 0."""
        step = self.stepper(premises, temperature)
        words = [torch.full_like(premises[:, :1], self.start)]
        ended = torch.zeros_like(words[0], dtype=torch.bool)
        while len(words) <= _MOST_WRITTEN and not ended.all():
            words.append(step(words[-1]).masked_fill(ended, self.padding))
            ended |= words[-1] == self.end
        return torch.cat(words[1:], 1)


def choose(scores: torch.Tensor, temperature: float) -> torch.Tensor:
    """A column for each row: sampled, or the best at temperature 0. Shape: (batch, 1)"""
    if not temperature:
        return scores.argmax(1, keepdim=True)
    # `torch.multinomial` would draw a random number for every column.
    totals = (scores / temperature).softmax(1).cumsum(1)
    draws = torch.rand_like(totals[:, :1]) * totals[:, -1:]
    return torch.searchsorted(totals, draws, right=True).clamp_max(totals.size(1) - 1)


def split_words(sentence: str) -> list[str]:
    return _WORD.findall(sentence.lower())[:_MOST_READ]


class GeneratorVocabulary:
    """Every word of the training pairs, with its pretrained vector if there is a source."""

    def __init__(self, pairs: Iterable[Pair], pretrained_file: str | None = None) -> None:
        sentences = {sentence for pair in pairs for sentence in (pair.premise, pair.hypothesis)}
        words = sorted({word for sentence in sentences for word in split_words(sentence)})
        self.words = ["<padding>", "<unknown>", "<start>", "<end>", *words]
        self.ids = {word: index for index, word in enumerate(self.words)}
        self._pretrained_file = pretrained_file

    @cached_property
    def vectors(self) -> torch.Tensor | None:
        if self._pretrained_file is None:
            return None
        words, found = read_vectors(self._pretrained_file, wanted=self.ids, limit=0)
        table = np.random.default_rng(0).normal(0, 0.4, (len(self.words), found.shape[1]))
        table[[self.ids[word] for word in words]] = found
        return torch.from_numpy(table).float()


class LstmSeq2Seq(Seq2Seq):
    """An LSTM encoder and decoder with attention (Luong et al. 2015).

    At each step it chooses among the words that the hypotheses of `pairs` repeat. With `copy`, the
    premise's positions are choices too, in the same softmax (Gu et al. 2016).
    """

    def __init__(
        self,
        vocabulary: GeneratorVocabulary,
        pairs: Sequence[Pair],
        hidden_dim: int,
        dropout: float,
        copy: bool,
    ) -> None:
        super().__init__()
        self._words, self._ids = vocabulary.words, vocabulary.ids
        counts = Counter(word for pair in pairs for word in self.ids(pair.hypothesis)[:-1])
        targets = sorted(word for word, count in counts.items() if count > 1)
        self.register_buffer("targets", torch.tensor([UNKNOWN, END, *targets]))
        if vocabulary.vectors is None:
            self.embedding = torch.nn.Embedding(len(self._words), hidden_dim // 2)
        else:
            self.embedding = torch.nn.Embedding.from_pretrained(vocabulary.vectors)
        self.dropout = ByteDropout(dropout)
        self.encoder = torch.nn.LSTM(self.embedding.embedding_dim, hidden_dim, batch_first=True)
        self.decoder = torch.nn.LSTM(self.embedding.embedding_dim, hidden_dim, batch_first=True)
        self.query = torch.nn.Linear(hidden_dim, hidden_dim, bias=False)
        self.combine = torch.nn.Linear(2 * hidden_dim, hidden_dim)
        self.write = torch.nn.Linear(hidden_dim, len(self.targets))
        self.copy = torch.nn.Linear(hidden_dim, hidden_dim) if copy else None

    def ids(self, sentence: str) -> list[int]:
        return [*(self._ids.get(word, UNKNOWN) for word in split_words(sentence)), END]

    def text(self, ids: Sequence[int]) -> str:
        text = _LOOSE_PUNCTUATION.sub("", " ".join(self._words[i] for i in ids if i > END))
        return text[:1].upper() + text[1:]

    def log_likelihoods(
        self, premises: torch.Tensor, hypotheses: torch.Tensor, temperature: float | None = None
    ) -> torch.Tensor:
        memory, state = self._read(premises)
        previous = torch.cat([torch.full_like(hypotheses[:, :1], START), hypotheses[:, :-1]], 1)
        written = hypotheses != PADDING
        rows = written.nonzero()[:, 0]
        # Shape of each: (words written, choices)
        scores, _ = self._scores(previous, state, memory, premises, written)
        choices = self._choices(premises)[rows]
        if temperature is not None:
            scores = scores.masked_fill(choices == UNKNOWN, _NEVER) / temperature
        right = choices == hypotheses[written].unsqueeze(1)
        right[:, 0] |= ~right.any(1)
        per_word = (scores.softmax(1) * right).sum(1).clamp_min(1e-20).log()
        return per_word.new_zeros(len(premises)).index_add_(0, rows, per_word)

    def stepper(self, premises: torch.Tensor, temperature: float) -> Step:
        (memory, state), choices = self._read(premises), self._choices(premises)
        unknown = choices == UNKNOWN

        def step(word: torch.Tensor) -> torch.Tensor:
            nonlocal state
            scores, state = self._scores(word, state, memory, premises, np.s_[:, 0])
            return choices.gather(1, choose(scores.masked_fill(unknown, _NEVER), temperature))

        return step

    def _read(self, premises: torch.Tensor) -> tuple[torch.Tensor, _State]:
        # Padding comes last, so it cannot reach the states of real words.
        memory, _ = self.encoder(self.dropout(self.embedding(premises)))
        summary = memory[premises == END].unsqueeze(0)
        return memory, (summary, torch.zeros_like(summary))

    def _scores(
        self,
        previous: torch.Tensor,
        state: _State,
        memory: torch.Tensor,
        premises: torch.Tensor,
        wanted: torch.Tensor | tuple,
    ) -> tuple[torch.Tensor, _State]:
        """For the word after each of `previous[wanted]`."""
        padding = (premises == PADDING).unsqueeze(1)
        outputs, state = self.decoder(self.dropout(self.embedding(previous)), state)
        attention = (self.query(outputs) @ memory.mT).masked_fill(padding, _NEVER).softmax(2)
        outputs = self.dropout(self.combine(torch.cat([outputs, attention @ memory], 2)).tanh())
        scores = self.write(outputs[wanted])
        if self.copy is not None:
            copying = (self.copy(outputs) @ memory.mT).masked_fill(padding, _NEVER)
            scores = torch.cat([scores, copying[wanted]], 1)
        return scores, state

    def _choices(self, premises: torch.Tensor) -> torch.Tensor:
        """The word that each choice writes. Shape: (batch, choices)"""
        targets = self.targets.expand(len(premises), -1)
        return targets if self.copy is None else torch.cat([targets, premises], 1)
