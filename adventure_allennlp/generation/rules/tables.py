"""Rules that come from a file: PPDB, the SICK rules, and a user's lexicon."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from adventure_allennlp.generation.edits import Edit, replace
from adventure_allennlp.generation.rules.rule import FIRED, Note, Rule
from adventure_allennlp.knowledge.lexicon import Entry
from adventure_allennlp.language.grammar import inflect
from adventure_allennlp.language.sentence import Sentence, Word

_FIRST_WORD = re.compile(r"\w*")


def _key(text: str) -> str:
    return text if text.isalpha() else _FIRST_WORD.findall(text)[0]


def _keys(sentence: Sentence) -> list[str]:
    return [_key(word.lower) for word in sentence.words]


class TableRule(Rule):
    """Replaces each entry's source, wherever it stands, by its target.

    With `lemmas`, the entries are dictionary forms: they match any inflection, and keep it.
    """

    family = "words"

    def __init__(self, name: str, entries: Iterable[Entry], *, lemmas: bool = False) -> None:
        self.name = name
        self._lemmas = lemmas
        entries = list(dict.fromkeys(entries))
        # A user's own rows, which the summary reports on.
        self.rows = entries if lemmas else []
        self._entries: dict[str, list[Entry]] = defaultdict(list)
        # For each first word, the most characters that a source with that start has.
        self._longest: dict[str, int] = defaultdict(int)
        for entry in entries:
            source = entry.source.lower()
            if source != entry.target.lower():
                self._entries[source].append(entry)
                self._longest[_key(source)] = max(self._longest[_key(source)], len(source))

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for _, _, edit in self.matches(sentence):
            yield edit

    def notes(self, sentence: Sentence) -> Iterator[Note]:
        """What became of each match of one of `rows`."""
        for _, entry, edit in self.attempts(sentence) if self.rows else ():
            yield entry, FIRED if edit else "the target would not fit the grammar"

    def matches(self, sentence: Sentence) -> Iterator[tuple[list[Word], Entry, Edit]]:
        """The words that an entry matches, the entry, and its edit."""
        return ((words, entry, edit) for words, entry, edit in self.attempts(sentence) if edit)

    def attempts(self, sentence: Sentence) -> Iterator[tuple[list[Word], Entry, Edit | None]]:
        for words in self._spans(sentence):
            first, last = words[0], words[-1]
            text = sentence.text[first.start : last.end].lower()
            head = first if first.pos == "v" and last.pos != "n" else last
            lemma = text
            if self._lemmas:
                left, right = head.start - first.start, head.end - first.start
                lemma = text[:left] + head.lemma + text[right:]
            for source in dict.fromkeys((text, lemma)):
                for entry in self._entries.get(source, ()):
                    if entry.tag and first is last and entry.tag != first.tag:
                        continue
                    if not self._lemmas or source != lemma:
                        edit: Edit | None = Edit(
                            first.start, last.end, entry.target, entry.relation
                        )
                    elif first is last:
                        edit = replace(sentence, first, entry.target, entry.relation)
                    else:
                        target = inflect(entry.target, head.tag)
                        edit = Edit(first.start, last.end, target, entry.relation)
                    yield words, entry, edit

    def _spans(self, sentence: Sentence) -> Iterator[list[Word]]:
        if not self._lemmas and self._longest.keys().isdisjoint(sentence.shared(_keys)):
            return
        for first, key in zip(sentence.words, sentence.shared(_keys), strict=True):
            longest = self._longest.get(key, 0)
            if self._lemmas:
                # Inflection adds a few letters, as in "children" or "running".
                longest = max(longest, self._longest.get(_key(first.lemma), 0))
                longest += 5 if longest else 0
            for last in sentence.words[first.i :] if longest else ():
                if last.end - first.start > longest:
                    break
                if sentence.stands_alone(first, last):
                    yield sentence.words[first.i : last.i + 1]
