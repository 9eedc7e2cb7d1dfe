"""The sound rule for the active and the passive."""

from collections.abc import Iterator

from adventure_allennlp.generation.edits import Edit
from adventure_allennlp.generation.rules.frames import filled
from adventure_allennlp.generation.rules.phrases import (
    Phrase,
    Statement,
    agreeing,
    fitting,
    whole_phrase,
)
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.generation.rules.swapping import alike
from adventure_allennlp.knowledge import data
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.grammar import inflect
from adventure_allennlp.language.sentence import Sentence
from adventure_allennlp.logic.constructions.conditions import fits, form_of
from adventure_allennlp.logic.constructions.roles import is_party, keeps_scope, voice_fact
from adventure_allennlp.logic.constructions.swaps import swaps

_LONGEST_SUBJECT = 14
_OTHER_VOICE = data.inverse("constructions.voices")


class Passive(Rule):
    """Turns a clause passive, or active; and does so with the roles reversed."""

    name = "passive"
    family = "order"
    example = "Acme has acquired Globex."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for found in fitting(sentence, "has_other_voice"):
            verb, by = found.verb, found.verb.child("agent")
            subject = whole_phrase(sentence, found.subject)
            other = whole_phrase(sentence, by.child("pobj") if by else verb.child("dobj"))
            if subject and other and other.first.i == verb.i + (2 if by else 1):
                is_short = other.last.i - other.first.i < _LONGEST_SUBJECT
                can_move = is_short and fits(sentence, other.noun, "can_be_subject")
                if can_move and keeps_scope(found.contexts, verb, (subject.noun, other.noun)):
                    yield from _voices(found, subject, other)


def _voices(found: Statement, subject: Phrase, other: Phrase) -> Iterator[Edit]:
    sentence, verb = found.sentence, found.verb
    template = _OTHER_VOICE.get(form_of(sentence, verb))
    if template is None or bool(verb.child("agent")) == template.endswith("by"):
        return
    old = sentence.phrase(subject.first, other.last)
    forms = {tag: inflect(verb.lemma, tag) for tag in ("VB", "VBG", "VBN")}

    def voiced(first: Phrase, second: Phrase) -> tuple[int, int, str]:
        tensed = agreeing(verb.lemma, first.noun, found.finite)
        words = filled(template, found._replace(subject=first.noun))
        words = words.format(**forms, tensed=tensed, MD=found.finite.full).replace(
            "can not", "cannot"
        )
        return subject.first.start, other.last.end, f"{first.as_subject} {words} {second.as_object}"

    # In "pushes a child in a stroller", the stroller would change hands.
    if sentence.after(other.last) not in ("in", "with"):
        change = voiced(other, subject)
        yield from found.edit(voice_fact(old, change[2]), found.above(found.subject), change)
    nouns = [subject.noun, other.noun][:: -1 if verb.child("agent") else 1]
    swap = next(swaps(sentence, verb, *nouns))
    is_sure = found.fits("happens" if swap.relation is Relation.EXCLUSIVE else "is:@two_way")
    is_named = swap.relation is Relation.EXCLUSIVE or all(map(is_party, nouns))
    differ = nouns[0].lemma != nouns[1].lemma and alike(sentence, nouns)
    if is_sure and is_named and differ and (above := swap.above(found.contexts)) is not None:
        yield from found.edit(swap.fact(), above, voiced(subject, other))
