"""The English that an edit has to get right: inflection, countability and articles."""

import re
from functools import lru_cache

import lemminflect

from adventure_allennlp.knowledge import data
from adventure_allennlp.knowledge.everyday import PLURAL_NOUNS
from adventure_allennlp.knowledge.wordnet import CACHED_WORDS

_INFLECTED = {"NNS": "NOUN", "VBD": "VERB", "VBG": "VERB", "VBN": "VERB", "VBZ": "VERB"}
_LEMMAS = data.mapping("english.spelling.irregular_lemmas")
_PLURALS = data.mapping("english.spelling.irregular_plurals")
# Spelled with a vowel and spoken with a consonant, and the other way round.
_TAKES_A = re.compile(r"eu|ewe|onc?e\b|uni(?![mn]|d[el])|u[bfklrstv][aeiou]|ukr|u\b", re.I)
_TAKES_AN = re.compile(r"[aeiou]|heir|hono|honest|hour|8|1[18](?!\d)|[fhlmnrsx]\b", re.I)
_INITIALS = re.compile(r"[A-Z]{2,3}\b")


@lru_cache(CACHED_WORDS)
def lemma_of(word: str, tag: str) -> str:
    """The dictionary form of a lower-case word."""
    if word in _LEMMAS:
        return _LEMMAS[word]
    if tag not in _INFLECTED or word in PLURAL_NOUNS or not word.isalpha():
        return word
    return next(iter(lemminflect.getLemma(word, _INFLECTED[tag])), word) or word


@lru_cache(CACHED_WORDS)
def inflect(phrase: str, tag: str) -> str:
    """Inflect a phrase that is in its dictionary form: "motor vehicles", "sat down"."""
    if tag not in _INFLECTED or phrase in PLURAL_NOUNS:
        return phrase
    words = phrase.split(" ")
    head = 0
    if tag == "NNS":
        head = words.index("of", 1) - 1 if "of" in words[1:] else -1
    prefix, hyphen, word = words[head].rpartition("-")
    if tag == "NNS" and word in _PLURALS:
        word = _PLURALS[word]
    elif word.isalpha() and not (tag == "NNS" and is_plural(word)):
        word = next(iter(lemminflect.getInflection(word, tag)), word)
    words[head] = prefix + hyphen + word
    return " ".join(words)


def is_plural(noun: str) -> bool:
    lemmas = lemminflect.getAllLemmas(noun, "NOUN").get("NOUN", ())
    return noun == "people" or (bool(lemmas) and noun not in lemmas)


def article_for(phrase: str) -> str:
    """The indefinite article for the sound that `phrase` starts with."""
    if _INITIALS.match(phrase) and not phrase.isupper():
        phrase = phrase[0]
    return "an" if _TAKES_AN.match(phrase) and not _TAKES_A.match(phrase) else "a"
