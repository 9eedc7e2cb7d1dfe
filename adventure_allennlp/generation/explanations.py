"""Labels by logic beside the labels that pairs came with: the work of `adventure explain`."""

import html
import os
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from more_itertools import always_iterable, chunked
from tabulate import tabulate

from adventure_allennlp.files import StrPath
from adventure_allennlp.generation.inputs import sentences_of
from adventure_allennlp.pairs import Label, Pair, PairSource, as_pairs
from adventure_allennlp.pairs.two_class import fold, negative_label
from adventure_allennlp.pairs.writing import pair_to_record

if TYPE_CHECKING:
    from pandas import DataFrame

    from adventure_allennlp.logic.explaining import Explanation

SHOWN = 20

_BATCH = 256
_OWN_KEYS = ("sentence1", "sentence2", "gold_label", "label", "steps")

Paths = StrPath | Iterable[StrPath]


def explain(
    pairs: PairSource,
    *,
    strict: bool = False,
    lexicon: Paths = (),
    include_package: str | Collection[str] = (),
    two_class: bool = False,
    **reading: Any,
) -> "Explanations":
    """Label each pair by natural logic, or abstain. The arguments are the command's options."""
    given = as_pairs(pairs, labelled=False, **reading)
    return Explanations(explanations(given, strict, lexicon, include_package), two_class)


def explanations(
    pairs: Iterable[Pair], strict: bool, lexicon: Paths, include_package: str | Collection[str]
) -> Iterator["Explanation"]:
    """In flat memory. A user's rule that turns one sentence into the other has the last word."""
    from adventure_allennlp.generation.augmenter import Augmenter
    from adventure_allennlp.generation.rules import RULE_NAMES, choose_rules
    from adventure_allennlp.knowledge.lexicon import read_lexicon
    from adventure_allennlp.logic.explaining import explain_pairs

    paths = always_iterable(lexicon, base_type=(str, os.PathLike))
    entries = [entry for path in paths for entry in read_lexicon(path)]
    own = [r for r in choose_rules(include_package=include_package) if r.name not in RULE_NAMES]
    for batch in chunked(explain_pairs(pairs, strict=strict, lexicon=entries), _BATCH):
        by_rules = Augmenter(own)(sentences_of(each.pair for each in batch)) if own else []
        made = {(pair.premise, pair.hypothesis): pair for pair in by_rules}
        for each in batch:
            pair = made.get((each.pair.premise, each.pair.hypothesis))
            steps = (pair and pair.steps) or ()
            if pair and not (strict and any(step.rests_on for step in steps)):
                each = each._replace(label=pair.label, steps=steps)
            yield each


def to_record(each: "Explanation") -> dict[str, Any]:
    """Our keys, then the pair's other columns."""
    pair, steps = each.pair, [step.to_record() for step in each.steps]
    labels = (label and label.value for label in (pair.label, each.label))
    record = dict(zip(_OWN_KEYS, (pair.premise, pair.hypothesis, *labels, steps), strict=True))
    record |= {"why": each.why} if each.why else {}
    rest = {"input_label" if k == "label" else k: v for k, v in pair_to_record(pair).items()}
    return record | {key: value for key, value in rest.items() if key not in (*record, "edit")}


class Tally:
    """How many pairs were answered, and which answers differ from the gold labels."""

    def __init__(self, two_class: bool) -> None:
        self._two_class = two_class
        self._gold: set[Label | None] = set()
        self._differing: list[Explanation] = []
        self._labels: Counter[Label | None] = Counter()
        self._compared = 0

    def add(self, each: "Explanation") -> "Explanation":
        self._labels[each.label] += 1
        if each.pair.label and not each.pair.rule:
            self._gold.add(each.pair.label)
        if each.pair.label and each.label:
            self._compared += 1
            if each.label not in each.pair.right_labels:
                self._differing.append(each)
        return each

    @property
    def answered(self) -> int:
        return self._labels.total() - self._labels[None]

    @property
    def disagreements(self) -> list["Explanation"]:
        if self._two_class or negative_label(self._gold):
            return [each for each in self._differing if fold(each.label) != fold(each.pair.label)]
        return self._differing

    @property
    def agreed(self) -> int:
        return self._compared - len(self.disagreements)

    def summary(self, shown: int = SHOWN) -> str:
        total, compared = self._labels.total(), self._compared
        counts = ", ".join(f"{n:,} {label}" for label in Label if (n := self._labels[label]))
        share = self.answered / max(total, 1)
        answered = f"Answered {self.answered:,} of {total:,} pairs ({share:.1%})"
        lines = [f"{answered}: {counts}." if counts else f"{answered}."]
        if compared:
            lines.append(
                f"{self.agreed:,} of the {compared:,} that have a gold label agree with it "
                f"({self.agreed / compared:.1%})."
            )
        for each in self.disagreements[:shown]:
            place = f"Line {each.pair.line}" if each.pair.line else "A pair"
            lines += ["", f"{place} is labelled {each.pair.label}, but logic gives {each.label}:"]
            lines += [f"  {each.pair.premise!r}", f"  {each.pair.hypothesis!r}"]
            lines += [f"  - {text if text.isprintable() else repr(text)}" for text in _why(each)]
        if (more := len(self.disagreements) - shown) > 0:
            lines += ["", f"{more:,} more disagree."]
        return "\n".join(lines)


class Explanations(Tally, Sequence["Explanation"]):
    """One for each pair, in order, with its `pair`, `label` and `steps`. It prints as a summary."""

    def __init__(self, found: Iterable["Explanation"], two_class: bool) -> None:
        super().__init__(two_class)
        self._found = list(map(self.add, found))

    def __len__(self) -> int:
        return len(self._found)

    def __getitem__(self, index: Any) -> Any:
        return self._found[index]

    def to_pandas(self) -> "DataFrame":
        """The command's output, with the steps' words in one more column, `reason`."""
        import pandas

        return pandas.DataFrame([to_record(e) | {"reason": ". ".join(_why(e))} for e in self])

    __repr__ = Tally.summary

    def _repr_html_(self) -> str:
        rows = [
            (e.pair.premise, e.pair.hypothesis, e.pair.label, e.label, ". ".join(_why(e)))
            for e in (self.disagreements or self._found)[:SHOWN]
        ]
        header = "premise", "hypothesis", "gold", "label", "reason"
        return f"<pre>{html.escape(self.summary(0))}</pre>{tabulate(rows, header, 'html')}"


def _why(each: "Explanation") -> list[str]:
    return [s.reason + (" (if both tell of one scene)" if s.rests_on else "") for s in each.steps]
