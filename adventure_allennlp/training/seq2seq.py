"""The network that writes a hypothesis for a premise."""

from collections.abc import Sequence

import torch

from adventure_allennlp.models.modules.layers import ByteDropout
from adventure_allennlp.training.generator_vocabulary import END, PADDING, START, UNKNOWN

_NEVER = -1e9
_State = tuple[torch.Tensor, torch.Tensor]


def choose(scores: torch.Tensor, temperature: float) -> torch.Tensor:
    """A column for each row: sampled, or the best at temperature 0. Shape: (batch, 1)"""
    if not temperature:
        return scores.argmax(1, keepdim=True)
    # `torch.multinomial` would draw a random number for every column.
    totals = (scores / temperature).softmax(1).cumsum(1)
    draws = torch.rand_like(totals[:, :1]) * totals[:, -1:]
    return torch.searchsorted(totals, draws, right=True).clamp_max(totals.size(1) - 1)


class Seq2Seq(torch.nn.Module):
    """An LSTM encoder and decoder with attention (Luong et al. 2015).

    At each step it chooses among `targets`, the words that it can write. With `copy`, the
    premise's positions are choices too, in the same softmax (Gu et al. 2016).
    """

    def __init__(
        self,
        embedding: torch.nn.Embedding,
        targets: Sequence[int],
        hidden_dim: int,
        dropout: float,
        copy: bool,
    ) -> None:
        super().__init__()
        self.register_buffer("targets", torch.tensor([UNKNOWN, END, *targets]))
        self.embedding = embedding
        self.dropout = ByteDropout(dropout)
        self.encoder = torch.nn.LSTM(embedding.embedding_dim, hidden_dim, batch_first=True)
        self.decoder = torch.nn.LSTM(embedding.embedding_dim, hidden_dim, batch_first=True)
        self.query = torch.nn.Linear(hidden_dim, hidden_dim, bias=False)
        self.combine = torch.nn.Linear(2 * hidden_dim, hidden_dim)
        self.write = torch.nn.Linear(hidden_dim, len(self.targets))
        self.copy = torch.nn.Linear(hidden_dim, hidden_dim) if copy else None

    def log_likelihoods(
        self, premises: torch.Tensor, hypotheses: torch.Tensor, temperature: float | None = None
    ) -> torch.Tensor:
        """Each hypothesis's log-probability; with a `temperature`, as `decode` would draw it."""
        memory, state = self._encode(premises)
        previous = torch.cat([torch.full_like(hypotheses[:, :1], START), hypotheses[:, :-1]], 1)
        # Shape: (batch, hypothesis length, choices)
        scores, _ = self._scores(previous, state, memory, premises)
        if temperature is not None:
            scores = self._without_unknown(scores, premises) / temperature
        right = self._choices(premises).unsqueeze(1) == hypotheses.unsqueeze(2)
        right[:, :, 0] |= ~right.any(2)
        per_word = (scores.softmax(2) * right).sum(2).clamp_min(1e-20).log()
        return (per_word * (hypotheses != PADDING)).sum(1)

    @torch.no_grad()
    def decode(self, premises: torch.Tensor, temperature: float, max_words: int) -> torch.Tensor:
        """Padded hypotheses: sampled, or greedy at temperature 0."""
        memory, state = self._encode(premises)
        choices = self._choices(premises)
        word = torch.full_like(premises[:, :1], START)
        ended = torch.zeros_like(word, dtype=torch.bool)
        words: list[torch.Tensor] = []
        while len(words) < max_words and not ended.all():
            scores, state = self._scores(word, state, memory, premises)
            choice = choose(self._without_unknown(scores, premises).squeeze(1), temperature)
            word = choices.gather(1, choice).masked_fill(ended, PADDING)
            ended |= word == END
            words.append(word)
        return torch.cat(words, 1)

    def _encode(self, premises: torch.Tensor) -> tuple[torch.Tensor, _State]:
        # Padding comes last, so it cannot reach the states of real words.
        memory, _ = self.encoder(self.dropout(self.embedding(premises)))
        summary = memory[premises == END].unsqueeze(0)
        return memory, (summary, torch.zeros_like(summary))

    def _scores(
        self, previous: torch.Tensor, state: _State, memory: torch.Tensor, premises: torch.Tensor
    ) -> tuple[torch.Tensor, _State]:
        padding = (premises == PADDING).unsqueeze(1)
        outputs, state = self.decoder(self.dropout(self.embedding(previous)), state)
        attention = (self.query(outputs) @ memory.mT).masked_fill(padding, _NEVER).softmax(2)
        outputs = self.dropout(self.combine(torch.cat([outputs, attention @ memory], 2)).tanh())
        scores = self.write(outputs)
        if self.copy is not None:
            copying = (self.copy(outputs) @ memory.mT).masked_fill(padding, _NEVER)
            scores = torch.cat([scores, copying], 2)
        return scores, state

    def _choices(self, premises: torch.Tensor) -> torch.Tensor:
        """The word that each choice writes. Shape: (batch, choices)"""
        targets = self.targets.expand(len(premises), -1)
        return targets if self.copy is None else torch.cat([targets, premises], 1)

    def _without_unknown(self, scores: torch.Tensor, premises: torch.Tensor) -> torch.Tensor:
        return scores.masked_fill((self._choices(premises) == UNKNOWN).unsqueeze(1), _NEVER)
