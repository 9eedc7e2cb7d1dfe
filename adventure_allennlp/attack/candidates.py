"""Proposing pairs to try: one edit of an input, and then chains of edits joined by the engine."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from adventure_allennlp.attack import vetoes
from adventure_allennlp.generation.analysis import Analysis, Item, Site, sites_of
from adventure_allennlp.generation.composition import Form, Part, Side, composition_for
from adventure_allennlp.generation.edits import Edit
from adventure_allennlp.generation.rules import Rule
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.logic.algebra import SAME, Relations, converse, join, label_of
from adventure_allennlp.logic.derivation import GOLD_LABEL, backwards
from adventure_allennlp.pairs import Label, Pair

_WORD = re.compile(r"\w+")
_ENTAILING = frozenset([Relation.EQUIVALENT, Relation.ENTAILED])
# What the hypothesis may be to the premise, where only their label is known.
_BY_LABEL: dict[Label | None, Relations] = {
    Label.ENTAILMENT: _ENTAILING,
    Label.CONTRADICTION: vetoes.OPPOSED,
    Label.NEUTRAL: frozenset(Relation) - _ENTAILING - vetoes.OPPOSED,
    Label.NOT_ENTAILMENT: frozenset(Relation) - _ENTAILING,
}


class Move(NamedTuple):
    """An edit to one side of a pair, named so that it can be found again in a changed sentence."""

    side: Side
    rule: str
    old: str
    new: str

    @property
    def words(self) -> set[str]:
        return set(_WORD.findall(f"{self.old} {self.new}".lower()))


@dataclass(frozen=True, slots=True, eq=False)
class Candidate:
    """A labelled pair, and the moves that made it.

    Going by `parent` leads to one with no moves: the input, or one of its sentences twice. One that
    cannot be lengthened has none. A chain counts for the rule and `family` of its first move.
    """

    pair: Pair
    relations: Relations
    moves: tuple[Move, ...] = ()
    family: str = ""
    parent: "Candidate | None" = field(default=None, repr=False)

    @property
    def rule(self) -> str:
        return self.moves[0].rule

    @property
    def rules(self) -> tuple[str, ...]:
        return tuple(move.rule for move in self.moves)

    @property
    def texts(self) -> tuple[str, str]:
        """The premise and the hypothesis, so that a `Side` picks one."""
        return self.pair.premise, self.pair.hypothesis

    @property
    def question(self) -> Pair:
        """The pair, with no more of its label than a model must give."""
        if vetoes.may_read_as_contradiction(self.pair, self.rules):
            return replace(self.pair, label=Label.NOT_ENTAILMENT)
        return self.pair


class Proposer:
    """Makes candidates with the data's `labels`, from sentences analysed with these `rules`."""

    def __init__(
        self,
        rules: Sequence[Rule],
        labels: Collection[Label],
        mode: str = "sound",
        *,
        every_form: bool = False,
    ) -> None:
        self._every_form = every_form
        self._rules = rules
        self._composition = composition_for(mode, frozenset(labels))

    def singles(
        self, item: Item, analyses: Mapping[str, Analysis], *, use_label: bool = True
    ) -> Iterator[Candidate]:
        """The pairs that one edit gives. Without `use_label`, none rests on the item's label."""
        for site in sites_of([(0, item)], analyses):
            for rule, edits in zip(self._rules, site.sentence.edits, strict=True):
                label = site.label if use_label and rule.composes else None
                for edit in edits:
                    for form in self._composition.forms[site.side, label][edit.relation]:
                        if not self._every_form and vetoes.is_doubtful_form(form, site.side):
                            continue
                        pair = site.pair(rule, edit, form)
                        if pair and not (form.order == 2 and vetoes.may_be_another_occasion(pair)):
                            yield _single(pair, site, rule, edit, form)

    def longer(self, chain: Candidate, analyses: Mapping[str, Analysis]) -> Iterator[Candidate]:
        """`chain` with one more edit. `analyses` holds its two sentences as they now stand."""
        touched = set().union(*(move.words for move in chain.moves))
        for side, text in zip(Side, chain.texts, strict=True):
            for rule, edits in zip(self._rules, analyses[text].edits, strict=True):
                for edit in edits:
                    if rule.name in chain.rules or not vetoes.can_be_chained(rule, edit):
                        continue
                    move = Move(side, rule.name, text[edit.start : edit.end], edit.text)
                    if not touched.isdisjoint(move.words):  # Edits may not pile up on a word.
                        continue
                    if longer := self._joined(chain, move, rule, edit):
                        yield longer

    def _joined(self, chain: Candidate, move: Move, rule: Rule, edit: Edit) -> Candidate | None:
        pair = chain.pair
        old, new = edit.apply(chain.texts[move.side])
        if move.side is Side.PREMISE:
            relations = _join([converse(edit.relation)], chain.relations)
            premise, hypothesis = new, pair.hypothesis
            steps = (*backwards(edit.steps), *(pair.steps or ()))
        else:
            relations = _join(chain.relations, [edit.relation])
            premise, hypothesis = pair.premise, new
            steps = (*(pair.steps or ()), *edit.steps)
        label = label_of(relations)
        if label is None or vetoes.is_doubtful_join(chain.relations, edit, label):
            return None
        if label not in self._composition.labels:
            if Label.CONTRADICTION in self._composition.labels:
                return None
            label = self._composition.labels[-1]  # The negative one of two classes.
        if premise.lower() == hypothesis.lower() or new.lower() == old.lower():
            return None
        pair = replace(pair, premise=premise, hypothesis=hypothesis, label=label, steps=steps)
        if chain.moves and vetoes.may_be_another_occasion(pair):
            return None
        if not chain.moves:
            reads_backwards = move.side is Side.PREMISE and pair.order == 1
            change = (move.new, move.old) if reads_backwards else (move.old, move.new)
            pair = replace(pair, rule=rule.name, edit=change)
        family = chain.family or rule.family
        return Candidate(pair, relations, (*chain.moves, move), family, chain)


def _join(first: Iterable[Relation], second: Collection[Relation]) -> Relations:
    return frozenset().union(*(join(frozenset([a]), b) for a in first for b in second))


def _single(pair: Pair, site: Site, rule: Rule, edit: Edit, form: Form) -> Candidate:
    text = site.sentence.text
    side = Side.PREMISE if form.premise is Part.NEW else Side.HYPOTHESIS
    relations = _BY_LABEL[pair.label]
    if form.order == 2:
        before = (text, pair.hypothesis) if side is Side.PREMISE else (pair.premise, text)
        at_start = _BY_LABEL[site.label]
    elif edit.alone:  # A paragraph entails each of its sentences.
        before, at_start = (text, edit.alone[0]), _ENTAILING
    else:
        before, at_start = (text, text), SAME
        relations = frozenset([converse(edit.relation) if side is Side.PREMISE else edit.relation])
    start = None
    if vetoes.can_be_chained(rule, edit):
        given = tuple(step for step in pair.steps or () if step.rests_on == GOLD_LABEL)
        start = Candidate(
            replace(pair, premise=before[0], hypothesis=before[1], steps=given), at_start
        )
    move = Move(side, rule.name, text[edit.start : edit.end], edit.text)
    return Candidate(pair, relations, (move,), rule.family, start)
