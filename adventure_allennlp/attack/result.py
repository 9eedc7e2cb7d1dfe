"""What an attack found, and the forms that it can take."""

import json
import logging
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from more_itertools import interleave_longest, map_reduce

from adventure_allennlp.display import text_table
from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath, partial_name, written
from adventure_allennlp.generation.inputs import Item, columns_of
from adventure_allennlp.pages import render
from adventure_allennlp.pages.wording import in_frame, mark_differences, percent, wilson
from adventure_allennlp.pairs import Pair, write_pairs

if TYPE_CHECKING:
    from pandas import DataFrame

    from adventure_allennlp.attack.search import Search

logger = logging.getLogger(__name__)

Stop = Literal["interrupted", "error"]

_RULE_COLUMNS = ("family", "rule", "tried", "broken", "rate", "low", "high")
_FAILURE_COLUMNS = (
    *("line", "premise", "hypothesis", "gold", "predicted", "confidence"),
    *("family", "rule", "reason", "rests_on_one_scene", "rests_on_gold_label"),
)


class Weakness(NamedTuple):
    """A rule, or a family with its `rules`: the inputs that it was tried on, and that it broke."""

    name: str
    tried: int
    broken: int
    # Rules take turns, each giving first the failure that the model was surest of.
    failures: list[Pair]
    rules: Sequence["Weakness"] = ()

    @property
    def rate(self) -> float:
        return self.broken / self.tried

    @property
    def interval(self) -> tuple[float, float]:
        return wilson(self.broken, self.tried)


class Findings(ABC):
    """`failures` are the pairs that the model got wrong, and `summary` is the JSON.

    It prints as the command's text, and shows in a notebook as the page.
    """

    template: str
    failures: list[Pair]
    summary: dict[str, Any]
    # How many pairs were too long for the model.
    windowed = 0

    def __init__(self, model: str, data: str, inputs: Sequence[StrPath]) -> None:
        self.model, self.data, self._inputs = model, data, inputs
        self.stopped: Stop | None = None

    @abstractmethod
    def totals(self) -> Iterator[str]: ...

    @abstractmethod
    def details(self, examples: int) -> Iterator[str]: ...

    def text(self, examples: int = 2) -> str:
        """The totals, then tables, with `examples` failures for each part of them."""
        stop = ["The attack was stopped early. These are its findings so far."] * bool(self.stopped)
        return "\n\n".join(["\n".join([*stop, *self.totals()]), *self.details(examples)])

    __repr__ = text

    def _repr_html_(self) -> str:
        return in_frame("Attack", self.to_html())

    def place_for(self, path: StrPath) -> StrPath:
        """Where an output goes. What a stopped attack found never replaces an earlier file."""
        return partial_name(path) if self.stopped and os.path.isfile(path) else path

    def write(self, path: StrPath) -> int:
        """Write the failures as a pair file, and return their count."""
        return write_pairs(self.failures, self._beside(path), inputs=self._inputs)

    def to_json(self, path: StrPath | None = None) -> str:
        return self._written(json.dumps(self.summary, indent=2, ensure_ascii=False) + "\n", path)

    def to_html(self, path: StrPath | None = None) -> str:
        """The page, which is also written to `path` if there is one."""
        return self._written(render(self.template, "attack", result=self), path)

    def _beside(self, path: StrPath) -> StrPath:
        if (place := self.place_for(path)) != path:
            logger.warning("The attack was stopped, so %s is kept, and %s is written.", path, place)
        return place

    def _written(self, text: str, path: StrPath | None) -> str:
        return written(text, path and self._beside(path), self._inputs)


class AttackResult(Findings):
    """That of a search among sentences."""

    template = "attack.html"

    def __init__(
        self,
        search: "Search",
        model: str,
        data: str,
        inputs: Sequence[StrPath] = (),
        *,
        stopped: Stop | None = None,
    ) -> None:
        super().__init__(model, data, inputs)
        self.stopped = stopped
        self.settings, self.windowed = search.settings, search.examiner.model.windowed
        self._family_of = {rule.name: rule.family for rule in search.rules}
        self._targets = targets = search.targets
        self._items = search.items.values()
        self.failures = [each.pair for target in targets for each in target.failures.values()]
        self.attacked = sum(not target.already_wrong for target in targets)
        self.untried = sum(not (target.already_wrong or target.tried) for target in targets)
        # A template that fits any sentence is one finding, however many inputs it breaks.
        self.templates = [rule.name for rule in search.rules if rule.wraps]
        broken = sum(target.is_broken_without(self.templates) for target in targets)
        counts = {rule: self._counts([rule]) for rule in self._family_of}
        self.summary: dict[str, Any] = {
            "n": len(targets),
            "already_wrong": len(targets) - self.attacked,
            "broken": broken,
            "success_rate": broken / self.attacked if self.attacked else 0.0,
            "broken_with_templates": sum(bool(target.failures) for target in targets),
            "queries": search.examiner.queries,
            "rules": {rule: {"tried": n, "broken": k} for rule, (n, k) in counts.items() if n},
        } | ({"stopped": stopped} if stopped else {})

    @property
    def interval(self) -> tuple[float, float]:
        """That of the success rate."""
        return wilson(self.summary["broken"], self.attacked)

    @cached_property
    def weaknesses(self) -> list[Weakness]:
        """The families of rules that were tried, those that broke most inputs first."""
        by_rule = map_reduce(sorted(self.failures, key=lambda p: -_confidence(p)), lambda p: p.rule)
        families = []
        for family, names in map_reduce(self.summary["rules"], self._family_of.__getitem__).items():
            rules = [Weakness(name, *self._counts([name]), by_rule.get(name, [])) for name in names]
            rules.sort(key=worst_first)
            failures = list(interleave_longest(*(rule.failures for rule in rules)))
            families.append(Weakness(family, *self._counts(names), failures, rules))
        return sorted(families, key=worst_first)

    def resting_on(self, ground: str) -> int:
        """How many failures rest on "one_scene", or on the input's "gold_label"."""
        return sum(_rests_on(pair, ground) for pair in self.failures)

    def to_pandas(self, by: Literal["failure", "rule"] = "failure") -> "DataFrame":
        """A row for each failure, or for each rule."""
        if by not in ("failure", "rule"):
            raise InputError(f'by is {by!r}. Give "failure" or "rule".')
        import pandas

        if by == "rule":
            rows = [
                (family.name, rule.name, rule.tried, rule.broken, rule.rate, *rule.interval)
                for family in self.weaknesses
                for rule in family.rules
            ]
            return pandas.DataFrame(rows, columns=_RULE_COLUMNS)
        both = zip(self._targets, self._items, strict=False)
        records = [_row(each.pair, item) for t, item in both for each in t.failures.values()]
        return pandas.DataFrame(records, columns=None if records else _FAILURE_COLUMNS)

    def details(self, examples: int) -> Iterator[str]:
        rows = [["phenomenon and rule", "inputs tried", "broken", "per cent", "95% interval"]]
        for family in self.weaknesses:
            rows.append(cells(family.name, family))
            rows += [cells(f"- {rule.name}", rule) for rule in family.rules if rule.broken]
        if self.weaknesses:
            yield text_table(rows)
        for family in self.weaknesses:
            yield from ("\n".join(_failure(pair)) for pair in family.failures[:examples])

    def totals(self) -> Iterator[str]:
        summary = self.summary
        yield (
            f"Attack on {self.model}, from {self.data}: {summary['n']:,} "
            f"input{'s' * (summary['n'] != 1)}, of which it already gets "
            f"{summary['already_wrong']:,} wrong."
        )
        if self.attacked:
            yield (
                f"Broken: {summary['broken']:,} of {self.attacked:,}, or "
                f"{percent(summary['success_rate'])}% ({' to '.join(map(percent, self.interval))})"
                f", in {summary['queries']:,} queries."
            )
        if summary["broken_with_templates"] > summary["broken"]:
            yield (
                f"Counting the templates too ({', '.join(self.templates)}): "
                f"{summary['broken_with_templates']:,}, or "
                f"{percent(summary['broken_with_templates'] / self.attacked)}%."
            )
        if self.untried and not self.stopped:
            yield f"Not tried: {self.untried:,}, since no rule applied or the budget was too small."
        if self.failures:
            yield (
                f"Failures: {len(self.failures):,}. Resting on both sentences describing one "
                f"scene: {self.resting_on('one_scene'):,}. On the input's own label: "
                f"{self.resting_on('gold_label'):,}."
            )

    def _counts(self, rules: Collection[str]) -> tuple[int, int]:
        tried = sum(not target.tried.isdisjoint(rules) for target in self._targets)
        return tried, sum(not t.failures.keys().isdisjoint(rules) for t in self._targets)


def worst_first(weakness: Weakness) -> tuple[int, int, str]:
    return -weakness.broken, weakness.tried, weakness.name


def printable(text: str) -> str:
    """Without the characters that a terminal would act on."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)


def _confidence(pair: Pair) -> float:
    return pair.extras["probs"][pair.extras["predicted"]]


def _rests_on(pair: Pair, ground: str) -> bool:
    return any(step.rests_on == ground for step in pair.steps or ())


def cells(name: str, weakness: Weakness) -> list[str]:
    counts = f"{weakness.tried:,}", f"{weakness.broken:,}"
    return [name, *counts, percent(weakness.rate), " to ".join(map(percent, weakness.interval))]


def _failure(pair: Pair) -> Iterator[str]:
    yield (
        f"{pair.extras['family']}, {pair.rule}, line {pair.line}: the label is {pair.label}, but "
        f"the model says {pair.extras['predicted']} ({percent(_confidence(pair))}%)"
    )
    for side, pieces in zip("PH", mark_differences(pair.premise, pair.hypothesis), strict=True):
        text = "".join(f"[{piece}]" if differs else piece for piece, differs in pieces)
        yield f"  {side}: {printable(text)}"
    for step in pair.steps or ():
        mark = " (if both describe one scene)" if step.rests_on == "one_scene" else ""
        yield f"  Why: {printable(step.reason)}{mark}"


def _row(pair: Pair, item: Item) -> dict[str, Any]:
    own = ({} if pair.pair_id is None else {"id": pair.pair_id}) | columns_of(item)
    values = (
        *(pair.line, pair.premise, pair.hypothesis, str(pair.label), pair.extras["predicted"]),
        *(_confidence(pair), pair.extras["family"], pair.rule),
        "; ".join(step.reason for step in pair.steps or ()),
        *(_rests_on(pair, ground) for ground in ("one_scene", "gold_label")),
    )
    row = dict(zip(_FAILURE_COLUMNS, values, strict=True))
    return row | {f"input_{key}" if key in row else key: value for key, value in own.items()}
