"""The roles of a sentence's words, by their places."""

from collections.abc import Iterator
from typing import NamedTuple

from adventure_allennlp.language.sentence import Word
from adventure_allennlp.logic.clauses import is_verb
from adventure_allennlp.logic.constructions.roles import antecedent, is_passive, members, subject_of

ARGUMENTS = ("subject", "object")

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
        for member in members(filler)
    ]


def _roles_under(head: Word) -> Iterator[tuple[str, Word, Word]]:
    subject = None
    if (
        is_verb(head)
        and head.dep not in ("aux", "auxpass", "amod")
        and (subject := subject_of(head))
    ):
        yield "object" if is_passive(head) else "subject", subject, head
    for child in head.children:
        if child.dep == "dobj":
            yield "object", antecedent(child), head
        elif child.dep in ("prep", "agent", "dative"):
            if noun := child.child("pobj") or (child.dep == "dative" and child):
                yield "subject" if child.dep == "agent" else "oblique", noun, head
        elif child.dep in _MODIFIERS:
            yield "modifier", child, head
        elif child.dep in ("acomp", "attr") and subject:  # "The dog is brown": a brown dog.
            yield "modifier", child, subject
