"""The sound rule for changes of order that keep the meaning."""

from collections.abc import Iterator

from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.generation.rules.connectives import lists
from adventure_allennlp.generation.rules.phrases import (
    Statement,
    can_follow,
    fitting,
    trimmed,
    whole_phrase,
)
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.generation.rules.swapping import exchanges, main_statement
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import Sentence
from adventure_allennlp.logic.constructions.conditions import fits
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import project
from adventure_allennlp.logic.facts import order_fact


class Reorder(Rule):
    """Swaps two conjuncts or the sides of a symmetric relation, or puts a closing phrase first."""

    name = "reorder"
    family = "order"
    example = "Acme merged with Globex."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        yield from _conjuncts(sentence)
        for each in exchanges(sentence, Relation.EQUIVALENT, "verb", "place"):
            is_mutual = each.swap.name != "with" or fits(sentence, each.right.noun, "being")
            if is_mutual and fits(sentence, each.right.last, "ends") and each.found.fits("happens"):
                yield from each.swapped()
        found = sentence.shared(main_statement)
        for link in found.verb.children if found else ():
            if fits(sentence, link, "can_open") and (words := trimmed(link.subtree())):
                first, last = sentence.words[0], words[-1]
                rest = sentence.phrase(first, sentence.words[link.i - 1])
                text = f"{sentence.phrase(link, last)}, {rest}"
                fact = order_fact(sentence.phrase(first, last), text)
                above = sentence.shared(Contexts).around(sentence.roots[0])
                yield from derived((first.start, last.end, text), fact, above)
        for found in fitting(sentence, "equates"):
            yield from _equated(found)


def _conjuncts(sentence: Sentence) -> Iterator[Edit]:
    for found in sentence.shared(lists):
        left, right, *more = found.members
        if more or found.is_choice or not fits(sentence, found.heads[1], "can_come_first"):
            continue
        if len(right) == 1 and [word.dep for word in left[:-1]] in ([], ["det"]):
            left = left[-1:]  # "black and white", "a man and woman"; but not "young men and women".
        elif not {left[0].dep, right[0].dep} <= {"det", "nummod"} or left[-1] is not found.heads[0]:
            continue
        if project(Relation.ENTAILED, found.above) is not None:  # Else the order may matter.
            text = " and ".join(sentence.phrase(words[0], words[-1]) for words in (right, left))
            fact = order_fact(sentence.phrase(left[0], right[-1]), text)
            yield from derived((left[0].start, right[-1].end, text), fact, found.above)


def _equated(found: Statement) -> Iterator[Edit]:
    """Exchanges two names of one thing, as in "Paris is the capital of France"."""
    sentence = found.sentence
    left, right = (whole_phrase(sentence, w) for w in (found.subject, found.verb.child("attr")))
    if left and right and can_follow(sentence, left.first):
        fact = order_fact(f"{left.text} is {right.text}", f"{right.text} is {left.text}")
        changes = left.becomes(right.text), right.becomes(left.text), *found.agreement(right.noun)
        yield from found.edit(fact, found.contexts.around(found.verb), *changes)
