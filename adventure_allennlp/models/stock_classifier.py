"""Any AllenNLP pair classifier as the discriminator."""

from typing import Any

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
        return logits
