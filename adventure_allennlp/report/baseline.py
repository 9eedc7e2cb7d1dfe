"""An earlier report's figures, which the gate holds a model to."""

import os
from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import BaseModel, Field, PositiveInt, TypeAdapter, ValidationError

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import read_text
from adventure_allennlp.pages.wording import wilson
from adventure_allennlp.pairs import Label
from adventure_allennlp.pairs.two_class import fold
from adventure_allennlp.report.sets import PairSet

_Fraction = Annotated[float, Field(ge=0, le=1)]


class Figures(BaseModel):
    """What the gate reads of one model's scores on one set."""

    n: int
    accuracy: _Fraction
    interval: tuple[_Fraction, _Fraction]
    two_way: bool
    recall: dict[Label, _Fraction]
    support: dict[Label, PositiveInt]
    confusion: dict[Label, dict[Label, int]]
    # Earlier releases wrote no fingerprint, and quoted the sentences of their mistakes.
    fingerprint: str | None = None
    mistakes: list[dict[str, Any]] = []

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.accuracy:.4f} (95% interval {low:.4f} to {high:.4f})"

    def are_of(self, pair_set: PairSet) -> bool:
        """Whether all that they tell of their pairs is true of this set."""
        texts = {text for pair in pair_set.pairs for text in (pair.premise, pair.hypothesis)}
        quoted = [each.get(side) for each in self.mistakes for side in ("premise", "hypothesis")]
        is_quoted = texts.issuperset(text for text in quoted if isinstance(text, str))
        return is_quoted and self.fingerprint in (None, pair_set.fingerprint)

    def as_scored_today(self) -> "Figures":
        """Earlier releases took a set with only entailment and neutral to have three classes."""
        yes, no = Label.ENTAILMENT, Label.NEUTRAL
        if self.fingerprint or self.two_way or set(self.support) != {yes, no}:
            return self
        said_yes = {gold: self.confusion.get(gold, {}).get(yes, 0) for gold in (yes, no)}
        support = {fold(gold): count for gold, count in self.support.items()}
        hits = {yes: said_yes[yes], fold(no): self.support[no] - said_yes[no]}
        right, n = sum(hits.values()), sum(support.values())
        changes = {"two_way": True, "accuracy": right / n, "interval": wilson(right, n)}
        recall = {label: count / support[label] for label, count in hits.items()}
        return self.model_copy(update=changes | {"support": support, "recall": recall})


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
