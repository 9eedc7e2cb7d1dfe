"""Which labelled pairs an edit gives, alone (first order) and with an original pair (second)."""

import re
from collections.abc import Callable, Collection
from enum import Enum, IntEnum
from functools import cache
from typing import NamedTuple

from adventure_allennlp.knowledge.english import word_class
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.pairs import Label
from adventure_allennlp.pairs.two_class import negative_label

E, N, C = Label.ENTAILMENT, Label.NEUTRAL, Label.CONTRADICTION
NOT_E = Label.NOT_ENTAILMENT


class Side(IntEnum):
    """Which sentence of the original pair was edited."""

    PREMISE = 0
    HYPOTHESIS = 1


class Part(Enum):
    """A sentence that a generated pair can use."""

    OLD = "the edited sentence, before"
    NEW = "the edited sentence, after"
    OTHER = "the original pair's other sentence"
    NOT_OTHER = "the negation of that"


class Form(NamedTuple):
    premise: Part
    hypothesis: Part
    label: Label
    # Holds only if the other sentence speaks of all that a negation leaves standing.
    same_subject: bool = False

    @property
    def order(self) -> int:
        return 1 if Part.OLD in (self.premise, self.hypothesis) else 2

    @property
    def is_forward(self) -> bool:
        return self.premise is Part.OLD


OLD, NEW, OTHER, NOT_OTHER = Part

# The label of the pair (old, new).
_FORWARD = {
    Relation.EQUIVALENT: E,
    Relation.ENTAILED: E,
    Relation.ENTAILING: N,
    Relation.EXCLUSIVE: C,
    Relation.NEGATED: C,
    Relation.INDEPENDENT: N,
    Relation.COVER: N,
}
_BACKWARD = _FORWARD | {Relation.ENTAILED: N, Relation.ENTAILING: E}

# Kang et al. (2018), Table 3: (original label, generator's label) -> label.
_TABLE_3 = {
    Side.HYPOTHESIS: {(E, E): E, (E, C): C, (E, N): N, (C, N): N, (N, E): N, (N, C): N, (N, N): N},
    Side.PREMISE: {(E, N): N, (C, N): N, (N, E): N, (N, C): N, (N, N): N},
}

_WEAKER = (Relation.EQUIVALENT, Relation.ENTAILED)
_STRONGER = (Relation.EQUIVALENT, Relation.ENTAILING)
_OPPOSED = (Relation.EXCLUSIVE, Relation.NEGATED)
_NEGATED = (Relation.NEGATED,)

# What follows by logic: (edited side, original label, the edit's relations, the new pair).
_LOGIC = (
    (Side.HYPOTHESIS, E, _WEAKER, Form(OTHER, NEW, E)),
    (Side.HYPOTHESIS, E, _OPPOSED, Form(OTHER, NEW, C)),
    (Side.HYPOTHESIS, C, _STRONGER, Form(OTHER, NEW, C)),
    (Side.HYPOTHESIS, N, (Relation.EQUIVALENT,), Form(OTHER, NEW, N)),
    (Side.HYPOTHESIS, NOT_E, _STRONGER, Form(OTHER, NEW, NOT_E)),
    (Side.PREMISE, E, _STRONGER, Form(NEW, OTHER, E)),
    (Side.PREMISE, C, _STRONGER, Form(NEW, OTHER, C)),
    (Side.PREMISE, N, _WEAKER, Form(NEW, OTHER, N)),
    (Side.PREMISE, NOT_E, _WEAKER, Form(NEW, OTHER, NOT_E)),
    # These put negation on either side and on both, under every label that logic allows.
    (Side.HYPOTHESIS, E, _NEGATED, Form(NEW, OTHER, C)),
    (Side.HYPOTHESIS, E, _NEGATED, Form(NEW, NOT_OTHER, E, same_subject=True)),
    (Side.HYPOTHESIS, C, _NEGATED, Form(OTHER, NEW, E, same_subject=True)),
    (Side.HYPOTHESIS, C, _NEGATED, Form(NEW, OTHER, N, same_subject=True)),
    (Side.HYPOTHESIS, N, _NEGATED, Form(OTHER, NEW, N, same_subject=True)),
    (Side.HYPOTHESIS, N, _NEGATED, Form(NEW, NOT_OTHER, N, same_subject=True)),
    (Side.PREMISE, C, _NEGATED, Form(OTHER, NEW, E, same_subject=True)),
)


def paper_forms(relation: Relation, side: Side, label: Label | None, two_class: bool) -> list[Form]:
    """Tables 2 and 3. With two classes the negative one counts as contradiction (section 3.5)."""
    generated = _FORWARD[relation]
    forms = [Form(OLD, NEW, generated)]
    if label and (composed := _TABLE_3[side].get((C if label == NOT_E else label, generated))):
        parts = (NEW, OTHER) if side == Side.PREMISE else (OTHER, NEW)
        forms.append(Form(*parts, composed))
    return [form for form in forms if not (two_class and form.label == N)]


def sound_forms(relation: Relation, side: Side, label: Label | None, two_class: bool) -> list[Form]:
    """Both directions of the edit, and the second-order pairs that follow by logic."""
    return [
        Form(OLD, NEW, _FORWARD[relation]),
        Form(NEW, OLD, _BACKWARD[relation]),
        *(form for *case, among, form in _LOGIC if case == [side, label] and relation in among),
    ]


Logic = Callable[[Relation, Side, Label | None, bool], list[Form]]


class Composition:
    """A mode's forms, in the labels of one data set.

    `forms[side, original label][relation]` lists them, and `relations[side, original label, label,
    order]` holds the relations that can give `label`. With no original label the order is 1.
    """

    def __init__(self, logic: Logic, labels: Collection[Label]) -> None:
        negative = negative_label(labels)
        if negative:
            self.labels = [E, negative]
        else:  # One label alone says nothing about which others the task has.
            self.labels = [label for label in (E, N, C) if label in labels or len(labels) < 2]

        def forms(relation: Relation, side: Side, label: Label | None) -> list[Form]:
            if not negative:
                return [f for f in logic(relation, side, label, False) if f.label in self.labels]
            found = logic(relation, side, NOT_E if label == negative else label, True)
            return [form if form.label == E else form._replace(label=negative) for form in found]

        self.forms = {
            (side, original): {relation: forms(relation, side, original) for relation in Relation}
            for side in Side
            for original in (*Label, None)
        }
        self.relations = {
            (*key, label, order): frozenset(
                r for r in Relation if (label, order) in [(f.label, f.order) for f in found[r]]
            )
            for key, found in self.forms.items()
            for label in Label
            for order in (1, 2)
        }


@cache
def composition_for(mode: str, labels: frozenset[Label]) -> Composition:
    return Composition({"paper": paper_forms, "sound": sound_forms}[mode], labels)


_WORD = re.compile(r"\w+")
_DENIALS = word_class("negation.denials")
_SAYS_NOTHING = word_class("nouns.say_nothing")


def speaks_of(sentence: str, subject: str) -> bool:
    """Whether `sentence` denies nothing, and opens on `subject`, the text before a negated verb.

    "A tall man is not running" still says that there is a tall man, and "A woman is not running"
    says nothing about a man.
    """
    wanted = [word for word in _WORD.findall(subject.lower()) if word not in _SAYS_NOTHING]
    words = _WORD.findall(sentence.lower())
    opening = iter(words[: len(wanted) + 4])  # Each search goes on from the last, so order counts.
    return all(word in opening for word in wanted) and _DENIALS.isdisjoint(words)
