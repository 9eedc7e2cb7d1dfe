"""The options of `adventure attack`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from adventure_allennlp.classifiers.settings import ScoringSettings
from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath

if TYPE_CHECKING:
    from adventure_allennlp.generation.rules import Rule

DEFAULT_BUDGET = 50
POLICIES = ("uniform", "learned")
# An input that the model barely gets right is often one that people would not agree on, so no
# pair inherits its label.
FIRM_PROBABILITY = 0.7


@dataclass(frozen=True, kw_only=True)
class Settings(ScoringSettings):
    """The options of `adventure attack`, under the same names. `labels` is `--model-labels`."""

    sentences: bool = False
    documents: StrPath | Sequence[StrPath] = ()
    threshold: float | None = None
    budget: int = DEFAULT_BUDGET
    policy: str = "uniform"
    rules: "Iterable[str | Rule] | str | None" = None
    lexicon: StrPath | Sequence[StrPath] = ()
    include_package: Sequence[str] = ()
    keep_columns: str | Sequence[str] = ()
    seed: int = 13
    two_class: bool = False
    timeout: float | None = None

    def __post_init__(self) -> None:
        budget, timeout = self.budget, self.timeout
        if not isinstance(budget, int) or budget < 1:
            raise InputError(f"The budget is {budget!r}. Give the queries an input, such as 50.")
        if timeout is not None and not 0 < timeout < 1e9:
            raise InputError(f"The timeout is {timeout!r}. Give a number of seconds above zero.")
        if self.policy not in POLICIES:
            raise InputError(f"{self.policy!r} is not a policy. Use {' or '.join(POLICIES)}.")
