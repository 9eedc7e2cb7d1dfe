"""WordNet's senses and their links. The lines' layout is that of wndb(5WN).

Rules read several thousand senses for their first few thousand sentences. Building NLTK's `Synset`
for each, and then garbage collection's visits to them, would take a quarter of their time.
"""

import re
import warnings
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from io import BytesIO, TextIOWrapper

from nltk.corpus.reader.wordnet import ADJ, ADJ_SAT, WordNetCorpusReader
from nltk.corpus.util import LazyCorpusLoader

from adventure_allennlp.resources import not_installed

CACHED_WORDS = 50_000

_FIRST_WORD = 4
_HYPERNYM = re.compile(r" @ (\d{8}) ")
_HYPONYM = re.compile(r" ~ (\d{8}) ")
_ANTONYM = re.compile(r" ! (\d{8}) [nvar] (\w\w)(\w\w)")
# By the digit after the % in a sense key. 5 is an adjective's satellite.
_PARTS_OF_SPEECH = dict(zip("12345", "nvara", strict=True))


class EnglishWordNet(WordNetCorpusReader):
    def map_wn(self, version: str = "wordnet") -> None:
        """NLTK spends most of its loading time here, for the sake of other languages."""

    def offsets(self, word: str, pos: str) -> Sequence[int]:
        """Where the senses of a word or phrase are, commonest first."""
        return self._lemma_pos_offset_map.get(word.lower().replace(" ", "_"), {}).get(pos, ())

    def entry(self, pos: str, offset: int) -> str:
        """A sense's line, less its gloss."""
        file = self._data_file(pos)
        file.seek(offset)
        return file.readline().partition("|")[0]

    def lexname(self, number: int) -> str:
        return self._lexnames[number]

    def _data_file(self, pos: str) -> TextIOWrapper:
        """Held in memory: it is quicker, and forked processes would share a file's position."""
        pos = ADJ if pos == ADJ_SAT else pos
        if pos not in self._data_file_map:
            with self.abspath(f"data.{self._FILEMAP[pos]}").open() as file:
                self._data_file_map[pos] = TextIOWrapper(BytesIO(file.read()), encoding="utf-8")
        return self._data_file_map[pos]


@cache
def load_wordnet() -> EnglishWordNet:
    wordnet = LazyCorpusLoader("wordnet", EnglishWordNet, omw_reader=None)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The multilingual functions")
            wordnet.ensure_loaded()
    except LookupError:
        raise not_installed("WordNet") from None
    return wordnet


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


@cache
def _counts() -> Counter[tuple[str, str, int]]:
    """Not from cntlist.rev, as NLTK's are: its keys miss some adjectives, such as "next"."""
    counts: Counter[tuple[str, str, int]] = Counter()
    with load_wordnet().open("index.sense") as file:
        for line in file.read().splitlines():
            if not line.endswith(" 0"):
                key, offset, _, count = line.split()
                word, _, kind = key.replace("_", " ").partition("%")
                counts[word, _PARTS_OF_SPEECH[kind[0]], int(offset)] += int(count)
    return counts


def uses(word: str, pos: str, offset: int) -> int:
    """How often SemCor has a word in the sense at this offset."""
    return _counts()[word, pos, offset]
