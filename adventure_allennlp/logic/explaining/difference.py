"""One edit between two views."""

from typing import NamedTuple

from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.logic.derivation import Context, Derivation, Fact, derive


class Unexplained(Exception):
    """Two views differ in a way that the logic has no relation for."""


class Difference(NamedTuple):
    """An edit, made `early` under the premise's operators or `late` under the hypothesis's.

    So no sentence between the two needs parsing.
    """

    fact: Fact
    early: Context | None
    late: Context | None
    # Whether it changes an operator, and so the contexts of the others.
    is_operator: bool = False

    def derivations(self) -> tuple[Derivation | None, Derivation | None]:
        early, late = (None if c is None else derive(self.fact, c) for c in (self.early, self.late))
        return early, late

    @property
    def opposes(self) -> bool:
        return self.fact.relation in (Relation.NEGATED, Relation.EXCLUSIVE, Relation.COVER)
