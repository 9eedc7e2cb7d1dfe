"""Carrying an edit of one sentence over to the paragraph that holds it.

A paragraph entails each sentence that `parts_of` finds in it. So it entails what that sentence
entails, and contradicts what it contradicts. Only a neutral pair needs a look at the others.
"""

import re
from collections.abc import Iterable, Iterator

from spacy.lang.en.stop_words import STOP_WORDS

from adventure_allennlp.generation.edits import Edit
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.paragraphs import Part, sentence_spans

_WORD = re.compile(r"\w+")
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


def may_settle(text: str, edit: Edit, sentence: str, hypothesis: str) -> bool:
    """Whether the rest of an edit's paragraph may speak of what `hypothesis` adds to `sentence`."""
    alone, start, end = edit.alone or (text, edit.start, edit.end)
    rest = f"{text[: max(edit.start - start, 0)]}. {text[edit.end + len(alone) - end :]}"
    wanted = _stems(hypothesis)
    added = wanted - _stems(sentence)
    if added and 2 * len(added & _stems(rest)) > len(added):
        return True
    others = (each for a, b in sentence_spans(rest) for each in rest[a:b].split(";"))
    return any(len(wanted & _stems(each)) > _SAME_MATTER * len(wanted) for each in others)


def words_of(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _stems(text: str) -> set[str]:
    return {word.removesuffix("s")[:_STEM] for word in words_of(text) if word not in STOP_WORDS}
