"""What a report can be asked for."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

from adventure_allennlp.classifiers.settings import ScoringSettings
from adventure_allennlp.errors import InputError


@dataclass(frozen=True, kw_only=True)
class Settings(ScoringSettings):
    """The options of `adventure report`. In a dict by name, the key None stands for the rest."""

    two_class: Collection[str] = ()
    probe: int = 300
    attack: int = 0
    include_package: Collection[str] = ()
    # The gate. A baseline is a path, an earlier `Report`, or its `scores`.
    fail_under: float | Mapping[str | None, float] | None = None
    baseline: Any = None
    max_drop: float | None = None
    # For archives.
    overrides: str | Mapping[str | None, str] = ""

    def __post_init__(self) -> None:
        for name, size in {"probe": self.probe, "attack": self.attack}.items():
            if not isinstance(size, int) or size < 0:
                raise InputError(f"--{name} is {size!r}. Give a whole number, or 0 for no {name}.")
