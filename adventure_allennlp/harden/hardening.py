"""Hardening a model: the work of `adventure harden`."""

from collections.abc import Iterator
from typing import Any

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath
from adventure_allennlp.harden.result import HardenResult
from adventure_allennlp.harden.settings import Settings


def harden(
    model: StrPath, train: Any = None, output: StrPath | None = None, **options: Any
) -> HardenResult:
    """Fine-tune a Hugging Face classifier on generated pairs, and write it to `output`.

    `documents` is one or several paths, of files, folders or logs. `train` is answers or pairs,
    labelled or not, or a list of paths or tables of them. With `sentences`, it is a list of
    sentences, or one or more files of them. `options` are the fields of `Settings`. If no model is
    within the limits, nothing is raised: see `HardenResult.passed`.
    """
    if output is None:
        raise InputError("Give `output`, a new folder for the model.")
    train = list(train) if isinstance(train, Iterator) else train
    settings = Settings.checked(**options)
    # Torch and the rules take seconds to import, and `api` is imported for other work too.
    from adventure_allennlp.harden.run import run

    return run(model, train, output, settings)
