"""The public face of generation: a choice of rules, for streaming a file or drawing a batch."""

import math
import random
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing

from more_itertools import always_iterable, chunked

from adventure_allennlp.display import progress_bar
from adventure_allennlp.errors import InputError
from adventure_allennlp.generation.analysis import EDITS_KEPT, Analyser, Analysis, warn_of_left_out
from adventure_allennlp.generation.balancing import Balancer, Draw
from adventure_allennlp.generation.composition import Composition, composition_for
from adventure_allennlp.generation.inputs import (
    Item,
    having_columns,
    items_in,
    numbered,
    sentences_of,
    source_of,
)
from adventure_allennlp.generation.pairing import Candidate, Site, every_edit, openings
from adventure_allennlp.generation.parallel import ordered_map
from adventure_allennlp.generation.rules import Rule, choose_rules
from adventure_allennlp.generation.rules.rule import Note
from adventure_allennlp.generation.scratch import Scratch
from adventure_allennlp.generation.usage import Usage
from adventure_allennlp.pairs import Label, Pair, PairSource

_BATCH = 256
_TOKEN = re.compile(r"\w+")


class Augmenter:
    """Makes labelled pairs from sentences, or from other pairs.

    `rules` are names or `Rule` objects; by default, those of the mode that need no file. `mode` is
    "sound", which makes no pair when unsure, or "paper". `alpha` is how many pairs to draw for
    each original. A new pair has its input's id and line, and the columns in `keep_columns`.
    """

    def __init__(
        self,
        rules: Iterable[str | Rule] | None = None,
        *,
        mode: str = "sound",
        alpha: float = 1.0,
        seed: int = 13,
        keep_columns: str | Iterable[str] = (),
    ) -> None:
        if not 0 <= alpha < math.inf:
            raise InputError(f"alpha is {alpha}. Give the generated pairs per original, such as 1.")
        self.rules = choose_rules(rules, mode=mode)
        self.sources = tuple(dict.fromkeys(rule.source for rule in self.rules))
        self.mode, self.alpha, self.seed = mode, alpha, seed
        self.keep_columns = tuple(always_iterable(keep_columns))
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
        with closing(Scratch()) as scratch:
            total, labels = self._read_ahead(items, scratch)
            composition = composition_for(self.mode, frozenset(labels))
            everything = (text for batch in scratch for text in sentences_of(batch))
            usage = Usage(() if composition.is_paper else everything)
            per_rule = EDITS_KEPT if balanced else None
            analyser = Analyser(self.rules, self.mode, self.seed, usage, per_rule, limit)
            analysed = ordered_map(analyser, map(sentences_of, scratch), workers)
            rng, done = random.Random(self.seed), 0
            left_out: Counter[str | None] = Counter()
            with progress_bar(total=total, unit="inputs", show=progress) as bar, closing(analysed):
                for batch, analyses in zip(scratch, analysed, strict=True):
                    sites = [site for source in batch for site in openings(source)]
                    if balanced:
                        size = round(self.alpha * (done + len(batch))) - round(self.alpha * done)
                        facts = sites, analyses, self.rules, composition
                        drawn = Balancer(*facts, scratch.is_new, rng).draw(batch, size).pairs
                        yield from sorted(drawn, key=lambda pair: pair.line or 0)
                    else:
                        made = self._every(sites, analyses, composition, forward=bool(limit))
                        yield from filter(scratch.is_new, (each.pair for each in made))
                    done += len(batch)
                    bar.update(len(batch))
                    left_out.update(analyses[text].left_out for text, _ in sites)
                    self.notes.update(note for text, _ in sites for note in analyses[text].notes)
        warn_of_left_out(left_out)

    def prepare(self, pairs: PairSource) -> None:
        """Analyse the sentences once, and keep the result for every later draw."""
        self._prepared |= self._analyses(items_in(pairs))

    def replacement_words(self, pairs: Iterable[Item]) -> set[str]:
        """Every word that `draw` can bring into these sentences, in mid-sentence case."""
        texts = sentences_of(items_in(pairs))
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
        batch = list(items_in(batch))
        originals = [item for item in batch if isinstance(item, Pair)]
        taken = set(map(_key, originals))

        def is_new(pair: Pair) -> bool:
            count = len(taken)
            taken.add(_key(pair))
            return len(taken) > count

        composition = composition_for(self.mode, frozenset(labels))
        sites, analyses = self._sites(batch), self._analyses(batch)
        balancer = Balancer(sites, analyses, self.rules, composition, is_new, rng)
        return balancer.draw(originals, round(self.alpha * len(batch)), writers, weights)

    def candidates(self, batch: Sequence[Item], labels: Collection[Label]) -> list[Candidate]:
        """Every distinct new pair that one edit makes, for a policy to choose among."""
        self._prepared |= self._analyses(batch)
        composition = composition_for(self.mode, frozenset(labels))
        taken = {_key(item) for item in batch if isinstance(item, Pair)}
        made = self._every(self._sites(batch), self._prepared, composition)
        distinct = {_key(each.pair): each for each in made}
        return [each for key, each in distinct.items() if key not in taken]

    def _read_ahead(self, items: PairSource, scratch: Scratch) -> tuple[int, set[Label]]:
        """Store the items in batches, and return their count and labels."""
        total, labels = 0, set()
        given = numbered(having_columns(items_in(items), self.keep_columns))
        sources = (source_of(item, n, self.mode, self.keep_columns) for n, item in given)
        for batch in chunked(sources, _BATCH):
            scratch.append(batch)
            total += len(batch)
            labels |= {source.label for source in batch if source.label}
            for source in batch:
                scratch.is_new(source)
        return total, labels

    def _every(
        self,
        sites: list[Site],
        analyses: Mapping[str, Analysis],
        composition: Composition,
        forward: bool = False,
    ) -> Iterator[Candidate]:
        for text, ways in sites:
            ways = ways[:1] if forward else ways
            yield from every_edit(ways, self.rules, analyses[text], composition)

    def _sites(self, batch: Iterable[Item]) -> list[Site]:
        sources = (source_of(i, n, self.mode, self.keep_columns) for n, i in enumerate(batch, 1))
        return [site for source in sources for site in openings(source)]

    def _analyses(self, items: Iterable[Item]) -> dict[str, Analysis]:
        texts = sentences_of(items)
        new = [text for text in texts if text not in self._prepared]
        fresh = Analyser(self.rules, self.mode, self.seed)(new)
        warn_of_left_out(Counter(each.left_out for each in fresh.values()))
        return {text: fresh.get(text) or self._prepared[text] for text in texts}


def _key(pair: Pair) -> tuple[str, str]:
    return pair.premise.lower(), pair.hypothesis.lower()
