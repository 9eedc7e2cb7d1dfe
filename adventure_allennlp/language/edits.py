"""What a rule proposes, and the one step that carries it out."""

import re
from typing import NamedTuple

from adventure_allennlp.knowledge.everyday import FLEXIBLE_NOUNS, MASS_NOUNS, PLURAL_NOUNS
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.grammar import article_for, inflect
from adventure_allennlp.language.sentence import Sentence, Word

# Put this text in place of the characters from start to end.
Change = tuple[int, int, str]

_ARTICLES = ("a", "an", "A", "An", "AN")
_SENTENCE_START = re.compile(r"""(^|[.!?]\s)[\s"'“(]*$""")
_COUNTING = frozenset(("a", "an", "another", "each", "every", "one"))


class Edit(NamedTuple):
    """Put `text` in place of a sentence's characters from `start` to `end`.

    `relation` is what the new sentence is to the old. `context` is a change elsewhere that is made
    in both of them.
    """

    start: int
    end: int
    text: str
    relation: Relation
    context: Change | None = None

    def apply(self, sentence: str) -> tuple[str, str]:
        """The old sentence and the new."""
        if self.context is None:
            return sentence, _change(sentence, self.start, self.end, self.text)
        both = _merged(sentence, self[:3], self.context)
        return _change(sentence, *self.context), _change(sentence, *both)


def replace(sentence: Sentence, word: Word, lemma: str, relation: Relation) -> Edit | None:
    """Put `lemma`, inflected to match, in place of `word`, if it can stand there."""
    if word.pos == "v" and lemma.partition(" ")[0] == "be":
        return None
    if word.pos == "n" and word.dep != "compound" and lemma not in FLEXIBLE_NOUNS:
        determiner = word.child("det", "poss", "nummod")
        counted = word.tag == "NNS" or (determiner is not None and determiner.lower in _COUNTING)
        if lemma in MASS_NOUNS:
            if sentence.before(word) in ("a", "an"):  # "wears a hat" becomes "wears clothing".
                return Edit(sentence.words[word.i - 1].start, word.end, lemma, relation)
            if counted:
                return None
        elif lemma in PLURAL_NOUNS:
            if word.tag == "NN":
                return None
        elif not (counted or determiner) and (_is_uncounted(word) or word.dep == "dobj"):
            if word.dep != "dobj" or any(child.i < word.i for child in word.children):
                return None
            lemma = f"{article_for(lemma)} {lemma}"  # "plays tennis" becomes "plays a sport".
    return Edit(word.start, word.end, inflect(lemma, word.tag), relation)


def _is_uncounted(noun: Word) -> bool:
    """Captions drop articles ("Man rides horse"), so a bare noun is not always a mass noun."""
    return noun.lower in MASS_NOUNS or noun.lower in FLEXIBLE_NOUNS


def combine(sentence: Sentence, relation: Relation, *changes: Change) -> Edit:
    """One edit that makes several changes, which must not overlap."""
    return Edit(*_merged(sentence.text, *changes), relation)


def _merged(sentence: str, *changes: Change) -> Change:
    start = done = min(changes)[0]
    text = ""
    for change_start, change_end, new in sorted(changes):
        text += _with_article(sentence[done:change_start], new) + new
        done = change_end
    return start, done, text


def _change(sentence: str, start: int, end: int, new: str) -> str:
    before, after = sentence[:start], sentence[end:]
    if sentence[start : start + 1].isupper():
        if sentence.isupper():
            new = new.upper()
        elif _SENTENCE_START.search(before):
            new = new[:1].upper() + new[1:]
    return _with_article(before, new) + new + after


def _with_article(before: str, new: str) -> str:
    """`before`, with an "a" or "an" at its end made to suit the text that follows."""
    stripped = before.rstrip()
    old = stripped.rpartition(" ")[2].lstrip('("“')
    if old not in _ARTICLES or not new or stripped == before:
        return before
    rest, article = stripped.removesuffix(old), article_for(new)
    if old[0] == "A":
        if new.isupper() and before.isupper():
            article = article.upper()
        elif old != "A" or _SENTENCE_START.search(rest):
            article = article.capitalize()
        else:
            return before  # As in "vitamin A".
    return rest + article + before[len(stripped) :]
