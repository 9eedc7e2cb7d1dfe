"""Lazy random choice."""

import random
from collections.abc import Iterator, Mapping
from typing import TypeVar

K = TypeVar("K")
T = TypeVar("T")


def take_turns(
    streams: Mapping[K, Iterator[T]], rng: random.Random, weights: Mapping[K, float] | None = None
) -> Iterator[tuple[K, T]]:
    """Take from each stream in turn, or at random by weight, until all have run out."""
    waiting = list(streams)
    while waiting and weights:
        [key] = rng.choices(waiting, [weights[key] for key in waiting])
        if (item := next(streams[key], None)) is None:
            waiting.remove(key)
        else:
            yield key, item
    while waiting:
        later = []
        for key in shuffled(waiting, rng):
            if (item := next(streams[key], None)) is not None:
                later.append(key)
                yield key, item
        waiting = later


def shuffled(items: list[T], rng: random.Random) -> Iterator[T]:
    """Empty `items` in random order, paying only for those that are taken."""
    while items:
        index = int(rng.random() * len(items))
        items[index], items[-1] = items[-1], items[index]
        yield items.pop()
