"""The English that an edit has to get right: inflection, countability and articles."""

import re
from functools import lru_cache

import lemminflect

from adventure_allennlp.knowledge.wordnet import CACHED_WORDS

_INFLECTED = {"NNS": "NOUN", "VBD": "VERB", "VBG": "VERB", "VBN": "VERB", "VBZ": "VERB"}
_LEMMAS = {"people": "person", "men": "man", "'s": "be", "'re": "be", "'m": "be", "are": "be"}
_PLURALS = {"person": "people", "fish": "fish", "human": "humans", "cactus": "cacti"}
# Spelled with a vowel and spoken with a consonant, and the other way round.
_TAKES_A = re.compile(r"eu|ewe|onc?e\b|uni(?![mn]|d[el])|u[bfklrstv][aeiou]|ukr|u\b", re.I)
_TAKES_AN = re.compile(r"[aeiou]|heir|hono|honest|hour|8|1[18](?!\d)|[fhlmnrsx]\b", re.I)
_INITIALS = re.compile(r"[A-Z]{2,3}\b")

MASS_NOUNS = frozenset(
    [
        "air",
        "alcohol",
        "apparel",
        "art",
        "artwork",
        "attire",
        "baggage",
        "bamboo",
        "beef",
        "bread",
        "broccoli",
        "butter",
        "cardboard",
        "cash",
        "cement",
        "clay",
        "clothing",
        "concrete",
        "corn",
        "cotton",
        "cutlery",
        "debris",
        "denim",
        "dirt",
        "equipment",
        "eyewear",
        "flour",
        "foliage",
        "food",
        "footwear",
        "fun",
        "furniture",
        "garbage",
        "gear",
        "gold",
        "grass",
        "gravel",
        "hair",
        "hardware",
        "hay",
        "headgear",
        "headwear",
        "homework",
        "honey",
        "ice",
        "information",
        "jewellery",
        "jewelry",
        "junk",
        "laundry",
        "leather",
        "lettuce",
        "lingerie",
        "livestock",
        "luggage",
        "lumber",
        "machinery",
        "mail",
        "meat",
        "merchandise",
        "metal",
        "milk",
        "money",
        "mud",
        "music",
        "mutton",
        "pasta",
        "plastic",
        "pork",
        "pottery",
        "poultry",
        "produce",
        "rain",
        "rice",
        "rubbish",
        "salt",
        "sand",
        "scenery",
        "seafood",
        "silk",
        "silver",
        "snow",
        "soil",
        "spaghetti",
        "spinach",
        "steel",
        "sugar",
        "sunlight",
        "sunshine",
        "swimwear",
        "tableware",
        "timber",
        "traffic",
        "transport",
        "transportation",
        "trash",
        "underwear",
        "vegetation",
        "water",
        "weather",
        "wildlife",
        "wood",
        "wool",
    ]
)
# These are counted or not as the sentence needs.
FLEXIBLE_NOUNS = frozenset(
    [
        "beer",
        "cake",
        "candy",
        "cheese",
        "chocolate",
        "coffee",
        "dessert",
        "fabric",
        "fish",
        "fruit",
        "juice",
        "liquid",
        "paper",
        "pie",
        "pizza",
        "salad",
        "soda",
        "soup",
        "stone",
        "tea",
        "wine",
    ]
)
PLURAL_NOUNS = frozenset(
    [
        "clothes",
        "eyeglasses",
        "glasses",
        "goggles",
        "jeans",
        "overalls",
        "pajamas",
        "pants",
        "scissors",
        "shorts",
        "slacks",
        "spectacles",
        "stairs",
        "sunglasses",
        "trousers",
        "woods",
    ]
)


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
    """Give a phrase in its dictionary form the inflection of `tag`: "motor vehicles", "sat down"."""
    if tag not in _INFLECTED or phrase in PLURAL_NOUNS:
        return phrase
    words = phrase.split(" ")
    if tag != "NNS":
        head = 0
    else:
        head = words.index("of", 1) - 1 if "of" in words[1:] else -1
    prefix, hyphen, word = words[head].rpartition("-")
    if tag == "NNS" and word in _PLURALS:
        word = _PLURALS[word]
    elif word.isalpha() and not (tag == "NNS" and _is_plural(word)):
        word = next(iter(lemminflect.getInflection(word, tag)), word)
    words[head] = prefix + hyphen + word
    return " ".join(words)


def _is_plural(noun: str) -> bool:
    lemmas = lemminflect.getAllLemmas(noun, "NOUN").get("NOUN", ())
    return noun == "people" or (bool(lemmas) and noun not in lemmas)


def article_for(phrase: str) -> str:
    """ "a" or "an", by the sound that `phrase` starts with."""
    if _INITIALS.match(phrase) and not phrase.isupper():
        phrase = phrase[0]
    return "an" if _TAKES_AN.match(phrase) and not _TAKES_A.match(phrase) else "a"
