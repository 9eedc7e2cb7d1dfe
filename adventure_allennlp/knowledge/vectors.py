"""Pretrained word vectors, from a GloVe-format text file or from a spaCy model."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from typing import TextIO, TypeVar
from unicodedata import normalize

import numpy as np
from more_itertools import peekable

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import read_lines
from adventure_allennlp.resources import missing_spacy_model

T = TypeVar("T")

_SPACY = "spacy:"
_WORD2VEC_HEADER = re.compile(r"\d+ \d+")
_LAYOUT = "Each line is a word and then its numbers, separated by spaces, as in GloVe's text files."


def read_vectors(
    source: str, *, wanted: Collection[str] = (), limit: int | None = None
) -> tuple[list[str], np.ndarray]:
    """Lower-case words and their float32 vectors, from a file or from `spacy:MODEL`.

    Returns each `wanted` word that the source has, and its first `limit` other words (all of them
    if None), in the source's order. A word that the source has only in capitals gets the vector
    of its first such form.
    """
    if source.startswith(_SPACY):
        return _read_spacy(source.removeprefix(_SPACY), set(wanted), limit)
    lines = peekable(_vector_lines(source))
    if not lines:
        raise InputError(f"{source} holds no vectors. {_LAYOUT}")
    dimension = _dimension(*lines.peek(), source)
    chosen = _choose(_file_entries(lines, dimension, source), set(wanted), limit)
    vectors = np.empty((len(chosen), dimension), dtype=np.float32)
    for row, (number, text) in enumerate(chosen.values()):
        try:
            with np.errstate(over="ignore"):
                vectors[row] = text.split(" ")
            if not np.isfinite(vectors[row]).all():
                raise ValueError("not a finite number")
        except ValueError as error:
            raise InputError(f"{source}, line {number}: {error}. {_LAYOUT}") from None
    return list(chosen), vectors


def write_vectors(words: Iterable[str], vectors: np.ndarray, file: TextIO) -> None:
    """Write vectors in GloVe's text format."""
    line = "%s" + " %.5g" * vectors.shape[1] + "\n"
    for word, vector in zip(words, vectors, strict=True):
        file.write(line % (word, *vector.tolist()))


def _choose(entries: Iterable[tuple[str, T]], wanted: set[str], limit: int | None) -> dict[str, T]:
    chosen: dict[str, T] = {}
    exact = set()
    others = 0
    for form, entry in entries:
        word = form.lower()
        if word not in chosen and word not in wanted:
            if others == limit:
                continue
            others += 1
        if word not in chosen or (form == word and word not in exact):
            chosen[word] = entry
        if form == word:
            exact.add(word)
    return chosen


def _file_entries(
    lines: Iterable[tuple[int, str]], dimension: int, path: str
) -> Iterator[tuple[str, tuple[int, str]]]:
    """Each word, with its line number and its numbers, left as text since few are needed."""
    for number, line in lines:
        word, _, numbers = line.partition(" ")
        # GloVe 840B has a few tokens with spaces in them, such as ". . .".
        while numbers.count(" ") >= dimension and not _is_number(numbers.partition(" ")[0]):
            part, _, numbers = numbers.partition(" ")
            word = f"{word} {part}"
        found = numbers.count(" ") + bool(numbers)
        if found != dimension:
            raise InputError(
                f"{path}, line {number}: {word[:40]!r} has {found} numbers, but the first word "
                f"has {dimension}. {_LAYOUT}"
            )
        yield normalize("NFC", word), (number, numbers)


def _vector_lines(path: str) -> Iterator[tuple[int, str]]:
    # Only ASCII space separates: GloVe 840B has no-break spaces inside its tokens.
    stripped = ((n, line.replace("\t", " ").strip(" ")) for n, line in read_lines(path))
    lines = ((n, re.sub(" +", " ", line) if "  " in line else line) for n, line in stripped if line)
    first = next(lines, None)
    return lines if first is None or _WORD2VEC_HEADER.fullmatch(first[1]) else chain([first], lines)


def _dimension(number: int, line: str, path: str) -> int:
    numbers = line.split(" ")[1:]
    if not numbers or not all(map(_is_number, numbers)):
        raise InputError(f"{path}, line {number}: {line[:60]!r} is not a vector. {_LAYOUT}")
    return len(numbers)


def _is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True


def _read_spacy(name: str, wanted: set[str], limit: int | None) -> tuple[list[str], np.ndarray]:
    import spacy

    if not name.isidentifier() or not spacy.util.is_package(name):
        raise missing_spacy_model(name)
    # Not `load_spacy`, whose cache would keep the whole table in memory.
    try:
        components = spacy.util.get_model_meta(spacy.util.get_package_path(name))["components"]
    except OSError:  # A package, but not one of spaCy's.
        raise missing_spacy_model(name) from None
    vocab = spacy.load(name, exclude=[*components, "tokenizer"]).vocab
    if not vocab.vectors.key2row:
        raise InputError(f"The spaCy model {name} has no word vectors. Use spacy:en_core_web_lg.")
    # The keys are in order of frequency. The table's rows are not.
    entries = ((vocab.strings[key], row) for key, row in vocab.vectors.key2row.items())
    chosen = _choose(
        ((form, row) for form, row in entries if form.split() == [form]), wanted, limit
    )
    return list(chosen), np.asarray(vocab.vectors.data[list(chosen.values())], dtype=np.float32)
