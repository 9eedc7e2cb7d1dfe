"""Leaves out work whose results a DeBERTa-v2 or -v3 classifier never uses.

Most NLI models in use are of this family. The stock code projects 512 relative positions for every
batch, and scores every token against all of them, though a pair of 40 tokens reaches only 79.
"""

from typing import Any


def trim_deberta(model: Any) -> None:
    """Change `model` in place, for scoring on a CPU only. Any other kind of model is left alone."""
    if type(model).__name__ != "DebertaV2ForSequenceClassification":
        return
    encoder = model.requires_grad_(False).deberta.encoder
    if encoder.relative_attention:
        for layer in encoder.layer:
            attention = layer.attention.self
            if attention.share_att_key and set(attention.pos_att_type) == {"c2p", "p2c"}:
                attention.disentangled_attention_bias = _PositionScores(
                    attention, encoder.get_rel_embedding()
                )
    # The head reads the first token alone. (A convolution after layer 1 needs them all.)
    if len(encoder.layer) > 1:
        encoder.layer[-1].attention.register_forward_hook(
            lambda _module, _inputs, output: (output[0][:, :1], *output[1:])
        )


class _PositionScores:
    """The content-to-position and position-to-content terms of He et al. (2021), equation 4."""

    def __init__(self, attention: Any, embeddings: Any) -> None:
        self._heads, self._span = attention.num_attention_heads, attention.pos_ebd_size
        # Shape: (heads, head size, positions)
        self._keys, self._queries = (
            project(embeddings[: 2 * self._span])
            .view(2 * self._span, self._heads, -1)
            .permute(1, 2, 0)
            .contiguous()
            for project in (attention.key_proj, attention.query_proj)
        )

    def __call__(self, query: Any, key: Any, distances: Any, _: Any, scale_factor: int) -> Any:
        # Shape: (1, length, length)
        positions = (distances.long() + self._span).clamp(0, 2 * self._span - 1)
        first, end = positions.min(), positions.max() + 1
        positions = positions - first

        def scores(content: Any, table: Any, index: Any) -> Any:
            # Shape: (batch * heads, length, head size)
            rows, length, size = content.shape
            reached = table[:, :, first:end] / (table.shape[1] * scale_factor) ** 0.5
            every = content.view(-1, self._heads, length, size) @ reached
            return every.view(rows, length, -1).gather(-1, index.expand(rows, length, length))

        from_keys = scores(key, self._queries, positions.transpose(1, 2))
        return scores(query, self._keys, positions) + from_keys.transpose(1, 2)
