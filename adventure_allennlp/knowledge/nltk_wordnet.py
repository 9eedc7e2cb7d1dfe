"""NLTK's own reader of WordNet, for its morphology and rarer links. It is slow to start."""

import warnings
from contextlib import suppress
from functools import cache
from io import BytesIO, TextIOWrapper

import nltk.data
from nltk.corpus.reader.wordnet import ADJ, ADJ_SAT, WordNetCorpusReader

from adventure_allennlp.resources import not_installed


class _EnglishWordNet(WordNetCorpusReader):
    def map_wn(self, version: str = "wordnet") -> None:
        """NLTK spends most of its loading time here, for the sake of other languages."""

    def _data_file(self, pos: str) -> TextIOWrapper:
        """Held in memory: it is quicker, and forked processes would share a file's position."""
        pos = ADJ if pos == ADJ_SAT else pos
        if pos not in self._data_file_map:
            with self.abspath(f"data.{self._FILEMAP[pos]}").open() as file:
                self._data_file_map[pos] = TextIOWrapper(BytesIO(file.read()), encoding="utf-8")
        return self._data_file_map[pos]


@cache
def nltk_wordnet() -> WordNetCorpusReader:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The multilingual functions")
        return _EnglishWordNet(wordnet_folder(), omw_reader=None)


def wordnet_folder() -> nltk.data.PathPointer:
    for name in ("corpora/wordnet", "corpora/wordnet.zip/wordnet/"):
        with suppress(LookupError):
            return nltk.data.find(name)
    raise not_installed("WordNet", light=True)
