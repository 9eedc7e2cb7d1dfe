"""Rules that come from a file: PPDB, the SICK rules, and a user's lexicon."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from adventure_allennlp.generation.edits import Edit, replace
from adventure_allennlp.generation.rules.rule import FIRED, Note, Rule
from adventure_allennlp.knowledge.lexicon import Entry
from adventure_allennlp.language.grammar import inflect
from adventure_allennlp.language.sentence import Sentence, Word

UNFIT = "the target would not fit the grammar"

_FIRST_WORD = re.compile(r"\w*")
# Inflection adds a few letters, as in "children" or "running".
_ENDING = 5


def _key(text: str) -> str:
    return text if text.isalpha() else _FIRST_WORD.findall(text)[0]


class TableRule(Rule):
    """Replaces each entry's source, wherever it stands, by its target.

    With `lemmas`, the entries are dictionary forms: they match any inflection, and keep it.
    """

    family = "words"

    def __init__(self, name: str, entries: Iterable[Entry], *, lemmas: bool = False) -> None:
        self.name = name
        entries = list(dict.fromkeys(entries))
        # A user's own rows, which the summary reports on.
        self.rows = entries if lemmas else []
        self._entries: dict[str, list[Entry]] = defaultdict(list)
        # For each first word, the most characters that a match with that start has.
        self._longest: dict[str, int] = defaultdict(int)
        for entry in entries:
            if (source := entry.source.lower()) != entry.target.lower():
                self._entries[source].append(entry)
                longest = len(source) + _ENDING * lemmas
                self._longest[_key(source)] = max(self._longest[_key(source)], longest)

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        return (each for _, each in sentence.shared(self.outcomes) if isinstance(each, Edit))

    def notes(self, sentence: Sentence) -> Iterator[Note]:
        """What became of each match of one of `rows`."""
        for entry, outcome in sentence.shared(self.outcomes) if self.rows else ():
            yield entry, outcome if isinstance(outcome, str) else FIRED

    def outcomes(self, sentence: Sentence) -> list[tuple[Entry, Edit | str]]:
        """Each match's edit, or why it gives none."""
        return [(entry, edit or UNFIT) for _, entry, edit in self.matches(sentence)]

    def matches(self, sentence: Sentence) -> Iterator[tuple[list[Word], Entry, Edit | None]]:
        """The words that an entry matches, the entry, and its edit if the target fits."""
        for words in self._spans(sentence):
            first, last = words[0], words[-1]
            text = sentence.text[first.start : last.end].lower()
            head = first if first.pos == "v" and last.pos != "n" else last
            lemma = text[: head.start - first.start] + head.lemma + text[head.end - first.start :]
            for source in dict.fromkeys((text, lemma)) if self.rows else (text,):
                for entry in self._entries.get(source, ()):
                    inflects = self.rows and source == lemma
                    if inflects and first is last:
                        yield words, entry, replace(sentence, first, entry.target, entry.relation)
                    elif first is not last or entry.tag in (None, "", first.tag):
                        target = inflect(entry.target, head.tag) if inflects else entry.target
                        yield words, entry, Edit(first.start, last.end, target, entry.relation)

    def _spans(self, sentence: Sentence) -> Iterator[list[Word]]:
        for first in sentence.words:
            longest = self._longest.get(_key(first.lower), 0)
            if self.rows:
                longest = max(longest, self._longest.get(_key(first.lemma), 0))
            for last in sentence.words[first.i :] if longest else ():
                if last.end - first.start > longest:
                    break
                if sentence.stands_alone(first, last):
                    yield sentence.words[first.i : last.i + 1]
