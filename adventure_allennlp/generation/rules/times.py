"""The sound rule for when and how long something holds."""

from collections.abc import Iterator

from adventure_allennlp.generation.edits import Edit
from adventure_allennlp.generation.rules.phrases import STATES, Statement, forwards, statements
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge import data
from adventure_allennlp.knowledge.operators import ADVERBS
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.grammar import inflect
from adventure_allennlp.language.sentence import Sentence
from adventure_allennlp.logic.algebra import converse
from adventure_allennlp.logic.derivation import Fact
from adventure_allennlp.logic.embedding import relation_to_clause
from adventure_allennlp.logic.facts import modifier_fact

_ADVERBS = data.table("constructions.times")
_LONGEST = 45


class Time(Rule):
    """Says that it has always been so, has never been, is no longer, or is so again."""

    name = "time"
    family = "quantifiers"
    example = "The museum is free."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for found in sentence.shared(statements)[:2] if len(sentence.words) <= _LONGEST else ():
            for template in _ADVERBS.get(_form(found), ()) if found.fits("is_untimed") else ():
                yield from _timed(found, template)


def _form(found: Statement) -> str:
    """The key of the adverbs that suit the verb's tense."""
    verb, finite = found.verb, found.finite
    if finite.tag == "MD":
        return "" if verb.lemma in STATES else finite.full
    if finite is not verb and finite.lemma == "have":
        return "perfect"
    if verb.tag == "VBG":
        return "progressive"
    if finite.tag != "VBD":
        return "" if found.fits("depicted -is:be") else "present"
    return "past_state" if verb.lemma in STATES - {"become", "continue"} else "past"


def _timed(found: Statement, template: str) -> Iterator[Edit]:
    sentence, finite = found.sentence, found.finite
    adverb = template.removeprefix("HAVE ").removeprefix("HAD ")
    last = sentence.words[finite.i + found.is_denied]
    if not (
        sentence.stands_alone(finite, last) and found.fits(f"suits {adverb}".replace(" ", "_"))
    ):
        return
    if template != adverb:
        have = "had" if template.startswith("HAD") else "have" if finite.tag == "VBP" else "has"
        new = f"{have} {adverb} {inflect(finite.lemma, 'VBN')}"
    elif finite is not found.verb or finite.lemma == "be":
        new = f"{finite.full} {adverb}"
    else:
        new = f"{adverb} {finite.lower}"
    if fact := _fact(sentence.phrase(finite, last), new, adverb, found):
        edits = found.edit(fact, found.above(finite), (finite.start, last.end, new))
        # "Had never before paid" hints that one then did.
        yield from forwards(edits, fact.relation is Relation.INDEPENDENT)


def _fact(old: str, new: str, adverb: str, found: Statement) -> Fact | None:
    if adverb in data.words("constructions.timing.other_times"):
        return Fact(old, new, Relation.INDEPENDENT, f"'{adverb}' tells of earlier times alone")
    if adverb not in ADVERBS:
        return modifier_fact(adverb, found.verb.lower, added=True)
    operator = ADVERBS[adverb]
    relation = relation_to_clause((ADVERBS["not"], operator) if found.is_denied else (operator,))
    if relation is Relation.ENTAILED:
        return Fact(old, new, converse(relation), f"'{adverb}' tells of other times too")
    return Fact(old, new, relation) if relation is Relation.EXCLUSIVE else None
