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
    `losses`, one for each pair, which reward the generators.
    """

    default_predictor = "nli"
    # Other models are spared the reader's `logic_features`, so a config can swap one in.
    reads_logic = False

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
        self, label: Optional[torch.Tensor] = None, **fields: Any
    ) -> Dict[str, torch.Tensor]:
        if not self.reads_logic:
            fields = {name: field for name, field in fields.items() if name not in LOGIC_FIELDS}
        return self.output(self.logits(**fields), label)

    def output(self, logits: torch.Tensor, label: torch.Tensor | None) -> dict[str, torch.Tensor]:
        output = {"probs": logits.detach().softmax(-1)}
        if label is not None:
            smoothing = self._label_smoothing if self.training else 0.0
            output["loss"] = functional.cross_entropy(logits, label, label_smoothing=smoothing)
            output["losses"] = functional.cross_entropy(logits.detach(), label, reduction="none")
            self._correct += int((logits.argmax(-1) == label).sum())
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
