"""NLTK's WordNet reader, less the work that English look-ups do not need."""

from collections.abc import Sequence
from io import BytesIO, TextIOWrapper

from nltk.corpus.reader.wordnet import ADJ, ADJ_SAT, Lemma, WordNetCorpusReader


class EnglishWordNet(WordNetCorpusReader):
    def map_wn(self, version: str = "wordnet") -> None:
        """NLTK spends most of its loading time here, for the sake of other languages."""

    def offsets(self, word: str, pos: str) -> Sequence[int]:
        """Where the senses of a word or phrase are, commonest first."""
        return self._lemma_pos_offset_map.get(word.lower().replace(" ", "_"), {}).get(pos, ())

    def exact_lemmas(self, word: str, pos: str) -> list[Lemma]:
        """As `lemmas`, which first reads every sense of each word that this one might inflect."""
        word = word.lower()
        senses = (self.synset_from_pos_and_offset(pos, at) for at in self.offsets(word, pos))
        return [own for sense in senses for own in sense.lemmas() if own.name().lower() == word]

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
