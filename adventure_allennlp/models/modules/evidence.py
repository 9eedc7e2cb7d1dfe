"""The reader's logic features, unpacked into tensors."""

from functools import cache

import torch
from torch.nn import functional

from adventure_allennlp.dataset_readers.logic_features.links import LogicLink
from adventure_allennlp.dataset_readers.logic_features.marks import MARKS
from adventure_allennlp.dataset_readers.word_relations import WordLink
from adventure_allennlp.models.modules.packing import Packing
from adventure_allennlp.models.modules.word_order import crossings

# A pair of words has the two kinds of link, and then four measures, of which this is the first.
COSINE = len(WordLink) + len(LogicLink)
LINKS = COSINE + 4
# A word has its strongest links, its marks, and five flags.
FACTS = LINKS + len(MARKS) + 5

_WORD_SUPPORT = 1 << WordLink.SAME_WORD | 1 << WordLink.SAME_LEMMA | 1 << WordLink.SYNONYM
_LOGIC_SUPPORT = (
    1 << LogicLink.LISTED_SYNONYM | 1 << LogicLink.SAME_QUANTITY | 1 << LogicLink.FOLLOWS
)
_FUNCTION, _NEGATOR = MARKS.index(("kind", "function")), MARKS.index(("kind", "negator"))
_DOWNWARD = MARKS.index(("polarity", "downward"))
_DEPENDENCIES = slice(MARKS.index(("dep", "ROOT")), None)


class Evidence:
    """What a batch shows. Tokens are packed: the premises' and then the hypotheses'.

    `embedded` is what `embed_distinct` returns, and the rest are the reader's fields.
    """

    def __init__(
        self,
        embedded: tuple[torch.Tensor, torch.Tensor, Packing, Packing],
        relations: torch.Tensor,
        logic_links: torch.Tensor,
        premise_marks: torch.Tensor,
        hypothesis_marks: torch.Tensor,
        is_near_copy: torch.Tensor,
    ) -> None:
        self.vectors, self.rows, self.left, self.right = embedded
        # Shape: (tokens, embedding)
        self.directions = functional.normalize(self.vectors.detach(), dim=1)[self.rows]
        places = self._pack(premise_marks, hypothesis_marks).long()
        marks = self.vectors.new_zeros(len(places), len(MARKS)).scatter_(1, places, 1)
        supports = (relations & _WORD_SUPPORT | logic_links & _LOGIC_SUPPORT) > 0
        # Shape of each: (tokens, 1)
        self.content = 1 - marks[:, [_FUNCTION]]
        self.unmatched = 1 - self._pack(supports.any(2), supports.any(1)).float().unsqueeze(1)
        left_over, downward = self.content * self.unmatched, marks[:, [_DOWNWARD]]

        cosines = self._products(self.directions)
        word_links = bits(relations, len(WordLink))
        measures = [
            cosines,
            cosines * self._products(left_over),
            self._products(marks[:, _DEPENDENCIES] * self.content),
            crossings(word_links[..., WordLink.SAME_LEMMA]),
        ]
        # Shape: (batch, premise length, hypothesis length, LINKS)
        self.links = torch.cat(
            [word_links, bits(logic_links, len(LogicLink)), torch.stack(measures, 3)], 3
        )

        # Shape: (batch, 1)
        self.has_negation = sum(self.sums(marks[:, [_NEGATOR]])) > 0

        topics = [functional.normalize(each) for each in self.sums(self.directions * self.content)]
        off_topic = 1 - (self._spread(*topics[::-1]) * self.directions).sum(1, keepdim=True)
        in_hypothesis = self._spread(torch.zeros_like(is_near_copy), torch.ones_like(is_near_copy))
        flags = [
            in_hypothesis,
            left_over,
            # Entailment fails on an upward word that is added, or a downward one that is dropped.
            left_over * (in_hypothesis != downward),
            2 * left_over * off_topic,
            self._spread(is_near_copy, is_near_copy),
        ]
        strongest = self._pack(self.links.amax(2), self.links.amax(1))
        # Shape: (tokens, FACTS)
        self.facts = torch.cat([strongest, marks / 2, *flags], 1)

    def by_side(self, packed: torch.Tensor) -> list[tuple[Packing, torch.Tensor]]:
        return [(self.left, packed[: len(self.left)]), (self.right, packed[len(self.left) :])]

    def sums(self, packed: torch.Tensor) -> list[torch.Tensor]:
        """Each premise's total, and each hypothesis's."""
        return [side.sum(own) for side, own in self.by_side(packed)]

    def _pack(self, premises: torch.Tensor, hypotheses: torch.Tensor) -> torch.Tensor:
        return torch.cat([self.left.pack(premises), self.right.pack(hypotheses)])

    def _spread(self, premises: torch.Tensor, hypotheses: torch.Tensor) -> torch.Tensor:
        """Each sentence's row, for each of its tokens."""
        lengths = torch.cat([self.left.lengths, self.right.lengths])
        return torch.cat([premises, hypotheses]).repeat_interleave(lengths, 0)

    def _products(self, packed: torch.Tensor) -> torch.Tensor:
        premises, hypotheses = (side.pad(own) for side, own in self.by_side(packed))
        return (premises @ hypotheses.mT).relu()


def bits(codes: torch.Tensor, width: int) -> torch.Tensor:
    """Each code's lowest bits, as 0 or 1 along a new last dimension."""
    return functional.embedding(codes.int(), _bit_table(width, codes.device))


@cache
def _bit_table(width: int, device: torch.device) -> torch.Tensor:
    codes, shifts = torch.arange(1 << width, device=device), torch.arange(width, device=device)
    return (codes.unsqueeze(1) >> shifts & 1).float()
