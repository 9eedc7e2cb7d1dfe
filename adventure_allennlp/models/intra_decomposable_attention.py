"""The paper's discriminator."""

from typing import Any

import torch
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import TextFieldEmbedder

from adventure_allennlp.models.modules.layers import feed_forward
from adventure_allennlp.models.modules.packing import Packing, embed_distinct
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
        # The premises and then the hypotheses, each after the null token.
        lengths = torch.cat([left.lengths, right.lengths]) + 1
        steps = torch.arange(int(lengths.max()), device=lengths.device)
        both = Packing(steps < lengths.unsqueeze(1))
        # Shape of each: (tokens,)
        places = both.pack(steps.expand_as(both.mask))
        rows = torch.full_like(places, len(vectors)).masked_scatter_(places > 0, rows)
        distinct = torch.cat([self.project(vectors), self.null])
        # Shape: (tokens, hidden)
        words = distinct.index_select(0, rows)
        contexts = words.new_zeros(len(words), 0)

        if self.intra is not None:
            # These scores depend on the two words alone, so each distinct word is read once.
            keys = self.intra(distinct)
            cells = rows.unsqueeze(1) * len(keys) + both.pad(rows)[both.sentences]
            offsets = places.unsqueeze(1) - steps
            buckets = torch.where(offsets.abs() > _FARTHEST, 2 * _FARTHEST + 1, offsets + _FARTHEST)
            scores = _take(keys @ keys.T, cells) + _take(self.distance_bias, buckets)
            contexts = both.attend(scores, both.sentences, words)

        premises, hypotheses = both.pad(_through(self.attend, distinct, rows, contexts)).chunk(2)
        scores = premises @ hypotheses.mT
        others = (both.sentences + len(premises)) % len(lengths)
        scores = both.pack(torch.cat([scores, scores.mT]))
        aligned = both.attend(scores, others, torch.cat([words, contexts], 1))
        totals = both.sum(_through(self.compare, distinct, rows, torch.cat([contexts, aligned], 1)))
        return self.classify(self.aggregate(torch.cat(totals.chunk(2), 1)))


def _through(
    layers: torch.nn.Sequential, distinct: torch.Tensor, rows: torch.Tensor, rest: torch.Tensor
) -> torch.Tensor:
    """`layers` on `distinct[rows]` beside `rest`, with one first product for each distinct word."""
    dropout, first = layers[:2]
    on_words, on_rest = first.weight.split([distinct.size(1), rest.size(1)], 1)
    from_words = torch.addmm(first.bias, dropout(distinct), on_words.T).index_select(0, rows)
    return layers[2:](from_words.addmm(dropout(rest), on_rest.T))


def _take(values: torch.Tensor, cells: torch.Tensor) -> torch.Tensor:
    """`torch.take`, whose own gradient does not add up in a fixed order."""
    return values.flatten().index_select(0, cells.flatten()).view(cells.shape)
