"""Parsed sentences, as rules see them."""

from collections.abc import Callable, Iterator
from operator import attrgetter
from typing import TYPE_CHECKING, Any, TypeVar

from adventure_allennlp.knowledge import data
from adventure_allennlp.knowledge.senses import is_only_capitalised
from adventure_allennlp.language.grammar import lemma_of
from adventure_allennlp.language.tidying import Tidy

if TYPE_CHECKING:
    from spacy.tokens import Doc

T = TypeVar("T")

SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass")
AUXILIARIES = ("aux", "auxpass")
FINITE = ("VBZ", "VBP", "VBD", "MD")

_CONTRACTIONS = data.mapping("english.spelling.contractions")
_PLACE = attrgetter("i")
_COMMON_TAGS = {"NNP": "NN", "NNPS": "NNS"}
_PARTS_OF_SPEECH = {
    **dict.fromkeys(("NN", "NNS"), "n"),
    **dict.fromkeys(("VB", "VBD", "VBG", "VBN", "VBP", "VBZ"), "v"),
    "JJ": "a",
    "RB": "r",
}


class Word:
    """A token with its Penn Treebank `tag` and spaCy's dependency label `dep`.

    `text` is as it was typed. `lower` is in lower case, with a plain apostrophe.
    `pos` is WordNet's letter for a common noun, verb, plain adjective or adverb, and else empty.
    spaCy's own tokens are views that are rebuilt on each access, which is too slow for rules.
    """

    __slots__ = ("children", "dep", "end", "head", "i", "lower", "pos", "start", "tag", "text")
    head: "Word"

    def __init__(self, i: int, text: str, start: int, tag: str, dep: str) -> None:
        self.i = i
        self.text = text
        self.lower = text.lower()
        self.start = start
        self.end = start + len(text)
        if tag in _COMMON_TAGS and text.islower():  # spaCy takes "red box" for a name.
            tag = "JJ" if dep == "amod" else _COMMON_TAGS[tag]
        self.tag = tag
        self.pos = _PARTS_OF_SPEECH.get(tag, "")
        self.dep = dep
        self.children: list[Word] = []

    def __repr__(self) -> str:
        return f"{self.text}/{self.tag}/{self.dep}"

    @property
    def lemma(self) -> str:
        return lemma_of(self.lower, self.tag)

    @property
    def full(self) -> str:
        """`lower`, with a contraction written out: "not" for "n't", and "can" for its "ca"."""
        return _CONTRACTIONS.get(self.lower, self.lower)

    @property
    def finite(self) -> "Word":
        """The word that gives a verb its tense: its first auxiliary, or itself."""
        return self.child(*AUXILIARIES) or self

    def child(self, *deps: str) -> "Word | None":
        """The first child with one of these labels."""
        for child in self.children:
            if child.dep in deps:
                return child
        return None

    def ancestors(self) -> Iterator["Word"]:
        word = self
        while word.head is not word:
            word = word.head
            yield word

    def subtree(self) -> list["Word"]:
        """This word and all that hang from it, in order."""
        words = [self]
        for word in words:
            words += word.children
        return sorted(words, key=_PLACE) if self.children else words


class Sentence:
    """A text and its parse. With `tidy`, the parse is of that, and words are placed in `text`."""

    def __init__(self, text: str, doc: "Doc", tidy: Tidy | None = None) -> None:
        self.text = text
        parsed, places = tidy or (text, range(len(text)))
        self.words: list[Word] = []
        heads = []
        for token in doc:
            start, end = token.idx, token.idx + len(token)
            if start >= len(places):
                break  # The full stop that was added.
            end = min(end, len(places))
            typed = text[places[start] : places[end - 1] + 1]
            word = Word(token.i, typed, places[start], token.tag_, token.dep_)
            word.lower = parsed[start:end].lower()
            self.words.append(word)
            heads.append(token.head.i)
        self.roots: list[Word] = []
        for word, head in zip(self.words, heads, strict=True):
            word.head = self.words[head] if head < len(heads) else word
            (self.roots if word.head is word else word.head.children).append(word)
        self.vocabulary = {word.lower for word in self.words}
        self._shared: dict[Callable[..., Any], Any] = {}

    def shared(self, analyse: Callable[["Sentence"], T]) -> T:
        """`analyse(self)`, worked out once however many rules ask."""
        if analyse not in self._shared:
            self._shared[analyse] = analyse(self)
        return self._shared[analyse]

    def phrase(self, first: Word, last: Word | None = None) -> str:
        """The text from one word to another, as it would be written in mid-sentence."""
        text = self.text[first.start : (last or first).end]
        if first.i == 0 and first.text[1:] == first.text[1:].lower() and not is_proper(first):
            return text[0].lower() + text[1:]
        return text

    def before(self, word: Word) -> str:
        """The previous word in lower case, if any."""
        return self.words[word.i - 1].lower if word.i else ""

    def after(self, word: Word) -> str:
        """The next word in lower case, if any."""
        return self.words[word.i + 1].lower if word.i + 1 < len(self.words) else ""

    def stands_alone(self, first: Word, last: Word | None = None) -> bool:
        """Whether these words are not joined to others, as in "t-shirt", "can't" or "kids'"."""
        last = last or first
        left, right = self.text[first.start - 1 : first.start], self.text[last.end : last.end + 1]
        left, right = left.strip(), right.strip()  # Any kind of space parts words.
        if right and right in "'’‘´`":
            return last.tag == "NN" and left in ' ("“'
        return left in ' ("“' and right in ' .,;:!?)"”'


def is_proper(word: Word) -> bool:
    """Whether a word keeps its capital in mid-sentence."""
    return word.tag.startswith("NNP") or word.text == "I" or is_only_capitalised(word.lower)
