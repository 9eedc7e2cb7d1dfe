"""AllenNLP's `pretrained_transformer` parts work with today's transformers and models."""

from typing import Any

import torch
from allennlp.common import cached_transformers
from allennlp.modules.token_embedders import PretrainedTransformerEmbedder as Embedder

_stock_get_tokenizer = cached_transformers.get_tokenizer
_stock_embed = Embedder.forward


def _get_tokenizer(model_name: str, **options: Any) -> Any:
    """AllenNLP passes an option that transformers used to ignore, and now refuses."""
    options.pop("add_special_tokens", None)
    return _stock_get_tokenizer(model_name, **options)


def _embed(
    self: Embedder, token_ids: torch.Tensor, mask: torch.Tensor, type_ids: Any = None, **rest: Any
) -> torch.Tensor:
    """DeBERTa-v3's tokenizer marks the second sentence, but its model has no embedding for that."""
    has_types = self._number_of_token_type_embeddings() > 1
    return _stock_embed(self, token_ids, mask, type_ids if has_types else None, **rest)


cached_transformers.get_tokenizer = _get_tokenizer
Embedder.forward = _embed
