"""The sound rule that gives a sentence another subject, from the lists in `prose.toml`."""

from collections.abc import Iterator

from adventure_allennlp.generation.context import some
from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.generation.rules.negate import main_verb
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge import data
from adventure_allennlp.knowledge.everyday import PARTIES
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.names import kind_of_name
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Fact

_NAMES = data.table("prose.names")


class OtherName(Rule):
    """What one person, firm, place or party does, another may or may not do."""

    name = "other_name"
    family = "names"
    example = "The Buyer must keep records."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        verb = sentence.shared(main_verb)
        subject = verb and verb.child("nsubj", "nsubjpass")
        if not (verb and subject and subject.text.istitle()):
            return
        if any(child.dep not in ("det", "compound", "amod", "punct") for child in subject.children):
            return
        start, end = (subject.child("compound", "amod") or subject).start, subject.end
        old, text = sentence.text[start:end], sentence.text.lower()
        others: list[str] = []
        if names := PARTIES.get(old.lower()):
            if not any(name in text for name in (*names, "other party", "each party")):
                others = [names[0].title()]  # Else it would stand on both sides.
        elif subject.tag == "NNP" and not subject.child("det") and not _only_one_can(verb):
            kind = kind_of_name(sentence.text, start, end)
            if kind and sentence.vocabulary.isdisjoint(data.words("english.pronouns.gendered")):
                others = [n for n in _NAMES[kind] if not any(w in text for w in n.lower().split())]
        for new in some(others, 2, sentence) if sentence.text.count(old) == 1 else ():
            fact = Fact(old, new, Relation.INDEPENDENT, "what one does, the other may or may not")
            yield from derived((start, end, new), fact, sentence.shared(Contexts).around(verb))


def _only_one_can(verb: Word) -> bool:
    """If Lee won the race, or is its founder, a reader may take it that Ross is not."""
    if verb.child("ccomp") or (verb.lemma == "be" and not verb.child("acomp")):
        return True
    target = verb.child("dobj", "attr")
    return target is not None and (
        target.tag == "NNP" or any(c.lower == "the" or c.dep == "poss" for c in target.children)
    )
