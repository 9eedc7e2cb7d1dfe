"""Putting new text into a sentence, and repairing the case and the article round it."""

import re

from adventure_allennlp.language.grammar import article_for
from adventure_allennlp.language.tidying import ITEM_MARK

# Put this text in place of the characters from start to end.
Change = tuple[int, int, str]

_ARTICLES = ("a", "an", "A", "An", "AN")
_SENTENCE_START = re.compile(rf"""(^(?:{ITEM_MARK})*|[.!?]\s)[\s"'“(]*$""")
_NAME_IN_LOWER_CASE = re.compile(r"[a-z]+[A-Z]")  # eBay


def merged(sentence: str, *changes: Change) -> Change:
    """One change that makes several, which must not overlap."""
    start = done = min(changes)[0]
    text = ""
    for change_start, change_end, new in sorted(changes):
        text += _with_article(sentence[done:change_start], new) + new
        done = change_end
    return start, done, text


def spliced(sentence: str, start: int, end: int, new: str) -> str:
    before, after = sentence[:start], sentence[end:]
    if sentence.isupper():
        new = new.upper()
    elif _takes_capital(sentence, start) and not _NAME_IN_LOWER_CASE.match(new):
        new = new[:1].upper() + new[1:]
    return _with_article(before, new) + new + after


def _takes_capital(sentence: str, start: int) -> bool:
    """Whether a sentence starts here, and its writer starts them with capitals."""
    capital = sentence[start : start + 1].isupper() or _NAME_IN_LOWER_CASE.match(sentence, start)
    return bool(capital and _SENTENCE_START.search(sentence[:start]))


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
