"""Any AllenNLP pair classifier as the discriminator."""

from typing import Any

import allennlp_models.pair_classification  # noqa: F401  (Registers `esim` and its kin.)
import torch
from allennlp.data import Vocabulary
from allennlp.models import Model

from adventure_allennlp.errors import InputError
from adventure_allennlp.models.pair_classifier import PairClassifier


@Model.register("stock_classifier")
class StockClassifier(PairClassifier):
    """Wraps a model such as `esim` or `basic_classifier`. Registered as `stock_classifier`."""

    def __init__(self, vocab: Vocabulary, model: Model, **kwargs: Any) -> None:
        super().__init__(vocab, **kwargs)
        self._model = model

    def logits(self, **fields: Any) -> torch.Tensor:
        output = self._model(**fields)
        logits = output.get("label_logits", output.get("logits"))
        if logits is None:
            raise InputError(
                f"{type(self._model).__name__} gives {', '.join(output)}, but `stock_classifier` "
                "needs a model that gives `label_logits` or `logits`."
            )
        if logits.size(1) < self.num_labels:
            raise InputError(
                f"{type(self._model).__name__} gives {logits.size(1)} scores, but the training "
                f"pairs have {self.num_labels} labels. Widen its last layer."
            )
        # A config fixes some models' last layer at three labels. It then serves two as well.
        return logits[:, : self.num_labels]
