"""NLTK's WordNet reader, less the work that English look-ups do not need."""

import re
from io import BytesIO, TextIOWrapper

from nltk.corpus.reader.wordnet import ADJ, ADJ_SAT, NOUN, Lemma, Synset, WordNetCorpusReader

# In a line of data.noun, as wndb(5WN) describes it.
_FIRST_NAME = 4
_HYPONYM_POINTER = re.compile(r" ~ (\d{8}) n 0000")


class EnglishWordNet(WordNetCorpusReader):
    def map_wn(self, version: str = "wordnet") -> None:
        """NLTK spends most of its loading time here, for the sake of other languages."""

    def exact_lemmas(self, word: str, pos: str) -> list[Lemma]:
        """As `lemmas`, which first reads every sense of each word that this one might inflect."""
        word = word.lower()
        offsets = self._lemma_pos_offset_map.get(word, {}).get(pos, ())
        senses = (self.synset_from_pos_and_offset(pos, offset) for offset in offsets)
        return [own for sense in senses for own in sense.lemmas() if own.name().lower() == word]

    def names_under(self, noun: Synset) -> set[str]:
        """The first name of each more specific sense. `closure` would build thousands in full."""
        file, names = self._data_file(NOUN), {}
        waiting = [kind.offset() for kind in noun.hyponyms()]
        while waiting:
            if (offset := waiting.pop()) not in names:
                file.seek(offset)
                line = file.readline()
                names[offset] = line.split(maxsplit=_FIRST_NAME + 1)[_FIRST_NAME]
                waiting += map(int, _HYPONYM_POINTER.findall(line))
        return set(names.values())

    def _data_file(self, pos: str) -> TextIOWrapper:
        """Held in memory: it is quicker, and forked processes would share a file's position."""
        pos = ADJ if pos == ADJ_SAT else pos
        if pos not in self._data_file_map:
            with self.abspath(f"data.{self._FILEMAP[pos]}").open() as file:
                self._data_file_map[pos] = TextIOWrapper(BytesIO(file.read()), encoding="utf-8")
        return self._data_file_map[pos]
