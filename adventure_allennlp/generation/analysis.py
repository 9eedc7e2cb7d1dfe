"""What the rules make of a sentence, kept small so that a training set's worth fits in memory."""

import logging
import random
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import islice, tee
from typing import NamedTuple

from adventure_allennlp.generation.composition import Form, Part, Side, speaks_of
from adventure_allennlp.generation.edits import Edit
from adventure_allennlp.generation.paragraphs import in_whole, may_settle
from adventure_allennlp.generation.rules import Rule
from adventure_allennlp.generation.rules.rule import Note
from adventure_allennlp.generation.rules.tables import TableRule
from adventure_allennlp.generation.turns import shuffled, take_turns
from adventure_allennlp.generation.usage import Setting, Usage
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language import paragraphs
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

# A longer one is no sentence, and its pairs would grow with the square of its length.
MAX_LENGTH = 1_000
# Sound mode takes a paragraph of up to this length sentence by sentence.
MAX_PARAGRAPH = 20_000
# Training draws far fewer than this from one rule and sentence, and all would take gigabytes.
_EDITS_KEPT = 8
_TOO_LONG = f"of over {MAX_LENGTH:,} characters"
_LONG_PARAGRAPH = f"of over {MAX_PARAGRAPH:,} characters"
_LONG_SENTENCES = f"with no sentence of under {MAX_LENGTH:,} characters that stands alone"
_NOT_ENGLISH = "that are not English"
# Columns that tell of the original's own sentences or label, and so not of a new pair.
_STALE = re.compile(r"sentence[12]_|annotator_labels|label\d")
_NONE: frozenset[Relation] = frozenset()


class Analysis(NamedTuple):
    """A sentence's edits, and the relations among them, for each rule in turn."""

    text: str
    edits: tuple[tuple[Edit, ...], ...]
    relations: tuple[frozenset[Relation], ...]
    # Why no rule was tried, if none was.
    left_out: str | None = None
    notes: tuple[Note, ...] = ()

    def negation(self) -> Edit | None:
        for edits, relations in zip(self.edits, self.relations, strict=True):
            if Relation.NEGATED in relations:
                return next(edit for edit in edits if edit.relation == Relation.NEGATED)
        return None


# A rule's edits of one text. It does its work only when called.
Offer = Callable[[], list[Edit]]
# Picks, for each rule, which of its edits to keep.
Selection = Callable[[Sequence[Offer], random.Random], list[tuple[Edit, ...]]]


def every_edit(offers: Sequence[Offer], rng: random.Random) -> list[tuple[Edit, ...]]:
    return [tuple(offer()) for offer in offers]


def some_of_each(offers: Sequence[Offer], rng: random.Random) -> list[tuple[Edit, ...]]:
    return [
        tuple(rng.sample(edits, _EDITS_KEPT)) if len(edits) > _EDITS_KEPT else edits
        for edits in every_edit(offers, rng)
    ]


def few_in_all(
    offers: Sequence[Offer], rng: random.Random, *, limit: int
) -> list[tuple[Edit, ...]]:
    """Rules take turns until there are `limit` edits, so most of them never run."""

    def stream(offer: Offer) -> Iterator[Edit]:
        yield from shuffled(offer(), rng)

    kept: list[tuple[Edit, ...]] = [()] * len(offers)
    for i, edit in islice(take_turns(dict(enumerate(map(stream, offers))), rng), limit):
        kept[i] += (edit,)
    return kept


def analyse(
    texts: Sequence[str],
    rules: Sequence[Rule],
    mode: str,
    seed: int,
    select: Selection,
    usage: Usage | None = None,
) -> dict[str, Analysis]:
    """The edits depend on the seed, the text and `usage`, which by default is that of `texts`."""
    nothing = ((),) * len(rules), (_NONE,) * len(rules)
    if not rules:
        return {text: Analysis(text, *nothing) for text in texts}
    is_paper = mode == "paper"
    longest, too_long = (MAX_LENGTH, _TOO_LONG) if is_paper else (MAX_PARAGRAPH, _LONG_PARAGRAPH)
    analyses = {text: Analysis(text, *nothing, too_long) for text in texts if len(text) > longest}
    texts = [text for text in texts if text not in analyses]
    usage = usage or Usage(() if is_paper else texts)
    lexicons = [rule for rule in rules if isinstance(rule, TableRule) and rule.rows]
    for text, parts in zip(texts, _parsed(texts, is_paper), strict=True):
        english = [each for each in parts if is_paper or each[1].shared(is_english)]
        if not english:
            analyses[text] = Analysis(text, *nothing, _NOT_ENGLISH if parts else _LONG_SENTENCES)
            continue
        for _, sentence in english:
            sentence.shared(Setting).usage = usage
        offers = [partial(_edits, rule, text, english, is_paper) for rule in rules]
        kept = select(offers, random.Random(f"{seed} {text}"))
        relations = [
            _shared(frozenset([e.relation for e in edits])) if edits else _NONE for edits in kept
        ]
        notes = tuple(n for rule in lexicons for _, each in english for n in rule.notes(each))
        analyses[text] = Analysis(text, tuple(kept), tuple(relations), notes=notes)
    return analyses


_Parsed = list[tuple[paragraphs.Part, Sentence]]


def _parsed(texts: Sequence[str], is_paper: bool) -> Iterator[_Parsed]:
    split = (
        [paragraphs.Part(text, ())]
        if is_paper
        else [part for part in paragraphs.parts_of(text) if len(part.text) <= MAX_LENGTH]
        for text in texts
    )
    ahead, behind = tee(split)
    sentences = parse((part.text for parts in ahead for part in parts), literally=is_paper)
    return ([(part, next(sentences)) for part in parts] for parts in behind)


def _edits(rule: Rule, text: str, parts: _Parsed, is_paper: bool) -> list[Edit]:
    found: list[Edit] = []
    for part, sentence in parts:
        edits = rule.edits(sentence)
        if not is_paper:
            edits = [edit if edit.steps else _on_its_word(rule, sentence, edit) for edit in edits]
        found += edits if part.text == text else in_whole(edits, part)
    return found


def _on_its_word(rule: Rule, sentence: Sentence, edit: Edit) -> Edit:
    """A step for a user's rule that gave a relation and no reasons."""
    old, name = sentence.text[edit.start : edit.end], edit.relation.name.lower()
    reason = f"the rule '{rule.name}' relates the sentences with '{old}' and '{edit.text}'"
    return edit._replace(steps=(Step(old, edit.text, name, (), name, reason),))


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
    # The pair whose category and other columns a new pair takes.
    original: Pair | None = None

    def pair(self, rule: Rule, edit: Edit, form: Form) -> Pair | None:
        """The pair that `form` makes of `edit`, unless a condition fails or nothing changes.

        Of a paragraph, a first-order hypothesis is just the edited sentence.
        """
        if not (edit.reversible or form.is_forward):
            return None
        if edit.backwards_only and form.hypothesis is not Part.OLD:
            return None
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
        if edit.alone and form.order == 1:
            sentence, hypothesis = edit.apply_alone(text)[:: 1 if form.is_forward else -1]
            if _needs_silence(edit, form) and may_settle(_rest(text, edit), sentence, hypothesis):
                return None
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
            category=self.original.category if self.original else None,
            extras=_columns(self.original) if self.original else {},
        )


def _needs_silence(edit: Edit, form: Form) -> bool:
    """Whether another sentence could change the label, or clash with the rewritten premise."""
    if form.label == Label.ENTAILMENT:
        return False
    return not (form.is_forward and edit.relation is Relation.EXCLUSIVE)


def _rest(text: str, edit: Edit) -> str:
    """A paragraph without the edited sentence, or near enough: a list's marks may be left."""
    sentence, start, end = edit.alone or (text, edit.start, edit.end)
    return f"{text[: max(edit.start - start, 0)]}. {text[edit.end + len(sentence) - end :]}"


def _columns(original: Pair) -> dict[str, object]:
    return {key: value for key, value in original.extras.items() if not _STALE.match(key)}


def sentences_of(items: Iterable[Item]) -> list[str]:
    groups = ((i,) if isinstance(i, str) else (i.premise, i.hypothesis) for i in items)
    return list(dict.fromkeys(text for group in groups for text in group))


def sites_of(batch: Batch, analyses: Mapping[str, Analysis], *, carry: bool = True) -> list[Site]:
    """With `carry`, new pairs take their original's category and other columns."""
    sites = []
    for place, item in batch:
        if isinstance(item, str):
            sites.append(Site(analyses[item], Side.PREMISE, None, None, place))
        else:
            premise, hypothesis = analyses[item.premise], analyses[item.hypothesis]
            facts = item.label, item.line, item if carry else None
            sites.append(Site(premise, Side.PREMISE, hypothesis, *facts))
            sites.append(Site(hypothesis, Side.HYPOTHESIS, premise, *facts))
    return sites
