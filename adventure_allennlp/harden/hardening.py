"""Hardening a model: the work of `adventure harden`."""

import json
import os
from collections.abc import Mapping, Sequence
from importlib.util import find_spec
from typing import Any

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath
from adventure_allennlp.harden.result import HardenResult
from adventure_allennlp.pairs.labels import LabelNames
from adventure_allennlp.resources import not_installed


def harden(
    model: StrPath,
    train: Any,
    output: StrPath,
    *,
    sentences: bool = False,
    dev: Any = None,
    pairs: int | None = None,
    max_drop: float = 0.01,
    min_agreement: float = 0.9,
    rules: Sequence[str] | str | None = None,
    lexicon: StrPath | Sequence[StrPath] = (),
    attack: int = 50,
    onnx: bool = False,
    recover: bool = False,
    seed: int = 13,
    workers: int = 1,
    overrides: str | Mapping[str, Any] = "",
    labels: LabelNames | str | None = None,
    device: str = "cpu",
    columns: Mapping[str, str] | None = None,
    label_names: LabelNames | None = None,
    encoding: str = "utf-8",
    progress: bool = False,
) -> HardenResult:
    """Fine-tune a Hugging Face classifier on pairs that it gets wrong, and write it to `output`.

    `train` is pairs, labelled or not, or a list of paths or tables of them. With `sentences`, it is
    a list of sentences, or one or more files of them. The other arguments are the command's
    options. If every round forgets too much, nothing is raised: see `HardenResult.passed`.
    """
    if not find_spec("allennlp"):  # Only the trainer's process imports it, and much later.
        raise not_installed("AllenNLP")
    # The rules take seconds to import, and `api` is imported for other work too.
    from adventure_allennlp.classifiers import local_files
    from adventure_allennlp.harden.folder import Folder
    from adventure_allennlp.harden.plan import make_plan
    from adventure_allennlp.harden.progress import Progress
    from adventure_allennlp.harden.run import Run

    _check_range("--pairs", 1 if pairs is None else pairs, int, 1, 10**9)
    _check_range("--max-drop", max_drop, float, -1, 1)
    _check_range("--min-agreement", min_agreement, float, 0, 1)
    _check_range("--attack", attack, int, 0, 10**9)
    _check_range("--seed", seed, int, 0, 2**32 - 1)
    _check_range("--workers", workers, int, 1, 1024)
    folder = Folder(output)
    folder.check(local_files(model), recover)
    plan = make_plan(
        model,
        train,
        dev,
        sentences=sentences,
        pairs=pairs,
        rules=rules,
        lexicons=[lexicon] if isinstance(lexicon, str | os.PathLike) else list(lexicon or ()),
        seed=seed,
        workers=workers,
        overrides=overrides if isinstance(overrides, str) else json.dumps(dict(overrides)),
        labels=labels,
        device=device,
        reading={"columns": columns, "label_names": label_names, "encoding": encoding},
    )
    with folder.claimed(plan.request()):
        run = Run(plan, folder, Progress(progress), attack)
        return HardenResult(folder.path, run.complete(max_drop, min_agreement, onnx))


def _check_range(option: str, value: object, kind: type, low: int, high: int) -> None:
    is_number = isinstance(value, int) or (kind is float and isinstance(value, float))
    if not is_number or not low <= value <= high:  # type: ignore[operator]
        wanted = "a whole number" if kind is int else "a fraction"
        raise InputError(f"{option} is {value!r}. Give {wanted} from {low} to {high:,}.")
