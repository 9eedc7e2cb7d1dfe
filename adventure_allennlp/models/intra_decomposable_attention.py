"""The paper's discriminator."""

from typing import Any

import torch
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import TextFieldEmbedder

from adventure_allennlp.models.modules.layers import feed_forward
from adventure_allennlp.models.modules.packing import embed_distinct, with_first_token
from adventure_allennlp.models.modules.sparse_attention import Links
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
        # Shape: (tokens, hidden)
        words = torch.cat([self.project(vectors), self.null])
        words = words.index_select(0, torch.cat([left_rows, right_rows]))
        # The premises, and then the hypotheses.
        lengths = torch.cat([left.lengths, right.lengths])
        sentences = torch.arange(len(lengths), device=lengths.device)

        if self.intra is not None:
            within = Links(lengths, sentences)
            contexts = within.attend(self.intra(words), words, self._bias(within))
            # Shape: (tokens, 2 * hidden)
            words = torch.cat([words, contexts], 1)

        across = Links(lengths, sentences.roll(len(left.lengths)))
        aligned = across.attend(self.attend(words), words)
        compared = self.compare(torch.cat([words, aligned], 1))
        totals = compared.new_zeros(len(lengths), compared.size(1))
        totals.index_add_(0, torch.repeat_interleave(lengths), compared)
        return self.classify(self.aggregate(torch.cat(totals.chunk(2), 1)))

    def _bias(self, links: Links) -> torch.Tensor:
        offsets = links.rows - links.columns
        buckets = torch.where(offsets.abs() > _FARTHEST, 2 * _FARTHEST + 1, offsets + _FARTHEST)
        return self.distance_bias.index_select(0, buckets)
