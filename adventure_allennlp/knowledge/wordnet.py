"""WordNet's senses and their links. The lines' layout is that of wndb(5WN).

NLTK's reader is not used: importing it and building its index costs more than all the rest of
`augment`'s start-up. The files are sorted, so they can be searched as they are. The tests compare
the two readers.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache

from adventure_allennlp.knowledge import data
from adventure_allennlp.resources import NLTK_FOLDER, not_installed

CACHED_WORDS = 50_000
# The symbols of links.
HYPERNYM, INSTANCE_OF, HYPONYM, SIMILAR = "@", "@i", "~", "&"
ANTONYM, DERIVED, PERTAINS_TO = "!", "+", "\\"

_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
# The digits after the % in a sense key. 5 is an adjective's satellite.
_KINDS = {"n": "1", "v": "2", "a": "35", "r": "4"}


@cache
def read_file(name: str) -> bytes:
    """Held in memory: it is quicker, and forked processes would share a file's position."""
    if (path := NLTK_FOLDER / "corpora/wordnet" / name).exists():
        return path.read_bytes()
    import nltk.data

    for folder in ("corpora/wordnet", "corpora/wordnet.zip/wordnet/"):
        with suppress(LookupError), nltk.data.find(folder).join(name).open() as file:
            return file.read()
    raise not_installed("WordNet", light=True)


@cache
def _lines(name: str) -> list[str]:
    return read_file(name).decode().splitlines()


def _rows(name: str, start: str) -> Iterator[list[str]]:
    """The fields of those lines of a sorted file that begin with `start`."""
    lines = _lines(name)
    row = bisect_left(lines, start)
    while row < len(lines) and lines[row].startswith(start):
        yield lines[row].split()
        row += 1


def _line(pos: str, offset: int) -> str:
    """A sense's line, less its gloss."""
    text = read_file(f"data.{_FILES[pos]}")
    return text[offset : text.index(b"|", offset)].decode()


@cache
def _pointer(symbol: str) -> re.Pattern[str]:
    return re.compile(rf" {re.escape(symbol)} (\d{{8}}) ([nvar]) (\w\w)(\w\w)")


class Sense:
    """A synset. `sense_at` makes just one for each, so they are compared by identity."""

    __slots__ = ("_line", "is_satellite", "lexname", "offset", "pos", "words")

    def __init__(self, pos: str, offset: int) -> None:
        self.pos, self.offset, self._line = pos, offset, _line(pos, offset)
        _, lexfile, kind, count, *fields = self._line.split()
        self.lexname = _lines("lexnames")[int(lexfile)].split()[1]
        self.is_satellite = kind == "s"
        # An adjective may have a mark of where it can stand: "galore(ip)".
        words = fields[: 2 * int(count, 16) : 2]
        self.words = tuple([word.partition("(")[0].replace("_", " ") for word in words])

    def __repr__(self) -> str:
        return f"{self.words[0]}/{self.pos}/{self.offset}"

    def linked(self, symbol: str) -> list["Sense"]:
        return [sense_at(pos, int(at)) for at, pos, _, _ in _pointer(symbol).findall(self._line)]

    def hypernyms(self) -> list["Sense"]:
        return self.linked(HYPERNYM)

    def antonyms(self) -> Iterator[tuple[str, str, "Sense"]]:
        return self.word_links(ANTONYM)

    def word_links(self, symbol: str) -> Iterator[tuple[str, str, "Sense"]]:
        """Each as this sense's word, the other word, and that word's sense."""
        for offset, pos, own, theirs in _pointer(symbol).findall(self._line):
            other = sense_at(pos, int(offset))
            yield self.words[int(own, 16) - 1], other.words[int(theirs, 16) - 1], other

    def names_under(self) -> set[str]:
        """The first word of each more specific sense. There may be thousands, so none is built."""
        lines = [self._line]
        for line in lines:
            lines += [_line(pos, int(at)) for at, pos, _, _ in _pointer(HYPONYM).findall(line)]
        return {line.split(maxsplit=5)[4].replace("_", " ") for line in lines[1:]}


@cache
def sense_at(pos: str, offset: int) -> Sense:
    return Sense(pos, offset)


def all_senses() -> Iterator[Sense]:
    for pos, name in _FILES.items():
        for offset in re.findall(rb"(?m)^\d{8}", read_file(f"data.{name}")):
            yield sense_at(pos, int(offset))


@lru_cache(CACHED_WORDS)
def senses_of(word: str, pos: str) -> tuple[Sense, ...]:
    """Commonest first. In those that are names, `words` has the word with a capital."""
    rows = _rows(f"index.{_FILES[pos]}", f"{word.lower().replace(' ', '_')} {pos} ")
    return tuple([sense_at(pos, int(at)) for row in rows for at in row[-int(row[2]) :]])


@cache
def named(name: str) -> Sense:
    """The sense that NLTK knows by this name, such as "dog.n.01"."""
    word, pos, number = name.rsplit(".", 2)
    return senses_of(word, pos)[int(number) - 1]


def base_forms(word: str, pos: str) -> list[str]:
    """The entries that a word may be a form of, by morphy(7WN) as NLTK has it."""
    irregular = [row[1:] for row in _rows(f"{_FILES[pos]}.exc", f"{word} ")]
    endings = (each.split("=") for each in data.series(f"english.wordnet_endings.{pos}"))
    regular = [word.removesuffix(old) + new for old, new in endings if word.endswith(old)]
    forms = dict.fromkeys([word, *(irregular[-1] if irregular else regular)])
    return [form for form in forms if senses_of(form, pos)]


@lru_cache(CACHED_WORDS)
def uses(word: str, pos: str, offset: int) -> int:
    """How often SemCor has a word in the sense at this offset.

    Not from cntlist.rev, as NLTK's counts are: its keys miss some adjectives, such as "next".
    """
    keys = (f"{word.replace(' ', '_')}%{kind}" for kind in _KINDS[pos])
    rows = (row for key in keys for row in _rows("index.sense", key))
    return sum(int(count) for _, at, _, count in rows if int(at) == offset)
