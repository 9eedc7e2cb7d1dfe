"""The paper's discriminator."""

from typing import Any

import torch
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import TextFieldEmbedder

from adventure_allennlp.models.modules.layers import feed_forward
from adventure_allennlp.models.modules.packing import Packing, embed_distinct, with_first_token
from adventure_allennlp.models.pair_classifier import PairClassifier

_FARTHEST = 10  # All greater distances share one bias.


@Model.register("intra_decomposable_attention")
class IntraDecomposableAttention(PairClassifier):
    """Parikh et al. 2016, "A Decomposable Attention Model for Natural Language Inference".

    With the intra-sentence attention of its section 3.4, unless `intra_attention` is false.
    Registered as `intra_decomposable_attention`.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        text_field_embedder: TextFieldEmbedder,
        hidden_dim: int = 200,
        dropout: float = 0.2,
        intra_attention: bool = True,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.embedder = text_field_embedder
        self.project = torch.nn.Linear(text_field_embedder.get_output_dim(), hidden_dim, bias=False)
        self.null = torch.nn.Parameter(torch.zeros(1, hidden_dim))
        self.intra = None
        if intra_attention:
            self.intra = feed_forward(hidden_dim, hidden_dim, hidden_dim, dropout=dropout)
            self.distance_bias = torch.nn.Parameter(torch.zeros(2 * _FARTHEST + 2))
        width = hidden_dim * (2 if intra_attention else 1)
        self.attend = feed_forward(width, hidden_dim, hidden_dim, dropout=dropout)
        self.compare = feed_forward(2 * width, hidden_dim, hidden_dim, dropout=dropout)
        self.aggregate = feed_forward(2 * hidden_dim, hidden_dim, hidden_dim, dropout=dropout)
        self.classify = torch.nn.Linear(hidden_dim, self.num_labels)
        for module in self.modules():
            if isinstance(module, torch.nn.Linear):
                torch.nn.init.xavier_normal_(module.weight)

    def logits(self, premise: TextFieldTensors, hypothesis: TextFieldTensors) -> torch.Tensor:
        vectors, rows, left, right = embed_distinct(self.embedder, premise, hypothesis)
        left_rows, right_rows = rows.split([len(left), len(right)])
        left, left_rows = with_first_token(left, left_rows, len(vectors))
        right, right_rows = with_first_token(right, right_rows, len(vectors))
        sizes = [len(left), len(right)]
        # Shape: (tokens, hidden)
        words = torch.cat([self.project(vectors), self.null])
        words = words.index_select(0, torch.cat([left_rows, right_rows]))

        if self.intra is not None:
            sides = zip(
                (left, right), words.split(sizes), self.intra(words).split(sizes), strict=True
            )
            # Shape: (tokens, 2 * hidden)
            words = torch.cat([words, torch.cat([self._self_align(*side) for side in sides])], 1)

        left_words, right_words = words.split(sizes)
        left_keys, right_keys = self.attend(words).split(sizes)
        # Shape: (batch, premise length, hypothesis length)
        scores = left.pad(left_keys) @ right.pad(right_keys).mT
        aligned = torch.cat(
            [
                left.pack(right.softmax(scores) @ right.pad(right_words)),
                right.pack(left.softmax(scores.mT) @ left.pad(left_words)),
            ]
        )
        left_compared, right_compared = self.compare(torch.cat([words, aligned], 1)).split(sizes)
        # Shape: (batch, 2 * hidden)
        totals = torch.cat([left.sum(left_compared), right.sum(right_compared)], 1)
        return self.classify(self.aggregate(totals))

    def _self_align(self, side: Packing, words: torch.Tensor, keys: torch.Tensor) -> torch.Tensor:
        keys = side.pad(keys)
        positions = torch.arange(keys.size(1), device=keys.device)
        offsets = positions.unsqueeze(1) - positions
        buckets = torch.where(offsets.abs() > _FARTHEST, 2 * _FARTHEST + 1, offsets + _FARTHEST)
        bias = self.distance_bias.index_select(0, buckets.flatten()).view_as(buckets)
        return side.pack(side.softmax(keys @ keys.mT + bias) @ side.pad(words))
