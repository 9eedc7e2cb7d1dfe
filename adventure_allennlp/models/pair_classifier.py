"""What every discriminator shares."""

from typing import Any, Dict, Optional

import torch
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.nn.util import dist_reduce_sum
from torch.nn import functional

from adventure_allennlp.dataset_readers.logic_features.reading import FIELDS as LOGIC_FIELDS
from adventure_allennlp.errors import InputError


class PairClassifier(Model):
    """A subclass writes `logits`, and gets the loss, accuracy and the `nli` predictor.

    The output has `probs`, in the vocabulary's label order. With labels it also has `loss`, and
    `losses`, one for each pair, which reward the generators. The loader adds `right`, a mask of
    shape (batch, labels), if a pair has several right answers.
    """

    default_predictor = "nli"

    def __init__(self, vocab: Vocabulary, label_smoothing: float = 0.0, **kwargs: Any) -> None:
        super().__init__(vocab, **kwargs)
        self.num_labels = vocab.get_vocab_size("labels")
        if self.num_labels < 2:
            labels = ", ".join(vocab.get_token_to_index_vocabulary("labels"))
            raise InputError(
                f"Every training pair has the same label ({labels}). Add pairs of another label."
            )
        self._label_smoothing = label_smoothing
        self._correct = self._seen = 0

    def logits(self, *fields: Any, **named_fields: Any) -> torch.Tensor:
        """Scores of shape (batch, labels), from the reader's fields."""
        raise NotImplementedError

    def forward(
        self,
        label: Optional[torch.Tensor] = None,
        right: Optional[torch.Tensor] = None,
        **fields: Any,
    ) -> Dict[str, torch.Tensor]:
        # A model is spared the reader's `logic_features`, so that a config can swap it in.
        fields = {name: field for name, field in fields.items() if name not in LOGIC_FIELDS}
        return self.output(self.logits(**fields), label, right)

    def output(
        self, logits: torch.Tensor, label: torch.Tensor | None, right: torch.Tensor | None = None
    ) -> dict[str, torch.Tensor]:
        output = {"probs": logits.detach().softmax(-1)}
        if label is not None:
            right = functional.one_hot(label, self.num_labels).bool() if right is None else right
            smoothing = self._label_smoothing if self.training else 0.0
            output["loss"] = pair_losses(logits, label, right, smoothing).mean()
            output["losses"] = pair_losses(logits.detach(), label, right)
            self._correct += int(right.gather(1, logits.argmax(1, keepdim=True)).sum())
            self._seen += len(label)
        return output

    def get_metrics(self, reset: bool = False) -> Dict[str, float]:
        correct, seen = self._correct, self._seen
        if reset:
            self._correct = self._seen = 0
            # Only training data is sharded, and only one worker evaluates on test data.
            if self.training:
                correct, seen = dist_reduce_sum(correct), dist_reduce_sum(seen)
        return {"accuracy": correct / max(seen, 1)}


def pair_losses(
    logits: torch.Tensor, label: torch.Tensor, right: torch.Tensor | None, smoothing: float = 0.0
) -> torch.Tensor:
    """The cross-entropy of all that is right for each pair. `logits`: (..., batch, labels)."""
    right = functional.one_hot(label, logits.size(-1)).bool() if right is None else right
    logs = logits.float().log_softmax(-1)
    return -logs.masked_fill(~right, -torch.inf).logsumexp(-1).lerp(logs.mean(-1), smoothing)
