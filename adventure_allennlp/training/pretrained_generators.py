"""The generators as pretraining left them. They never change, so a run stores them once."""

from collections.abc import Collection
from pathlib import Path
from pickle import UnpicklingError

import torch

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import safe_binary_output
from adventure_allennlp.training.generator import Generator

FILE_NAME = "generators_pretrained.th"


def save_pretrained(generators: Collection[Generator], folder: Path) -> None:
    with safe_binary_output(folder / FILE_NAME) as file:
        torch.save({each.name: each.pretrained_weights() for each in generators}, file)


def load_pretrained(generators: Collection[Generator], folder: Path) -> None:
    path = folder / FILE_NAME
    try:
        stored = torch.load(path, map_location="cpu", weights_only=True)
        for generator in generators:
            generator.load_pretrained(stored[generator.name])
    except (RuntimeError, OSError, EOFError, LookupError, UnpicklingError) as error:
        raise InputError(
            f"The run cannot be recovered, since {path} is missing or damaged. Put that file "
            "back, or train again with --force."
        ) from error
