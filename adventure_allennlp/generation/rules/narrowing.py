"""Words that narrow a predicate of prose, by saying how much it holds."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from adventure_allennlp.generation.context import is_listed, is_scene, some
from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.knowledge import data
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.language.splicing import Change
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.facts import modifier_fact

_GRADABLE = data.words("constructions.narrowing.gradable")
_DEGREES = data.series("constructions.narrowing.degrees")
_LONGEST = 30


class Narrowing(NamedTuple):
    head: Word
    degree: str

    def edits(self, contexts: Contexts, both: Change | None = None) -> Iterator[Edit]:
        head, degree = self
        change = head.start, head.end, f"{degree} {head.text}"
        fact = modifier_fact(degree, head.lower, added=True)
        return derived(change, fact, contexts.of_modifiers(head), context=both)


def narrowings(sentence: Sentence) -> list[Narrowing]:
    if sentence.shared(is_scene) or len(sentence.words) > _LONGEST:
        return []
    return [
        Narrowing(word, some(_DEGREES, 1, sentence)[0])
        for before, word in pairwise(sentence.words)
        if word.dep == "acomp" and word.lower in _GRADABLE and sentence.stands_alone(word)
        if (before is word.head or before.full == "not")
        and not (is_listed(word) or word.child("advmod"))
    ]
