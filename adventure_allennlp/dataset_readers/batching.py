"""Instances to padded tensors."""

from collections.abc import Collection, Sequence
from itertools import chain

import numpy as np
import torch
from allennlp.data import Field, Instance, TensorDict, TokenIndexer, Vocabulary
from allennlp.data.batch import Batch
from allennlp.data.fields import LabelField, TensorField, TextField
from allennlp.data.token_indexers import SingleIdTokenIndexer


def collate(
    instances: Sequence[Instance], vocab: Vocabulary, without: Collection[str] = ()
) -> TensorDict:
    """What AllenNLP's `Batch` gives, with one tensor made for each field, not for each instance."""
    return {
        name: _stack([instance[name] for instance in instances], vocab)
        for name in instances[0]
        if name not in without
    }


def _stack(fields: list[Field], vocab: Vocabulary) -> torch.Tensor | dict:
    first = fields[0]
    if isinstance(first, LabelField):
        return torch.tensor([vocab.get_token_index(field.label, "labels") for field in fields])
    if isinstance(first, TensorField):
        return _pad_matrices([field.tensor.numpy() for field in fields])
    if isinstance(first, TextField) and all(map(_is_plain, first.token_indexers.values())):
        return {
            name: {
                "tokens": _pad_rows(
                    [indexer.tokens_to_indices(field.tokens, vocab)["tokens"] for field in fields]
                )
            }
            for name, indexer in first.token_indexers.items()
        }
    batch = Batch([Instance({"field": field}) for field in fields])
    batch.index_instances(vocab)
    return batch.as_tensor_dict()["field"]


def _is_plain(indexer: TokenIndexer) -> bool:
    return type(indexer) is SingleIdTokenIndexer and not indexer._token_min_padding_length


def _pad_rows(rows: list[list[int]]) -> torch.Tensor:
    lengths = np.array([len(row) for row in rows])
    padded = np.zeros((len(rows), lengths.max()), dtype=np.int64)
    padded[np.arange(lengths.max()) < lengths[:, None]] = list(chain.from_iterable(rows))
    return torch.from_numpy(padded)


def _pad_matrices(matrices: list[np.ndarray]) -> torch.Tensor:
    height, width = np.max([matrix.shape for matrix in matrices], axis=0)
    padded = np.zeros((len(matrices), height, width), dtype=matrices[0].dtype)
    for place, matrix in zip(padded, matrices, strict=True):
        place[: matrix.shape[0], : matrix.shape[1]] = matrix
    return torch.from_numpy(padded)
