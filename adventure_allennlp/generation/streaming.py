"""Augmenting a file of any size in flat memory, on several cores."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from functools import partial

from more_itertools import chunked

from adventure_allennlp.display import progress_bar
from adventure_allennlp.generation.analysis import (
    Batch,
    Item,
    Selection,
    Site,
    analyse,
    count_left_out,
    every_edit,
    few_in_all,
    sentences_of,
    sites_of,
    some_of_each,
    warn_of_left_out,
)
from adventure_allennlp.generation.balancing import Candidates
from adventure_allennlp.generation.composition import Composition, composition_for
from adventure_allennlp.generation.parallel import ordered_map
from adventure_allennlp.generation.rules import Rule
from adventure_allennlp.generation.rules.rule import Note
from adventure_allennlp.generation.scratch import Seen, Spool
from adventure_allennlp.generation.usage import Usage
from adventure_allennlp.pairs import Label, Pair

_BATCH = 256


def stream_pairs(
    items: Iterable[Item],
    rules: Sequence[Rule],
    *,
    mode: str,
    seed: int,
    alpha: float | None,
    limit: int | None,
    workers: int,
    progress: bool,
    notes: Counter[Note],
) -> Iterator[Pair]:
    """`alpha` balanced pairs for each item; or, with no `alpha`, all pairs or up to `limit`."""
    select: Selection = every_edit if alpha is None else some_of_each
    if limit:
        select = partial(few_in_all, limit=limit)
    spool: Spool[Batch] = Spool()
    with closing(spool), closing(Seen()) as seen:
        total, labels = _read_ahead(items, spool, seen)
        originals = (item for batch in spool if mode != "paper" for _, item in batch)
        usage = Usage(text for item in originals for text in sentences_of([item]))
        composition = composition_for(mode, frozenset(labels))
        work = partial(_analysed, rules=rules, mode=mode, seed=seed, select=select, usage=usage)
        rng = random.Random(seed)
        done = 0
        left_out: Counter[str] = Counter()
        with progress_bar(total=total, unit="inputs", show=progress) as bar:
            for batch, sites in ordered_map(work, spool, workers):
                if alpha is None:
                    pairs = _every_pair(sites, rules, composition, forward_only=bool(limit))
                    yield from (p for p in pairs if seen.is_new(p.premise, p.hypothesis))
                else:
                    size = round(alpha * (done + len(batch))) - round(alpha * done)
                    given = [item for _, item in batch if isinstance(item, Pair)]
                    candidates = Candidates(sites, rules, composition, seen.is_new, rng)
                    drawn = candidates.draw(given, size).pairs
                    yield from sorted(drawn, key=lambda pair: pair.line or 0)
                done += len(batch)
                bar.update(len(batch))
                left_out += count_left_out(site.sentence for site in sites)
                notes.update(note for site in sites for note in site.sentence.notes)
        warn_of_left_out(left_out)


def _every_pair(
    sites: list[Site], rules: Sequence[Rule], composition: Composition, forward_only: bool
) -> Iterator[Pair]:
    for site in sites:
        for rule, edits in zip(rules, site.sentence.edits, strict=True):
            for edit in edits:
                original = site.label if rule.composes else None
                for form in composition.forms[site.side, original][edit.relation]:
                    if (form.is_forward or not forward_only) and (
                        pair := site.pair(rule, edit, form)
                    ):
                        yield pair


def _read_ahead(items: Iterable[Item], spool: Spool[Batch], seen: Seen) -> tuple[int, set[Label]]:
    """Fill the spool with batches and `seen` with the originals; return their count and labels."""
    numbered = enumerate(items, 1)
    total, labels = 0, set()
    for batch in chunked((each for each in numbered if _has_text(each[1])), _BATCH):
        spool.append(batch)
        total += len(batch)
        for _, item in batch:
            if isinstance(item, Pair):
                seen.is_new(item.premise, item.hypothesis)
                labels |= {item.label} if item.label else set()
    return total, labels


def _analysed(
    batch: Batch, rules: Sequence[Rule], mode: str, seed: int, select: Selection, usage: Usage
) -> tuple[Batch, list[Site]]:
    texts = sentences_of(item for _, item in batch)
    return batch, sites_of(
        batch, analyse(texts, rules, mode, seed, select, usage), carry=mode != "paper"
    )


def _has_text(item: Item) -> bool:
    return isinstance(item, Pair) or bool(item.strip())
