"""A classifier's answers, as records."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from adventure_allennlp.files import StrPath, format_suffix
from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.pairs.writing import TABLES, pair_to_record, write_records


def answer_of(labels: Sequence[Label], row: np.ndarray) -> dict[str, Any]:
    """`label`, and `probs` by label name."""
    probs = dict(sorted(zip(map(str, labels), row.tolist(), strict=True)))
    return {"label": labels[int(row.argmax())].value, "probs": probs}


def write_predictions(
    answered: Iterable[tuple[Pair, dict[str, Any]]], path: StrPath | None, inputs: Iterable[StrPath]
) -> None:
    """Each `answer_of`, then its pair: JSON Lines, or a table with a column for each label."""
    is_table = path is not None and format_suffix(path) in TABLES
    write_records((_record(*each, is_table) for each in answered), path, inputs=inputs)


def _record(pair: Pair, answer: dict[str, Any], is_table: bool) -> dict[str, Any]:
    if is_table:
        probs = {f"prob_{label}": value for label, value in answer["probs"].items()}
        answer = {"label": answer["label"], **probs}
    given = pair_to_record(pair)
    if pair.rule is None:
        given.pop("line", None)
    return answer | {f"input_{key}" if key in answer else key: v for key, v in given.items()}
