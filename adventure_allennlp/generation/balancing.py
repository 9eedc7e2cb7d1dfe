"""Drawing a batch's generated pairs: labels follow the batch, and sources take turns."""

import random
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from more_itertools import map_reduce

from adventure_allennlp.generation.analysis import Analysis
from adventure_allennlp.generation.composition import Composition, H, P
from adventure_allennlp.generation.edits import Edit
from adventure_allennlp.generation.pairing import Opening, Site, edited
from adventure_allennlp.generation.rules import Rule
from adventure_allennlp.generation.turns import shuffled, take_turns
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.pairs import Label, Pair

SEQ2SEQ = "seq2seq"
EDITS_PER_SOURCE = 3  # For each sentence of a batch: section 3.5 of the paper.


class Draw(NamedTuple):
    """A batch's generated pairs with their sources, and the pairs left to seq2seq to write."""

    pairs: list[Pair]
    sources: list[str]
    requests: list[tuple[Label, Pair]]


class _Goal(NamedTuple):
    label: Label
    orders: list[int]
    # For each site, the relations that would give such a pair, and those that each rule offers.
    sites: list[tuple[set[Relation], tuple[frozenset[Relation], ...]]]


def quotas(shares: Mapping[Label, int], size: int, rng: random.Random) -> dict[Label, int]:
    """Split `size` in proportion to `shares`, by largest remainder. Chance settles ties."""
    total = sum(shares.values())
    counts = Counter({label: size * share // total for label, share in sorted(shares.items())})
    by_remainder = sorted(counts, key=lambda label: (-(size * shares[label] % total), rng.random()))
    counts.update(by_remainder[: size - counts.total()])
    return counts


@dataclass
class Balancer:
    """Draws from the pairs that one batch could give. None is built until it is asked for."""

    sites: Sequence[Site]
    analyses: Mapping[str, Analysis]
    rules: Sequence[Rule]
    composition: Composition
    is_new: Callable[[Pair], bool]
    rng: random.Random
    _chosen: dict[tuple[str, str], list[tuple[Rule, Edit]]] = field(default_factory=dict)

    def draw(
        self,
        originals: Sequence[Pair],
        size: int,
        writers: Collection[Label] = (),
        weights: Mapping[str, float] | None = None,
    ) -> Draw:
        """Up to `size` pairs, with labels in the originals' proportions."""
        rng = self.rng
        shares = Counter(pair.label for pair in originals if pair.label)
        sources = map_reduce(range(len(self.rules)), lambda index: self.rules[index].source)
        draw = Draw([], [], [])
        for label, quota in quotas(shares or Counter(self.composition.labels), size, rng).items():
            # Paper mode's two orders take turns, or nearly all entailments would be first-order,
            # and a model would learn that sentences which differ much do not entail. Sound mode
            # inherits no entailment, so there turns would teach just that.
            groups = ([1], [2]) if shares and self.composition.is_paper else ([1, 2],)
            goals = [self._goal(label, orders) for orders in groups]
            streams = {source: self._stream(rules, goals) for source, rules in sources.items()}
            if label in writers:
                streams[SEQ2SEQ] = shuffled(list({p.premise: p for p in originals}.values()), rng)
            for source, pair in islice(take_turns(streams, rng, weights), quota):
                if source == SEQ2SEQ:
                    draw.requests.append((label, pair))
                else:
                    draw.pairs.append(pair)
                    draw.sources.append(source)
        return draw

    def _goal(self, label: Label, orders: list[int]) -> _Goal:
        relations = self.composition.relations
        first = relations[P, None, label] | relations[H, None, label] if 1 in orders else set()
        sites = []
        for text, (*_, (start, side)) in self.sites:
            inherits = start.label and 2 in orders
            wanted = first | relations[side, start.label, label] if inherits else first
            sites.append((wanted, self.analyses[text].relations))
        return _Goal(label, orders, sites)

    def _stream(self, rules: list[int], goals: list[_Goal]) -> Iterator[Pair]:
        """New pairs from the rules of one source."""
        streams = [self._spread(rules, goal) for goal in goals]
        if len(streams) == 1:
            return streams[0]
        return (pair for _, pair in take_turns(dict(enumerate(streams)), self.rng))

    def _spread(self, rules: list[int], goal: _Goal) -> Iterator[Pair]:
        """Over as many sentences as can be, as `take_turns` would, but with none set up early."""
        able = {
            n
            for index in rules
            for n, (wanted, offered) in enumerate(goal.sites)
            if offered[index] and not wanted.isdisjoint(offered[index])
        }
        unfinished = {}
        for n in shuffled(sorted(able), self.rng):
            pairs = self._pairs(rules, goal, *self.sites[n])
            if pair := next(pairs, None):
                unfinished[n] = pairs
                yield pair
        yield from (pair for _, pair in take_turns(unfinished, self.rng))

    def _pairs(
        self, rules: list[int], goal: _Goal, text: str, ways: list[Opening]
    ) -> Iterator[Pair]:
        key = text, self.rules[rules[0]].source
        if key not in self._chosen:
            found = self.analyses[text].edits
            edits = [(self.rules[index], edit) for index in rules for edit in found[index]]
            too_many = len(edits) > EDITS_PER_SOURCE
            self._chosen[key] = self.rng.sample(edits, EDITS_PER_SOURCE) if too_many else edits
        options = [
            (start, side, rule, edit)
            for rule, edit in self._chosen[key]
            for start, side in ways
            if start.order in goal.orders
            and edit.relation in self.composition.relations[side, start.label, goal.label]
        ]
        for option in shuffled(options, self.rng):
            candidate = edited(*option, self.composition)
            if candidate and self.is_new(candidate.pair):
                yield candidate.pair
