"""A Hugging Face sequence classifier, with its own head, as the discriminator."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any, Dict, List, Optional, Union

import torch
from allennlp.data import Vocabulary
from allennlp.models import Model

from adventure_allennlp.classifiers import load_classifier
from adventure_allennlp.classifiers.checkpoint import Checkpoint
from adventure_allennlp.errors import InputError
from adventure_allennlp.harden.student import Student, target_losses
from adventure_allennlp.models.pair_classifier import PairClassifier, pair_losses
from adventure_allennlp.pairs import Pair

logger = logging.getLogger(__name__)


@Model.register("hugging_face")
class HuggingFaceClassifier(PairClassifier):
    """Fine-tunes a trained classifier. It fills the vocabulary with its labels, in their order.

    A pair with `targets` is trained towards those probabilities, and any other towards its label.
    Registered as `hugging_face`, for the `nli_text` reader and an `empty` vocabulary.
    `target_weight` weighs the pairs with `targets`. `frozen_share` of the layers is not trained,
    and `dropout` turns the model's own on. A pair that it cannot read whole counts as `too_long`.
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
        labels = list(map(str, load_classifier(model_name, labels=model_labels).labels))
        vocab.add_tokens_to_namespace(labels, "labels")
        if list(vocab.get_token_to_index_vocabulary("labels")) != labels:
            raise InputError(
                f"The vocabulary's labels are not those of {model_name}, {', '.join(labels)}. "
                'Set "vocabulary": {"type": "empty"}.'
            )
        super().__init__(vocab, **kwargs)
        student = Student(Checkpoint(model_name), frozen_share, bfloat16)
        # Archives name the weights after `network`, so the student is no submodule.
        self.network, self._read = student.network, student.forward
        self._fits, self._labels = student.checkpoint.fits, labels
        self._target_weight, self._dropout = target_weight, dropout
        self._too_long = 0

    def train(self, mode: bool = True) -> "HuggingFaceClassifier":
        super().train(mode)
        self.network.train(mode and self._dropout)
        return self

    def logits(self, premise: Sequence[str], hypothesis: Sequence[str], **_: Any) -> torch.Tensor:
        return self._read(list(map(Pair, premise, hypothesis)))

    def forward(  # type: ignore[override]
        self,
        premise: Sequence[str],
        hypothesis: Sequence[str],
        targets: Sequence[Mapping[str, float]],
        label: Optional[torch.Tensor] = None,
        right: Optional[torch.Tensor] = None,
    ) -> Dict[str, torch.Tensor]:
        logits = self.logits(premise, hypothesis)
        output = self.output(logits, label, right)
        if label is not None and self.training:
            soft = [[row.get(name, 0) for name in self._labels] for row in targets]
            losses = torch.where(
                logits.new_tensor(soft).sum(-1) > 0,
                self._target_weight * target_losses(logits, soft),
                pair_losses(logits, label, right, self._label_smoothing),
            )
            # What was cut off may be the very evidence that the label rests on.
            is_whole = list(map(self._fits, map(Pair, premise, hypothesis)))
            output["loss"] = (losses * losses.new_tensor(is_whole)).mean()
            self._too_long += is_whole.count(False)
        return output

    def get_metrics(self, reset: bool = False) -> Dict[str, float]:
        counts = {"too_long": self._too_long} if self.training else {}
        if reset and self._too_long:
            logger.warning(
                "%d pair(s) were too long for the model, and had no weight.", self._too_long
            )
            self._too_long = 0
        return super().get_metrics(reset) | counts
