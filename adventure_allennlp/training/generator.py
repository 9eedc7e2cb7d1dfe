"""One class's generator: a seq2seq network with its own optimiser, speaking text."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any, NamedTuple, Optional

import torch
from allennlp.common import FromParams
from more_itertools import chunked

from adventure_allennlp.errors import InputError
from adventure_allennlp.models.modules.layers import ByteDropout
from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.training.generator_output import adds_nothing, bare_words, is_degenerate
from adventure_allennlp.training.generator_vocabulary import GeneratorVocabulary
from adventure_allennlp.training.label_check import LabelCheck, Outcome
from adventure_allennlp.training.seq2seq import Seq2Seq
from adventure_allennlp.training.transformer_seq2seq import (
    TransformerSeq2Seq,
    TransformerVocabulary,
    load_transformer,
)
from adventure_allennlp.training.workers import step_together, worker_and_count

_BATCH_SIZE = 32
_MAX_WORDS = 30
_LSTM_RATE, _TRANSFORMER_RATE = 0.003, 0.0005


class Writing(NamedTuple):
    """The sentences that a generator answers for. Under a check a premise may have several."""

    premises: torch.Tensor
    hypotheses: torch.Tensor
    # None for a sentence that is not used.
    pairs: list[Pair | None]
    # None for a sentence that was not checked.
    outcomes: list[Outcome | None]
    # How many premises got no pair.
    dropped: int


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
        learning_rate: Optional[float] = None,
        warm_up_passes: int = 0,
        passes: int = 1,
        model_name: Optional[str] = None,
        bfloat16: bool = False,
        stock: int = 0,
    ) -> None:
        if temperature < 0:
            raise InputError(f"A generator's `temperature` is {temperature}. Give 0 or more.")
        if attempts < 1:
            raise InputError(f"A generator's `attempts` is {attempts}. Give 1 or more.")
        if stock < 0:
            raise InputError(f"A generator's `stock` is {stock}. Give 0 or more.")
        self.label = label
        self.name = f"seq2seq_{label}"
        self._all_pairs = pairs
        self._pairs = [pair for pair in pairs if pair.label == label]
        self._device = device
        self._temperature = temperature
        self._drop_degenerate = drop_degenerate
        self._attempts = attempts
        self._warm_up_passes = warm_up_passes
        self._passes = passes
        self.stock_size = stock
        self._stock: list[list[Pair | None]] = []

        network: Seq2Seq | TransformerSeq2Seq
        self._vocabulary: GeneratorVocabulary | TransformerVocabulary = vocabulary
        if model_name is None:
            network = _lstm(self._pairs, vocabulary, hidden_dim, dropout, copy)
        else:
            network, self._vocabulary = load_transformer(model_name, bfloat16)
        if learning_rate is None:
            learning_rate = _LSTM_RATE if model_name is None else _TRANSFORMER_RATE
        self.network = network.eval().to(device)
        self._learned = [name for name, p in network.named_parameters() if p.requires_grad]
        shared = {id(p): p for p in network.parameters() if not p.requires_grad}
        self._pretrained = deepcopy(network, shared).requires_grad_(False).to(device)
        trainable = map(network.get_parameter, self._learned)
        self.optimizer = torch.optim.Adam(trainable, lr=learning_rate, fused=True)

    def warm_up(self, rng: random.Random) -> None:
        """Learn to write from the pairs of every label: one label's are too few for that."""
        self._fit(self._all_pairs, self._warm_up_passes, rng)

    def pretrain(self, rng: random.Random) -> None:
        """One pretraining epoch of maximum likelihood."""
        self._fit(self._pairs, self._passes, rng)
        self._load(self._pretrained, self._weights(self.network))

    def lay_in_stock(self, rng: random.Random) -> None:
        """Write ahead, since a large network is several times quicker on large batches."""
        distinct = list({pair.premise: pair for pair in self._all_pairs}.values())
        chosen = rng.sample(distinct, min(self.stock_size, len(distinct)))
        batches = chunked(sorted(chosen, key=lambda pair: len(pair.premise)), _BATCH_SIZE)
        pairs = [pair for batch in batches for pair in self._attempt(batch)[2]]
        self._stock = list(chunked(pairs, self._attempts))

    def likelihood_loss(self, pairs: Sequence[Pair]) -> torch.Tensor | None:
        """The mean negative log-likelihood of the real hypotheses of this label, if any."""
        return self._loss([pair for pair in pairs if pair.label == self.label])

    def write(self, originals: Sequence[Pair], check: LabelCheck | None = None) -> Writing:
        """At most one pair for each premise, from its attempts. A stock has its own premises."""
        if self._stock:
            picks = torch.randint(len(self._stock), [len(originals)]).tolist()
            pairs = [pair for pick in picks for pair in self._stock[pick]]
            premises = hypotheses = torch.empty(len(pairs), 0)  # Only REINFORCE reads these.
        else:
            premises, hypotheses, pairs = self._attempt(originals)
        outcomes: list[Outcome | None] = [None] * len(pairs)
        if check:
            sound = {row: pair for row, pair in enumerate(pairs) if pair}
            for row, checked in zip(sound, check.judge(list(sound.values())), strict=True):
                outcomes[row], pairs[row] = checked

        rows, used = [], set()
        for attempts in chunked(range(len(pairs)), self._attempts):
            if check:
                counted, best = _best_checked(attempts, outcomes)
            else:
                best = next((row for row in attempts if pairs[row]), None)
                counted = [attempts[-1] if best is None else best]
            rows += counted
            used.add(best)
        return Writing(
            premises[rows],
            hypotheses[rows],
            [pairs[row] if row in used else None for row in rows],
            [outcomes[row] for row in rows],
            len(originals) - len(used - {None}),
        )

    def log_likelihoods(self, writing: Writing) -> torch.Tensor:
        """Of each hypothesis, under the distribution that it was drawn from."""
        # cuDNN's LSTM has gradients only in training mode, but decoding used no dropout.
        for module in self.network.train().children():
            if isinstance(module, ByteDropout):
                module.eval()
        return self._log_likelihoods(self.network, writing)

    def pretrained_log_likelihoods(self, writing: Writing) -> torch.Tensor:
        """Likewise, but under the network as pretraining left it."""
        return self._log_likelihoods(self._pretrained, writing)

    def pretrained_weights(self) -> dict[str, torch.Tensor]:
        return self._weights(self._pretrained)

    def load_pretrained(self, weights: Mapping[str, torch.Tensor]) -> None:
        """Go back to the end of pretraining."""
        self._load(self._pretrained, weights)
        self._load(self.network, weights)

    def state_dict(self) -> dict[str, Any]:
        return {"network": self._weights(self.network), "optimizer": self.optimizer.state_dict()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self._load(self.network, state["network"])
        self.optimizer.load_state_dict(state["optimizer"])

    def _attempt(
        self, originals: Sequence[Pair]
    ) -> tuple[torch.Tensor, torch.Tensor, list[Pair | None]]:
        # One larger batch is quicker than a second round.
        premises = self._encode([pair.premise for pair in originals])
        premises = premises.repeat_interleave(self._attempts, 0)
        hypotheses = self.network.eval().decode(premises, self._temperature, _MAX_WORDS)
        pairs = [
            self._pair(originals[row // self._attempts], ids)
            for row, ids in enumerate(hypotheses.tolist())
        ]
        return premises, hypotheses, pairs

    def _weights(self, network: torch.nn.Module) -> dict[str, torch.Tensor]:
        """Those that learn. The rest come from the config."""
        return {name: network.get_parameter(name).detach() for name in self._learned}

    def _load(self, network: torch.nn.Module, weights: Mapping[str, torch.Tensor]) -> None:
        network.load_state_dict({name: weights[name] for name in self._learned}, strict=False)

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

    def _log_likelihoods(self, network: torch.nn.Module, writing: Writing) -> torch.Tensor:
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
            not self._vocabulary.is_finished(ids)
            or is_degenerate(words)
            or (self.label != Label.ENTAILMENT and adds_nothing(words, premise))
        ):
            return None
        return Pair(
            original.premise, hypothesis, self.label, line=original.line, rule=self.name, order=1
        )


def _lstm(
    pairs: Sequence[Pair],
    vocabulary: GeneratorVocabulary,
    hidden_dim: int,
    dropout: float,
    copy: bool,
) -> Seq2Seq:
    if vocabulary.vectors is None:
        embedding = torch.nn.Embedding(len(vocabulary), hidden_dim // 2)
    else:
        embedding = torch.nn.Embedding.from_pretrained(vocabulary.vectors)
    counts = Counter(word for pair in pairs for word in vocabulary.ids(pair.hypothesis))
    targets = sorted(word for word, count in counts.items() if count > 1)
    return Seq2Seq(embedding, targets, hidden_dim, dropout, copy)


def _best_checked(
    attempts: list[int], outcomes: Sequence[Outcome | None]
) -> tuple[list[int], int | None]:
    """The attempts that count, and the one to use.

    All count up to the first that is confirmed, or a later attempt would hide a refuted one.
    """
    for place, row in enumerate(attempts):
        if outcomes[row] == Outcome.CONFIRMED:
            return attempts[: place + 1], row
    return attempts, next((row for row in attempts if outcomes[row] == Outcome.SECONDED), None)
