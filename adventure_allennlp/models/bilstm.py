"""The sentence-encoding model of the SRL paper."""

from typing import Any

import torch
from allennlp.data import TextFieldTensors, Vocabulary
from allennlp.models import Model
from allennlp.modules import TextFieldEmbedder
from allennlp.nn.util import get_final_encoder_states, get_text_field_mask

from adventure_allennlp.models.bilstm_encoder import PaddedBiLstm
from adventure_allennlp.models.pair_classifier import PairClassifier


@Model.register("bilstm_pair")
class BiLstmPair(PairClassifier):
    """Szalapski, Zhang and Zhang, "Using Semantic Role Labeling to Combat Adversarial SNLI".

    Each sentence has a BiLSTM of its own, and one linear layer reads their final states. Roles come
    in through the embedder. Registered as `bilstm_pair`.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        text_field_embedder: TextFieldEmbedder,
        hidden_dim: int = 50,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.embedder = text_field_embedder
        self.premise_encoder = PaddedBiLstm(text_field_embedder.get_output_dim(), hidden_dim)
        self.hypothesis_encoder = PaddedBiLstm(text_field_embedder.get_output_dim(), hidden_dim)
        self.classify = torch.nn.Linear(4 * hidden_dim, self.num_labels)

    def logits(self, premise: TextFieldTensors, hypothesis: TextFieldTensors) -> torch.Tensor:
        left = self._encode(premise, self.premise_encoder)
        right = self._encode(hypothesis, self.hypothesis_encoder)
        return self.classify(torch.cat([left, right], dim=1))

    def _encode(self, sentence: TextFieldTensors, encoder: PaddedBiLstm) -> torch.Tensor:
        mask = get_text_field_mask(sentence)
        states = encoder(self.embedder(sentence), mask)
        # Shape: (batch, 2 * hidden)
        return get_final_encoder_states(states, mask, bidirectional=True)
