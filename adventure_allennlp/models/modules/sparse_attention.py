"""Attention among packed tokens, with no padding at all.

Most scores of a padded batch are padding's, and moving vectors into and out of such a batch takes
about as long as the products.
"""

import warnings
from typing import Any

import torch
from torch.autograd.function import once_differentiable
from torch.nn import functional


class Links:
    """Joins each token of sentence `i` to each of sentence `partners[i]`, which must join it back.

    The sentences lie end to end, and none is empty. Link `n` leads from token `rows[n]` to token
    `columns[n]`, in the order of a sparse matrix of compressed rows.
    """

    def __init__(self, lengths: torch.Tensor, partners: torch.Tensor) -> None:
        sentences = torch.repeat_interleave(lengths)
        firsts = lengths.cumsum(0) - lengths
        # Shape: (tokens,)
        places = torch.arange(len(sentences), device=lengths.device) - firsts[sentences]
        self._counts = lengths[partners][sentences]
        self._ends = functional.pad(self._counts.cumsum(0), (1, 0))
        # Shape: (links,)
        self.rows = torch.repeat_interleave(self._counts)
        shifts = firsts[partners][sentences] - self._ends[:-1]
        self.columns = torch.arange(len(self.rows), device=lengths.device) + self.spread(shifts)
        self._reverse = self._ends.index_select(0, self.columns) + self.spread(places)

    def attend(
        self, keys: torch.Tensor, values: torch.Tensor, bias: torch.Tensor | None = None
    ) -> torch.Tensor:
        """Each token's mean of its links' `values`, by a softmax of dot products plus `bias`."""
        # Mixed precision gives halves, which the sparse product does not take.
        return _Attention.apply(keys.float(), values.float(), bias, self)

    def dots(self, left: torch.Tensor, right: torch.Tensor) -> torch.Tensor:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sparse CSR tensor support is in beta")
            pattern = torch.sparse_csr_tensor(
                self._ends,
                self.columns,
                left.new_zeros(len(self.columns)),
                (len(left), len(right)),
                check_invariants=False,
            )
        return torch.sparse.sampled_addmm(pattern, left, right.T).values()

    def mix(self, weights: torch.Tensor, vectors: torch.Tensor) -> torch.Tensor:
        return functional.embedding_bag(
            self.columns, vectors, self._ends[:-1], mode="sum", per_sample_weights=weights
        )

    def spread(self, by_token: torch.Tensor) -> torch.Tensor:
        return by_token.index_select(0, self.rows)

    def over_rows(self, reduction: str, by_link: torch.Tensor) -> torch.Tensor:
        return self.spread(torch.segment_reduce(by_link, reduction, offsets=self._ends))

    def reverse(self, by_link: torch.Tensor) -> torch.Tensor:
        return by_link.index_select(0, self._reverse)


class _Attention(torch.autograd.Function):
    """Links go both ways, so the gradients need none of the sorting that torch's own would do."""

    @staticmethod
    def forward(
        ctx: Any, keys: torch.Tensor, values: torch.Tensor, bias: torch.Tensor | None, links: Links
    ) -> torch.Tensor:
        keys, values = keys.detach(), values.detach()
        scores = links.dots(keys, keys)
        if bias is not None:
            scores += bias
        weights = (scores - links.over_rows("max", scores)).exp_()
        weights /= links.over_rows("sum", weights)
        ctx.links = links
        ctx.save_for_backward(keys, values, weights)
        return links.mix(weights, values)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, outer: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        links, (keys, values, weights) = ctx.links, ctx.saved_tensors
        outer = outer.contiguous()
        by_score = weights * links.dots(outer, values)
        by_score -= weights * links.over_rows("sum", by_score)
        return (
            links.mix(by_score + links.reverse(by_score), keys),
            links.mix(links.reverse(weights), outer),
            by_score if ctx.needs_input_grad[2] else None,
            None,
        )
