"""An experiment's spec, and the grid of runs that it stands for."""

import hashlib
import json
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from itertools import product
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from adventure_allennlp.errors import InputError
from adventure_allennlp.experiments.configs import read_jsonnet, with_overrides
from adventure_allennlp.report.sets import SetFile

TEST = "test"
_SEED_KEYS = ("random_seed", "numpy_seed", "pytorch_seed")
_READING_KEYS = ("columns", "label_names", "encoding")


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Row(_Strict):
    name: str
    config: str
    overrides: dict[str, Any] = {}
    # Accuracy in per cent, by set and then by size.
    published: dict[str, dict[str, float]] = {}


class Size(_Strict):
    name: str
    overrides: dict[str, Any] = {}


class Spec(_Strict):
    title: str = ""
    rows: list[Row] = Field(min_length=1)
    sizes: list[Size] = Field([Size(name="all")], min_length=1)
    seeds: list[Annotated[int, Field(ge=0, lt=2**32)]] = Field([1], min_length=1)
    overrides: dict[str, Any] = {}
    sets: list[SetFile] = []

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        sizes, sets = [size.name for size in self.sizes], [each.name for each in self.sets]
        for names in ([row.name for row in self.rows], sizes, sets, self.seeds):
            for name, count in Counter(names).items():
                if count > 1:
                    raise ValueError(f"{name!r} is listed twice")
        for row in self.rows:
            for set_name, figures in row.published.items():
                if set_name not in (TEST, *sets):
                    raise ValueError(f"{row.name!r} has figures for {set_name!r}, which is no set")
                if unknown := sorted(figures.keys() - sizes):
                    raise ValueError(
                        f"{row.name!r} has a figure for {unknown[0]!r}, which is no size"
                    )
        return self


@dataclass(frozen=True)
class Run:
    """One config to train, and the sets to score its archive on."""

    row: str
    size: str
    seed: int
    config: dict[str, Any]
    sets: list[SetFile]

    def __str__(self) -> str:
        return f"{self.row}, {self.size}, seed {self.seed}"

    @property
    def key(self) -> str:
        """The same for runs that train alike, whichever spec they are in."""
        data = [self.config.get(key) for key in ("train_data_path", "validation_data_path")]
        return _digest([self.config, [_file_digest(str(path)) for path in data]])


def set_key(set_file: SetFile) -> str:
    """The same for sets that are scored alike."""
    return _digest([asdict(set_file), _file_digest(set_file.path)])


def read_spec(path: str) -> Spec:
    try:
        return Spec.model_validate(read_jsonnet(path))
    except ValidationError as error:
        faults = "; ".join(
            f"{'.'.join(map(str, fault['loc'])) or 'the spec'}: {fault['msg'].rstrip('.')}"
            for fault in error.errors()
        )
        raise InputError(f"{path}: {faults}. docs/experiments.md describes a spec.") from None


def list_runs(spec: Spec) -> list[Run]:
    """Every run, with seeds outermost so that a table fills before it gains repeats."""
    configs = {path: read_jsonnet(path) for path in dict.fromkeys(row.config for row in spec.rows)}
    runs = []
    for seed, size, row in product(spec.seeds, spec.sizes, spec.rows):
        config = configs[row.config] | dict.fromkeys(_SEED_KEYS, seed)
        try:
            for overrides in (spec.overrides, size.overrides, row.overrides):
                config = with_overrides(config, overrides)
            runs.append(Run(row.name, size.name, seed, config, _sets(spec, config)))
        except InputError as error:
            raise InputError(f"{row.config}, row {row.name}, size {size.name}: {error}") from None
    return runs


def select(runs: Sequence[Run], **wanted: Collection[str] | None) -> list[Run]:
    """The runs whose `row`, `size` and `seed` are wanted. None wants them all."""
    chosen = list(runs)
    for field, names in wanted.items():
        known = list(dict.fromkeys(str(getattr(run, field)) for run in runs))
        for name in names or ():
            if name not in known:
                raise InputError(f"The spec has no {field} {name!r}. It has {', '.join(known)}.")
        chosen = [run for run in chosen if str(getattr(run, field)) in (names or known)]
    return chosen


def _sets(spec: Spec, config: dict[str, Any]) -> list[SetFile]:
    """The config's test data, unless the spec has a `test` of its own, and the spec's sets."""
    sets = list(spec.sets)
    if config.get("test_data_path") and all(each.name != TEST for each in sets):
        reader = config.get("validation_dataset_reader") or config.get("dataset_reader", {})
        options = {key: reader[key] for key in _READING_KEYS if key in reader}
        sets.insert(0, SetFile(TEST, config["test_data_path"], **options))
    if not sets:
        raise InputError("there is nothing to score on. Set test_data_path, or the spec's sets.")
    return sets


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


@cache
def _file_digest(path: str) -> str | None:
    if not Path(path).is_file():
        return None
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
