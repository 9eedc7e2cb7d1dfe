"""The one path from an edit to a pair: `edited` composes, vetoes and labels.

`augment`, training, `harden` and `attack` all get their pairs from it.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from adventure_allennlp.generation.analysis import Analysis
from adventure_allennlp.generation.composition import C, Composition, E, H, N, P, Side
from adventure_allennlp.generation.edits import Edit
from adventure_allennlp.generation.paragraphs import may_settle, words_of
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.logic.derivation import GOLD_LABEL, backwards
from adventure_allennlp.pairs import Label, Pair, Step

_EITHER, _NO_OTHER = frozenset([C]), frozenset[Label]()


class Move(NamedTuple):
    """An edit to one side of a pair, named so that it can be found again in a changed sentence."""

    side: Side
    rule: str
    old: str
    new: str


@dataclass(slots=True, eq=False)
class Candidate:
    """A pair, and the moves that made it. It counts for the rule and `family` of the first.

    Going by `parent` leads to a start, which has no moves, and whose `pair` is the input. Its
    `texts` are the input's, or one of them twice with no `label`. One that can take no further edit
    has no parent.
    """

    pair: Pair
    # The premise and the hypothesis, so that a `Side` picks one.
    texts: tuple[str, str]
    label: Label | None = None
    order: int = 1
    steps: tuple[Step, ...] = ()
    moves: tuple[Move, ...] = ()
    family: str = ""
    parent: "Candidate | None" = field(default=None, repr=False)

    @property
    def rule(self) -> str:
        return self.moves[0].rule


# A pair, and the side of it to edit.
Opening = tuple[Candidate, Side]
# A text, and the places where it stands.
Site = tuple[str, list[Opening]]


def openings(source: Pair) -> list[Site]:
    """For each of its texts: against itself, forward and backward, and then in the pair."""
    texts, label = (source.premise, source.hypothesis), source.label
    found = []
    for side, text in zip((P, H), dict.fromkeys(texts), strict=False):
        mirror = Candidate(source, (text, text))
        ways = [(mirror, H), (mirror, P)]
        if label:
            ways.append((Candidate(source, texts, label, 2, _given(label)), side))
        found.append((text, ways))
    return found


def every_edit(
    ways: Sequence[Opening], rules: Iterable[Rule], analysis: Analysis, composition: Composition
) -> Iterator[Candidate]:
    """What each edit of one text makes of each of its openings."""
    for rule, edits in zip(rules, analysis.edits, strict=True):
        for edit in edits:
            for start, side in ways:
                if candidate := edited(start, side, rule, edit, composition):
                    yield candidate


def edited(
    start: Candidate, side: Side, rule: Rule, edit: Edit, composition: Composition
) -> Candidate | None:
    """`start` with one side edited, if its label is then sure. Paper mode has no vetoes."""
    before = start.pair
    label = composition.tables[start.order].get((side, start.label, edit.relation))
    if label is None:
        return None
    is_mirror, on_premise = start.label is None, side is P
    composes = rule.composes and edit.reversible and not (edit.backwards_only or edit.context)
    may_face_itself = edit.reversible if on_premise else not edit.backwards_only
    if not (may_face_itself if is_mirror else composes):
        return None

    text = start.texts[side]
    old, new = edit.apply(text)
    other = old if is_mirror else start.texts[1 - side]
    premise, hypothesis = (new, other) if on_premise else (other, new)
    if is_mirror and edit.alone:  # Of a paragraph, the hypothesis is just the edited sentence.
        hypothesis = edit.apply_alone(text)[not on_premise]
    if old.lower() == new.lower() or premise.lower() == hypothesis.lower():
        return None

    move = Move(side, rule.name, text[edit.start : edit.end], edit.text)
    # The steps lead from the premise to the hypothesis, but an original's label comes first.
    turned = on_premise and (is_mirror or bool(start.moves))
    steps = backwards(edit.steps) + start.steps if turned else start.steps + edit.steps
    # Another doer, or two parties exchanged, is neutral, but many readers take it for a rival.
    has_rival = edit.relation is Relation.INDEPENDENT and rule.swaps_names
    either = label is N and (
        has_rival or composition.negative or (C in before.also_right and not is_mirror)
    )
    change = (move.new, move.old) if turned else (move.old, move.new)
    pair = Pair(
        premise,
        hypothesis,
        label,
        line=before.line,
        pair_id=before.pair_id,
        category=before.category,
        rule=start.rule if start.moves else rule.name,
        order=start.order,
        edit=before.edit if start.moves else change,
        steps=steps if edit.steps else None,
        extras=dict(before.extras),
        also_right=_EITHER if either else _NO_OTHER,
    )
    if not composition.is_paper and _is_vetoed(pair, start, move, edit):
        return None
    moves, family = (*start.moves, move), start.family or rule.family
    parent = start if composes else None
    return Candidate(pair, (premise, hypothesis), label, start.order, steps, moves, family, parent)


def _is_vetoed(pair: Pair, start: Candidate, move: Move, edit: Edit) -> bool:
    """Whether the label is right on paper, and often wrong in English."""
    if start.label is None:
        denies = move.side is H and edit.relation is Relation.EXCLUSIVE
        if not edit.alone or pair.label is E or denies:
            return False
        # Another sentence of the paragraph could change the label, or clash with the edited one.
        sentence = edit.apply_alone(start.texts[0])[move.side is P]
        return may_settle(start.texts[0], edit, sentence, pair.hypothesis)
    if any(_pile_up(move, earlier) for earlier in start.moves):
        return True
    if pair.label is C:  # "Last year, Jo ran" and "Jo did not run" can both be true.
        return any(map(_adds_or_drops_a_detail, pair.steps or ()))
    # The rest of a paragraph would have to be silent.
    return pair.label is not E and bool(edit.alone) and edit.relation is not Relation.EQUIVALENT


def _pile_up(one: Move, other: Move) -> bool:
    first, second = (set(words_of(f"{move.old} {move.new}")) for move in (one, other))
    return one.rule == other.rule or not first.isdisjoint(second)


def _adds_or_drops_a_detail(step: Step) -> bool:
    old, new = (set(text.lower().split()) for text in (step.old, step.new))
    return step.sentences in ("entailed", "entailing") and (old < new or new < old)


@cache
def _given(label: Label) -> tuple[Step]:
    reason = f"the input's label is {label}"
    return (Step("", "", label.value, (), label.value, reason, GOLD_LABEL),)
