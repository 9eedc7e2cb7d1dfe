"""The public face of generation: a choice of rules, for streaming a file or drawing a batch."""

import math
import random
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby

from adventure_allennlp.errors import InputError
from adventure_allennlp.generation.analysis import (
    Analysis,
    Item,
    analyse,
    count_left_out,
    sentences_of,
    sites_of,
    some_of_each,
    warn_of_left_out,
)
from adventure_allennlp.generation.balancing import Candidates, Draw
from adventure_allennlp.generation.composition import composition_for
from adventure_allennlp.generation.rules import Rule, build_rules, default_rule_names
from adventure_allennlp.generation.rules.rule import Note
from adventure_allennlp.generation.streaming import stream_pairs
from adventure_allennlp.pairs import Label, Pair, PairSource, as_pairs

_TOKEN = re.compile(r"\w+")
# DataFrames and Datasets have one of these.
_TABLES = ("columns", "features")


class Augmenter:
    """Makes labelled pairs from sentences, or from other pairs.

    `rules` are names or `Rule` objects; by default, those of the mode that need no file. `mode` is
    "sound", which makes no pair when unsure, or "paper". `alpha` is how many pairs to draw for
    each original.
    """

    def __init__(
        self,
        rules: Iterable[str | Rule] | None = None,
        *,
        mode: str = "sound",
        alpha: float = 1.0,
        seed: int = 13,
    ) -> None:
        defaults = default_rule_names(mode)
        if not 0 <= alpha < math.inf:
            raise InputError(f"alpha is {alpha}. Give the generated pairs per original, such as 1.")
        self.rules: list[Rule] = []
        for rule in defaults if rules is None else [rules] if isinstance(rules, str) else rules:
            self.rules += build_rules(rule, mode) if isinstance(rule, str) else [rule]
        self.sources = tuple(dict.fromkeys(rule.source for rule in self.rules))
        self.mode = mode
        self.alpha = alpha
        self.seed = seed
        # What became of each match of a lexicon's row, in all that was streamed.
        self.notes: Counter[Note] = Counter()
        self._prepared: dict[str, Analysis] = {}

    def __call__(self, items: PairSource, *, limit: int | None = None) -> list[Pair]:
        """The pairs that the rules make of a sentence, a pair, or several: see `stream`."""
        return list(self.stream(items, balanced=False, limit=limit))

    def stream(
        self,
        items: PairSource,
        *,
        balanced: bool = True,
        limit: int | None = None,
        workers: int = 1,
        progress: bool = False,
    ) -> Iterator[Pair]:
        """Yield new pairs in flat memory. None repeats another, or an original.

        `items` is a sentence, several, or whatever `as_pairs` takes. A string is never a path.

        If `balanced`, there are alpha for each item, drawn as in training. Otherwise they are all
        there are, or with `limit`, that many rewrites of each sentence, the sentence being the
        premise. `items` is read to its end first. The number of `workers` changes only the speed.
        """
        if limit is not None and (balanced or limit < 1):
            raise InputError(f"limit is {limit}. It must be 1 or more, and needs balanced=False.")
        return stream_pairs(
            _items(items),
            self.rules,
            mode=self.mode,
            seed=self.seed,
            alpha=self.alpha if balanced else None,
            limit=limit,
            workers=workers,
            progress=progress,
            notes=self.notes,
        )

    def prepare(self, pairs: PairSource) -> None:
        """Analyse the sentences once, and keep the result for every later `draw`."""
        self._prepared |= self._analyse(_items(pairs))

    def analyses(self, pairs: PairSource) -> Mapping[str, Analysis]:
        """Prepare these, and return all the analyses that are kept, by sentence."""
        self.prepare(pairs)
        return self._prepared

    def replacement_words(self, pairs: Iterable[Item]) -> set[str]:
        """Every word that `draw` can bring into these sentences, in mid-sentence case."""
        texts = sentences_of(_items(pairs))
        self.prepare(texts)
        phrases = {"a an"} if self.rules else set()
        for text in texts:
            for edits in self._prepared[text].edits:
                phrases.update([edit.text for edit in edits])
                phrases.update([edit.context[2] for edit in edits if edit.context])
        words = {word for phrase in phrases for word in phrase.split()}
        # Tokenisers differ on "t-shirt", so give both the whole and its parts.
        return words | {part for word in words for part in _TOKEN.findall(word)}

    def draw(
        self,
        batch: Sequence[Item],
        rng: random.Random,
        *,
        labels: Collection[Label],
        writers: Collection[Label] = (),
        weights: Mapping[str, float] | None = None,
    ) -> Draw:
        """Draw up to alpha times `batch` in new pairs, with labels in the batch's proportions.

        `labels` are the data's. `writers` are those with a seq2seq generator, which takes its turn
        as one more source. `weights` gives each source's chance of a turn, in place of equal turns.
        """
        batch = list(_items(batch))
        originals = [item for item in batch if isinstance(item, Pair)]
        taken = {(pair.premise.lower(), pair.hypothesis.lower()) for pair in originals}

        def is_new(premise: str, hypothesis: str) -> bool:
            count = len(taken)
            taken.add((premise.lower(), hypothesis.lower()))
            return len(taken) > count

        fresh = self._analyse(batch)
        analyses = {text: fresh.get(text) or self._prepared[text] for text in sentences_of(batch)}
        sites = sites_of(list(enumerate(batch, 1)), analyses, carry=self.mode != "paper")
        composition = composition_for(self.mode, frozenset(labels))
        return Candidates(sites, self.rules, composition, is_new, rng).draw(
            originals, round(self.alpha * len(batch)), writers, weights
        )

    def _analyse(self, items: Iterable[Item]) -> dict[str, Analysis]:
        """The analyses of those sentences that are not prepared."""
        texts = [text for text in sentences_of(items) if text not in self._prepared]
        analyses = analyse(texts, self.rules, self.mode, self.seed, some_of_each)
        warn_of_left_out(count_left_out(analyses.values()))
        return analyses


def _items(source: PairSource) -> Iterator[Item]:
    """Sentences and well-formed `Pair`s as they are, and all else through `as_pairs`."""
    if _is_item(source):
        source = [source]
    is_table = isinstance(source, Mapping | bytes) or any(hasattr(source, a) for a in _TABLES)
    if is_table or not isinstance(source, Iterable):
        yield from as_pairs(source, labelled=False)
        return
    for ready, run in groupby(source, _is_item):
        yield from (iter if ready else partial(as_pairs, labelled=False))(run)


def _is_item(item: object) -> bool:
    if isinstance(item, Pair):
        texts = isinstance(item.premise, str) and isinstance(item.hypothesis, str)
        return texts and isinstance(item.label, Label | None)
    return isinstance(item, str)
