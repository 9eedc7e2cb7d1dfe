"""A Hugging Face sequence classifier, with its own head, as the discriminator."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, Dict, List, Optional, Union

import torch
from allennlp.data import Vocabulary
from allennlp.models import Model
from torch.nn import functional
from torch.utils.checkpoint import checkpoint as recomputed

from adventure_allennlp.classifiers.checkpoint import Checkpoint
from adventure_allennlp.classifiers.transformer import TransformerClassifier, batches, torch_logits
from adventure_allennlp.errors import InputError
from adventure_allennlp.models.modules.deberta import trim_for_training
from adventure_allennlp.models.pair_classifier import PairClassifier
from adventure_allennlp.pairs import Pair

_TOKENS_AT_ONCE = 1024
# A step has few pairs, and more calls would cost more than this much padding does.
_MOST_PADDING = 0.2
# Activations are kept for this much of a batch, and the rest are worked out again when needed.
_TOKENS_KEPT = 2048


@Model.register("hugging_face")
class HuggingFaceClassifier(PairClassifier):
    """Fine-tunes a trained classifier. It fills the vocabulary with its labels, in their order.

    A pair with `targets` is trained towards those probabilities, and any other towards its label.
    Registered as `hugging_face`, for the `nli_text` reader; docs/harden.md lists the options.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        model_name: str,
        model_labels: Optional[Union[List[str], Dict[str, str]]] = None,
        frozen_share: float = 0.5,
        target_weight: float = 1.0,
        dropout: bool = False,
        bfloat16: bool = False,
        **kwargs: Any,
    ) -> None:
        if not 0 <= frozen_share <= 1:
            raise InputError(f"`frozen_share` is {frozen_share}. Give a number from 0 to 1.")
        checkpoint = Checkpoint(model_name)
        network = checkpoint.load_model()
        scorer = partial(torch_logits, network)
        labels = list(map(str, TransformerClassifier(checkpoint, scorer, model_labels).labels))
        vocab.add_tokens_to_namespace(labels, "labels")
        if list(vocab.get_token_to_index_vocabulary("labels")) != labels:
            raise InputError(
                f"The vocabulary's labels are not those of {model_name}, {', '.join(labels)}. "
                'Set "vocabulary": {"type": "empty"}.'
            )
        super().__init__(vocab, **kwargs)
        self.network = network
        self._checkpoint, self._labels = checkpoint, labels
        self._target_weight, self._dropout, self._bfloat16 = target_weight, dropout, bfloat16
        _freeze(self.network, frozen_share)
        trim_for_training(self.network)

    def train(self, mode: bool = True) -> "HuggingFaceClassifier":
        super().train(mode)
        self.network.train(mode and self._dropout)
        return self

    def logits(
        self,
        premise: Sequence[str] = (),
        hypothesis: Sequence[str] = (),
        targets: object = None,
        scored: torch.Tensor | None = None,
    ) -> torch.Tensor:
        """`scored` is for `forward`, which has the logits already."""
        return self._read(premise, hypothesis)[0] if scored is None else scored

    def forward(  # type: ignore[override]
        self,
        premise: Sequence[str],
        hypothesis: Sequence[str],
        targets: Sequence[Mapping[str, float]],
        label: Optional[torch.Tensor] = None,
    ) -> Dict[str, torch.Tensor]:
        logits, is_whole = self._read(premise, hypothesis)
        output = super().forward(label, scored=logits)
        if label is not None and self.training:
            # Shape: (batch, labels)
            soft = logits.new_tensor([[row.get(n, 0) for n in self._labels] for row in targets])
            is_soft = soft.sum(-1) > 0
            on_labels = functional.cross_entropy(
                logits, label, reduction="none", label_smoothing=self._label_smoothing
            )
            on_targets = functional.kl_div(logits.log_softmax(-1), soft, reduction="none").sum(-1)
            losses = torch.where(is_soft, self._target_weight * on_targets, on_labels)
            # What was cut off may be the very edit that the label rests on.
            output["loss"] = (losses * is_whole).mean()
        return output

    def trained_weights(self) -> dict[str, torch.Tensor]:
        """The parameters that are not frozen, under the Hugging Face model's names for them."""
        return {n: p.detach().cpu() for n, p in self.network.named_parameters() if p.requires_grad}

    def _read(
        self, premises: Sequence[str], hypotheses: Sequence[str]
    ) -> tuple[torch.Tensor, torch.Tensor]:
        """The logits, and whether each pair left room in the window. Like lengths go together."""
        pairs, device = list(map(Pair, premises, hypotheses)), self.network.device
        places, logits, is_whole = [], [], []
        room = _TOKENS_KEPT
        with torch.autocast(device.type, torch.bfloat16, enabled=self._bfloat16):
            for chosen, batch in batches(self._checkpoint, pairs, _TOKENS_AT_ONCE, _MOST_PADDING):
                inputs = {name: torch.from_numpy(rows).to(device) for name, rows in batch.items()}
                mask = inputs.get("attention_mask", torch.ones_like(inputs["input_ids"]))
                places += chosen
                run = self.network
                if mask.numel() <= room:
                    room -= mask.numel()
                elif torch.is_grad_enabled():
                    run = partial(recomputed, self.network, use_reentrant=False)
                logits.append(run(**inputs, return_dict=True).logits.float())
                is_whole.append(mask.sum(-1) < self._checkpoint.window)
        order = torch.tensor(places, device=device).argsort()
        return torch.cat(logits)[order], torch.cat(is_whole)[order]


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
