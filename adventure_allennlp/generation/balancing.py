"""Drawing a batch's generated pairs: labels follow the batch, and sources take turns."""

import random
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from adventure_allennlp.generation.analysis import Site
from adventure_allennlp.generation.composition import Composition
from adventure_allennlp.generation.edits import Edit
from adventure_allennlp.generation.rules import Rule
from adventure_allennlp.generation.turns import shuffled, take_turns
from adventure_allennlp.pairs import Label, Pair

SEQ2SEQ = "seq2seq"
EDITS_PER_SOURCE = 3  # For each sentence of a batch: section 3.5 of the paper.


class Draw(NamedTuple):
    """A batch's generated pairs with their sources, and the pairs left to seq2seq to write."""

    pairs: list[Pair]
    sources: list[str]
    requests: list[tuple[Label, Pair]]


def quotas(shares: Mapping[Label, int], size: int, rng: random.Random) -> dict[Label, int]:
    """Split `size` in proportion to `shares`, by largest remainder. Chance settles ties."""
    total = sum(shares.values())
    counts = Counter({label: size * share // total for label, share in sorted(shares.items())})
    by_remainder = sorted(counts, key=lambda label: (-(size * shares[label] % total), rng.random()))
    counts.update(by_remainder[: size - counts.total()])
    return counts


class Candidates:
    """The pairs that one batch could give. None is built until it is asked for."""

    def __init__(
        self,
        sites: Sequence[Site],
        rules: Sequence[Rule],
        composition: Composition,
        is_new: Callable[[str, str], bool],
        rng: random.Random,
    ) -> None:
        self._sites = sites
        self._rules = rules
        self._composition = composition
        self._is_new = is_new
        self._rng = rng
        self._chosen: dict[tuple[str, str], list[tuple[Rule, Edit]]] = {}
        self._wanted: dict[tuple[Label, int, bool], list[frozenset]] = {}

    def draw(
        self,
        originals: Sequence[Pair],
        size: int,
        writers: Collection[Label] = (),
        weights: Mapping[str, float] | None = None,
    ) -> Draw:
        """Up to `size` pairs, with labels in the originals' proportions."""
        rng = self._rng
        shares = Counter(pair.label for pair in originals if pair.label)
        sources = dict.fromkeys(rule.source for rule in self._rules)
        draw = Draw([], [], [])
        for label, quota in quotas(shares or Counter(self._composition.labels), size, rng).items():
            streams = {source: self._source_stream(source, label) for source in sources}
            if label in writers:
                streams[SEQ2SEQ] = shuffled(list({p.premise: p for p in originals}.values()), rng)
            for source, pair in islice(take_turns(streams, rng, weights), quota):
                if source == SEQ2SEQ:
                    draw.requests.append((label, pair))
                else:
                    draw.pairs.append(pair)
                    draw.sources.append(source)
        return draw

    def _source_stream(self, source: str, label: Label) -> Iterator[Pair]:
        """New pairs with this label from this source.

        The two orders take turns. Left to chance, nearly all entailments would be first-order, and
        a model would learn that sentences which differ much do not entail.
        """
        if not any(site.label for site in self._sites):
            return self._stream(source, label, 1)
        orders = {order: self._stream(source, label, order) for order in (1, 2)}
        return (pair for _, pair in take_turns(orders, self._rng))

    def _stream(self, source: str, label: Label, order: int) -> Iterator[Pair]:
        """Pairs of one order, spread over as many sentences as can be."""
        indices = [i for i, rule in enumerate(self._rules) if rule.source == source]
        able: set[int] = set()
        for i in indices:
            wanted = self._wanted_relations(label, order, self._rules[i].composes)
            able.update(
                [n for n, site in enumerate(self._sites) if site.sentence.relations[i] & wanted[n]]
            )
        # As `take_turns` would, but most sites are never reached, so none is set up in advance.
        unfinished = {}
        for n in shuffled(sorted(able), self._rng):
            pairs = self._site_pairs(self._sites[n], source, indices, label, order)
            if pair := next(pairs, None):
                unfinished[n] = pairs
                yield pair
        for _, pair in take_turns(unfinished, self._rng):
            yield pair

    def _wanted_relations(self, label: Label, order: int, composes: bool) -> list[frozenset]:
        """For each site, the relations that would give this label."""
        if (label, order, composes) not in self._wanted:
            relations = self._composition.relations
            self._wanted[label, order, composes] = [
                relations[site.side, site.label if composes else None, label, order]
                for site in self._sites
            ]
        return self._wanted[label, order, composes]

    def _site_pairs(
        self, site: Site, source: str, indices: list[int], label: Label, order: int
    ) -> Iterator[Pair]:
        key = (site.sentence.text, source)
        if key not in self._chosen:
            edits = [(self._rules[i], edit) for i in indices for edit in site.sentence.edits[i]]
            if len(edits) > EDITS_PER_SOURCE:
                edits = self._rng.sample(edits, EDITS_PER_SOURCE)
            self._chosen[key] = edits
        forms = self._composition.forms
        options = [
            (rule, edit, form)
            for rule, edit in self._chosen[key]
            for form in forms[site.side, site.label if rule.composes else None][edit.relation]
            if form.label == label and form.order == order
        ]
        for option in shuffled(options, self._rng):
            pair = site.pair(*option)
            if pair and self._is_new(pair.premise, pair.hypothesis):
                yield pair
