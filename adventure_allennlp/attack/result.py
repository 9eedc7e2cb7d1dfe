"""What an attack found, and the forms that it can take."""

import json
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from more_itertools import interleave_longest, map_reduce

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath, safe_output
from adventure_allennlp.pages import render
from adventure_allennlp.pages.wording import in_frame
from adventure_allennlp.pairs import Pair, write_pairs

if TYPE_CHECKING:
    from pandas import DataFrame

    from adventure_allennlp.attack.search import Search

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
    interval: tuple[float, float]
    # Rules take turns, each giving first the failure that the model was surest of.
    failures: list[Pair]
    rules: tuple["Weakness", ...] = ()

    @property
    def rate(self) -> float:
        return self.broken / self.tried


class AttackResult:
    """`failures` are the pairs that the model got wrong, and `summary` is the JSON.

    It prints as the command's text, and shows in a notebook as the page.
    """

    def __init__(
        self,
        search: "Search",
        model: str,
        data: str,
        inputs: Sequence[StrPath] = (),
        *,
        stopped: Literal["interrupted", "error"] | None = None,
    ) -> None:
        self.model, self.data, self.stopped = model, data, stopped
        self.budget, self.seed = search.budget, search.seed
        self.windowed = search.examiner.windowed
        self._inputs = inputs
        self._family_of = {rule.name: rule.family for rule in search.rules}
        self._targets = targets = search.targets
        self.failures = [each.pair for target in targets for each in target.failures.values()]
        self.attacked = sum(not target.already_wrong for target in targets)
        self.untried = sum(not (target.already_wrong or target.tried) for target in targets)
        broken = sum(bool(target.failures) for target in targets)
        self.summary: dict[str, Any] = {
            "n": len(targets),
            "already_wrong": len(targets) - self.attacked,
            "broken": broken,
            "success_rate": broken / self.attacked if self.attacked else 0.0,
            "queries": search.examiner.queries,
            "rules": {
                rule: {"tried": counts[0], "broken": counts[1]}
                for rule in self._family_of
                if (counts := self._counts([rule]))[0]
            },
        } | ({"stopped": stopped} if stopped else {})

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% Wilson interval of the success rate."""
        return _wilson(self.summary["broken"], self.attacked)

    @cached_property
    def weaknesses(self) -> list[Weakness]:
        """The families of rules that were tried, those that broke most inputs first."""
        by_rule = map_reduce(sorted(self.failures, key=lambda p: -_confidence(p)), lambda p: p.rule)
        families = []
        by_family = map_reduce(self.summary["rules"], self._family_of.__getitem__)
        for family, names in by_family.items():
            rules = _worst_first([self._weakness(n, [n], by_rule.get(n, [])) for n in names])
            failures = list(interleave_longest(*(rule.failures for rule in rules)))
            families.append(self._weakness(family, names, failures)._replace(rules=tuple(rules)))
        return _worst_first(families)

    def resting_on(self, ground: str) -> int:
        """How many failures rest on "one_scene", or on the input's "gold_label"."""
        return sum(_rests_on(pair, ground) for pair in self.failures)

    def write(self, path: StrPath) -> int:
        """Write the failures as a pair file, and return their count."""
        return write_pairs(self.failures, path, inputs=self._inputs)

    def to_json(self, path: StrPath | None = None) -> str:
        return self._written(json.dumps(self.summary, indent=2, ensure_ascii=False) + "\n", path)

    def to_html(self, path: StrPath | None = None) -> str:
        """The page, which is also written to `path` if there is one."""
        return self._written(render("attack.html", "attack", result=self), path)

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
        records = list(map(_row, self.failures))
        return pandas.DataFrame(records, columns=None if records else _FAILURE_COLUMNS)

    def __repr__(self) -> str:
        from adventure_allennlp.attack.terminal import attack_text

        return attack_text(self)

    def _repr_html_(self) -> str:
        return in_frame("Attack", self.to_html())

    def _counts(self, rules: Collection[str]) -> tuple[int, int]:
        tried = sum(not target.tried.isdisjoint(rules) for target in self._targets)
        return tried, sum(not t.failures.keys().isdisjoint(rules) for t in self._targets)

    def _weakness(self, name: str, rules: Collection[str], failures: list[Pair]) -> Weakness:
        tried, broken = self._counts(rules)
        return Weakness(name, tried, broken, _wilson(broken, tried), failures)

    def _written(self, text: str, path: StrPath | None) -> str:
        if path is not None:
            with safe_output(path, self._inputs) as file:
                file.write(text)
        return text


def _worst_first(weaknesses: list[Weakness]) -> list[Weakness]:
    return sorted(weaknesses, key=lambda each: (-each.broken, each.tried, each.name))


def _wilson(count: int, total: int) -> tuple[float, float]:
    from scipy.stats import binomtest

    if not total:
        return 0.0, 1.0
    interval = binomtest(count, total).proportion_ci(method="wilson")
    return float(interval.low), float(interval.high)


def _confidence(pair: Pair) -> float:
    return pair.extras["probs"][pair.extras["predicted"]]


def _rests_on(pair: Pair, ground: str) -> bool:
    return any(step.rests_on == ground for step in pair.steps or ())


def _row(pair: Pair) -> dict[str, Any]:
    own = dict(pair.extras) | ({"category": pair.category} if pair.category else {})
    del own["probs"]
    values = (
        *(pair.line, pair.premise, pair.hypothesis, str(pair.label), own.pop("predicted")),
        *(_confidence(pair), own.pop("family"), pair.rule),
        "; ".join(step.reason for step in pair.steps or ()),
        *(_rests_on(pair, ground) for ground in ("one_scene", "gold_label")),
    )
    row = dict(zip(_FAILURE_COLUMNS, values, strict=True))
    return row | {f"input_{key}" if key in row else key: value for key, value in own.items()}
