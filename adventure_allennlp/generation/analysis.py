"""What the rules make of a sentence, kept small so that a training set's worth fits in memory."""

import logging
import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from adventure_allennlp.generation.composition import Form, Part, Side, speaks_of
from adventure_allennlp.generation.edits import Edit
from adventure_allennlp.generation.rules import Rule
from adventure_allennlp.generation.turns import shuffled, take_turns
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.parsing import parse
from adventure_allennlp.language.sentence import Sentence
from adventure_allennlp.language.statements import is_english
from adventure_allennlp.logic.derivation import GOLD_LABEL, backwards
from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.pairs.step import Step

logger = logging.getLogger(__name__)

Item = Pair | str
# Items with their places in the input, counted from 1.
Batch = Sequence[tuple[int, Item]]

# A longer text is no sentence, and its pairs would grow with the square of its length.
MAX_LENGTH = 1_000
# Training draws far fewer than this from one rule and sentence, and all would take gigabytes.
_EDITS_KEPT = 8
_TOO_LONG = f"of over {MAX_LENGTH:,} characters"
_NOT_ENGLISH = "that are not English"
_NONE: frozenset[Relation] = frozenset()


class Analysis(NamedTuple):
    """A sentence's edits, and the relations among them, for each rule in turn."""

    text: str
    edits: tuple[tuple[Edit, ...], ...]
    relations: tuple[frozenset[Relation], ...]
    # Why no rule was tried, if none was.
    left_out: str | None = None

    def negation(self) -> Edit | None:
        for edits, relations in zip(self.edits, self.relations, strict=True):
            if Relation.NEGATED in relations:
                return next(edit for edit in edits if edit.relation == Relation.NEGATED)
        return None


# Picks, for each rule, which of its edits of a sentence to keep.
Selection = Callable[[Sentence, Sequence[Rule], random.Random], list[tuple[Edit, ...]]]


def every_edit(
    sentence: Sentence, rules: Sequence[Rule], rng: random.Random
) -> list[tuple[Edit, ...]]:
    return [tuple(rule.edits(sentence)) for rule in rules]


def some_of_each(
    sentence: Sentence, rules: Sequence[Rule], rng: random.Random
) -> list[tuple[Edit, ...]]:
    return [
        tuple(rng.sample(edits, _EDITS_KEPT)) if len(edits) > _EDITS_KEPT else edits
        for edits in every_edit(sentence, rules, rng)
    ]


def few_in_all(
    sentence: Sentence, rules: Sequence[Rule], rng: random.Random, *, limit: int
) -> list[tuple[Edit, ...]]:
    """Rules take turns until there are `limit` edits, so most of them never run."""

    def offers(rule: Rule) -> Iterator[Edit]:
        yield from shuffled(list(rule.edits(sentence)), rng)

    kept: list[tuple[Edit, ...]] = [()] * len(rules)
    for i, edit in islice(take_turns(dict(enumerate(map(offers, rules))), rng), limit):
        kept[i] += (edit,)
    return kept


def analyse(
    texts: Sequence[str], rules: Sequence[Rule], mode: str, seed: int, select: Selection
) -> dict[str, Analysis]:
    """The edits that are kept depend on the seed and the text alone, not on what came before."""
    nothing = ((),) * len(rules), (_NONE,) * len(rules)
    if not rules:
        return {text: Analysis(text, *nothing) for text in texts}
    analyses = {
        text: Analysis(text, *nothing, _TOO_LONG) for text in texts if len(text) > MAX_LENGTH
    }
    texts = [text for text in texts if text not in analyses]
    for text, sentence in zip(texts, parse(texts, literally=mode == "paper"), strict=True):
        if mode != "paper" and not sentence.shared(is_english):
            analyses[text] = Analysis(text, *nothing, _NOT_ENGLISH)
            continue
        kept = select(sentence, rules, random.Random(f"{seed} {text}"))
        relations = [
            _shared(frozenset([e.relation for e in edits])) if edits else _NONE for edits in kept
        ]
        analyses[text] = Analysis(text, tuple(kept), tuple(relations))
    return analyses


def count_left_out(analyses: Iterable[Analysis]) -> Counter[str]:
    return Counter(each.left_out for each in analyses if each.left_out)


def warn_of_left_out(counts: Counter[str]) -> None:
    for why, count in counts.items():
        logger.warning("Left %d text(s) %s unedited.", count, why)


@cache
def _shared(relations: frozenset[Relation]) -> frozenset[Relation]:
    return relations


@cache
def _given(label: Label) -> Step:
    return Step("", "", label.value, (), label.value, f"the input's label is {label}", GOLD_LABEL)


class Site(NamedTuple):
    """A sentence to edit, in its place in an original pair."""

    sentence: Analysis
    side: Side
    other: Analysis | None
    label: Label | None
    line: int | None

    def pair(self, rule: Rule, edit: Edit, form: Form) -> Pair | None:
        """The pair that `form` makes of `edit`, unless a condition fails or nothing changes."""
        text = self.sentence.text
        old, new = edit.apply(text)
        if old.lower() == new.lower():
            return None
        parts = {Part.OLD: old, Part.NEW: new}
        steps = backwards(edit.steps) if form.hypothesis is Part.OLD else edit.steps
        if self.other is not None and form.order == 2:
            other = parts[Part.OTHER] = self.other.text
            if form.same_subject and not speaks_of(other, text[: edit.start]):
                return None
            if form.hypothesis is Part.NOT_OTHER:
                negation = self.other.negation()
                if negation is None or not speaks_of(text, other[: negation.start]):
                    return None
                parts[Part.NOT_OTHER] = negation.apply(other)[1]
                steps += negation.steps
            steps = (_given(self.label), *steps) if steps else ()
        premise, hypothesis = parts[form.premise], parts[form.hypothesis]
        if premise.lower() == hypothesis.lower():
            return None
        change = (text[edit.start : edit.end], edit.text)
        return Pair(
            premise,
            hypothesis,
            form.label,
            line=self.line,
            rule=rule.name,
            order=form.order,
            edit=change[::-1] if form.hypothesis is Part.OLD else change,
            steps=steps or None,
        )


def sentences_of(items: Iterable[Item]) -> list[str]:
    groups = ((i,) if isinstance(i, str) else (i.premise, i.hypothesis) for i in items)
    return list(dict.fromkeys(text for group in groups for text in group))


def sites_of(batch: Batch, analyses: Mapping[str, Analysis]) -> list[Site]:
    sites = []
    for place, item in batch:
        if isinstance(item, str):
            sites.append(Site(analyses[item], Side.PREMISE, None, None, place))
        else:
            premise, hypothesis = analyses[item.premise], analyses[item.hypothesis]
            sites.append(Site(premise, Side.PREMISE, hypothesis, item.label, item.line))
            sites.append(Site(hypothesis, Side.HYPOTHESIS, premise, item.label, item.line))
    return sites
