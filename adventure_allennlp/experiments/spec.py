"""An experiment's spec, and the grid of runs that it stands for."""

import json
from collections.abc import Collection, Sequence
from itertools import chain, product
from pathlib import Path
from typing import Annotated, Any, Self

import _jsonnet
from allennlp.common.params import _environment_variables, with_overrides
from more_itertools import duplicates_everseen
from pydantic import Field, model_validator

from adventure_allennlp.errors import InputError
from adventure_allennlp.experiments.run import Run
from adventure_allennlp.files import read_text
from adventure_allennlp.report.sets import READING, SetFile
from adventure_allennlp.training.options import Options

TEST = "test"
_SEED_KEYS = ("random_seed", "numpy_seed", "pytorch_seed")


class Size(Options):
    name: str
    overrides: dict[str, Any] = Field(default={})


class Row(Size):
    config: str
    # Accuracy in per cent, by set and then by size.
    published: dict[str, dict[str, float]] = Field(default={})


class Spec(Options):
    """The Jsonnet file of `adventure experiment`. A row has a `name`, a `config`, and perhaps
    `overrides` and `published`, as in `{test: {"1%": 57.68}}`. A size has a `name` and `overrides`,
    which apply after the spec's and before a row's. A set has a `name` and a `path`, and perhaps
    `challenge`, `two_class`, `columns`, `label_names` and `encoding`; `test` is the config's."""

    title: str = ""
    rows: list[Row] = Field(min_length=1)
    sizes: list[Size] = Field([Size(name="all")], min_length=1)
    seeds: list[Annotated[int, Field(ge=0, lt=2**32)]] = Field([1], min_length=1)
    overrides: dict[str, Any] = Field(default={})
    sets: list[SetFile] = Field(default=[])

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        sizes, sets = [size.name for size in self.sizes], [each.name for each in self.sets]
        for names in ([row.name for row in self.rows], sizes, sets, self.seeds):
            for name in duplicates_everseen(names):
                raise ValueError(f"{name!r} is listed twice")
        for row in self.rows:
            for name in row.published.keys() - {TEST, *sets}:
                raise ValueError(f"{row.name!r} has figures for {name!r}, which is no set")
            for name in set().union(*row.published.values()) - set(sizes):
                raise ValueError(f"{row.name!r} has a figure for {name!r}, which is no size")
        return self

    def runs(self, directory: Path) -> list[Run]:
        """Every run, with seeds outermost so that a table fills before it gains repeats."""
        configs = {path: read_jsonnet(path) for path in {row.config for row in self.rows}}
        runs = []
        for seed, size, row in product(self.seeds, self.sizes, self.rows):
            config = configs[row.config] | dict.fromkeys(_SEED_KEYS, seed)
            try:
                for key, value in chain(*(each.overrides.items() for each in (self, size, row))):
                    config = with_overrides(config, {key: value})
                runs.append(Run(row.name, size.name, seed, config, self._sets(config), directory))
            except ValueError as error:
                raise InputError(
                    f"{row.config}, row {row.name}, size {size.name}: {error}"
                ) from None
        return runs

    def _sets(self, config: dict[str, Any]) -> list[SetFile]:
        """The config's test data, unless the spec has a `test` of its own, and the spec's sets."""
        sets = list(self.sets)
        if config.get("test_data_path") and all(each.name != TEST for each in sets):
            reader = config.get("validation_dataset_reader") or config.get("dataset_reader", {})
            options = {key: reader[key] for key in READING if key in reader}
            sets.insert(0, SetFile(TEST, config["test_data_path"], **options))
        if not sets:
            raise InputError(
                "there is nothing to score on. Set test_data_path, or the spec's sets."
            )
        return sets


def read_jsonnet(path: str) -> dict[str, Any]:
    try:
        text = _jsonnet.evaluate_snippet(path, read_text(path), ext_vars=_environment_variables())
    except RuntimeError as error:
        raise InputError(f"{path} is not valid Jsonnet. {str(error).strip()}") from None
    if not text.startswith("{"):
        raise InputError(f"{path} does not hold an object. Write it as {{ key: value, ... }}.")
    return json.loads(text)


def select(runs: Sequence[Run], **wanted: Collection[str] | None) -> list[Run]:
    """The runs whose `row`, `size` and `seed` are wanted. None wants them all."""
    chosen = list(runs)
    for field, names in wanted.items():
        known = list(dict.fromkeys(str(getattr(run, field)) for run in runs))
        for name in set(names or ()) - set(known):
            raise InputError(f"The spec has no {field} {name!r}. It has {', '.join(known)}.")
        chosen = [run for run in chosen if str(getattr(run, field)) in (names or known)]
    return chosen
