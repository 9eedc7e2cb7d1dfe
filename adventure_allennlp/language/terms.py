"""The words by which texts are compared."""

import re
from functools import lru_cache
from typing import NamedTuple
from unicodedata import combining, normalize

from snowballstemmer import stemmer
from text_to_num import text2num

from adventure_allennlp.knowledge.answers import FUNCTION_WORDS

_WORD = re.compile(
    r"\d+(?:[.,]\d+)*|[^\W\d_]+(?=n['’]t\b)|n['’]t\b|(?:[^\W\d_]|[\u0300-\u036f])+", re.I
)
_SHORTENED = {"n't": "not", "n’t": "not", "cannot": "not", "ca": "can", "wo": "will"}


class Term(NamedTuple):
    start: int
    end: int
    word: str
    stem: str

    @property
    def is_content(self) -> bool:
        return self.stem not in FUNCTION_WORDS


def terms_of(text: str) -> list[Term]:
    return [Term(*word.span(), word[0], stem_of(word[0])) for word in _WORD.finditer(text)]


def stems_of(text: str) -> list[str]:
    return list(map(stem_of, _WORD.findall(text)))


def share_found(claim: str, text: str) -> float:
    """The share of a claim's words that a text has, function words aside."""
    wanted = [stem for stem in stems_of(claim) if stem not in FUNCTION_WORDS]
    stems = set(stems_of(text))
    return sum(stem in stems for stem in wanted) / len(wanted) if wanted else 1.0


@lru_cache(200_000)
def stem_of(word: str) -> str:
    """One form for "Café" and "cafes", and for "Twelve", "12" and "12.00"."""
    word = "".join(c for c in normalize("NFKD", word.casefold()) if not combining(c))
    word = _SHORTENED.get(word, word)
    if word in FUNCTION_WORDS or not word:
        return word
    if word[0].isdigit():
        return re.sub(r",|\.0+$", "", word)
    try:
        return str(text2num(word, "en"))
    except ValueError:
        # A stemmer keeps state, so threads cannot share one.
        return stemmer("english").stemWord(word)
