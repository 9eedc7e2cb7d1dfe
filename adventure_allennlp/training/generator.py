"""One class's generator: a seq2seq network with its own optimiser, speaking text."""

import logging
import random
from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

import torch
from more_itertools import chunked
from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveInt

from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.training.generator_output import is_useless
from adventure_allennlp.training.label_check import LabelCheck, Outcome
from adventure_allennlp.training.options import Options
from adventure_allennlp.training.seq2seq import GeneratorVocabulary, LstmSeq2Seq, Seq2Seq
from adventure_allennlp.training.transformer_seq2seq import TransformerSeq2Seq
from adventure_allennlp.training.workers import step_together, worker_and_count

logger = logging.getLogger(__name__)

_BATCH_SIZE = 32
_LSTM_RATE, _TRANSFORMER_RATE = 0.003, 0.0005


class GeneratorOptions(Options):
    """One of the callback's `generators`: LSTMs, which may `copy` words, or else `model_name`.

    It samples `attempts` sentences at `temperature` (0 is greedy). `drop_degenerate` drops those
    that are unfinished, repeat themselves, or add no word and do not entail. Pretraining makes
    `warm_up_passes` over all labels, then `passes` an epoch over its own, at `learning_rate`
    (0.003, or 0.0005 with `model_name`). With `stock`, it then writes once, for that many premises:
    quicker, but with no `reinforce`. `bfloat16` is far slower on a processor that lacks it.
    """

    hidden_dim: PositiveInt = 200
    dropout: float = 0.2
    copies: bool = Field(False, alias="copy")  # `copy` is also a name of pydantic's.
    temperature: NonNegativeFloat = 0.0
    drop_degenerate: bool = False
    attempts: PositiveInt = 1
    learning_rate: NonNegativeFloat | None = None
    warm_up_passes: NonNegativeInt = 0
    passes: NonNegativeInt = 1
    model_name: str | None = None
    bfloat16: bool = False
    stock: NonNegativeInt = 0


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


class Generator:
    """Writes hypotheses of one label. `pretrained` is its network as pretraining left it."""

    def __init__(
        self,
        label: Label,
        pairs: list[Pair],
        vocabulary: GeneratorVocabulary,
        device: torch.device,
        options: GeneratorOptions,
    ) -> None:
        self.label, self.name, self.options = label, f"seq2seq_{label}", options
        self._stock: list[list[Pair | None]] = []
        network: Seq2Seq
        if options.model_name is None:
            own = [pair for pair in pairs if pair.label == label]
            sizes = options.hidden_dim, options.dropout, options.copies
            network, rate = LstmSeq2Seq(vocabulary, own, *sizes), _LSTM_RATE
        else:
            network = TransformerSeq2Seq(options.model_name, options.bfloat16)
            rate = _TRANSFORMER_RATE
        self.network = network.eval().to(device)
        self._pairs = [pair for pair in pairs if network.fits(pair.premise, pair.hypothesis)]
        if too_long := len(pairs) - len(self._pairs):
            logger.warning(
                "%d pairs are too long for %s, which leaves them out.", too_long, self.name
            )
        self._learned = [name for name, p in network.named_parameters() if p.requires_grad]
        shared = {id(p): p for p in network.parameters() if not p.requires_grad}
        self.pretrained = deepcopy(network, shared).requires_grad_(False).to(device)
        rate = rate if options.learning_rate is None else options.learning_rate
        self.optimizer = torch.optim.Adam(
            map(network.get_parameter, self._learned), rate, fused=True
        )

    def warm_up(self, rng: random.Random) -> None:
        """Learn to write from the pairs of every label: one label's are too few for that."""
        self._fit(self._pairs, self.options.warm_up_passes, rng)

    def pretrain(self, rng: random.Random) -> None:
        """One pretraining epoch of maximum likelihood."""
        self._fit(self._own(self._pairs), self.options.passes, rng)
        self.load_pretrained(self.weights(self.network))

    def lay_in_stock(self, rng: random.Random) -> None:
        """Write ahead, since a large network is several times quicker on large batches."""
        distinct = list({pair.premise: pair for pair in self._pairs}.values())
        chosen = rng.sample(distinct, min(self.options.stock, len(distinct)))
        batches = chunked(sorted(chosen, key=lambda pair: len(pair.premise)), _BATCH_SIZE)
        pairs = [pair for batch in batches for pair in self._attempt(batch)[2]]
        self._stock = list(chunked(pairs, self.options.attempts))

    def likelihood_loss(self, pairs: Sequence[Pair]) -> torch.Tensor | None:
        """The mean negative log-likelihood of the real hypotheses of this label, if any."""
        return self._loss(self._own(pairs))

    def write(self, originals: Sequence[Pair], check: LabelCheck | None = None) -> Writing:
        """At most one pair for each premise, from its attempts. A stock has its own premises."""
        if self._stock:
            picks = torch.randint(len(self._stock), [len(originals)]).tolist()
            pairs = [pair for pick in picks for pair in self._stock[pick]]
            premises = hypotheses = torch.empty(len(pairs), 0)  # Only REINFORCE reads these.
        else:
            premises, hypotheses, pairs = self._attempt(originals)
        pairs, outcomes = check.judge(pairs) if check else (pairs, [None] * len(pairs))

        rows, used = [], set()
        for attempts in chunked(range(len(pairs)), self.options.attempts):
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

    def log_likelihoods(self, writing: Writing, *, pretrained: bool = False) -> torch.Tensor:
        """Of each hypothesis, under the distribution that it was drawn from, or `pretrained`'s."""
        # cuDNN's LSTM has gradients only in training mode, but decoding used no dropout.
        for module in self.network.eval().children():
            module.training = isinstance(module, torch.nn.LSTM)
        network = self.pretrained if pretrained else self.network
        temperature = self.options.temperature or 1.0
        return network.log_likelihoods(writing.premises, writing.hypotheses, temperature)

    def weights(self, network: Seq2Seq) -> dict[str, torch.Tensor]:
        """Those that learn. The rest come from the config."""
        return {name: network.get_parameter(name).detach() for name in self._learned}

    def load_pretrained(self, weights: Mapping[str, torch.Tensor]) -> None:
        """Go back to the end of pretraining."""
        self._load(self.pretrained, weights)
        self._load(self.network, weights)

    def state_dict(self) -> dict[str, Any]:
        return {"network": self.weights(self.network), "optimizer": self.optimizer.state_dict()}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        self._load(self.network, state["network"])
        self.optimizer.load_state_dict(state["optimizer"])

    def _own(self, pairs: Sequence[Pair]) -> list[Pair]:
        own = (pair for pair in pairs if pair.label == self.label)
        return [pair for pair in own if self.network.fits(pair.premise, pair.hypothesis)]

    def _load(self, network: Seq2Seq, weights: Mapping[str, torch.Tensor]) -> None:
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
        premises = self.network.encode(pair.premise for pair in pairs)
        hypotheses = self.network.encode(pair.hypothesis for pair in pairs)
        return -self.network.train().log_likelihoods(premises, hypotheses).mean()

    def _attempt(
        self, originals: Sequence[Pair]
    ) -> tuple[torch.Tensor, torch.Tensor, list[Pair | None]]:
        # One larger batch is quicker than a second round.
        originals = [pair for pair in originals for _ in range(self.options.attempts)]
        premises = self.network.encode(pair.premise for pair in originals)
        hypotheses = self.network.eval().decode(premises, self.options.temperature)
        return premises, hypotheses, list(map(self._pair, originals, hypotheses.tolist()))

    def _pair(self, original: Pair, ids: list[int]) -> Pair | None:
        if not self.network.fits(original.premise):  # What it did not read may decide the label.
            return None
        hypothesis, strict = self.network.text(ids), self.options.drop_degenerate
        pair = Pair(
            original.premise, hypothesis, self.label, original.line, rule=self.name, order=1
        )
        return (
            None if (strict and self.network.end not in ids) or is_useless(pair, strict) else pair
        )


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
