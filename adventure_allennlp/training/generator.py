"""One class's generator: a seq2seq network with its own optimiser, speaking text."""

import random
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from allennlp.common import FromParams
from more_itertools import chunked

from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.training.generator_vocabulary import (
    END,
    PADDING,
    GeneratorVocabulary,
    split_words,
)
from adventure_allennlp.training.seq2seq import Seq2Seq
from adventure_allennlp.training.workers import step_together, worker_and_count

_BATCH_SIZE = 32
_MAX_WORDS = 30


class Writing(NamedTuple):
    """What a generator wrote for some premises. `pairs` has None for output that was dropped."""

    premises: torch.Tensor
    hypotheses: torch.Tensor
    pairs: list[Pair | None]


class Generator(FromParams):
    """Writes hypotheses of one label. docs/reference.md lists the options."""

    def __init__(
        self,
        label: Label,
        pairs: list[Pair],
        vocabulary: GeneratorVocabulary,
        device: torch.device,
        hidden_dim: int = 200,
        dropout: float = 0.2,
        copy: bool = False,
        temperature: float = 0.0,
        drop_degenerate: bool = False,
        learning_rate: float = 0.003,
        passes: int = 1,
    ) -> None:
        if temperature < 0:
            raise InputError(f"A generator's `temperature` is {temperature}. Give 0 or more.")
        self.label = label
        self.name = f"seq2seq_{label}"
        self._pairs = [pair for pair in pairs if pair.label == label]
        self._vocabulary = vocabulary
        self._device = device
        self._temperature = temperature
        self._drop_degenerate = drop_degenerate
        self._passes = passes

        if vocabulary.vectors is None:
            embedding = torch.nn.Embedding(len(vocabulary), hidden_dim // 2)
        else:
            embedding = torch.nn.Embedding.from_pretrained(vocabulary.vectors)
        counts = Counter(word for pair in self._pairs for word in vocabulary.ids(pair.hypothesis))
        targets = sorted(word for word, count in counts.items() if count > 1)
        self.network = Seq2Seq(embedding, targets, hidden_dim, dropout, copy).to(device).eval()
        trainable = [p for p in self.network.parameters() if p.requires_grad]
        self.optimizer = torch.optim.Adam(trainable, lr=learning_rate, fused=True)

    def pretrain(self, rng: random.Random) -> None:
        """One pretraining epoch of maximum likelihood. Workers share out each batch."""
        worker, workers = worker_and_count()
        for _ in range(self._passes):
            # Premises of like length waste less on padding.
            ordered = sorted(self._pairs, key=lambda pair: len(pair.premise) * rng.uniform(1, 1.5))
            batches = list(chunked(ordered, _BATCH_SIZE))
            rng.shuffle(batches)
            for batch in batches:
                step_together(self.optimizer, self.likelihood_loss(batch[worker::workers]))

    def likelihood_loss(self, pairs: Sequence[Pair]) -> torch.Tensor | None:
        """The mean negative log-likelihood of the real hypotheses of this label, if any."""
        if not (own := [pair for pair in pairs if pair.label == self.label]):
            return None
        premises = self._encode([pair.premise for pair in own])
        hypotheses = self._encode([pair.hypothesis for pair in own])
        return -self.network.train().log_likelihoods(premises, hypotheses).mean()

    def write(self, originals: Sequence[Pair]) -> Writing:
        premises = self._encode([pair.premise for pair in originals])
        hypotheses = self.network.eval().decode(premises, self._temperature, _MAX_WORDS)
        pairs = [self._pair(*row) for row in zip(originals, hypotheses.tolist(), strict=True)]
        return Writing(premises, hypotheses, pairs)

    def log_likelihoods(self, writing: Writing) -> torch.Tensor:
        """Of each hypothesis, under the distribution that it was drawn from."""
        # cuDNN's LSTM has gradients only in training mode, but decoding used no dropout.
        self.network.train().dropout.eval()
        temperature = self._temperature or 1.0
        return self.network.log_likelihoods(writing.premises, writing.hypotheses, temperature)

    def state_dict(self) -> dict[str, Any]:
        return {"network": self.network.state_dict(), "optimizer": self.optimizer.state_dict()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.network.load_state_dict(state["network"])
        self.optimizer.load_state_dict(state["optimizer"])

    def _encode(self, sentences: Sequence[str]) -> torch.Tensor:
        return self._vocabulary.encode(sentences).to(self._device)

    def _pair(self, original: Pair, ids: list[int]) -> Pair | None:
        hypothesis = self._vocabulary.decode(ids)
        words = _bare_words(hypothesis)
        if not words or words == _bare_words(original.premise):
            return None
        if self._drop_degenerate and (ids[-1] not in (END, PADDING) or _is_degenerate(words)):
            return None
        return Pair(
            original.premise, hypothesis, self.label, line=original.line, rule=self.name, order=1
        )


def _bare_words(sentence: str) -> list[str]:
    return [word for word in split_words(sentence) if word[0].isalnum()]


def _is_degenerate(words: list[str]) -> bool:
    """Too short to claim anything, or stuck in a loop."""
    triples = list(zip(words, words[1:], words[2:], strict=False))
    stutters = any(a == b or b == c for a, b, c in triples)
    return not triples or stutters or len(set(triples)) < len(triples)
