"""The sound rule for modals of duty, permission, ability and chance."""

from collections.abc import Iterator

from adventure_allennlp.generation.context import some
from adventure_allennlp.generation.edits import Edit
from adventure_allennlp.generation.rules.frames import FrameRule, filled, framed
from adventure_allennlp.generation.rules.phrases import Statement, forwards, statement_of
from adventure_allennlp.knowledge import data
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.logic.contexts import is_upward
from adventure_allennlp.logic.derivation import Fact
from adventure_allennlp.logic.quantifiers import modal_relation

_SENSES = data.entry("constructions.modals")
_READINGS = {sense: data.mapping(f"constructions.modals.{sense}.reads") for sense in _SENSES}


class Modal(FrameRule):
    """Puts another modal: must, may, need not, must not, shall or can."""

    name = "modal"
    family = "modals"
    example = "The Buyer must pay the Seller."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for verb in sentence.words:
            if (found := statement_of(sentence, verb)) and found.fits("modal_is_free"):
                yield from _of_clause(found)
        yield from super().edits(sentence)


def _of_clause(found: Statement) -> Iterator[Edit]:
    sentence, last = found.sentence, found.finite
    if last is found.verb and (deed := last.child("xcomp")) and last.tag != "VBD":
        found, last = found._replace(verb=deed), deed.finite  # "agrees not to pay", "has to pay"
    elif last.dep != "aux":
        return
    elif sentence.words[last.i + 1].full == "not":
        last = sentence.words[last.i + 1]
    words = sentence.words[found.finite.i : last.i + 1]
    name = " ".join(word.lemma if word.tag == "VBZ" else word.full for word in words)
    sense = next(
        (s for s in _SENSES if name in _READINGS[s] and found.fits(_SENSES[s]["when"])), None
    )
    if sense and found.fits("unbroken") and sentence.stands_alone(found.finite, last):
        yield from _other_modals(found, last, sense, _READINGS[sense][name])
        if _SENSES[sense].get("binds") and is_upward(found.above(found.finite)):
            yield from framed(found, "done")


def _other_modals(found: Statement, last: Word, sense: str, old: str) -> Iterator[Edit]:
    above, written = found.above(found.finite), found.sentence.phrase(found.finite, last)
    for new, condition in data.entry("constructions.modal_moves")[old].items():
        options = [
            each for each in data.split(_SENSES[sense].get(new, "")) if each != written.lower()
        ]
        relation = modal_relation(old, new)
        if options and relation and (new == old or is_upward(above)) and found.fits(condition):
            text = filled(some(options, 1, found.sentence)[0], found)
            edits = found.edit(
                Fact(written, text, relation), above, (found.finite.start, last.end, text)
            )
            # Whoever must do a thing need not have agreed to, and is not said to have leave.
            agreed = last.tag == "TO" and relation is Relation.EQUIVALENT
            yield from forwards(edits, agreed or relation is Relation.ENTAILING)
