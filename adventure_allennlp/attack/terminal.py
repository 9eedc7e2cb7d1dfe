"""An attack's findings as plain text."""

import re
from collections.abc import Iterator

from adventure_allennlp.attack.result import AttackResult, Weakness
from adventure_allennlp.display import text_table
from adventure_allennlp.pages.wording import mark_differences, percent
from adventure_allennlp.pairs import Pair

_RESTS_ON = {"one_scene": " (if both describe one scene)"}
# A terminal would act on these.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def attack_text(result: AttackResult, *, examples: int = 2) -> str:
    """The totals, a table by phenomenon, and `examples` failures of each."""
    parts = ["\n".join(_totals(result))]
    if result.weaknesses:
        rows = [["phenomenon and rule", "inputs tried", "broken", "per cent", "95% interval"]]
        for family in result.weaknesses:
            rows.append(_row(family.name, family))
            rows += [_row(f"- {rule.name}", rule) for rule in family.rules if rule.broken]
        parts.append(text_table(rows))
    for family in result.weaknesses:
        parts += ["\n".join(_failure(family.name, pair)) for pair in family.failures[:examples]]
    return "\n\n".join(parts)


def _totals(result: AttackResult) -> Iterator[str]:
    summary = result.summary
    if result.stopped:
        yield "The attack was stopped early. These are its findings so far."
    yield (
        f"Attack on {result.model}, from {result.data}: {summary['n']:,} "
        f"input{'s' * (summary['n'] != 1)}, of which it already gets "
        f"{summary['already_wrong']:,} wrong."
    )
    if result.attacked:
        yield (
            f"Broken: {summary['broken']:,} of {result.attacked:,}, or "
            f"{percent(summary['success_rate'])}% ({' to '.join(map(percent, result.interval))}), "
            f"in {summary['queries']:,} queries."
        )
    if result.untried and not result.stopped:
        yield f"Not tried: {result.untried:,}, since no rule applied or the budget was too small."
    if result.failures:
        yield (
            f"Failures: {len(result.failures):,}. Resting on both sentences describing one scene: "
            f"{result.resting_on('one_scene'):,}. On the input's own label: "
            f"{result.resting_on('gold_label'):,}."
        )


def _row(name: str, weakness: Weakness) -> list[str]:
    counts = f"{weakness.tried:,}", f"{weakness.broken:,}"
    return [name, *counts, percent(weakness.rate), " to ".join(map(percent, weakness.interval))]


def _failure(family: str, pair: Pair) -> Iterator[str]:
    predicted = pair.extras["predicted"]
    yield (
        f"{family}, {pair.rule}, line {pair.line}: the label is {pair.label}, but the model says "
        f"{predicted} ({percent(pair.extras['probs'][predicted])}%)"
    )
    for side, pieces in zip("PH", mark_differences(pair.premise, pair.hypothesis), strict=True):
        text = "".join(f"[{piece}]" if differs else piece for piece, differs in pieces)
        yield f"  {side}: {_CONTROLS.sub(' ', text)}"
    for step in pair.steps or ():
        yield f"  Why: {_CONTROLS.sub(' ', step.reason)}{_RESTS_ON.get(step.rests_on or '', '')}"
