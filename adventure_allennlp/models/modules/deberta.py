"""What `classifiers/deberta.py` leaves out of a DeBERTa's work, for one whose weights change."""

from functools import partial
from typing import Any


def trim_for_training(model: Any) -> None:
    """Change `model` in place, but none of its answers or gradients. Other kinds are left alone."""
    if type(model).__name__ != "DebertaV2ForSequenceClassification":
        return
    encoder = model.deberta.encoder
    if encoder.relative_attention:
        for layer in encoder.layer:
            attention = layer.attention.self
            narrow = partial(_keep_reached_positions, attention.pos_ebd_size)
            attention.register_forward_pre_hook(narrow, with_kwargs=True)
    if len(encoder.layer) > 1:
        encoder.layer[-1].attention.register_forward_hook(_keep_first_token)


def _keep_reached_positions(
    span: int, attention: Any, args: tuple, kwargs: dict[str, Any]
) -> tuple[tuple, dict[str, Any]]:
    reach = attention.pos_ebd_size = min(span, int(kwargs["relative_pos"].abs().max()) + 1)
    return args, kwargs | {"rel_embeddings": kwargs["rel_embeddings"][span - reach : span + reach]}


def _keep_first_token(_module: Any, _inputs: tuple, output: tuple) -> tuple:
    return output[0][:, :1], *output[1:]
