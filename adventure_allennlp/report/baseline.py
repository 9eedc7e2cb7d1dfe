"""An earlier report's figures, which the gate holds a model to."""

import os
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import read_text

_Fraction = Annotated[float, Field(ge=0, le=1)]


class Figures(BaseModel):
    """What the gate reads of one model's scores on one set."""

    accuracy: _Fraction
    interval: tuple[_Fraction, _Fraction]
    two_way: bool

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.accuracy:.4f} (95% interval {low:.4f} to {high:.4f})"


Baseline = dict[str, dict[str, Figures]]


def read_baseline(source: Any, models: Sequence[str], sets: Sequence[str]) -> Baseline:
    """From a path, a `Report` or its scores; under the names of the models that it will meet."""
    is_file = isinstance(source, str | os.PathLike)
    place = f"The baseline {source}" if is_file else "The baseline"
    reader = TypeAdapter(Baseline)
    try:
        if is_file:
            baseline = reader.validate_json(read_text(os.path.expanduser(source)))
        else:
            baseline = reader.validate_python(getattr(source, "scores", source))
    except ValidationError as error:
        fault = error.errors()[0]
        where = "".join(f"{key}: " for key in fault["loc"])
        raise InputError(
            f"{place} is not a report's figures ({where}{fault['msg']}). Make one with "
            "`adventure report --json`."
        ) from None
    if len(baseline) == len(models) == 1:
        baseline = dict(zip(models, baseline.values(), strict=True))
    old_sets = dict.fromkeys(name for model in models for name in baseline.get(model, ()))
    for kind, old, new in (("models", baseline, models), ("sets", old_sets, sets)):
        if old.keys().isdisjoint(new):  # A gate that compares nothing would always pass.
            raise InputError(
                f"{place} has the {kind} {', '.join(old)}, and this report has {', '.join(new)}. "
                "They are matched by name, so name yours as in NAME=PATH."
            )
    return baseline
