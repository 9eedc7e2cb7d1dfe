"""The sound rule that gives a sentence another subject: a name or party from the user's text."""

from collections.abc import Iterator

from adventure_allennlp.generation.context import some
from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.generation.rules.negate import main_verb
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.generation.usage import usage_of
from adventure_allennlp.knowledge import prose
from adventure_allennlp.knowledge.english import word_class
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.names import kinds_of_names
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Fact

_GENDERED = word_class("pronouns.gendered")


class OtherName(Rule):
    """What one person, firm, place or party does, another may or may not do."""

    name = "other_name"
    family = "names"
    example = "The Buyer must keep records. The Seller is a firm."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        verb = sentence.shared(main_verb)
        subject = verb and verb.child("nsubj", "nsubjpass")
        if not (verb and subject and subject.text.istitle()) or subject.tag == "PRP":
            return
        if any(child.dep not in ("det", "compound", "amod", "punct") for child in subject.children):
            return
        first = next((c for c in subject.children if c.dep in ("compound", "amod")), subject)
        old = sentence.text[first.start : subject.end]
        if old.lower() in prose.PARTIES:
            others = _other_parties(sentence, old)
        elif subject.tag == "NNP" and not subject.child("det") and not _only_one_can(verb):
            others = _other_names(sentence, old, first.start)
        else:
            return
        for new in some(others, 2, sentence) if sentence.text.count(old) == 1 else ():
            fact = Fact(old, new, Relation.INDEPENDENT, "what one does, the other may or may not")
            change = first.start, subject.end, new
            yield from derived(change, fact, sentence.shared(Contexts).around(verb))


def _other_parties(sentence: Sentence, party: str) -> list[str]:
    others = prose.PARTIES[party.lower()][1]
    if any(name in sentence.text.lower() for name in (*others, "other party", "each party")):
        return []  # It would then stand on both sides.
    return [name.title() for name in others if name.title() in usage_of(sentence).parties]


def _other_names(sentence: Sentence, name: str, start: int) -> list[str]:
    [kind] = kinds_of_names([(name, sentence.text[: start + len(name) + 40], start)])
    if kind is None or (kind == "person" and not _GENDERED.isdisjoint(sentence.vocabulary)):
        return []
    return [
        other
        for other in usage_of(sentence).names.get(kind, ())
        if sentence.vocabulary.isdisjoint(other.lower().split())
    ]


def _only_one_can(verb: Word) -> bool:
    """If Lee won the race, or is its founder, a reader may take it that Ross is not."""
    target = verb.child("dobj", "attr")
    if verb.lemma == "be" and not verb.child("acomp"):
        return True
    definite = target is not None and (
        target.tag == "NNP"
        or any(child.lower == "the" or child.dep == "poss" for child in target.children)
    )
    return definite or verb.child("ccomp") is not None
