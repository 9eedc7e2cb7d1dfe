"""Several narrow attention networks, computed as one."""

import torch

from adventure_allennlp.models.modules.evidence import COSINE, FACTS, LINKS, Evidence
from adventure_allennlp.models.modules.layers import ByteDropout
from adventure_allennlp.models.modules.word_order import windows

# Adam moves every weight by about the learning rate a step. The few weights on links must count
# for more than that, and the many on word vectors for less.
_LINK_GAIN = 4.0
_VECTOR_GAIN = 0.4


class Aligners(torch.nn.Module):
    """Each attends, compares and pools, and has two heads. It shares no weight with another."""

    def __init__(self, count: int, inputs: int, width: int, labels: int, dropout: float) -> None:
        super().__init__()
        self.dropout = ByteDropout(dropout)
        self.project = torch.nn.Linear(inputs, count * width)
        self.read_facts = torch.nn.Linear(FACTS, 2 * count * width, bias=False)
        self.convolve = _Linears(count, 3 * width, width)
        self.link_scores = torch.nn.Parameter(torch.full([LINKS, count], 0.25))
        self.link_scores.data[COSINE] = 2.0  # Attention starts out following the cosine.
        self.compare = _Linears(count, 3 * width + LINKS, width)
        self.refine = _Linears(count, width, width)
        self.aggregate = _Linears(2 * count, 4 * width, width)
        self.classify = _Linears(2 * count, width, labels)
        self._each = count, width

    def forward(self, seen: Evidence) -> torch.Tensor:
        """Logits of shape (batch, 2 * networks, labels): every first head, then every second."""
        early, late = self.read_facts(seen.facts).chunk(2, 1)
        words = self.project(self.dropout(_VECTOR_GAIN * seen.vectors)).index_select(0, seen.rows)
        # Shape: (tokens, networks, width)
        words = (self.dropout(words) + early).unflatten(1, self._each)
        words = words + self.convolve(windows(words, seen.left, seen.right)).relu()

        aligned, followed = self._attend(words, seen)
        parts = [words, (words - aligned).abs(), words * aligned, _LINK_GAIN * followed]
        compared = self.compare(torch.cat(parts, 2)) + _LINK_GAIN * late.unflatten(1, self._each)
        compared = self.refine(self.dropout(compared.relu())).relu()

        pooled = [
            each for side, own in seen.by_side(compared.flatten(1)) for each in side.pool(own)
        ]
        pair = torch.cat([each.unflatten(1, self._each) for each in pooled], 2).repeat(1, 2, 1)
        return self.classify(self.dropout(self.aggregate(self.dropout(pair)).relu()))

    def _attend(self, words: torch.Tensor, seen: Evidence) -> tuple[torch.Tensor, torch.Tensor]:
        """What each word attends to in the other sentence, and its links to that."""
        # Shape of each: (batch, networks, length, width)
        premise, hypothesis = (
            side.pad(own).unflatten(2, self._each).transpose(1, 2).contiguous()
            for side, own in seen.by_side(words.flatten(1))
        )
        # Shape: (batch, networks, premise length, hypothesis length)
        scores = premise @ hypothesis.mT / words.size(2) ** 0.5
        scores = scores + (seen.links @ (_LINK_GAIN * self.link_scores)).permute(0, 3, 1, 2)
        aligned, followed = [], []
        for side, other, others, own_scores, links in (
            (seen.left, seen.right, hypothesis, scores, seen.links),
            (seen.right, seen.left, premise, scores.mT, seen.links.transpose(1, 2)),
        ):
            weights = other.softmax(own_scores.flatten(1, 2)).view(own_scores.shape)
            aligned.append(side.pack((weights @ others).transpose(1, 2)))
            followed.append(side.pack(weights.transpose(1, 2)) @ side.pack(links))
        return torch.cat(aligned), torch.cat(followed)


class _Linears(torch.nn.Module):
    """A linear layer for each network, from a tensor of shape (rows, networks, inputs)."""

    def __init__(self, count: int, inputs: int, outputs: int) -> None:
        super().__init__()
        weight = torch.empty(count, inputs, outputs).uniform_(-1, 1) / inputs**0.5
        self.weight = torch.nn.Parameter(weight)
        self.bias = torch.nn.Parameter(torch.zeros(count, 1, outputs))

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return torch.baddbmm(self.bias, inputs.transpose(0, 1), self.weight).transpose(0, 1)
