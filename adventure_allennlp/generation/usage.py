"""How a user's own text uses words. Whatever a rule adds should come from here.

It is gathered without parsing, from no more than the first `_MOST_CHARACTERS`, so that it costs
little and memory stays flat.
"""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable

from adventure_allennlp.knowledge import data, prose, senses
from adventure_allennlp.language.sentence import Sentence

_MOST_CHARACTERS = 2_000_000
_LONGEST_TEXT = 20_000
_MOST_NAMES = 200
_NAME_CONTEXT = 40
# Fewer texts than this show no genre.
_ENOUGH_TEXTS = 20
# A pair of words that is this common, and this much of its noun's uses, is a term.
_TERM_USES, _TERM_SHARE = 3, 0.3
_TOKEN = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*|\S")
_BEFORE = prose.words("before_phrases")
_AFTER = prose.words("after_phrases") | set(".,;")
_STATEMENT = re.compile(
    rf"(?:^|(?<=[.;] ))(?:(?:The|An?) )?((?:[A-Za-z]+ ){{1,3}}?)"
    rf"((?:{'|'.join(sorted(prose.words('predicating')))}) [A-Za-z ’'-]{{10,90}}?) ?(?:\.(?: |$)|$)"
)
_POINTING = prose.words("pointing")
_PREDICATES_EACH = 12
_PARTY = re.compile(rf"\b(?:{'|'.join(party.title() for party in prose.PARTIES)})\b")


class Usage:
    def __init__(self, texts: Iterable[str] = ()) -> None:
        self.words: Counter[str] = Counter()
        self.parties: set[str] = set()
        self._adjectives: dict[tuple[str, bool], Counter[str]] = defaultdict(Counter)
        self._adjuncts: dict[str, dict[str, None]] = {kind: {} for kind in prose.ADJUNCTS}
        self._predicates: dict[str, list[str]] = defaultdict(list)
        self._names: dict[str, tuple[str, int]] = {}
        self._seen: set[int] = set()
        self._characters = self._captions = 0
        for text in texts:
            self.add(text)

    def add(self, text: str) -> None:
        if self._characters > _MOST_CHARACTERS or len(text) > _LONGEST_TEXT:
            return
        if (key := zlib.crc32(text.encode(errors="replace"))) in self._seen:
            return
        self._seen.add(key)
        self._characters += len(text)
        tokens = [*_TOKEN.findall(text[:1].lower() + text[1:]), "."]
        self.words.update(tokens)
        self._captions += any(map(_is_seen_in_scenes, tokens[:5]))
        for i, token in enumerate(tokens[:-3]):
            if token in _BEFORE and tokens[i + 3] in _AFTER and senses.is_quality(tokens[i + 1]):
                self._adjectives[tokens[i + 2], tokens[i + 3] == "of"][tokens[i + 1]] += 1
        for kind, pattern in prose.ADJUNCTS.items():
            self._adjuncts[kind] |= dict.fromkeys(
                p[0].lower() + p[1:] for p in pattern.findall(text)
            )
        for subject, predicate in _STATEMENT.findall(text):
            said = self._predicates[subject.strip().lower()]
            if len(said) < _PREDICATES_EACH and _POINTING.isdisjoint(predicate.lower().split()):
                said.append(" ".join(predicate.split()))

    @property
    def is_of_scenes(self) -> bool | None:
        """Whether the texts are captions, if there are enough to tell and they are of one kind."""
        if len(self._seen) < _ENOUGH_TEXTS:
            return None
        share = self._captions / len(self._seen)
        return True if share > 0.6 else False if share < 0.15 else None

    def adjectives(self, noun: str, *, before_of: bool) -> list[str]:
        """Those that the text puts before this form of a noun, and that make no term with it."""
        found = self._adjectives.get((noun, before_of), ())
        return [adjective for adjective in found if not self.is_term(adjective, noun)]

    def is_term(self, adjective: str, noun: str) -> bool:
        places = [key for of in (False, True) if (key := (noun, of)) in self._adjectives]
        uses = sum(self._adjectives[key].get(adjective, 0) for key in places)
        return uses >= _TERM_USES and uses > _TERM_SHARE * self.words[noun]

    def predicates(self, subject: str) -> list[str]:
        """What short sentences say of this subject, given in lower case and without its article."""
        return self._predicates.get(subject, [])

    def adjuncts(self, kind: str) -> list[str]:
        return list(self._adjuncts[kind])


def _is_seen_in_scenes(word: str) -> bool:
    return word in data.words("everyday.scene_subjects")


class Setting:
    """The text round a sentence. Get it with `sentence.shared(Setting)`; `analyse` fills it in."""

    def __init__(self, sentence: Sentence) -> None:
        self.usage = _NOTHING


_NOTHING = Usage()


def usage_of(sentence: Sentence) -> Usage:
    return sentence.shared(Setting).usage
