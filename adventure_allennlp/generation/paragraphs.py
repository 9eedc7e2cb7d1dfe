"""Carrying an edit of one sentence over to the paragraph that holds it.

A paragraph entails each sentence that `parts_of` finds in it. So it entails what that sentence
entails, and contradicts what it contradicts. Only a neutral pair needs a look at the others.
"""

import re
from collections.abc import Iterable, Iterator

from spacy.lang.en.stop_words import STOP_WORDS

from adventure_allennlp.generation.edits import Edit
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.paragraphs import Part

_WORD = re.compile(r"\w+")
_STOP = re.compile(r"[.;!?]\s")
_STEM = 5
# Another sentence with this share of the hypothesis's words may be about the same matter.
_SAME_MATTER = 0.6


def in_whole(edits: Iterable[Edit], part: Part) -> Iterator[Edit]:
    for edit in edits:
        if edit.context is None:  # A change to both sides could set the paragraph against itself.
            # To deny one sentence is to say more than that the paragraph is false.
            negates = edit.relation is Relation.NEGATED
            start, end = part.span(edit.start, edit.end)
            yield edit._replace(
                start=start,
                end=end,
                relation=Relation.EXCLUSIVE if negates else edit.relation,
                alone=(part.text, edit.start, edit.end),
            )


def may_settle(rest: str, sentence: str, hypothesis: str) -> bool:
    """Whether the `rest` of a paragraph may speak of what `hypothesis` adds to `sentence`."""
    wanted = _stems(hypothesis)
    added = wanted - _stems(sentence)
    if added and 2 * len(added & _stems(rest)) > len(added):
        return True
    return any(len(wanted & _stems(s)) > _SAME_MATTER * len(wanted) for s in _STOP.split(rest))


def is_news(phrase: str, text: str) -> bool:
    """Whether most of a phrase's words are not in a text, so that it is likely no paraphrase."""
    stems = _stems(phrase)
    return len(stems) > 1 and 3 * len(stems & _stems(text)) < len(stems)


def _stems(text: str) -> set[str]:
    words = _WORD.findall(text.lower())
    return {word.removesuffix("s")[:_STEM] for word in words if word not in STOP_WORDS}
