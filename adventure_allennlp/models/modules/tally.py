"""A classifier that counts. It errs on other pairs than attention does, so each helps."""

import torch

from adventure_allennlp.models.modules.evidence import FACTS, LINKS, Evidence
from adventure_allennlp.models.modules.layers import ByteDropout

_COUNT_GAIN = 0.25
_DROPOUT = 0.4


class Tally(torch.nn.Module):
    """Reads how many words have each link, and the vectors of those that nothing matches."""

    def __init__(self, inputs: int, width: int, labels: int) -> None:
        super().__init__()
        size = 4 * (FACTS + LINKS) + 4 * inputs
        self.register_buffer("total", torch.zeros(size))
        self.register_buffer("pairs_seen", torch.zeros(()))
        self.classify = torch.nn.Sequential(
            ByteDropout(_DROPOUT),
            torch.nn.Linear(size, width),
            torch.nn.ReLU(),
            ByteDropout(_DROPOUT),
            torch.nn.Linear(width, labels),
        )

    def forward(self, seen: Evidence, studied: torch.Tensor) -> torch.Tensor:
        """Logits of shape (batch, labels). `studied` marks the pairs that it will learn from."""
        features = torch.cat([*_counts(seen), *_unmatched_words(seen)], 1)
        if self.training:
            self.total += (features * studied).sum(0)
            self.pairs_seen += studied.sum()
        # A few hundred steps are too few to learn the features' means as well.
        return self.classify(features - self.total / self.pairs_seen.clamp(min=1))


def _counts(seen: Evidence) -> list[torch.Tensor]:
    links, rest = seen.facts.split([LINKS, FACTS - LINKS], 1)
    links = links * seen.content
    counted = torch.cat([links, links * seen.unmatched, rest * seen.unmatched], 1)
    return [
        _COUNT_GAIN * scaled
        for totals, size in zip(seen.sums(counted), seen.sums(seen.content), strict=True)
        for scaled in (totals.log1p(), totals / size.clamp(min=1))
    ]


def _unmatched_words(seen: Evidence) -> list[torch.Tensor]:
    words = seen.directions * seen.unmatched
    premise, hypothesis = (
        total / size.clamp(min=1).sqrt()
        for total, size in zip(seen.sums(words), seen.sums(seen.unmatched), strict=True)
    )
    least, most = seen.right.pad(words[len(seen.left) :]).aminmax(dim=1)
    # Clamped, so that it makes no difference whether a sentence is padded with zeros.
    return [premise / 2, hypothesis, least.clamp(max=0), most.clamp(min=0)]
