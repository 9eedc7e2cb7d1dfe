"""The reader's default tokenizer."""

from functools import lru_cache
from typing import List

import spacy
from allennlp.data.tokenizers import Token, Tokenizer

from adventure_allennlp.resources import is_too_long_to_split


@Tokenizer.register("quick_spacy")
class QuickSpacyTokenizer(Tokenizer):
    """spaCy's English tokenisation with no pipeline behind it. Registered as `quick_spacy`.

    Generated sentences are new but their words are not, so each stretch between spaces is
    tokenised once, and sentences share its `Token`s.
    """

    def __init__(self) -> None:
        self._spacy = spacy.blank("en").tokenizer
        self._spacy.token_match = is_too_long_to_split
        self._tokenize_chunk = lru_cache(maxsize=200_000)(self._split_chunk)

    def tokenize(self, text: str) -> List[Token]:
        chunks = text.replace("’", "'").split()
        return [token for chunk in chunks for token in self._tokenize_chunk(chunk)]

    def _split_chunk(self, chunk: str) -> list[Token]:
        return [Token(token.text) for token in self._spacy(chunk)]

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return type(self), ()  # The cache cannot be pickled for a loader's worker processes.
