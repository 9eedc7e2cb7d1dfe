"""Word vectors that also cover words which training never saw."""

import zlib
from typing import Optional

import numpy as np
import torch
from allennlp.data import Vocabulary
from allennlp.modules import TokenEmbedder
from torch.nn import functional

from adventure_allennlp.errors import InputError
from adventure_allennlp.knowledge.vectors import read_vectors

# Stands in the vocabulary between the training words and the rest, so that the boundary is saved.
_BOUNDARY = "@@FROZEN_WORDS@@"


@TokenEmbedder.register("pretrained_words")
class PretrainedWords(TokenEmbedder):
    """Pretrained vectors for the training words and for the `frozen_words` commonest others.

    It adds those others to the vocabulary, so they are in the archive. If `trainable`, training
    words learn an offset to their vectors: the optimiser never touches the large table.
    Registered as `pretrained_words`.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        embedding_dim: int,
        pretrained_file: Optional[str] = None,
        trainable: bool = True,
        frozen_words: int = 100_000,
        vocab_namespace: str = "tokens",
    ) -> None:
        super().__init__()
        known = vocab.get_token_to_index_vocabulary(vocab_namespace)
        room = 0 if _BOUNDARY in known else frozen_words
        training_words = vocab.add_token_to_namespace(_BOUNDARY, vocab_namespace)
        words: list[str] = []
        if pretrained_file is not None:
            words, vectors = read_vectors(pretrained_file, wanted=known, limit=room)
            if vectors.shape[1] != embedding_dim:
                raise InputError(
                    f"The vectors in {pretrained_file} have {vectors.shape[1]} dimensions, but "
                    f"`embedding_dim` is {embedding_dim}. Set it to {vectors.shape[1]}."
                )
        rows = vocab.add_tokens_to_namespace(words, vocab_namespace)

        table = np.zeros((vocab.get_vocab_size(vocab_namespace), embedding_dim), dtype=np.float16)
        if words:
            table[rows] = vectors
        spread = float(vectors.std()) if words else 0.4
        for row in set(range(1, training_words)).difference(rows):
            seed = zlib.crc32(vocab.get_token_from_index(row, vocab_namespace).encode())
            table[row] = np.random.default_rng(seed).normal(0, spread, embedding_dim)

        # Not a buffer, which distributed training would send to every worker at every step.
        self.vectors = torch.nn.Parameter(torch.from_numpy(table), requires_grad=False)
        self.offsets = None
        if trainable:
            self.offsets = torch.nn.Parameter(torch.zeros(training_words, embedding_dim))

    def get_output_dim(self) -> int:
        return self.vectors.size(1)

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        embedded = functional.embedding(tokens, self.vectors).float()
        if self.offsets is None:
            return embedded
        # Frozen words share the padding row, which stays zero.
        rows = tokens.masked_fill(tokens >= len(self.offsets), 0)
        return embedded + functional.embedding(rows, self.offsets, padding_idx=0)
