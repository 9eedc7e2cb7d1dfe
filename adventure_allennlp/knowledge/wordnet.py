"""WordNet's senses and their links. The lines' layout is that of wndb(5WN).

The rules do not use NLTK's reader. Importing it and building its index costs more than all the rest
of `augment`'s start-up, and building a `Synset` for each sense took a quarter of the rules' time.
The files are sorted so that they can be searched as they are. The tests compare the two readers.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache, lru_cache

from adventure_allennlp.resources import NLTK_FOLDER

CACHED_WORDS = 50_000

_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_FIRST_WORD = 4
_HYPERNYM = re.compile(r" @ (\d{8}) ")
_HYPONYM = re.compile(r" ~ (\d{8}) ")
_ANTONYM = re.compile(r" ! (\d{8}) [nvar] (\w\w)(\w\w)")
# The digits after the % in a sense key. 5 is an adjective's satellite.
_KINDS = {"n": "1", "v": "2", "a": "35", "r": "4"}


class WordNet:
    """The files, held in memory: it is quicker, and forked processes would share a position."""

    def __init__(self) -> None:
        self._lexnames = _read("lexnames").decode().split()[1::3]
        self._data = {pos: _read(f"data.{name}") for pos, name in _FILES.items()}
        self._index = {pos: _lines(f"index.{name}") for pos, name in _FILES.items()}
        self._sense_index = _lines("index.sense")

    def offsets(self, word: str, pos: str) -> list[int]:
        """Where the senses of a word or phrase are, commonest first."""
        key = word.lower().replace(" ", "_")
        for fields in _starting(self._index[pos], f"{key} {pos} "):
            return [int(offset) for offset in fields[-int(fields[2]) :]]
        return []

    def entry(self, pos: str, offset: int) -> str:
        """A sense's line, less its gloss."""
        data = self._data[pos]
        return data[offset : data.index(b"|", offset)].decode()

    def lexname(self, number: int) -> str:
        return self._lexnames[number]

    def counts(self, word: str, pos: str) -> dict[int, int]:
        """Not from cntlist.rev, as NLTK's are: its keys miss some adjectives, such as "next"."""
        counts: dict[int, int] = {}
        for kind in _KINDS[pos]:
            start = f"{word.replace(' ', '_')}%{kind}"
            for _, offset, _, count in _starting(self._sense_index, start):
                counts[int(offset)] = counts.get(int(offset), 0) + int(count)
        return counts


@cache
def load_wordnet() -> WordNet:
    return WordNet()


def _read(name: str) -> bytes:
    if (path := NLTK_FOLDER / "corpora/wordnet" / name).exists():
        return path.read_bytes()
    # It is zipped, or elsewhere on NLTK's path.
    from adventure_allennlp.knowledge.nltk_wordnet import wordnet_folder

    with wordnet_folder().join(name).open() as file:
        return file.read()


def _lines(name: str) -> list[str]:
    return _read(name).decode().splitlines()


def _starting(lines: list[str], start: str) -> Iterator[list[str]]:
    """The fields of those sorted lines that begin with `start`."""
    row = bisect_left(lines, start)
    while row < len(lines) and lines[row].startswith(start):
        yield lines[row].split()
        row += 1


class Sense:
    """A synset. `sense_at` makes just one for each, so they are compared by identity."""

    __slots__ = ("_line", "lexname", "offset", "pos", "words")

    def __init__(self, pos: str, offset: int) -> None:
        self.pos = pos
        self.offset = offset
        self._line = load_wordnet().entry(pos, offset)
        fields = self._line.split()
        self.lexname = load_wordnet().lexname(int(fields[1]))
        words = fields[_FIRST_WORD::2][: int(fields[3], 16)]
        # An adjective may have a mark of where it can stand: "galore(ip)".
        self.words = tuple([word.partition("(")[0].replace("_", " ") for word in words])

    def __repr__(self) -> str:
        return f"{self.words[0]}/{self.pos}/{self.offset}"

    def hypernyms(self) -> list["Sense"]:
        return [sense_at(self.pos, int(offset)) for offset in _HYPERNYM.findall(self._line)]

    def antonyms(self) -> list[tuple[str, str, "Sense"]]:
        """Each as this sense's word, the opposite word, and that word's sense."""
        found = []
        for offset, own, theirs in _ANTONYM.findall(self._line):
            other = sense_at(self.pos, int(offset))
            found.append((self.words[int(own, 16) - 1], other.words[int(theirs, 16) - 1], other))
        return found

    def names_under(self) -> set[str]:
        """The first word of each more specific sense. There may be thousands, so none is built."""
        names = {}
        waiting = _HYPONYM.findall(self._line)
        while waiting:
            if (offset := waiting.pop()) not in names:
                line = load_wordnet().entry(self.pos, int(offset))
                names[offset] = line.split(maxsplit=_FIRST_WORD + 1)[_FIRST_WORD]
                waiting += _HYPONYM.findall(line)
        return {name.replace("_", " ") for name in names.values()}


@cache
def sense_at(pos: str, offset: int) -> Sense:
    return Sense(pos, offset)


@cache
def named(name: str) -> Sense:
    """The sense that NLTK knows by this name, such as "dog.n.01"."""
    word, pos, number = name.rsplit(".", 2)
    return sense_at(pos, load_wordnet().offsets(word, pos)[int(number) - 1])


@lru_cache(CACHED_WORDS)
def senses_of(word: str, pos: str) -> tuple[Sense, ...]:
    """Commonest first. In those that are names, `words` has the word with a capital."""
    return tuple([sense_at(pos, offset) for offset in load_wordnet().offsets(word, pos)])


@lru_cache(CACHED_WORDS)
def _counts(word: str, pos: str) -> dict[int, int]:
    return load_wordnet().counts(word, pos)


def uses(word: str, pos: str, offset: int) -> int:
    """How often SemCor has a word in the sense at this offset."""
    return _counts(word, pos).get(offset, 0)
