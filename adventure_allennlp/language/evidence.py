"""Finding the few passages of some sources that bear on a claim."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from adventure_allennlp.knowledge.answers import FUNCTION_WORDS, LEANING
from adventure_allennlp.language.passages import Kind, Passage, passages_of
from adventure_allennlp.language.terms import stems_of

# Chosen on data/answers' dev files. More words cost time, and gain nothing.
_MOST_WORDS = 90
_MOST_PASSAGES = 5
# What a word counts for: once it is found, if it is from round the claim or passage, as a figure.
_AGAIN, _NEARBY, _FIGURE = 0.2, 0.3, 0.5
# A further passage must add this share of what the first did.
_LEAST_GAIN = 0.15


class Claim(NamedTuple):
    start: int
    end: int
    # What is judged. It is empty where the answer claims nothing.
    text: str
    # Words from round it, which help to find its evidence.
    topic: str = ""
    heading: str = ""


class Evidence(NamedTuple):
    source: int
    # Its place among the source's passages.
    place: int
    passage: Passage

    @property
    def start(self) -> int:
        return self.passage.start

    @property
    def end(self) -> int:
        return self.passage.end


class Source:
    """A text's passages, and those in which each word and each pair of words stands."""

    def __init__(self, text: str) -> None:
        self.passages = passages_of(text)
        self.places: dict[str, dict[int, float]] = defaultdict(dict)
        self.sizes: list[int] = []
        self.headings = {passage.heading.lower() for passage in self.passages}
        for index, passage in enumerate(self.passages):
            stems = stems_of(passage.text)
            self.sizes.append(len(stems))
            for stem in stems_of(f"{passage.heading} {passage.lead_in}"):
                self.places[stem][index] = 2 * _NEARBY
            for key in (*stems, *map(" ".join, pairwise(stems))):
                self.places[key][index] = 1.0


# Many answers share a source.
_analysed = lru_cache(256)(Source)


class Sources:
    def __init__(self, texts: Sequence[str]) -> None:
        self._sources = [_analysed(text) for text in texts]
        self._count = sum(len(source.passages) for source in self._sources)
        self.headings = {each for source in self._sources for each in source.headings}

    def __contains__(self, stems: str) -> bool:
        """Whether any has this stem, or these two in a row."""
        return any(stems in source.places for source in self._sources)

    def evidence(self, claim: Claim, fits: Callable[[str], bool] = bool) -> list[Evidence]:
        """The best passage, and then those that have most of what is still missing.

        So facts that lie far apart are found together. `fits` says whether a model can read them.
        """
        weights = self._weights(claim)
        chosen: list[Evidence] = []
        first_gain = 0.0
        while len(chosen) < _MOST_PASSAGES and claim.text:
            best, gain = self._best(weights, chosen)
            first_gain = first_gain or gain
            if best is None or (chosen and gain <= _LEAST_GAIN * first_gain):
                break
            for addition in ([best, *self._leant_on(best, chosen)], [best]):
                premise = premise_of([*chosen, *addition])
                if len(premise.split()) <= _MOST_WORDS and fits(premise):
                    break
            else:
                return chosen or [best]
            chosen += addition
            for key in weights:
                if best.place in self._sources[best.source].places.get(key, ()):
                    weights[key] *= _AGAIN
        return chosen

    def _weights(self, claim: Claim) -> dict[str, float]:
        """Rare words count most. A figure counts less, since it is what a claim gets wrong."""
        stems = stems_of(claim.text)
        shares = dict.fromkeys(stems_of(claim.topic), _NEARBY)
        shares |= {stem: _FIGURE if stem[:1].isdigit() else 1.0 for stem in stems}
        shares |= {
            " ".join(two): _NEARBY for two in pairwise(stems) if not "".join(two)[-1:].isdigit()
        }
        return {
            key: share * math.log(1 + self._count / found)
            for key, share in shares.items()
            if not FUNCTION_WORDS.issuperset(key.split())
            and (found := sum(len(source.places.get(key, ())) for source in self._sources))
        }

    def _best(
        self, weights: dict[str, float], chosen: list[Evidence]
    ) -> tuple[Evidence | None, float]:
        """With no word in common, the opening passage: a model may still know that they agree."""
        taken = {each.passage.text for each in chosen}
        best, most = None, -1.0
        for number, source in enumerate(self._sources):
            gains: dict[int, float] = defaultdict(float, {0: 0.0} if source.passages else {})
            for key, weight in weights.items():
                for index, share in source.places.get(key, {}).items():
                    gains[index] += weight * share
            for index, found in gains.items():
                gain = found / (1 + source.sizes[index] / _MOST_WORDS)
                if gain > most and source.passages[index].text not in taken:
                    best, most = Evidence(number, index, source.passages[index]), gain
        return best, most

    def _leant_on(self, found: Evidence, chosen: list[Evidence]) -> list[Evidence]:
        """The passage before one that opens with a pronoun, or after one that only asks."""
        passages, text = self._sources[found.source].passages, found.passage.text
        if text.endswith("?") or found.passage.kind in (Kind.HEADING, Kind.LEAD_IN):
            index = found.place + 1
        elif LEANING.intersection(stems_of(text)[:1]):
            index = found.place - 1
        else:
            return []
        other = [Evidence(found.source, index, each) for each in passages[index : index + 1]]
        return [each for each in other if each not in chosen]


def premise_of(evidence: Sequence[Evidence]) -> str:
    """The passages in their sources' order, each under its heading and its lead-in."""
    passages = (each.passage for each in sorted(evidence))
    texts = (text for each in passages for text in (each.heading, each.lead_in, each.text) if text)
    return " ".join(dict.fromkeys(text + "." * text[-1].isalnum() for text in texts))
