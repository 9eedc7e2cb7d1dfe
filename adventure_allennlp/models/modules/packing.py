"""Working on a batch's real tokens only.

Over half of a padded batch is padding, and most of its words occur more than once. So layers that
look at one token at a time run on a packed (tokens, width) tensor.
"""

import torch
from allennlp.data import TextFieldTensors
from allennlp.modules import TextFieldEmbedder
from allennlp.nn.util import get_text_field_mask
from torch.nn import functional

from adventure_allennlp.errors import InputError


class Packing:
    """Moves one side of a batch between its padded and its packed form."""

    def __init__(self, mask: torch.Tensor) -> None:
        self.mask = mask  # Shape: (batch, length)
        self.lengths = mask.sum(1)
        self._places = mask.flatten().nonzero().squeeze(1)
        self.sentences = self._places // mask.size(1)

    def __len__(self) -> int:
        return len(self._places)

    def pack(self, padded: torch.Tensor) -> torch.Tensor:
        return padded.flatten(0, 1).index_select(0, self._places)

    def pad(self, packed: torch.Tensor) -> torch.Tensor:
        padded = packed.new_zeros(self.mask.numel(), *packed.shape[1:])
        return padded.index_copy_(0, self._places, packed).unflatten(0, self.mask.shape)

    def sum(self, packed: torch.Tensor) -> torch.Tensor:
        """Each sentence's total. Shape: (batch, width)"""
        totals = packed.new_zeros(len(self.mask), packed.size(1))
        return totals.index_add_(0, self.sentences, packed)

    def pool(self, packed: torch.Tensor) -> list[torch.Tensor]:
        """Each sentence's mean and maximum, of states that are never below the padding's 0."""
        return [self.sum(packed) / self.lengths.unsqueeze(1), self.pad(packed).max(1).values]

    def attend(
        self, scores: torch.Tensor, sentences: torch.Tensor, packed: torch.Tensor
    ) -> torch.Tensor:
        """For each row of `scores`, the mean by its softmax of one of `sentences`' tokens."""
        real, counts = self.mask[sentences], self.lengths[sentences]
        weights = scores.masked_fill(~real, -torch.inf).softmax(1)[real].to(packed.dtype)
        tokens = self.pad(torch.arange(len(self), device=real.device))[sentences][real]
        starts = counts.cumsum(0) - counts
        return functional.embedding_bag(
            tokens, packed, starts, mode="sum", per_sample_weights=weights
        )

    def softmax(self, scores: torch.Tensor) -> torch.Tensor:
        """Attention over this side's real tokens, from scores of shape (batch, any, length)."""
        hidden = scores.new_zeros(self.mask.shape).masked_fill_(~self.mask, -torch.inf)
        return (scores + hidden.unsqueeze(1)).softmax(-1)


def embed_distinct(
    embedder: TextFieldEmbedder, premise: TextFieldTensors, hypothesis: TextFieldTensors
) -> tuple[torch.Tensor, torch.Tensor, Packing, Packing]:
    """Embed each distinct token once.

    Returns their vectors, the row among them of each real token (the premises' and then the
    hypotheses'), and the two sides' packings.
    """
    if any(list(ids) != ["tokens"] or ids["tokens"].dim() != 2 for ids in premise.values()):
        raise InputError(
            "This model needs `single_id` token indexers. For others, wrap one of AllenNLP's "
            "models in `stock_classifier`."
        )
    left, right = Packing(get_text_field_mask(premise)), Packing(get_text_field_mask(hypothesis))
    ids = {
        name: torch.cat(
            [left.pack(premise[name]["tokens"]), right.pack(hypothesis[name]["tokens"])]
        )
        for name in premise
    }
    rows = torch.zeros_like(next(iter(ids.values())))
    for column in ids.values():
        keys, rows = torch.unique(column * len(rows) + rows, return_inverse=True)
    distinct = {
        name: {"tokens": column.new_zeros(len(keys)).scatter_(0, rows, column).unsqueeze(0)}
        for name, column in ids.items()
    }
    return embedder(distinct).squeeze(0), rows, left, right
