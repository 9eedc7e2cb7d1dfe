"""Instances to padded tensors."""

from collections.abc import Collection, Sequence

import numpy as np
import torch
from allennlp.data import Batch, Field, Instance, TensorDict, TokenIndexer, Vocabulary
from allennlp.data.fields import TensorField, TextField
from allennlp.data.token_indexers import SingleIdTokenIndexer


def collate(
    instances: Sequence[Instance], vocab: Vocabulary, without: Collection[str] = ()
) -> TensorDict:
    """What AllenNLP's `Batch` gives, with one tensor made for each field, not for each instance."""
    names = [name for name in instances[0] if name not in without]
    return {name: _stack([instance[name] for instance in instances], vocab) for name in names}


def _stack(fields: list[Field], vocab: Vocabulary) -> torch.Tensor | dict:
    first = fields[0]
    if isinstance(first, TensorField):
        return _pad([field.tensor.numpy() for field in fields])
    if isinstance(first, TextField) and all(map(_is_plain, first.token_indexers.values())):
        return {
            name: {"tokens": _pad([_ids(field, indexer, vocab) for field in fields])}
            for name, indexer in first.token_indexers.items()
        }
    batch = Batch([Instance({"field": field}) for field in fields])
    batch.index_instances(vocab)
    return batch.as_tensor_dict()["field"]


def _is_plain(indexer: TokenIndexer) -> bool:
    return type(indexer) is SingleIdTokenIndexer and not indexer._token_min_padding_length


def _ids(field: TextField, indexer: TokenIndexer, vocab: Vocabulary) -> np.ndarray:
    return np.array(indexer.tokens_to_indices(field.tokens, vocab)["tokens"], np.int64)


def _pad(arrays: list[np.ndarray]) -> torch.Tensor:
    padded = np.zeros((len(arrays), *np.max([each.shape for each in arrays], 0)), arrays[0].dtype)
    for place, array in zip(padded, arrays, strict=True):
        place[tuple(map(slice, array.shape))] = array
    return torch.from_numpy(padded)
