"""What a run of `check` can be told."""

from dataclasses import dataclass
from typing import Any

from adventure_allennlp.classifiers.settings import ScoringSettings
from adventure_allennlp.errors import InputError


@dataclass(frozen=True, kw_only=True)
class Settings(ScoringSettings):
    """The options of `adventure check`, under the same names. `labels` is `--model-labels`."""

    threshold: float | None = None
    dev: Any = None
    false_alarms: float | None = None
    fail_under: float | None = None
    max_false_alarms: float | None = None
    max_missed: float | None = None

    def __post_init__(self) -> None:
        if self.threshold is not None and self.dev is not None:
            raise InputError("Give a threshold, or dev data to fit one on, but not both.")
        if self.false_alarms is not None and self.dev is None:
            raise InputError("--false-alarms chooses the cut on labelled answers. Add --dev FILE.")
        for name in ("false_alarms", "max_false_alarms", "max_missed"):
            if (limit := getattr(self, name)) is not None and not 0 <= limit < 1:
                raise InputError(
                    f"--{name.replace('_', '-')} is {limit:g}. Give a share under 1, such as 0.05 "
                    "for one answer in twenty."
                )
        if self.fail_under is not None and not 0 < self.fail_under <= 1:
            raise InputError(f"--fail-under is {self.fail_under:g}. Give a share, such as 0.9.")
