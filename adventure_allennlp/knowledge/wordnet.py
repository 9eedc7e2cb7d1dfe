"""WordNet as the paper uses it: every sense of a word counts. `senses` is the careful way."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from adventure_allennlp.resources import load_wordnet

CACHED_WORDS = 50_000


@lru_cache(CACHED_WORDS)
def lemmas(word: str, pos: str) -> list[Any]:
    """A word's senses, commonest first. NLTK's `synsets` would add those of "bos" to "boss"."""
    return load_wordnet().exact_lemmas(word.replace(" ", "_"), pos)


def spelled(lemma: Any) -> str:
    return lemma.name().replace("_", " ")


@lru_cache(CACHED_WORDS)
def synonyms(word: str, pos: str) -> tuple[str, ...]:
    return _others(word, (other for own in lemmas(word, pos) for other in own.synset().lemmas()))


@lru_cache(CACHED_WORDS)
def hypernyms(word: str, pos: str) -> tuple[str, ...]:
    parents = (parent for own in lemmas(word, pos) for parent in own.synset().hypernyms())
    return _others(word, (other for parent in parents for other in parent.lemmas()))


@lru_cache(CACHED_WORDS)
def antonyms(word: str, pos: str) -> tuple[str, ...]:
    return _others(word, (other for own in lemmas(word, pos) for other in own.antonyms()))


def _others(word: str, found: Iterable[Any]) -> tuple[str, ...]:
    # Sorted, since NLTK keeps a synset's links in a set.
    return tuple(sorted({name for name in map(spelled, found) if name.lower() != word}))
