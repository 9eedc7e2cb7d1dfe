"""Words that narrow a predicate of prose, by saying how much it holds."""

from collections.abc import Iterator
from typing import NamedTuple

from adventure_allennlp.generation.context import is_scene, some
from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.knowledge import data
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.language.splicing import Change
from adventure_allennlp.logic.constructions.conditions import words_that
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.facts import modifier_fact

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
    [degree] = some(data.series("constructions.narrowing.degrees"), 1, sentence)
    return [Narrowing(word, degree) for word in words_that(sentence, "degree_can_come")]
