"""A Hugging Face classifier, made ready to be trained on pairs under either trainer."""

import time
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import torch
from torch.nn import functional
from torch.utils.checkpoint import checkpoint as recomputed

from adventure_allennlp.classifiers.checkpoint import Checkpoint
from adventure_allennlp.classifiers.transformer import batches
from adventure_allennlp.pairs import Pair

_TOKENS_AT_ONCE = 1024
# A step has few pairs, and more calls would cost more than this much padding does.
_MOST_PADDING = 0.2
# Activations are kept for this much of a batch, and the rest are worked out again when needed.
_TOKENS_KEPT = 2048
_WORTHWHILE_GAIN = 1.3
# Softens a claim's log-odds, so that one which is only just right still teaches.
_TEMPERATURE = 2


class Student(torch.nn.Module):
    """Gives the logits of pairs. The embeddings and `frozen_share` of the layers are frozen.

    Dropout is off: a pair that is held to the source's answer then has no loss until that moves.
    """

    def __init__(self, checkpoint: Checkpoint, frozen_share: float, bfloat16: bool = False) -> None:
        super().__init__()
        self.checkpoint, self.bfloat16 = checkpoint, bfloat16
        self.network = checkpoint.load_model()
        _freeze(self.network, frozen_share)
        if type(self.network).__name__ == "DebertaV2ForSequenceClassification":
            _trim_deberta(self.network.deberta.encoder)

    def train(self, mode: bool = True) -> "Student":
        return self

    def forward(self, pairs: Sequence[Pair]) -> torch.Tensor:
        device, room = self.network.device, _TOKENS_KEPT
        places, logits = [], []
        with torch.autocast(device.type, torch.bfloat16, enabled=self.bfloat16):
            for chosen, batch in batches(self.checkpoint, pairs, _TOKENS_AT_ONCE, _MOST_PADDING):
                inputs = {name: torch.from_numpy(rows).to(device) for name, rows in batch.items()}
                run = self.network
                if batch["input_ids"].size <= room:
                    room -= batch["input_ids"].size
                elif torch.is_grad_enabled():
                    run = partial(recomputed, self.network, use_reentrant=False)
                logits.append(run(**inputs, return_dict=True).logits.float())
                places += chosen
        return torch.cat(logits)[torch.tensor(places, device=device).argsort()]

    def trained_weights(self) -> dict[str, torch.Tensor]:
        """The parameters that are not frozen, under the Hugging Face model's names for them."""
        return {n: p.detach().cpu() for n, p in self.network.named_parameters() if p.requires_grad}


def target_losses(logits: torch.Tensor, targets: Any) -> torch.Tensor:
    """For each pair, the KL divergence from its target probabilities."""
    targets = logits.new_tensor(targets)
    return functional.kl_div(logits.log_softmax(-1), targets, reduction="none").sum(-1)


def support_losses(
    groups: Sequence[torch.Tensor], supports: Sequence[float], entailment: int
) -> torch.Tensor:
    """For groups of claims' logits, each supported with some chance. The weakest claim decides."""
    others = [n for n in range(groups[0].shape[1]) if n != entailment]
    odds = torch.stack([(g[:, entailment] - g[:, others].logsumexp(1)).min() for g in groups])
    return functional.binary_cross_entropy_with_logits(
        odds / _TEMPERATURE, odds.new_tensor(supports), reduction="none"
    )


def gains_from_bfloat16(device: torch.device) -> bool:
    """On a CPU, whether a layer's matrix product is really quicker in it."""
    if device.type != "cpu":
        return device.type == "cuda" and torch.cuda.get_device_capability(device) >= (8, 0)
    if not torch.cpu._is_avx512_bf16_supported():
        return False

    def seconds(kind: torch.dtype) -> float:
        matrix = torch.ones(512, 512, dtype=kind)
        start = time.perf_counter()
        matrix @ matrix
        return time.perf_counter() - start

    full, half = (min(seconds(kind) for _ in range(10)) for kind in (torch.float, torch.bfloat16))
    return full > _WORTHWHILE_GAIN * half


def _freeze(network: Any, share: float) -> None:
    """Leave only the head, and the upper layers of each stack, to be trained."""
    body = network.base_model
    stacks = list(_stacks(body))
    body.requires_grad_(not stacks)
    for stack in stacks:
        stack[int(share * len(stack)) :].requires_grad_(True)
    if isinstance(pooler := getattr(body, "pooler", None), torch.nn.Module):
        pooler.requires_grad_(True)
    network.get_input_embeddings().requires_grad_(False)


def _stacks(module: torch.nn.Module) -> Iterator[torch.nn.ModuleList]:
    for child in module.children():
        yield from [child] if isinstance(child, torch.nn.ModuleList) else _stacks(child)


def _trim_deberta(encoder: Any) -> None:
    """What `classifiers/deberta.py` leaves out, for weights that change. No gradient differs."""
    for layer in encoder.layer if encoder.relative_attention else ():
        attention = layer.attention.self
        narrow = partial(_keep_reached_positions, attention.pos_ebd_size)
        attention.register_forward_pre_hook(narrow, with_kwargs=True)
    if len(encoder.layer) > 1:
        encoder.layer[-1].attention.register_forward_hook(_keep_first_token)


def _keep_reached_positions(span: int, attention: Any, args: tuple, kwargs: dict) -> tuple:
    reach = attention.pos_ebd_size = min(span, int(kwargs["relative_pos"].abs().max()) + 1)
    return args, kwargs | {"rel_embeddings": kwargs["rel_embeddings"][span - reach : span + reach]}


def _keep_first_token(_module: Any, _inputs: tuple, output: tuple) -> tuple:
    return output[0][:, :1], *output[1:]
