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
from adventure_allennlp.language.sentence import Sentence
from adventure_allennlp.logic.constructions.conditions import fits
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
        if fits(sentence, subject, "child.more_than_a_name"):
            return
        start, end = (subject.child("compound", "amod") or subject).start, subject.end
        old, text = sentence.text[start:end], sentence.text.lower()
        others: list[str] = []
        if names := PARTIES.get(old.lower()):
            if not any(name in text for name in (*names, "other party", "each party")):
                others = [names[0].title()]  # Else it would stand on both sides.
        elif fits(sentence, verb, "subject:NNP -subject.det -only_one_can"):
            kind = kind_of_name(sentence.text, start, end)
            if kind and sentence.vocabulary.isdisjoint(data.words("english.pronouns.gendered")):
                others = [n for n in _NAMES[kind] if not any(w in text for w in n.lower().split())]
        for new in some(others, 2, sentence) if sentence.text.count(old) == 1 else ():
            fact = Fact(old, new, Relation.INDEPENDENT, "what one does, the other may or may not")
            yield from derived((start, end, new), fact, sentence.shared(Contexts).around(verb))
