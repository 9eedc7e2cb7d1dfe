"""A small discriminator that needs no parser."""

from typing import Any, Optional

import torch
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import TextFieldEmbedder
from torch.nn import functional

from adventure_allennlp.dataset_readers.word_relations import WordLink
from adventure_allennlp.errors import InputError
from adventure_allennlp.models.modules.evidence import bits
from adventure_allennlp.models.modules.layers import ByteDropout, feed_forward
from adventure_allennlp.models.modules.packing import Packing, embed_distinct
from adventure_allennlp.models.modules.word_order import crossings, windows
from adventure_allennlp.models.pair_classifier import PairClassifier

# For each word pair: its relations, its vectors' cosine, and whether it crosses other matches.
_LINKS = len(WordLink) + 2
# Adam moves a weight by about the learning rate a step. The few weights on links must move further.
_LINK_GAIN = 4.0


@Model.register("relation_attention")
class RelationAttention(PairClassifier):
    """Attend, compare and pool, told what a few thousand pairs cannot teach.

    Each pair of words has links: WordNet relations (after Chen et al. 2018), vector similarity,
    negation and crossed word order. They steer attention, and each word is compared with what it
    attends to in their light. A width-3 convolution gives words their context.
    Registered as `relation_attention`. The reader needs `word_relations: true`.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        text_field_embedder: TextFieldEmbedder,
        hidden_dim: int = 150,
        dropout: float = 0.3,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.embedder = text_field_embedder
        self.dropout = ByteDropout(dropout)
        self.project = torch.nn.Linear(text_field_embedder.get_output_dim(), hidden_dim)
        self.read_links = torch.nn.Linear(_LINKS, hidden_dim, bias=False)
        self.convolve = torch.nn.Linear(3 * hidden_dim, hidden_dim)
        self.link_scores = torch.nn.Parameter(torch.full([_LINKS], 0.25))
        self.link_scores.data[-2] = 2.0  # Attention starts out following the cosine.
        self.compare = torch.nn.Linear(4 * hidden_dim, hidden_dim)
        self.compare_links = torch.nn.Linear(2 * _LINKS + 1, hidden_dim, bias=False)
        self.refine = torch.nn.Linear(hidden_dim, hidden_dim)
        self.aggregate = feed_forward(4 * hidden_dim, hidden_dim, dropout=dropout)
        self.classify = torch.nn.Linear(hidden_dim, self.num_labels)

    def logits(
        self,
        premise: TextFieldTensors,
        hypothesis: TextFieldTensors,
        relations: Optional[torch.Tensor] = None,
    ) -> torch.Tensor:
        if relations is None:
            raise InputError("`relation_attention` needs `word_relations: true` in the reader.")
        vectors, rows, left, right = embed_distinct(self.embedder, premise, hypothesis)
        # Shape: (batch, premise length, hypothesis length, links)
        links = _links(relations, vectors.detach(), rows, left, right)
        # Each word's strongest links to the other sentence. Shape: (tokens, links)
        strongest = torch.cat([left.pack(links.amax(2)), right.pack(links.amax(1))])

        # Shape: (tokens, hidden)
        words = self.project(self.dropout(vectors)).index_select(0, rows)
        words = self.dropout(words) + self.read_links(strongest)
        words = words + self.convolve(windows(words, left, right)).relu()

        left_words, right_words = left.pad(words[: len(left)]), right.pad(words[len(left) :])
        # Shape: (batch, premise length, hypothesis length)
        scores = left_words @ right_words.mT / words.size(1) ** 0.5
        scores = scores + links @ (_LINK_GAIN * self.link_scores)
        rightward, leftward = right.softmax(scores), left.softmax(scores.mT)
        aligned = torch.cat([left.pack(rightward @ right_words), right.pack(leftward @ left_words)])
        # Shape: (tokens, links)
        followed = torch.cat(
            [
                left.pack((rightward.unsqueeze(2) @ links).squeeze(2)),
                right.pack((leftward.unsqueeze(2) @ links.transpose(1, 2)).squeeze(2)),
            ]
        )

        in_hypothesis = (torch.arange(len(words), device=words.device) >= len(left)).unsqueeze(1)
        compared = self.compare(torch.cat([words, aligned, words - aligned, words * aligned], 1))
        compared = compared + _LINK_GAIN * self.compare_links(
            torch.cat([strongest, followed, in_hypothesis], 1)
        )
        compared = self.refine(self.dropout(compared.relu())).relu()

        pooled = [*left.pool(compared[: len(left)]), *right.pool(compared[len(left) :])]
        return self.classify(self.dropout(self.aggregate(torch.cat(pooled, 1))))


def _links(
    relations: torch.Tensor,
    vectors: torch.Tensor,
    rows: torch.Tensor,
    left: Packing,
    right: Packing,
) -> torch.Tensor:
    """Each word pair's links, from 0 to 1, and 0 on padding."""
    premises, hypotheses = functional.normalize(vectors, dim=1)[rows].split([len(left), len(right)])
    cosines = (left.pad(premises) @ right.pad(hypotheses).mT).relu()
    links = bits(relations, len(WordLink))
    crossed = crossings(links[..., WordLink.SAME_LEMMA])
    return torch.cat([links, torch.stack([cosines, crossed], 3)], 3)
