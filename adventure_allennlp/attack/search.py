"""The search. It owns the budget and the batches: the rules propose, and the policy chooses."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
from more_itertools import always_iterable, chunked

from adventure_allennlp.attack.answers import Answer, Examiner
from adventure_allennlp.attack.policy import Option, Policy, Uniform
from adventure_allennlp.attack.settings import FIRM_PROBABILITY, Settings
from adventure_allennlp.attack.target import SHRINKING_COST, Target
from adventure_allennlp.classifiers import Classifier, require_label_order
from adventure_allennlp.display import progress_bar
from adventure_allennlp.generation.analysis import Analyser, Analysis, warn_of_left_out
from adventure_allennlp.generation.composition import Side, composition_for
from adventure_allennlp.generation.inputs import (
    Item,
    having_columns,
    numbered,
    sentences_of,
    source_of,
)
from adventure_allennlp.generation.pairing import Candidate, Opening, every_edit, openings
from adventure_allennlp.generation.rules import Rule
from adventure_allennlp.generation.usage import Usage
from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.pairs.pair import NEGATIVE
from adventure_allennlp.pairs.two_class import fold

_INPUTS_AT_ONCE = 32
_QUERIES_A_ROUND = 4
_BAR = (
    "{percentage:3.0f}%|{bar}| {n:.0f}/{total} inputs [{elapsed} gone, {remaining} left{postfix}]"
)

_Tries = Sequence[tuple[Target, Candidate]]


class Search:
    """Attacks inputs a block at a time, in rounds. Each round is one batch for the model, and one
    step for the policy. `targets` holds the findings so far, however `run` ends.
    """

    def __init__(
        self, model: Classifier, items: Sequence[Item], rules: Sequence[Rule], settings: Settings
    ) -> None:
        self.rules, self.settings = rules, settings
        self.targets: list[Target] = []
        self.examiner = Examiner(model, settings.timeout)
        self.policy = Uniform() if settings.policy == "uniform" else Policy()
        self._rng = random.Random(f"attack {settings.seed}")
        given = [item for item in items if isinstance(item, Pair) and not item.rule]
        two_class = settings.two_class or any(pair.right_labels >= NEGATIVE for pair in given)
        labels = frozenset(Label) - (set() if two_class else {Label.NOT_ENTAILMENT})
        self._composition = composition_for("sound", labels)
        keep = tuple(always_iterable(settings.keep_columns))
        # By their places, in the order of `targets`.
        self.items = dict(numbered(having_columns(items, keep)))
        self._sources = [_source(item, n, keep, two_class) for n, item in self.items.items()]
        self._analyser = Analyser(rules, "sound", settings.seed, Usage(sentences_of(self._sources)))
        self._analyses: dict[str, Analysis] = {}
        # A pair belongs to the first input that tries it, so that no failure counts twice.
        self._taken = {(source.premise, source.hypothesis) for source in self._sources}

    def check_label_order(self, name: str) -> None:
        """On the first inputs, before any time is spent. The search needs these answers anyway."""
        pairs = [each for each in self._sources if each.label][: _INPUTS_AT_ONCE * _QUERIES_A_ROUND]
        if pairs:
            rows = np.array([list(answer.probs.values()) for answer in self.examiner.ask(pairs)])
            renamed = bool(self.settings.label_names)
            require_label_order(self.examiner.model, pairs, rows, name, renamed)

    def run(self) -> None:
        left_out: Counter[str | None] = Counter()
        budget, show = self.settings.budget, self.settings.progress
        with progress_bar(unit="inputs", total=len(self._sources), show=show) as bar:
            # Blocks start slowly and end quickly, so the estimate goes by the mean rate.
            bar.bar_format, bar.smoothing = _BAR, 0
            for block in chunked(self._sources, _INPUTS_AT_ONCE):
                done, targets = len(self.targets), self._begin(block)
                left_out.update(each.left_out for each in self._analyses.values())
                while self._round([target for target in targets if target.queries_left]):
                    broken = sum(bool(target.failures) for target in self.targets)
                    bar.set_postfix_str(f"{broken:,} broken", refresh=False)
                    bar.update(done + sum(1 - t.queries_left / budget for t in targets) - bar.n)
                for target in targets:
                    target.close()
                self._analyses.clear()
        warn_of_left_out(left_out)

    def _begin(self, block: Sequence[Pair]) -> list[Target]:
        """Ask about the labelled inputs, and return those that can be attacked."""
        budget = self.settings.budget
        answers = iter(self.examiner.ask([source for source in block if source.label]))
        targets = [
            Target(each, budget - 1, next(answers)) if each.label else Target(each, budget)
            for each in block
        ]
        self.targets += targets
        targets = [target for target in targets if not target.already_wrong]
        self._analyse(sentences_of(target.source for target in targets))
        for target in targets:
            firm = target.answer and target.answer.right >= FIRM_PROBABILITY
            source = target.source if firm else replace(target.source, label=None)
            for text, ways in openings(source):
                target.offer(self._edited(text, ways))
        return targets

    def _round(self, targets: Sequence[Target]) -> bool:
        """Returns whether there was anything to try."""
        misses = {target: miss for target in targets if (miss := target.nearest_miss())}
        self._analyse(text for miss in misses.values() for text in miss.texts)
        for target, miss in misses.items():
            target.offer(self._longer(miss))
        draws = {target: self._draw(target) for target in targets}
        tries = [(target, option.candidate) for target, draw in draws.items() for option in draw]
        answers = self._try(tries)
        if tries:
            losses = [[(o, answers[o.candidate].loss) for o in draw] for draw in draws.values()]
            self.policy.step(self.policy.gradient(losses))
        self._keep([(target, each) for target, each in tries if answers[each].is_wrong], answers)
        return bool(tries or misses)

    def _draw(self, target: Target) -> list[Option]:
        """A round's tries, leaving enough of the budget to shrink any that fail."""
        drawn, left = [], target.queries_left
        options = target.options(self._taken)
        for option in self.policy.draw(options, min(_QUERIES_A_ROUND, left), self._rng):
            cost = 1 + SHRINKING_COST[len(option.candidate.moves)]
            if cost <= left and option.candidate.texts not in self._taken:
                self._taken.add(option.candidate.texts)
                drawn.append(option)
                left -= cost
        return drawn

    def _try(self, tries: _Tries) -> dict[Candidate, Answer]:
        for target, candidate in tries:
            target.queries_left -= not self.examiner.has_asked(candidate.texts)
            self._taken.add(candidate.texts)
        answers = self.examiner.ask([candidate.pair for _, candidate in tries])
        for (target, candidate), answer in zip(tries, answers, strict=True):
            target.record(candidate, answer)
        return {candidate: answer for (_, candidate), answer in zip(tries, answers, strict=True)}

    def _keep(self, failed: _Tries, answers: dict[Candidate, Answer]) -> None:
        """Keep, of each chain that failed, the fewest of its edits that fail too."""
        parts = {chain: self._parts(chain) for _, chain in failed}
        known = {p.texts for each in parts.values() for p in each if p.texts in self._taken}
        answers = answers | self._try([(t, part) for t, chain in failed for part in parts[chain]])
        for target, chain in failed:
            shortest = next(each for each in [*parts[chain], chain] if answers[each].is_wrong)
            if shortest is chain or shortest.texts not in known:
                known.add(shortest.texts)
                target.keep(shortest, answers[shortest])

    def _parts(self, chain: Candidate) -> list[Candidate]:
        """The shorter chains of the same edits, shortest first, but for its beginnings."""
        made, beginning = {}, chain
        while beginning.parent:
            beginning = beginning.parent
            made[beginning.moves] = beginning
        parts = []
        for size in range(1, len(chain.moves)):
            for moves in combinations(chain.moves, size):
                if moves in made or (start := made.get(moves[:-1])) is None:
                    continue
                # Without the other edits this one may mean something else, so derive it anew.
                if part := next((c for c in self._longer(start) if c.moves == moves), None):
                    made[moves] = part
                    parts.append(part)
        return parts

    def _longer(self, chain: Candidate) -> Iterator[Candidate]:
        self._analyse(chain.texts)
        for side in Side:
            yield from self._edited(chain.texts[side], [(chain, side)])

    def _edited(self, text: str, ways: list[Opening]) -> Iterator[Candidate]:
        return every_edit(ways, self.rules, self._analyses[text], self._composition)

    def _analyse(self, texts: Iterable[str]) -> None:
        if new := [text for text in dict.fromkeys(texts) if text not in self._analyses]:
            self._analyses |= self._analyser(new)


def _source(item: Item, place: int, keep: Sequence[str], two_class: bool) -> Pair:
    source = source_of(item, place, "sound", keep)
    label = fold(source.label) if two_class and source.label else source.label
    return replace(source, label=label, line=source.line or place)
