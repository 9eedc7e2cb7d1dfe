"""What word order tells a model that has no recurrence."""

import torch

from adventure_allennlp.models.modules.packing import Packing


def crossings(matches: torch.Tensor) -> torch.Tensor:
    """Which matched words have changed places with another. Repeated words are left out."""
    matches = matches * (matches.sum(1, keepdim=True) == 1) * (matches.sum(2, keepdim=True) == 1)
    before_in_both = matches.cumsum(1).cumsum(2)
    crossed = before_in_both[:, -1:, :] + before_in_both[:, :, -1:] - 2 * before_in_both
    return matches * (crossed > 0)


def windows(words: torch.Tensor, left: Packing, right: Packing) -> torch.Tensor:
    """Each packed word between its neighbours, with zeros past its sentence's ends."""
    ends = torch.cat([left.lengths, right.lengths]).cumsum(0) - 1
    continues = words.new_ones(len(words), *[1] * (words.dim() - 1)).index_fill_(0, ends, 0)
    before = (words * continues).roll(1, 0)
    after = words.roll(-1, 0) * continues
    return torch.cat([before, words, after], -1)
