"""Makes lemminflect parse a word's rows when it is asked for them.

It would parse both of its tables whole, which is a fifth of the cost of a one-sentence `augment`.
The answers are the same, as a test shows for every word.
"""

import gzip
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from lemminflect import Inflections, Lemmatizer
from lemminflect.codecs.InflectionLUCodec import InflectionLUCodec
from lemminflect.codecs.LemmaLUCodec import LemmaLUCodec
from lemminflect.core.LexicalUtils import categoryToUPos

Forms = dict[str, tuple[str, ...]]


class _Table:
    def __init__(self, path: str, parse: Callable[[str], Forms], fixed: dict[str, Forms]) -> None:
        self._path, self._parse, self._fixed = path, parse, fixed

    @cached_property
    def _rows(self) -> dict[str, str]:
        rows: dict[str, str] = defaultdict(str)
        for row in gzip.decompress(Path(self._path).read_bytes()).decode().splitlines(True):
            rows[row.partition(",")[0]] += row
        return rows

    def get(self, word: str, default: Forms) -> Forms:
        if word in self._fixed:
            return self._fixed[word]
        rows = self._rows.get(word, "").splitlines()
        return {tag: forms for row in rows for tag, forms in self._parse(row).items()} or default


def _lemmas(row: str) -> Forms:
    _, category, forms = LemmaLUCodec.fromString(row)
    return {categoryToUPos(category): forms}


def _inflections(row: str) -> Forms:
    return InflectionLUCodec.fromString(row)[2]


Lemmatizer().lemma_dict = _Table(Lemmatizer().lemma_lu_fn, _lemmas, {})
Inflections().infl_dict = _Table(
    Inflections().infl_lu_fn, _inflections, InflectionLUCodec.updateForAuxMod({})
)
