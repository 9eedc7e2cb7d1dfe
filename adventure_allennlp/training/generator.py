"""One class's generator: a seq2seq network with its own optimiser, speaking text."""

import random
from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from typing import Any, NamedTuple

import torch
from allennlp.common import FromParams
from more_itertools import chunked

from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.training.generator_output import adds_nothing, bare_words, is_degenerate
from adventure_allennlp.training.generator_vocabulary import END, PADDING, GeneratorVocabulary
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
        attempts: int = 1,
        learning_rate: float = 0.003,
        warm_up_passes: int = 0,
        passes: int = 1,
    ) -> None:
        if temperature < 0:
            raise InputError(f"A generator's `temperature` is {temperature}. Give 0 or more.")
        if attempts < 1:
            raise InputError(f"A generator's `attempts` is {attempts}. Give 1 or more.")
        self.label = label
        self.name = f"seq2seq_{label}"
        self._all_pairs = pairs
        self._pairs = [pair for pair in pairs if pair.label == label]
        self._vocabulary = vocabulary
        self._device = device
        self._temperature = temperature
        self._drop_degenerate = drop_degenerate
        self._attempts = attempts
        self._warm_up_passes = warm_up_passes
        self._passes = passes

        if vocabulary.vectors is None:
            embedding = torch.nn.Embedding(len(vocabulary), hidden_dim // 2)
        else:
            embedding = torch.nn.Embedding.from_pretrained(vocabulary.vectors)
        counts = Counter(word for pair in self._pairs for word in vocabulary.ids(pair.hypothesis))
        targets = sorted(word for word, count in counts.items() if count > 1)
        network = Seq2Seq(embedding, targets, hidden_dim, dropout, copy).eval()
        self._pretrained = deepcopy(network).requires_grad_(False).to(device)
        self.network = network.to(device)
        trainable = [p for p in self.network.parameters() if p.requires_grad]
        self.optimizer = torch.optim.Adam(trainable, lr=learning_rate, fused=True)

    def warm_up(self, rng: random.Random) -> None:
        """Learn to write from the pairs of every label: one label's are too few for that."""
        self._fit(self._all_pairs, self._warm_up_passes, rng)

    def pretrain(self, rng: random.Random) -> None:
        """One pretraining epoch of maximum likelihood."""
        self._fit(self._pairs, self._passes, rng)
        self._pretrained.load_state_dict(self.network.state_dict())

    def likelihood_loss(self, pairs: Sequence[Pair]) -> torch.Tensor | None:
        """The mean negative log-likelihood of the real hypotheses of this label, if any."""
        return self._loss([pair for pair in pairs if pair.label == self.label])

    def write(self, originals: Sequence[Pair]) -> Writing:
        """For each premise, the first attempt that is not dropped, or else the last."""
        premises = self._encode([pair.premise for pair in originals])
        # One larger batch is quicker than a second round.
        repeated = premises.repeat_interleave(self._attempts, 0)
        hypotheses = self.network.eval().decode(repeated, self._temperature, _MAX_WORDS)
        sentences = hypotheses.tolist()
        rows, pairs = [], []
        for place, original in enumerate(originals):
            for row in range(place * self._attempts, (place + 1) * self._attempts):
                if pair := self._pair(original, sentences[row]):
                    break
            rows.append(row)
            pairs.append(pair)
        return Writing(premises, hypotheses[rows], pairs)

    def log_likelihoods(self, writing: Writing) -> torch.Tensor:
        """Of each hypothesis, under the distribution that it was drawn from."""
        # cuDNN's LSTM has gradients only in training mode, but decoding used no dropout.
        self.network.train().dropout.eval()
        return self._log_likelihoods(self.network, writing)

    def pretrained_log_likelihoods(self, writing: Writing) -> torch.Tensor:
        """Likewise, but under the network as pretraining left it."""
        return self._log_likelihoods(self._pretrained, writing)

    def state_dict(self) -> dict[str, Any]:
        return {
            "network": self.network.state_dict(),
            "pretrained": self._pretrained.state_dict(),
            "optimizer": self.optimizer.state_dict(),
        }

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self.network.load_state_dict(state["network"])
        self._pretrained.load_state_dict(state["pretrained"])
        self.optimizer.load_state_dict(state["optimizer"])

    def _fit(self, pairs: Sequence[Pair], passes: int, rng: random.Random) -> None:
        """Workers share out each batch."""
        worker, workers = worker_and_count()
        for _ in range(passes):
            # Premises of like length waste less on padding.
            ordered = sorted(pairs, key=lambda pair: len(pair.premise) * rng.uniform(1, 1.5))
            batches = list(chunked(ordered, _BATCH_SIZE))
            rng.shuffle(batches)
            for batch in batches:
                step_together(self.optimizer, self._loss(batch[worker::workers]))

    def _loss(self, pairs: Sequence[Pair]) -> torch.Tensor | None:
        if not pairs:
            return None
        premises = self._encode([pair.premise for pair in pairs])
        hypotheses = self._encode([pair.hypothesis for pair in pairs])
        return -self.network.train().log_likelihoods(premises, hypotheses).mean()

    def _log_likelihoods(self, network: Seq2Seq, writing: Writing) -> torch.Tensor:
        temperature = self._temperature or 1.0
        return network.log_likelihoods(writing.premises, writing.hypotheses, temperature)

    def _encode(self, sentences: Sequence[str]) -> torch.Tensor:
        return self._vocabulary.encode(sentences).to(self._device)

    def _pair(self, original: Pair, ids: list[int]) -> Pair | None:
        hypothesis = self._vocabulary.decode(ids)
        words, premise = bare_words(hypothesis), bare_words(original.premise)
        if not words or words == premise:
            return None
        if self._drop_degenerate and (
            ids[-1] not in (END, PADDING)
            or is_degenerate(words)
            or (self.label != Label.ENTAILMENT and adds_nothing(words, premise))
        ):
            return None
        return Pair(
            original.premise, hypothesis, self.label, line=original.line, rule=self.name, order=1
        )
