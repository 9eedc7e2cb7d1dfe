"""What pairs are made from: sentences, and other pairs."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from unicodedata import normalize

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath, read_lines
from adventure_allennlp.pairs import Pair, PairSource, as_pairs

Item = Pair | str

# DataFrames and Datasets have one of these.
_TABLES = ("columns", "features")
# Columns that tell of the original's own sentences or label, and so not of a new pair.
_STALE = re.compile(r"sentence[12]_|annotator_labels|label\d")


def items_in(source: PairSource) -> Iterator[Item]:
    """Sentences as they are, and all else through `as_pairs`. A string is never a path."""
    is_table = isinstance(source, Mapping | bytes) or any(hasattr(source, a) for a in _TABLES)
    if is_table or not isinstance(source, Iterable):
        yield from as_pairs(source, labelled=False)
        return
    items = [source] if isinstance(source, str) else source
    for are_texts, run in groupby(items, lambda item: isinstance(item, str)):
        yield from run if are_texts else as_pairs(run, labelled=False)  # noqa: B031


def read_sentences(path: StrPath, encoding: str) -> Iterator[str]:
    """One a line, with the blank ones, so that the others keep their numbers."""
    empty = True
    for _, line in read_lines(path, encoding):
        empty = empty and not line.strip()
        yield normalize("NFC", line.strip())
    if empty:
        raise InputError(f"{path} holds no sentences. Check that it is the right file.")


def numbered(items: Iterable[Item]) -> Iterator[tuple[int, Item]]:
    """With their places, counted from 1, and without the blank sentences."""
    return ((n, item) for n, item in enumerate(items, 1) if isinstance(item, Pair) or item.strip())


def sentences_of(items: Iterable[Item]) -> list[str]:
    groups = ((i,) if isinstance(i, str) else (i.premise, i.hypothesis) for i in items)
    return list(dict.fromkeys(text for group in groups for text in group))


def source_of(item: Item, place: int, mode: str) -> Pair:
    """An item with only the columns that its generated pairs take. A sentence stands twice."""
    if isinstance(item, str):
        return Pair(item, item, line=place)
    if mode == "paper":
        return Pair(item.premise, item.hypothesis, item.label, item.line)
    extras = {key: value for key, value in item.extras.items() if not _STALE.match(key)}
    return replace(item, pair_id=None, extras=extras)
