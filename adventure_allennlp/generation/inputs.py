"""What pairs are made from: sentences, and other pairs."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any
from unicodedata import normalize

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath, read_lines
from adventure_allennlp.pairs import Label, Pair, PairSource, as_pairs
from adventure_allennlp.pairs.records import USUAL_NAMES

Item = Pair | str

# DataFrames and Datasets have one of these.
_TABLES = ("columns", "features")
# A user's column with such a name would be taken for the new pair's label, or a model's answer.
_OURS = {*USUAL_NAMES["label"], "family", "predicted", "probs"}


def items_in(source: PairSource) -> Iterator[Item]:
    """Sentences and sound `Pair`s as they are, all else checked. A string is never a path."""
    is_table = isinstance(source, Mapping | bytes) or any(hasattr(source, a) for a in _TABLES)
    if is_table or not isinstance(source, Iterable):
        yield from as_pairs(source, labelled=False)
        return
    items = [source] if isinstance(source, str) else source
    for ready, run in groupby(items, _is_item):
        yield from run if ready else as_pairs(run, labelled=False)  # noqa: B031


def _is_item(item: object) -> bool:
    if isinstance(item, Pair):
        texts = isinstance(item.premise, str) and isinstance(item.hypothesis, str)
        return texts and isinstance(item.label, Label | None)
    return isinstance(item, str)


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


def columns_of(item: Item, names: Collection[str] | None = None) -> dict[str, Any]:
    """An item's other columns, or those among `names`, under names that are not ours."""
    if isinstance(item, str):
        return {}
    found = ({"category": item.category} if item.category else {}) | item.extras
    return {
        f"input_{name}" if name.casefold() in _OURS else name: value
        for name, value in found.items()
        if names is None or name in names
    }


def having_columns(items: Iterable[Item], names: Collection[str]) -> Iterator[Item]:
    """The items, and then an error if none had one of these columns."""
    found: set[str] = set()
    for item in items:
        if names and isinstance(item, Pair):
            found.update(item.extras, ["category"] if item.category else ())
        yield item
    if missing := [name for name in names if name not in (*found, *USUAL_NAMES["pair_id"])]:
        others = ", ".join(map(repr, sorted(found)[:20])) or "none"
        raise InputError(f"There is no column {missing[0]!r} to keep. The others are: {others}.")


def source_of(item: Item, place: int, mode: str, keep: Collection[str] = ()) -> Pair:
    """An item with only what its generated pairs take from it. A sentence stands twice."""
    if isinstance(item, str):
        return Pair(item, item, line=place)
    extras = columns_of(item, keep) if keep else {}
    return Pair(
        item.premise,
        item.hypothesis,
        item.label,
        line=item.line,
        pair_id=item.pair_id if keep or mode != "paper" else None,
        category=extras.pop("category", None),
        rule=item.rule,
        extras=extras,
        also_right=item.also_right,
    )
