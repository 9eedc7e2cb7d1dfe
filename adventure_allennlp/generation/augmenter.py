"""Rules, composition and balancing, put together."""

import math
import random
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import partial
from itertools import islice

from more_itertools import chunked
from tqdm import tqdm

from adventure_allennlp.errors import InputError
from adventure_allennlp.generation.analysis import (
    Analysis,
    Selection,
    Site,
    analyse,
    every_edit,
    few_in_all,
    some_of_each,
)
from adventure_allennlp.generation.balancing import Candidates, Draw, quotas
from adventure_allennlp.generation.composition import Composition, Side, paper_forms, sound_forms
from adventure_allennlp.generation.rules import Rule, build_rules, default_rule_names
from adventure_allennlp.generation.streaming import Seen, Spool, ordered_map
from adventure_allennlp.generation.turns import shuffled, take_turns
from adventure_allennlp.pairs import Label, Pair

SEQ2SEQ = "seq2seq"

Item = Pair | str
# Items with their places in the input, counted from 1.
_Batch = Sequence[tuple[int, Item]]

_LOGIC = {"paper": paper_forms, "sound": sound_forms}
_STREAMED_BATCH = 256
_TOKEN = re.compile(r"\w+")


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
        self._prepared: dict[str, Analysis] = {}
        self._compositions: dict[frozenset[Label], Composition] = {}

    def __call__(self, items: Item | Iterable[Item], *, limit: int | None = None) -> list[Pair]:
        """The pairs that the rules make of a sentence, a pair, or several: see `stream`."""
        return list(self.stream(items, balanced=False, limit=limit))

    def stream(
        self,
        items: Item | Iterable[Item],
        *,
        balanced: bool = True,
        limit: int | None = None,
        workers: int = 1,
        progress: bool = False,
    ) -> Iterator[Pair]:
        """Yield new pairs in flat memory. None repeats another, or an original.

        If `balanced`, there are alpha for each item, drawn as in training. Otherwise they are all
        there are, or with `limit`, that many rewrites of each sentence, the sentence being the
        premise. `items` is read to its end first. The number of `workers` changes only the speed.
        """
        if limit is not None and (balanced or limit < 1):
            raise InputError(f"limit is {limit}. It must be 1 or more, and needs balanced=False.")
        select: Selection = some_of_each if balanced else every_edit
        if limit:
            select = partial(few_in_all, limit=limit)
        spool: Spool[_Batch] = Spool()
        with closing(spool), closing(Seen()) as seen:
            total, labels = _read_ahead(items, spool, seen)
            composition = self._composition(labels)
            work = partial(_analysed, rules=self.rules, seed=self.seed, select=select)
            rng = random.Random(self.seed)
            done = 0
            with tqdm(total=total, unit=" inputs", leave=False, disable=not progress) as bar:
                for batch, sites in ordered_map(work, spool, workers):
                    if balanced:
                        size = round(self.alpha * (done + len(batch))) - round(self.alpha * done)
                        pairs = self._draw(batch, sites, size, composition, seen.is_new, rng).pairs
                        yield from sorted(pairs, key=lambda pair: pair.line or 0)
                    else:
                        pairs_ = self._every_pair(sites, composition, forward_only=bool(limit))
                        yield from (p for p in pairs_ if seen.is_new(p.premise, p.hypothesis))
                    done += len(batch)
                    bar.update(len(batch))

    def prepare(self, pairs: Iterable[Item]) -> None:
        """Analyse the sentences once, and keep the result for every later `draw`."""
        self._prepared |= self._analyse(pairs)

    def replacement_words(self, pairs: Iterable[Item]) -> set[str]:
        """Every word that `draw` can bring into these sentences, in mid-sentence case."""
        texts = _sentences(pairs)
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
        taken = {(p.premise.lower(), p.hypothesis.lower()) for p in batch if isinstance(p, Pair)}

        def is_new(premise: str, hypothesis: str) -> bool:
            count = len(taken)
            taken.add((premise.lower(), hypothesis.lower()))
            return len(taken) > count

        fresh = self._analyse(batch)
        analyses = {text: fresh.get(text) or self._prepared[text] for text in _sentences(batch)}
        numbered = list(enumerate(batch, 1))
        sites, size = _sites(numbered, analyses), round(self.alpha * len(batch))
        composition = self._composition(labels)
        return self._draw(numbered, sites, size, composition, is_new, rng, writers, weights)

    def _draw(
        self,
        batch: _Batch,
        sites: list[Site],
        size: int,
        composition: Composition,
        is_new: Callable[[str, str], bool],
        rng: random.Random,
        writers: Collection[Label] = (),
        weights: Mapping[str, float] | None = None,
    ) -> Draw:
        originals = [item for _, item in batch if isinstance(item, Pair)]
        shares = Counter(pair.label for pair in originals if pair.label)
        candidates = Candidates(sites, self.rules, composition, is_new, rng)
        draw = Draw([], [], [])
        for label, quota in quotas(shares or Counter(composition.labels), size, rng).items():
            streams = {source: candidates.stream(source, label) for source in self.sources}
            if label in writers:
                streams[SEQ2SEQ] = shuffled(list({p.premise: p for p in originals}.values()), rng)
            for source, pair in islice(take_turns(streams, rng, weights), quota):
                if source == SEQ2SEQ:
                    draw.requests.append((label, pair))
                else:
                    draw.pairs.append(pair)
                    draw.sources.append(source)
        return draw

    def _every_pair(
        self, sites: list[Site], composition: Composition, forward_only: bool
    ) -> Iterator[Pair]:
        for site in sites:
            for rule, edits in zip(self.rules, site.sentence.edits, strict=True):
                for edit in edits:
                    original = site.label if rule.composes else None
                    for form in composition.forms[site.side, original][edit.relation]:
                        if (form.is_forward or not forward_only) and (
                            pair := site.pair(rule, edit, form)
                        ):
                            yield pair

    def _analyse(self, items: Iterable[Item]) -> dict[str, Analysis]:
        """The analyses of those sentences that are not prepared."""
        texts = [text for text in _sentences(items) if text not in self._prepared]
        return analyse(texts, self.rules, self.seed, some_of_each)

    def _composition(self, labels: Collection[Label]) -> Composition:
        key = frozenset(labels)
        if key not in self._compositions:
            self._compositions[key] = Composition(_LOGIC[self.mode], key)
        return self._compositions[key]


def _read_ahead(
    items: Item | Iterable[Item], spool: Spool[_Batch], seen: Seen
) -> tuple[int, set[Label]]:
    """Fill the spool with batches and `seen` with the originals; return their count and labels."""
    numbered = enumerate([items] if isinstance(items, Item) else items, 1)
    total, labels = 0, set()
    for batch in chunked((each for each in numbered if _has_text(each[1])), _STREAMED_BATCH):
        spool.append(batch)
        total += len(batch)
        for _, item in batch:
            if isinstance(item, Pair):
                seen.is_new(item.premise, item.hypothesis)
                labels |= {item.label} if item.label else set()
    return total, labels


def _analysed(
    batch: _Batch, rules: Sequence[Rule], seed: int, select: Selection
) -> tuple[_Batch, list[Site]]:
    texts = _sentences(item for _, item in batch)
    return batch, _sites(batch, analyse(texts, rules, seed, select))


def _has_text(item: Item) -> bool:
    if not isinstance(item, Item):
        raise InputError(f"{item!r} is neither a sentence nor a Pair. Pass strings or Pairs.")
    return isinstance(item, Pair) or bool(item.strip())


def _sentences(items: Iterable[Item]) -> list[str]:
    groups = ((i,) if isinstance(i, str) else (i.premise, i.hypothesis) for i in items)
    return list(dict.fromkeys(text for group in groups for text in group))


def _sites(batch: _Batch, analyses: Mapping[str, Analysis]) -> list[Site]:
    sites = []
    for place, item in batch:
        if isinstance(item, str):
            sites.append(Site(analyses[item], Side.PREMISE, None, None, place))
        else:
            premise, hypothesis = analyses[item.premise], analyses[item.hypothesis]
            sites.append(Site(premise, Side.PREMISE, hypothesis, item.label, item.line))
            sites.append(Site(hypothesis, Side.HYPOTHESIS, premise, item.label, item.line))
    return sites
