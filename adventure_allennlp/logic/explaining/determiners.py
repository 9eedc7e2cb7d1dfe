"""The difference between the quantifiers of two aligned nouns."""

from typing import NamedTuple

from adventure_allennlp.knowledge.operators import QUANTIFIERS, Quantifier
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import Word
from adventure_allennlp.logic.amounts import amount_fact, between
from adventure_allennlp.logic.constructions.views import View
from adventure_allennlp.logic.derivation import Context, Fact, project, without_rivals
from adventure_allennlp.logic.explaining.proof import Difference, Unexplained
from adventure_allennlp.logic.noun_phrases import NounPhrase
from adventure_allennlp.logic.quantifiers import quantifier_relation, with_not

_SOME, _EVERY = QUANTIFIERS["some"], QUANTIFIERS["every"]
_MORE_THAN_SOME = _SOME._replace(name="", shares=None, some=True)
_UNREAD = _SOME._replace(name="", shares=None)
# How the kinds of phrase that have no word of their own compare with those that have.
_READINGS = {
    **dict.fromkeys(("existential", "predicate"), _SOME),
    **dict.fromkeys(("definite", "definite_plural", "plain", "lower", "exact"), _MORE_THAN_SOME),
    "generic": QUANTIFIERS["almost all"]._replace(name=""),
}
_ANY: dict[Relation | None, Quantifier] = {Relation.ENTAILING: _SOME, Relation.ENTAILED: _EVERY}


class Determiner(NamedTuple):
    name: str
    phrase: NounPhrase
    reading: Quantifier
    plural: bool
    above: Context

    def with_not(self) -> "Determiner":
        """It and a "not" after it, as one."""
        return self._replace(name=f"{self.name} ... not", reading=with_not(self.reading))


def determiner(view: View, noun: Word) -> Determiner:
    phrase = view.contexts.phrase(noun)
    above = without_rivals(view.contexts.around(noun))
    if phrase.count:
        above = view.contexts.of_quantity([*phrase.words, noun])
    name = " ".join("a" if word.lower == "an" else word.lower for word in phrase.words)
    reading = phrase.quantifier if phrase.kind == "word" else _READINGS.get(phrase.kind, _UNREAD)
    if phrase.kind == "free_choice":
        reading = _ANY.get(project(Relation.ENTAILED, above), _UNREAD)
    elif phrase.kind == "word" and reading.some:  # "at least a few of the"
        name = name.removeprefix("at least ").removesuffix(" the").removesuffix(" of")
    return Determiner(name, phrase, reading, noun.tag in ("NNS", "NNPS"), above)


def determiner_differences(old: Determiner, new: Determiner) -> list[Difference]:
    # With no determiner, "sheep" and "fruit" are as many as "animals" and "apples".
    same = old.name == new.name and (
        old.plural == new.plural or not (old.name or old.phrase.is_definite)
    )
    if old.phrase.count and new.phrase.count:
        same = same and old.phrase.count.values == new.phrase.count.values
    if same or old.phrase.kind == new.phrase.kind == "predicate":
        return []
    fact = _fact(old, new)
    if fact is None:
        raise Unexplained
    early, late = (between(old.phrase.count, new.phrase.count, each.above) for each in (old, new))
    return [Difference(fact, early, late, is_operator=True)]


def _fact(old: Determiner, new: Determiner) -> Fact | None:
    names = old.name or "some", new.name or "some"
    if old.phrase.count and new.phrase.count:
        alike = old.phrase.is_definite == new.phrase.is_definite and "only" not in "".join(names)
        return amount_fact(old.phrase.count, new.phrase.count, *names) if alike else None
    if _names_same_thing(old, new):
        same = Relation.ENTAILED if old.phrase.count else Relation.EQUIVALENT
        return Fact(*names, same, one_scene=True) if old.plural == new.plural else None
    relation = quantifier_relation(old.reading, new.reading)
    if old.plural != new.plural and not (old.name and new.name):  # "dogs" and "a dog"
        if relation is Relation.EQUIVALENT:
            relation = Relation.ENTAILED if old.plural else Relation.ENTAILING
        elif new.plural and old.phrase.is_definite:
            return None
    return Fact(*names, relation) if relation else None


def _names_same_thing(old: Determiner, new: Determiner) -> bool:
    """Whether "a dog" in the premise may be "the dog" in the hypothesis."""
    points_back = new.phrase.is_definite and not new.phrase.count
    return points_back and (old.phrase.is_definite or old.phrase.quantifier.scope.is_transparent)
