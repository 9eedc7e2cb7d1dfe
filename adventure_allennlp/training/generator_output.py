"""Telling from its words alone that a generator's sentence is useless or wrongly labelled."""

from functools import lru_cache

from nltk.stem import PorterStemmer
from spacy.lang.en.lex_attrs import like_num
from spacy.lang.en.stop_words import STOP_WORDS

from adventure_allennlp.training.generator_vocabulary import split_words

# Stop words that can change a label by themselves, as numbers can.
_DENIALS = {"alone", "never", "no", "nobody", "none", "not", "nothing", "without"}
_FILLERS = frozenset(word for word in STOP_WORDS - _DENIALS if not like_num(word))
_stem = lru_cache(50_000)(PorterStemmer().stem)


def bare_words(sentence: str) -> list[str]:
    return [word for word in split_words(sentence) if word[0].isalnum()]


def is_degenerate(words: list[str]) -> bool:
    """Too short to claim anything, or stuck in a loop."""
    triples = list(zip(words, words[1:], words[2:], strict=False))
    stutters = any(a == b or b == c for a, b, c in triples)
    return not triples or stutters or len(set(triples)) < len(triples)


def adds_nothing(words: list[str], premise: list[str]) -> bool:
    """Whether every word that matters is the premise's, which nearly always makes an entailment."""
    said = set(map(_stem, premise))
    return all(word in _FILLERS or _stem(word) in said for word in words)
