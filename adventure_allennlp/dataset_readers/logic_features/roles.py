"""Who does what to whom, alike for a passive, a relative clause and a list."""

from collections.abc import Iterator
from typing import NamedTuple

from adventure_allennlp.knowledge import senses
from adventure_allennlp.knowledge.english import word_class
from adventure_allennlp.language.sentence import Word
from adventure_allennlp.logic.clauses import is_verb
from adventure_allennlp.logic.explaining.views import controller, is_passive
from adventure_allennlp.logic.scope import conjuncts

ARGUMENTS = ("subject", "object")

_RELATIVES = word_class("parsing.relative_pronouns")
_MODIFIERS = ("amod", "compound", "nmod", "nummod", "poss", "advmod", "npadvmod", "appos")


class Role(NamedTuple):
    """The word at one place has this role for the word at another."""

    name: str
    word: int
    governor: int


def roles_in(words: list[Word]) -> list[Role]:
    return [
        Role(name, member.i, governor.i)
        for word in words
        for name, filler, governor in _roles_under(word)
        for member in _members(filler)
    ]


def _roles_under(head: Word) -> Iterator[tuple[str, Word, Word]]:
    subject = None
    if is_verb(head) and head.dep not in ("aux", "auxpass", "amod") and (subject := _subject(head)):
        yield "object" if is_passive(head) else "subject", subject, head
    for child in head.children:
        if child.dep == "dobj":
            yield "object", _antecedent(child), head
        elif child.dep in ("prep", "agent", "dative"):
            if noun := child.child("pobj") or (child.dep == "dative" and child):
                yield "subject" if child.dep == "agent" else "oblique", noun, head
        elif child.dep in _MODIFIERS:
            yield "modifier", child, head
        elif child.dep in ("acomp", "attr") and subject:  # "The dog is brown": a brown dog.
            yield "modifier", child, subject


def _subject(verb: Word) -> Word | None:
    if subject := verb.child("nsubj", "nsubjpass"):
        return _antecedent(subject)
    return verb.head if verb.dep in ("acl", "relcl") else controller(verb)


def _antecedent(word: Word) -> Word:
    return word.head.head if word.lower in _RELATIVES and word.head.dep == "relcl" else word


def _members(word: Word) -> list[Word]:
    """Those in a list, and the men in "a group of men", but not the judge in "a friend of"."""
    members = conjuncts(word)
    of = word.child("prep")
    if of and of.lower == "of" and (noun := of.child("pobj")) and not senses.is_animate(word.lemma):
        members += conjuncts(noun)
    return members
