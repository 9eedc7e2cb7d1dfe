"""Words that narrow a predicate of prose: how much it holds, or how or when it was done."""

from collections.abc import Iterator
from typing import NamedTuple

from adventure_allennlp.generation.context import is_listed, is_scene, some
from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.generation.rules.phrases import is_deed, statements
from adventure_allennlp.knowledge import data
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.language.splicing import Change
from adventure_allennlp.logic.clauses import heads_clause
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Fact
from adventure_allennlp.logic.facts import modifier_fact

_GRADABLE = data.words("constructions.narrowing.gradable")
_DEGREES = data.series("constructions.narrowing.degrees")
_OCCASIONS = data.series("constructions.narrowing.occasions")
_ONCE_ONLY = data.words("constructions.timing.once_only")
_DATES = data.series("prose.occasions.past")
_TIMES = data.words("prose.words.times")
_LONGEST = 30
_LONGEST_PREDICATE = 10


class Narrowing(NamedTuple):
    head: Word
    change: Change
    fact: Fact
    # "Did not go twice" hints that one went once, and "did not go last year" that one did not go.
    hints: bool = False

    def edits(self, contexts: Contexts, both: Change | None = None) -> Iterator[Edit]:
        above = contexts.of_modifiers(self.head)
        for edit in derived(self.change, self.fact, above, context=both):
            yield edit._replace(reversible=not (self.hints and edit.relation is Relation.ENTAILED))


def narrowings(sentence: Sentence) -> list[Narrowing]:
    if sentence.shared(is_scene) or len(sentence.words) > _LONGEST:
        return []
    return [*_degrees(sentence), *_occasions(sentence)]


def _degrees(sentence: Sentence) -> Iterator[Narrowing]:
    for word in sentence.words[1:]:
        if word.dep != "acomp" or word.lower not in _GRADABLE or is_listed(word):
            continue
        previous = sentence.words[word.i - 1]
        bare = previous is word.head or previous.full == "not"
        if bare and not word.child("advmod") and sentence.stands_alone(word):
            for degree in some(_DEGREES, 1, sentence):
                change = word.start, word.end, f"{degree} {word.text}"
                yield Narrowing(word, change, modifier_fact(degree, word.lower, added=True))


def _occasions(sentence: Sentence) -> Iterator[Narrowing]:
    """At the end of a deed that is told in one clause, with no word of when."""
    found = sentence.shared(statements)
    if len(found) != 1 or found[0].finite.tag != "VBD" or not is_deed(found[0]):
        return
    verb = found[0].verb
    rest = sentence.words[verb.i + 1 :]
    rest = rest[:-1] if rest and rest[-1].text == "." else rest
    if not 0 < len(rest) <= _LONGEST_PREDICATE or verb.tag == "VBG":
        return
    if any(heads_clause(word) or not word.text.isalpha() for word in rest) or rest[-1].tag == "IN":
        return
    if any(word.lemma in _TIMES or word.tag == "CD" for word in sentence.words):
        return
    again = [] if verb.lemma in _ONCE_ONLY else _OCCASIONS
    for phrase in (*some(_DATES, 1, sentence), *some(again, 1, sentence)):
        change = rest[-1].start, rest[-1].end, f"{rest[-1].text} {phrase}"
        yield Narrowing(verb, change, modifier_fact(phrase, verb.lower, added=True), hints=True)
