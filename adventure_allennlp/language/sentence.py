"""Parsed sentences, as rules see them."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from more_itertools import chunked
from thinc.api import use_ops
from threadpoolctl import ThreadpoolController

from adventure_allennlp.language.grammar import lemma_of
from adventure_allennlp.resources import load_spacy

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

T = TypeVar("T")

_BATCH = 128
_COMMON_TAGS = {"NNP": "NN", "NNPS": "NNS"}
_PARTS_OF_SPEECH = {
    **dict.fromkeys(("NN", "NNS"), "n"),
    **dict.fromkeys(("VB", "VBD", "VBG", "VBN", "VBP", "VBZ"), "v"),
    "JJ": "a",
    "RB": "r",
}


class Word:
    """A token with its Penn Treebank `tag` and spaCy's dependency label `dep`.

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
        return sorted(words, key=lambda word: word.i)


class Sentence:
    """A text and its parse."""

    def __init__(self, text: str, doc: "Doc") -> None:
        self.text = text
        self.words: list[Word] = []
        heads = []
        for token in doc:
            self.words.append(Word(token.i, token.text, token.idx, token.tag_, token.dep_))
            heads.append(token.head.i)
        self.roots: list[Word] = []
        for word, head in zip(self.words, heads, strict=True):
            word.head = self.words[head]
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
        if first.i == 0 and first.text[1:] == first.lower[1:] and not is_proper(first):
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
        if right in ("'", "’"):
            return last.tag == "NN" and left in ' ("“'
        return left in ' ("“' and right in ' .,;:!?)"”'


def is_proper(word: Word) -> bool:
    """Whether a word keeps its capital in mid-sentence."""
    return word.tag.startswith("NNP") or word.text == "I"


@cache
def _parser() -> tuple["Language", ThreadpoolController]:
    # NumPy's BLAS parses half as fast again as the one that spaCy brings.
    with use_ops("numpy", use_blis=False):
        unused = ["attribute_ruler", "lemmatizer", "ner", "senter"]
        return load_spacy("en_core_web_sm", exclude=unused), ThreadpoolController()


def parse(texts: Iterable[str]) -> Iterator[Sentence]:
    for batch in chunked(texts, _BATCH):
        nlp, threads = _parser()
        with threads.limit(limits=1, user_api="blas"):  # The matrices are too small to share out.
            docs = list(nlp.pipe(batch, batch_size=_BATCH))
        yield from map(Sentence, batch, docs)
