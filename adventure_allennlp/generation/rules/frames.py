"""Putting a frame of `constructions.toml` round a verb, a phrase or a sentence."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from adventure_allennlp.generation.context import some
from adventure_allennlp.generation.edits import Edit
from adventure_allennlp.generation.rules.phrases import (
    Statement,
    agreeing,
    can_follow,
    is_plural,
    statements,
    whole_phrase,
)
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge import data
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.grammar import inflect
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.language.splicing import Change
from adventure_allennlp.logic.constructions.conditions import fits
from adventure_allennlp.logic.embedding import frame_fact

_WAYS = ("both", "forwards", "backwards")


def filled(template: str, found: Statement) -> str:
    """With BE, HAVE or DO made to agree with the subject."""
    subject, finite = found.subject, found.finite
    return re.sub("BE|HAVE|DO", lambda verb: agreeing(verb[0].lower(), subject, finite), template)


def framed(found: Statement, name: str, denial: Change | None = None) -> Iterator[Edit]:
    """With a `denial`, each frame is also put round the sentence with that made."""
    for group in data.entry(f"constructions.frames.{name}"):
        if found.fits(group["when"]):
            ways = {text: way for way in _WAYS for text in group.get(way, ())}
            for text in some(list(ways), group.get("choose", len(ways)), found.sentence):
                reversible, backwards = ways[text] != "forwards", ways[text] == "backwards"
                for edit in _edits(found, group, text, group[ways[text]][text], denial):
                    yield edit._replace(reversible=reversible, backwards_only=backwards)


def _edits(
    found: Statement, group: Mapping[str, Any], text: str, operators: str, denial: Change | None
) -> Iterator[Edit]:
    sentence, verb = found.sentence, found.verb
    span = _span(found, group["round"])
    if span is None or not can_follow(sentence, span[0]):
        return
    old = sentence.phrase(*span)
    one = ("one" if found.fits("subject.being") else "thing") + "s" * is_plural(found.subject)
    new = filled(text, found).format(old, verb=verb.lemma, done=inflect(verb.lemma, "VBN"), one=one)
    change = span[0].start, span[1].end, new
    above = found.contexts.around(verb) if group["round"] == "sentence" else found.above(span[0])
    drops_not = found.is_denied and group["round"] == "verb"
    variants = [(frame_fact(old, new, operators, denied=drops_not), [change])]
    fact = frame_fact(old, f"{new} ... not", operators, denied=True)
    if denial and fact.relation is not Relation.INDEPENDENT:
        variants.append((fact, [change, denial]))
    for fact, changes in variants:
        reason = group.get("reason", fact.reason)
        yield from found.edit(fact._replace(reason=reason), above, *changes)


def _span(found: Statement, place: str) -> tuple[Word, Word] | None:
    sentence, verbs = found.sentence, (found.finite, found.verb)
    if place == "sentence":
        return sentence.words[0], sentence.words[0]
    if place == "verb":
        return verbs if sentence.stands_alone(*verbs) else None
    noun = found.subject if place == "subject" else found.verb.child("dobj")
    phrase = whole_phrase(sentence, noun) if noun and fits(sentence, noun, "unmeasured") else None
    return phrase and (phrase.first, phrase.last)


class FrameRule(Rule):
    """Its frames are those under its name."""

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for found in sentence.shared(statements):
            yield from framed(found, self.name)
