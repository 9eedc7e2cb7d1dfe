"""Labels by logic beside the labels that pairs came with: the work of `adventure explain`."""

import html
import os
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from more_itertools import always_iterable, chunked

from adventure_allennlp.files import StrPath
from adventure_allennlp.pairs import Label, Pair, as_pairs
from adventure_allennlp.pairs.labels import LabelNames
from adventure_allennlp.pairs.sources import PairSource
from adventure_allennlp.pairs.two_class import agree
from adventure_allennlp.pairs.writing import pair_to_record

if TYPE_CHECKING:
    from pandas import DataFrame

    from adventure_allennlp.generation.rules import Rule
    from adventure_allennlp.logic.explaining import Explanation

SHOWN = 20

_BATCH = 256
_OWN_KEYS = ("sentence1", "sentence2", "gold_label", "label", "steps")


def explain(
    pairs: PairSource,
    *,
    strict: bool = False,
    lexicon: StrPath | Iterable[StrPath] = (),
    include_package: str | Collection[str] = (),
    two_class: bool = False,
    columns: Mapping[str, str] | None = None,
    label_names: LabelNames | None = None,
    encoding: str = "utf-8",
) -> "Explanations":
    """Label each pair by natural logic, or abstain. The arguments are the command's options."""
    given = as_pairs(
        pairs, labelled=False, columns=columns, label_names=label_names, encoding=encoding
    )
    found = explanations(given, strict=strict, lexicon=lexicon, include_package=include_package)
    return Explanations(found, two_class=two_class)


def explanations(
    pairs: Iterable[Pair],
    *,
    strict: bool,
    lexicon: StrPath | Iterable[StrPath],
    include_package: str | Collection[str],
) -> Iterator["Explanation"]:
    """In flat memory. A user's rule that turns one sentence into the other has the last word."""
    from adventure_allennlp.generation.rules.packages import rules_in
    from adventure_allennlp.knowledge.lexicon import read_lexicon
    from adventure_allennlp.logic.explaining import explain_pairs

    paths = always_iterable(lexicon, base_type=(str, os.PathLike))
    entries = [entry for path in paths for entry in read_lexicon(path)]
    rules = rules_in(always_iterable(include_package))
    for batch in chunked(explain_pairs(pairs, strict=strict, lexicon=entries), _BATCH):
        yield from _by_rules(batch, rules, strict) if rules else batch


def _by_rules(
    batch: list["Explanation"], rules: list["Rule"], strict: bool
) -> Iterator["Explanation"]:
    from adventure_allennlp.generation.augmenter import Augmenter
    from adventure_allennlp.logic.derivation import ONE_SCENE

    texts = dict.fromkeys(text for e in batch for text in (e.pair.premise, e.pair.hypothesis))
    made = {(pair.premise, pair.hypothesis): pair for pair in Augmenter(rules)(list(texts))}
    for each in batch:
        pair = made.get((each.pair.premise, each.pair.hypothesis))
        steps = (pair and pair.steps) or ()
        if pair and not (strict and any(step.rests_on == ONE_SCENE for step in steps)):
            each = each._replace(label=pair.label, steps=steps)
        yield each


def to_record(explanation: "Explanation") -> dict[str, Any]:
    """Our keys, then the pair's other columns."""
    pair, label, steps = explanation
    values = pair.premise, pair.hypothesis, _name(pair.label), _name(label)
    record = dict(zip(_OWN_KEYS, (*values, [step.to_record() for step in steps]), strict=True))
    rest = {"input_label" if k == "label" else k: v for k, v in pair_to_record(pair).items()}
    return record | {key: value for key, value in rest.items() if key not in (*record, "edit")}


def _name(label: Label | None) -> str | None:
    return label.value if label else None


class Tally:
    """How many pairs were answered, and how many answers agree. It keeps `keep` disagreements."""

    def __init__(self, *, two_class: bool = False, keep: int | None = None) -> None:
        self._two_class, self._keep = two_class, keep
        self._gold: set[Label] = set()
        self.total = self.compared = self.agreed = 0
        self.labels: Counter[Label] = Counter()
        self.disagreements: list[Explanation] = []

    @property
    def answered(self) -> int:
        return self.labels.total()

    def add(self, explanation: "Explanation") -> "Explanation":
        gold, label = explanation.pair.label, explanation.label
        self.total += 1
        self.labels.update([label] if label else [])
        self._gold.update([gold] if gold else [])
        if gold and label:
            self.compared += 1
            if agree(gold, label, two_class=self._two_class):
                self.agreed += 1
            elif self._keep is None or len(self.disagreements) < self._keep:
                self.disagreements.append(explanation)
        return explanation

    def summary(self, shown: int = SHOWN) -> str:
        counts = ", ".join(
            f"{self.labels[label]:,} {label}" for label in Label if self.labels[label]
        )
        share = self.answered / max(self.total, 1)
        answered = f"Answered {self.answered:,} of {self.total:,} pairs ({share:.1%})"
        lines = [f"{answered}: {counts}." if counts else f"{answered}."]
        if self.compared:
            lines.append(
                f"{self.agreed:,} of the {self.compared:,} that have a gold label agree with it "
                f"({self.agreed / self.compared:.1%})."
            )
        for pair, label, steps in self.disagreements[:shown]:
            place = f"Line {pair.line}" if pair.line else "A pair"
            lines += ["", f"{place} is labelled {pair.label}, but logic gives {label}:"]
            lines += [f"  {pair.premise!r}", f"  {pair.hypothesis!r}"]
            lines += [f"  - {_printable(step.reason)}{_mark(step.rests_on)}" for step in steps]
        if (more := self.compared - self.agreed - len(self.disagreements[:shown])) > 0:
            lines += ["", f"{more:,} more disagree."]
        negatives_differ = any(each.label is Label.CONTRADICTION for each in self.disagreements)
        if (
            self._gold == {Label.ENTAILMENT, Label.NEUTRAL}
            and negatives_differ
            and not self._two_class
        ):
            lines += ["", 'If "neutral" means "not entailed" here, add --two-class.']
        return "\n".join(lines)


def _printable(text: str) -> str:
    return text if text.isprintable() else repr(text)


def _mark(rests_on: str | None) -> str:
    return " (if both tell of one scene)" if rests_on else ""


class Explanations(Sequence["Explanation"]):
    """One for each pair, in order, with its `pair`, `label` and `steps`. It prints as a summary."""

    def __init__(self, found: Iterable["Explanation"], *, two_class: bool = False) -> None:
        self._tally = Tally(two_class=two_class)
        self._found = list(map(self._tally.add, found))
        self.answered, self.agreed = self._tally.answered, self._tally.agreed
        self.disagreements = self._tally.disagreements

    def __len__(self) -> int:
        return len(self._found)

    def __getitem__(self, index: Any) -> Any:
        return self._found[index]

    def to_pandas(self) -> "DataFrame":
        """The command's output, with the steps' words in one more column, `reason`."""
        import pandas

        return pandas.DataFrame([to_record(each) | {"reason": _reason(each)} for each in self])

    def __repr__(self) -> str:
        return self._tally.summary()

    def _repr_html_(self) -> str:
        rows = [("premise", "hypothesis", "gold", "label", "reason")] + [
            (e.pair.premise, e.pair.hypothesis, e.pair.label or "", e.label or "", _reason(e))
            for e in (self.disagreements or self._found)[:SHOWN]
        ]
        cells = ("".join(f"<td>{html.escape(cell)}</td>" for cell in row) for row in rows)
        counts = html.escape(self._tally.summary(shown=0))
        return f"<pre>{counts}</pre><table>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>"


def _reason(explanation: "Explanation") -> str:
    return ". ".join(step.reason + _mark(step.rests_on) for step in explanation.steps)
