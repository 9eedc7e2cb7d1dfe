"""Sound rules for "more than", and for "before" and "after"."""

import math
from collections.abc import Iterator

from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.generation.rules.phrases import (
    NEGATORS,
    agreeing,
    is_agent,
    is_asserted,
    rewritten,
    statement_of,
    trimmed,
    whole_phrase,
    without_rivals,
)
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge import constructions, senses
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.grouping import quantities
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.logic.clauses import clause_of, is_past
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Context, Fact
from adventure_allennlp.logic.facts import modifier_fact, swap_fact

_OPPOSITES = constructions.mapping("comparison.opposites")
_OPPOSITES |= {b: a for a, b in reversed(_OPPOSITES.items())} | {"fewer": "more"}
_WITH_PLURALS = constructions.mapping("comparison.with_plurals")
_DEGREES = constructions.series("comparison.degrees")
_TIME_DEGREES = constructions.series("comparison.time_degrees")
_TIME_SYNONYMS = constructions.mapping("comparison.time_synonyms")
_NOT_OF_TIME = constructions.words("comparison.not_of_time")
_STAND_INS = constructions.words("comparison.stand_ins")
_OTHER_TIME = {"before": "after", "after": "before"}
_TIMES = ("event.n.01", "time_period.n.01", "gathering.n.01")


def _scaled(word: Word, opposite: str, degrees: list[str], above: Context) -> Iterator[Edit]:
    """The opposite word contradicts, with or without a degree. A degree alone says more."""
    reason = f"'{word.lower}' and '{opposite}' are opposites"
    for text in (opposite, *(f"{degree} {opposite}" for degree in degrees)):
        fact = Fact(word.lower, text, Relation.EXCLUSIVE, reason, one_scene=True)
        yield from derived((word.start, word.end, text), fact, above)
    for degree in degrees if all(each.is_upward for each in above) else ():
        fact = modifier_fact(degree, word.lower, added=True)
        yield from derived((word.start, word.end, f"{degree} {word.lower}"), fact, above)


def _above(sentence: Sentence, word: Word) -> Context | None:
    """The operators over a comparison, where its clause denies nothing."""
    verb = clause_of(word)
    if verb.pos != "v" or any(child.lower in NEGATORS for child in verb.children):
        return None
    return without_rivals(sentence.shared(Contexts).in_clause(verb, max(word.i, verb.i)))


class Comparative(Rule):
    """Turns a comparison round, by its word, its sides or both; or says by how much."""

    name = "comparative"
    family = "comparison"
    example = "The tower is taller than the church."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        if "than" not in sentence.vocabulary:
            return
        counted = {word for _, words in sentence.shared(quantities) for word in words}
        for than in sentence.words[:-1]:
            if than.lower != "than" or than in counted or sentence.words[than.i + 1].tag == "CD":
                continue
            earlier = sentence.words[max(than.i - 4, 0) : than.i]
            found = [word for word in earlier if word.lower in _OPPOSITES]
            if len(found) != 1 or (word := found[0]).tag not in ("JJR", "RBR"):
                continue
            if word.lower in ("more", "less") and word.i == than.i - 1:
                continue  # "more than happy"
            if (
                sentence.before(word) in ("no", "any", "and", "or")
                or "rather" in sentence.vocabulary
            ):
                continue
            if (above := _above(sentence, word)) is not None:
                yield from _compared(sentence, word, than, above)


def _compared(sentence: Sentence, word: Word, than: Word, above: Context) -> Iterator[Edit]:
    opposite = _OPPOSITES[word.lower]
    of_plural = word.dep == "amod" and word.head.tag == "NNS"
    if of_plural:
        opposite = _WITH_PLURALS.get(opposite, opposite)
    before = sentence.words[word.i - 1]
    graded = before.pos == "r" or before.tag in ("NN", "NNS", "JJ") or of_plural
    yield from _scaled(word, opposite, [] if graded else _DEGREES, above)
    found = statement_of(clause_of(word))
    if found is None or found.verb.lemma != "be" or found.finite is not found.verb:
        return
    left, right = whole_phrase(sentence, found.subject), whole_phrase(sentence, than.child("pobj"))
    if not (left and right) or right.first.i != than.i + 1 or left.last.i != found.verb.i - 1:
        return
    contexts, verb = sentence.shared(Contexts), found.verb
    if any(contexts.phrase(each.noun).kind in ("word", "free_choice") for each in (left, right)):
        return
    stands_in = right.noun.lower in _STAND_INS or (
        right.noun.tag == "PRP" and not is_agent(right.noun)
    )
    if stands_in or not sentence.stands_alone(verb):
        return
    be = verb.start, verb.end, agreeing("be", right.noun, past=verb.tag == "VBD")
    changes = left.becomes(right.as_subject), right.becomes(left.as_object), be
    link, outer = sentence.phrase(word, than), contexts.in_clause(verb, left.noun.i)
    fact = swap_fact(left.text, link, right.text, Relation.EXCLUSIVE)._replace(one_scene=False)
    yield from rewritten(sentence, fact, outer, *changes)
    new = f"{right.text} {link.replace(word.text, opposite)} {left.text}"
    reason = f"'{opposite}' is '{word.lower}' seen from the other side"
    fact = Fact(fact.old, new, Relation.EQUIVALENT, reason)
    yield from rewritten(sentence, fact, outer, *changes, (word.start, word.end, opposite))


class BeforeAfter(Rule):
    """Exchanges "before" and "after", the two events, or both; or says by how long."""

    name = "before_after"
    family = "comparison"
    example = "The guests left before the storm began."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        if sentence.vocabulary.isdisjoint(_OTHER_TIME):
            return
        dated = {word for _, words in sentence.shared(quantities) for word in words}
        for word in sentence.words:
            if word.lower not in _OTHER_TIME or word in dated or not sentence.stands_alone(word):
                continue
            verb = word.head.head if word.dep == "mark" else word.head
            if verb.pos != "v" or not _is_of_time(sentence, word, verb):
                continue
            if any(child.lower in NEGATORS for child in verb.children):
                continue
            above = without_rivals(sentence.shared(Contexts).in_clause(verb, math.inf))
            graded = any(child.i < word.i for child in word.children) or (
                word.i and sentence.words[word.i - 1].tag in ("RB", "NNS")
            )
            degrees = _TIME_DEGREES if is_past(verb) and not graded else []
            yield from _scaled(word, _OTHER_TIME[word.lower], degrees, above)
            if word.dep == "prep" and (same := _TIME_SYNONYMS.get(word.lower)):
                fact = Fact(word.lower, same, Relation.EQUIVALENT)
                yield from derived((word.start, word.end, same), fact, above)
            if word.dep == "mark" and not graded:
                yield from _events_swapped(sentence, word, verb)


def _is_of_time(sentence: Sentence, word: Word, verb: Word) -> bool:
    if {sentence.before(word), sentence.after(word)} & {"and", "or", "all", "long"}:
        return False
    if word.dep == "mark":
        return word.head.dep == "advcl" and word.head.finite.tag != "MD"
    if word.dep != "prep" or (verb.lemma in _NOT_OF_TIME and not verb.child("dobj")):
        return False
    noun = word.child("pobj")
    if noun is None:
        return word.child("pcomp") is not None
    return not noun.child("nummod") and any(senses.is_a(noun.lemma, kind) for kind in _TIMES)


def _events_swapped(sentence: Sentence, word: Word, verb: Word) -> Iterator[Edit]:
    clauses = statement_of(verb), statement_of(word.head)
    if any(c is None or c.finite.tag != "VBD" or c.finite is not c.verb for c in clauses):
        return
    first = trimmed([each for each in verb.subtree() if each.i < word.i])
    second = trimmed(word.head.subtree()[1:])
    if not (first and second) or word.i < verb.i or not is_asserted(sentence, verb):
        return
    if any(each.tag in ("PRP", "PRP$", ",", "CC") for each in (*first, *second)):
        return
    left, right = (sentence.phrase(words[0], words[-1]) for words in (first, second))
    above, other = sentence.shared(Contexts).around(verb), _OTHER_TIME[word.lower]
    span = first[0].start, second[-1].end
    fact = swap_fact(left, word.lower, right, Relation.EXCLUSIVE)
    yield from derived((*span, fact.new), fact, above)
    reason = f"'{other}' is '{word.lower}' seen from the other side"
    fact = Fact(fact.old, f"{right} {other} {left}", Relation.EQUIVALENT, reason)
    yield from derived((*span, fact.new), fact, above)
