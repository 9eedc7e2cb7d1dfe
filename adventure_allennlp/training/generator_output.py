"""Telling from its words alone that a generator's sentence is useless or wrongly labelled."""

from functools import lru_cache

from nltk.stem import PorterStemmer
from spacy.lang.en.lex_attrs import like_num
from spacy.lang.en.stop_words import STOP_WORDS

from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.training.seq2seq import split_words

# Stop words that can change a label by themselves, as numbers can.
_DENIALS = {"alone", "never", "no", "nobody", "none", "not", "nothing", "without"}
_FILLERS = frozenset(word for word in STOP_WORDS - _DENIALS if not like_num(word))
_stem = lru_cache(50_000)(PorterStemmer().stem)


def is_useless(pair: Pair, strict: bool) -> bool:
    """Empty, or a copy. If `strict`, also too short to claim anything, or stuck in a loop, or no
    entailment though every word that matters is the premise's.
    """
    premise, words = (
        [word for word in split_words(text) if word[0].isalnum()]
        for text in (pair.premise, pair.hypothesis)
    )
    if not strict:
        return not words or words == premise
    triples = list(zip(words, words[1:], words[2:], strict=False))
    loops = len(set(triples)) < len(triples) or any(b in (a, c) for a, b, c in triples)
    said = set(map(_stem, premise))
    adds = any(word not in _FILLERS and _stem(word) not in said for word in words)
    return not triples or words == premise or loops or not (adds or pair.label == Label.ENTAILMENT)
