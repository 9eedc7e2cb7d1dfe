"""What a user's texts show as a whole: whether they are captions, and their fixed terms.

It only holds rules back. No rule takes words from it, so no row's text reaches another's pairs.
"""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import pairwise

from more_itertools import constrained_batches, unique_everseen

from adventure_allennlp.knowledge import data
from adventure_allennlp.language.sentence import Sentence

# No more is read, so that it costs little and memory stays flat.
_MOST_CHARACTERS = 2_000_000
# Fewer texts than this show no genre.
_ENOUGH_TEXTS = 20
# A pair of words that is this common, and this much of its noun's uses, is a term.
_TERM_USES, _TERM_SHARE = 3, 0.3
_TOKEN = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*|\S")
_SCENE_SUBJECTS = data.words("everyday.scene_subjects")


class Usage:
    def __init__(self, texts: Iterable[str] = ()) -> None:
        batches = constrained_batches(unique_everseen(texts), _MOST_CHARACTERS, strict=False)
        read = next(batches, ())
        self._words: Counter[str] = Counter()
        self._phrases: Counter[tuple[str, str]] = Counter()
        captions = 0
        for text in read:
            words = _TOKEN.findall(text[:1].lower() + text[1:])
            self._words.update(words)
            self._phrases.update(pairwise(words))
            captions += not _SCENE_SUBJECTS.isdisjoint(words[:5])
        # Whether the texts are captions, if there are enough to tell and they are of one kind.
        self.is_of_scenes: bool | None = None
        if len(read) >= _ENOUGH_TEXTS and not 0.15 <= captions / len(read) <= 0.6:
            self.is_of_scenes = captions > len(read) / 2

    def is_term(self, adjective: str, noun: str) -> bool:
        uses = self._phrases[adjective, noun]
        return uses >= _TERM_USES and uses > _TERM_SHARE * self._words[noun]


class Setting:
    """The text round a sentence. Get it with `sentence.shared(Setting)`; `analyse` fills it in."""

    def __init__(self, sentence: Sentence) -> None:
        self.usage = _NOTHING


_NOTHING = Usage()


def usage_of(sentence: Sentence) -> Usage:
    return sentence.shared(Setting).usage
