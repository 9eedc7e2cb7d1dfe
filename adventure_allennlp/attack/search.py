"""The search. It owns the budget and the batches: rules propose, vetoes strike out, and the
policy chooses.
"""

import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import combinations

from more_itertools import chunked

from adventure_allennlp.attack.answers import Answer, Examiner
from adventure_allennlp.attack.candidates import Candidate, Move, Proposer
from adventure_allennlp.attack.policy import Option, Policy, Uniform
from adventure_allennlp.attack.target import SHRINKING_COST, Target
from adventure_allennlp.attack.vetoes import FIRM_PROBABILITY
from adventure_allennlp.classifiers import Classifier
from adventure_allennlp.errors import InputError
from adventure_allennlp.generation.analysis import (
    Analysis,
    Item,
    analyse,
    count_left_out,
    sentences_of,
    some_of_each,
    warn_of_left_out,
)
from adventure_allennlp.generation.rules import Rule
from adventure_allennlp.generation.usage import Usage
from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.pairs.two_class import fold

DEFAULT_BUDGET = 50
_INPUTS_AT_ONCE = 32
_QUERIES_A_ROUND = 4


def check_limits(budget: int, timeout: float | None) -> None:
    if not isinstance(budget, int) or budget < 1:
        raise InputError(f"The budget is {budget!r}. Give the queries an input, such as 50.")
    if timeout is not None and not 0 < timeout < 1e9:
        raise InputError(f"The timeout is {timeout!r}. Give a number of seconds above zero.")


class Search:
    """Attacks inputs a block at a time, in rounds. Each round is one batch for the model, and one
    step for the policy. `targets` holds the findings so far, however `run` ends.

    With `two_class`, the inputs' labels only tell entailed from not. `timeout` is in seconds, for
    each batch.
    """

    def __init__(
        self,
        classifier: Classifier,
        rules: Sequence[Rule],
        *,
        budget: int = DEFAULT_BUDGET,
        seed: int = 13,
        two_class: bool = False,
        timeout: float | None = None,
        policy: Policy | None = None,
        chains: bool = True,
    ) -> None:
        check_limits(budget, timeout)
        self.rules = rules
        self.budget = budget
        self.targets: list[Target] = []
        self.examiner = Examiner(classifier, two_class=two_class, timeout=timeout)
        self.seed = seed
        self._rng = random.Random(f"attack {seed}")
        self._two_class = two_class
        self._policy = policy or Uniform()
        self._chains = chains
        negatives = [Label.NOT_ENTAILMENT] if two_class else [Label.NEUTRAL, Label.CONTRADICTION]
        self._proposer = Proposer(rules, [Label.ENTAILMENT, *negatives])
        self._analyses: dict[str, Analysis] = {}
        self._usage = Usage()
        # A pair belongs to the first input that tries it, so that no failure counts twice.
        self._taken: set[tuple[str, str]] = set()

    def run(self, items: Sequence[Item], advance: Callable[[float], object] = float) -> None:
        """Blank sentences only keep the others' line numbers. `advance` hears of inputs done."""
        self._taken |= {(each.premise, each.hypothesis) for each in items if isinstance(each, Pair)}
        self._usage = Usage(filter(None, sentences_of(items)))
        left_out: Counter[str] = Counter()
        numbered = [(place, item) for place, item in enumerate(items, 1) if item]
        for block in chunked(numbered, _INPUTS_AT_ONCE):
            targets = self._begin(block)
            left_out += count_left_out(self._analyses.values())
            done = 0.0
            while self._round(targets):
                spent = sum(1 - target.queries_left / self.budget for target in targets)
                advance(spent - done)
                done = spent
            advance(len(block) - done)
            for target in targets:
                target.close()
            self._analyses.clear()
        warn_of_left_out(left_out)

    def _begin(self, block: Sequence[tuple[int, Item]]) -> list[Target]:
        """Ask about the labelled inputs, and return those that can be attacked."""
        targets = [self._target(place, item) for place, item in block]
        labelled = {t: t.item for t in targets if isinstance(t.item, Pair) and t.item.label}
        answers = dict(zip(labelled, self.examiner.ask(list(labelled.values())), strict=True))
        for target, answer in answers.items():
            target.queries_left -= 1
            target.answer = answer
        self.targets += targets
        targets = [target for target in targets if not target.already_wrong]
        self._analyse(sentences_of(target.item for target in targets))
        for target in targets:
            firm = target.answer is not None and target.answer.right >= FIRM_PROBABILITY
            target.offer(self._proposer.singles(target.item, self._analyses, use_label=firm))
        return targets

    def _target(self, place: int, item: Item) -> Target:
        if isinstance(item, str):
            return Target(item, place, self.budget)
        if self._two_class and item.label:
            item = replace(item, label=fold(item.label))
        return Target(item, item.line or place, self.budget)

    def _round(self, targets: Sequence[Target]) -> bool:
        """Returns whether there was anything to try."""
        targets = [target for target in targets if target.queries_left]
        lengthened = self._chains and self._lengthen(targets)
        draws = {target: self._draw(target) for target in targets}
        tries = [(target, option.candidate) for target, draw in draws.items() for option in draw]
        answers = self._try(tries)
        losses = [[(o, answers[o.candidate].loss) for o in draw] for draw in draws.values()]
        if tries:
            self._policy.step(self._policy.gradient(losses))
        failed = [(target, each) for target, each in tries if answers[each].is_wrong]
        for target, candidate in failed:
            if len(candidate.moves) == 1:
                target.keep(candidate, answers[candidate])
        self._shrink([(target, each) for target, each in failed if len(each.moves) > 1], answers)
        return bool(tries) or lengthened

    def _lengthen(self, targets: Iterable[Target]) -> bool:
        misses = {target: miss for target in targets if (miss := target.nearest_miss())}
        self._analyse(text for miss in misses.values() for text in miss.texts)
        for target, miss in misses.items():
            target.offer(self._proposer.longer(miss, self._analyses))
        return bool(misses)

    def _draw(self, target: Target) -> list[Option]:
        """A round's tries, leaving enough of the budget to shrink any that fail."""
        drawn, left = [], target.queries_left
        options = target.options(self._taken)
        for option in self._policy.draw(options, min(_QUERIES_A_ROUND, left), self._rng):
            cost = 1 + SHRINKING_COST[len(option.candidate.moves)]
            if cost <= left and option.candidate.texts not in self._taken:
                self._taken.add(option.candidate.texts)
                drawn.append(option)
                left -= cost
        return drawn

    def _try(self, tries: Sequence[tuple[Target, Candidate]]) -> dict[Candidate, Answer]:
        for target, candidate in tries:
            target.queries_left -= not self.examiner.has_asked(candidate.texts)
            self._taken.add(candidate.texts)
        answers = self.examiner.ask([candidate.question for _, candidate in tries])
        for (target, candidate), answer in zip(tries, answers, strict=True):
            target.record(candidate, answer)
        return {candidate: answer for (_, candidate), answer in zip(tries, answers, strict=True)}

    def _shrink(
        self, chains: Sequence[tuple[Target, Candidate]], answers: dict[Candidate, Answer]
    ) -> None:
        """Keep, of each chain that failed, the fewest of its edits that fail too."""
        parts = {chain: self._parts(chain) for _, chain in chains}
        known = {part for each in parts.values() for part in each if part.texts in self._taken}
        answers = answers | self._try([(t, part) for t, chain in chains for part in parts[chain]])
        kept: set[tuple[str, str]] = set()
        for target, chain in chains:
            shortest = next(each for each in [*parts[chain], chain] if answers[each].is_wrong)
            if shortest not in known and shortest.texts not in kept:
                kept.add(shortest.texts)
                target.keep(shortest, answers[shortest])

    def _parts(self, chain: Candidate) -> list[Candidate]:
        """The shorter chains of the same edits, shortest first, but for its beginnings."""
        made: dict[tuple[Move, ...], Candidate] = {}
        beginning = chain
        while beginning.parent:
            beginning = beginning.parent
            made[beginning.moves] = beginning
        parts = []
        for size in range(1, len(chain.moves)):
            for moves in combinations(chain.moves, size):
                if moves in made or (start := made.get(moves[:-1])) is None:
                    continue
                # Without the other edits this one may mean something else, so derive it anew.
                self._analyse(start.texts)
                longer = self._proposer.longer(start, self._analyses)
                if part := next((each for each in longer if each.moves == moves), None):
                    made[moves] = part
                    parts.append(part)
        return parts

    def _analyse(self, texts: Iterable[str]) -> None:
        new = [text for text in dict.fromkeys(texts) if text not in self._analyses]
        self._analyses |= analyse(new, self.rules, "sound", self.seed, some_of_each, self._usage)
