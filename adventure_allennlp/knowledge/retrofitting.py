"""Retrofitting word vectors to lexicons (Faruqui et al. 2015)."""

from collections.abc import Iterable, Iterator, Sequence
from unicodedata import normalize

import numpy as np
from scipy import sparse

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath, read_lines
from adventure_allennlp.knowledge.wordnet import all_senses

# A word, and words that are related to it.
Entry = tuple[str, Sequence[str]]


def retrofit(vectors: np.ndarray, graph: sparse.csr_array, iterations: int = 10) -> np.ndarray:
    """Set each vector halfway between its original and the mean of its neighbours, repeatedly.

    This is the paper's update with alpha = 1 and beta = 1 / degree, made for all words at once.
    Every iteration at least halves the distance to the solution.
    """
    degrees = graph.sum(axis=1)
    linked = np.flatnonzero(degrees)
    mean_of_neighbours = sparse.diags_array(1 / degrees[linked]) @ graph[linked]
    originals = vectors[linked]
    result = vectors.copy()
    for _ in range(iterations):
        result[linked] = (originals + mean_of_neighbours @ result) / 2
    return result


def word_graph(words: Sequence[str], entries: Iterable[Entry]) -> sparse.csr_array:
    """The symmetric 0/1 matrix of related `words`. An edge counts once, however often listed."""
    index = {word: row for row, word in enumerate(words)}
    rows: list[int] = []
    columns: list[int] = []
    for word, related in entries:
        if (row := index.get(word.lower())) is not None:
            found = {index.get(other.lower(), row) for other in related} - {row}
            rows += [row] * len(found)
            columns += found
    edges = np.ones(2 * len(rows), dtype=bool), (rows + columns, columns + rows)
    return sparse.csr_array(edges, shape=(len(words), len(words))).astype(np.float32)


def wordnet_entries() -> Iterator[Entry]:
    """Synonyms and hypernyms. Edges go both ways, which adds hyponyms: the paper's WN-all."""
    for sense in all_senses():
        related = [w.replace(" ", "_") for each in (sense, *sense.hypernyms()) for w in each.words]
        yield from ((name, related) for name in related[: len(sense.words)])


def file_entries(path: StrPath) -> Iterator[Entry]:
    """A lexicon in the paper's format: on each line a word, then its neighbours."""
    for number, line in read_lines(path):
        if " ||| " in line:
            raise InputError(
                f"{path}, line {number}: this is PPDB's own format. Retrofitting takes a word and "
                "then its neighbours on each line, as in `adventure fetch retrofit-lexicons`."
            )
        if words := normalize("NFC", line).split():
            yield words[0], words[1:]
