"""The recommended discriminator."""

from typing import Any, Dict, Optional

import torch
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import TextFieldEmbedder

from adventure_allennlp.dataset_readers.logic_features.links import LogicLink
from adventure_allennlp.dataset_readers.logic_features.verdicts import Verdict, support
from adventure_allennlp.errors import InputError
from adventure_allennlp.models.modules.aligners import Aligners
from adventure_allennlp.models.modules.evidence import Evidence
from adventure_allennlp.models.modules.packing import embed_distinct
from adventure_allennlp.models.modules.tally import Tally
from adventure_allennlp.models.pair_classifier import PairClassifier, pair_losses
from adventure_allennlp.pairs import Label

# In the loss, where an original pair weighs 1. A second-order pair mostly repeats its original,
# which hastens overfitting; but one with a negation shows what originals seldom do.
_FIRST_ORDER_WEIGHT = 0.7
_REPEAT_WEIGHT = 0.25
_TALLY_SHARE = 0.4
# The rules draw on the word lists too. Unless some pairs go without their links, a model learns
# nothing about the words that are not listed.
_LISTED = 1 << LogicLink.LISTED_SYNONYM | 1 << LogicLink.LISTED_RIVAL
_UNLISTED_SHARE = 0.3


@Model.register("logic_attention")
class LogicAttention(PairClassifier):
    """A vote among small networks that see each word's polarity, quantity and role, and the logic.

    Each voter learns from its own loss. Rules teach that one changed word decides, which is true of
    near copies but not of what people reword freely. So each network has a head for either kind,
    and a tally of word matches votes on rewordings too, unless they hold a negation. The logic's
    verdict is left out in training, so that the networks learn what to do where it abstains.

    Registered as `logic_attention`. The reader needs `word_relations` and `logic_features`.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        text_field_embedder: TextFieldEmbedder,
        hidden_dim: int = 64,
        dropout: float = 0.15,
        networks: int = 3,
        verdict_weight: float = 4.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        if networks < 1:
            raise InputError(f"`networks` is {networks}. Give a number of 1 or more.")
        self.embedder = text_field_embedder
        inputs = text_field_embedder.get_output_dim()
        self.aligners = Aligners(networks, inputs, hidden_dim, self.num_labels, dropout)
        self.tally = Tally(inputs, hidden_dim, self.num_labels)
        labels = [Label(vocab.get_token_from_index(i, "labels")) for i in range(self.num_labels)]
        bonus = verdict_weight * torch.tensor([support(verdict, labels) for verdict in Verdict])
        self.register_buffer("bonus", bonus, persistent=False)

    def logits(self, **fields: Any) -> torch.Tensor:
        return self._votes(**fields)[0]

    def forward(
        self,
        label: Optional[torch.Tensor] = None,
        right: Optional[torch.Tensor] = None,
        **fields: Any,
    ) -> Dict[str, torch.Tensor]:
        logits, votes, weights = self._votes(**fields)
        output = self.output(logits, label, right)
        if self.training and label is not None:
            losses = pair_losses(votes.transpose(0, 1), label, right, self._label_smoothing).T
            output["loss"] = (losses * weights).sum() / weights.sum()
        return output

    def _votes(
        self,
        premise: TextFieldTensors,
        hypothesis: TextFieldTensors,
        relations: Optional[torch.Tensor] = None,
        **logic: torch.Tensor,
    ) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """The pairs' logits, each voter's, and how much each voter should learn from each pair."""
        if relations is None or not logic:
            raise InputError(
                "`logic_attention` needs `word_relations: true` and `logic_features: true` in the "
                "reader."
            )
        links = logic["logic_links"]
        if self.training:
            unlisted = torch.rand(len(links), 1, 1, device=links.device) < _UNLISTED_SHARE
            links = links & ~(unlisted.short() * _LISTED)
        # Shape of each: (batch, 1)
        order, is_near_copy = logic["order"].flatten(1), logic["near_copy"].flatten(1).bool()
        embedded = embed_distinct(self.embedder, premise, hypothesis)
        marks = logic["premise_marks"], logic["hypothesis_marks"]
        seen = Evidence(embedded, relations, links, *marks, is_near_copy)

        is_tallied = ~is_near_copy & ~seen.has_negation
        studied = is_tallied & (order == 0)
        aligned, tallied = self.aligners(seen), self.tally(seen, studied)
        on_copies, on_rewordings = aligned.chunk(2, 1)
        logits = torch.where(is_near_copy, on_copies.mean(1), on_rewordings.mean(1))
        logits = logits.lerp(tallied, _TALLY_SHARE * is_tallied)
        if not self.training:
            logits = logits + self.bonus[logic["verdict"].flatten().long()]

        weight = torch.where(order == 1, _FIRST_ORDER_WEIGHT, 1.0)
        weight = weight.masked_fill((order == 2) & ~seen.has_negation, _REPEAT_WEIGHT)
        by_head = torch.cat([weight, weight * (~is_near_copy & (order != 1))], 1)
        weights = torch.cat([by_head.repeat_interleave(on_copies.size(1), 1), studied], 1)
        return logits, torch.cat([aligned, tallied.unsqueeze(1)], 1), weights
