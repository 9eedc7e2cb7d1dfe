"""Sound rules for lists joined by "and" or "or"."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from adventure_allennlp.generation.context import is_visible
from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.generation.rules.phrases import forwards, statement_of, trimmed
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge import data
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.language.splicing import Change
from adventure_allennlp.logic.constructions.conditions import fits
from adventure_allennlp.logic.constructions.lists import (
    around_list,
    between_conjunctions,
    dropping_member,
)
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Context, Fact, project, without_rivals
from adventure_allennlp.logic.scope import conjuncts

_LISTS = 3


class _List(NamedTuple):
    heads: list[Word]
    members: list[list[Word]]
    link: Word
    above: Context

    @property
    def is_choice(self) -> bool:
        return self.link.lower == "or"


def lists(sentence: Sentence) -> list[_List]:
    """The lists whose members stand side by side, and are of one kind."""
    firsts = [word for word in sentence.words if word.dep != "conj" and word.child("conj")]
    return [found for first in firsts if (found := _list(sentence, first))][:_LISTS]


def _list(sentence: Sentence, first: Word) -> _List | None:
    heads = sorted(conjuncts(first), key=lambda word: word.i)
    links = [child for head in heads for child in head.children if child.dep in ("cc", "preconj")]
    kinds = {"NN" if head.tag.startswith("NN") else head.tag for head in heads}
    if [link.lower for link in links] not in (["and"], ["or"]) or links[0].i < heads[-2].i:
        return None
    if len(kinds) > 1 or not all(fits(sentence, head, "is_like_member") for head in heads[1:]):
        return None
    members = []
    for head, following in zip(heads, [*heads[1:], None], strict=True):
        start = head.i if head is first and first.pos == "v" else 0
        end = following.subtree()[0].i if following else len(sentence.words)
        words = [word for word in head.subtree() if start <= word.i < end and word not in links]
        members.append(trimmed(words))
    if not all(words and sentence.stands_alone(words[0], words[-1]) for words in members):
        return None
    gaps = {sentence.text[a[-1].end : b[0].start].lower() for a, b in pairwise(members)}
    if not gaps <= {", ", f" {links[0].lower} ", f", {links[0].lower} "}:
        return None
    return _List(heads, members, links[0], around_list(sentence.shared(Contexts), heads[1]))


def _is_read_one_way(sentence: Sentence, found: _List) -> bool:
    kind = "choice" if found.is_choice else "sum"
    direction = project(Relation.ENTAILED, found.above) or Relation.INDEPENDENT
    condition = data.entry("constructions.lists.read_one_way").get(
        f"{direction.name.lower()}_{kind}"
    )
    return condition is not None and fits(sentence, found.heads[0], f"distributed {condition}")


class DropConjunct(Rule):
    """Drops a member of a list: "A and B" says more than "A", and "A or B" says less."""

    name = "drop_conjunct"
    family = "connectives"
    example = "The Tenant must not paint or sublet the flat."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for found in sentence.shared(lists):
            if not (_is_read_one_way(sentence, found) and (gone := _dropped(sentence, found))):
                continue
            change, place = gone
            head, words = found.heads[place], found.members[place]
            text = sentence.phrase(words[0], words[-1])
            known = dropping_member(sentence.shared(Contexts), head, text)
            # "Copy or reproduce" and "customs and practices" each say one thing.
            doublet = len(words) == 1 and not is_visible(head)
            for edit in derived(change, *known) if known else ():
                yield from forwards([edit], doublet and edit.relation is Relation.ENTAILED)


def _dropped(sentence: Sentence, found: _List) -> tuple[Change, int] | None:
    """The change, and which member it drops."""
    (left, right, *more), (first, second, *_) = found.members, found.heads
    if more:
        return (left[-1].end, more[0][0].start, ", " if more[1:] else f" {found.link.text} "), 1
    if first.pos == "v" and len(left) == 1:  # The two may share an object.
        is_free = right[0] is second and first.lemma not in ("come", "go", "try")
        return ((first.start, second.end, second.text), 0) if is_free else None
    is_free = left[-1].tag not in ("IN", "TO", "RP") and fits(sentence, second, "member_can_go")
    return ((left[-1].end, right[-1].end, ""), 1) if is_free else None


class Connective(Rule):
    """Joins two things by another word: both, either, neither, "but not"."""

    name = "connective"
    family = "connectives"
    example = "The firm sold the land and the mill."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for found in sentence.shared(lists):
            first, clause = found.heads[0], statement_of(sentence, found.heads[0].head)
            is_free = fits(sentence, first, "can_be_rejoined") and _is_read_one_way(sentence, found)
            if not (clause and is_free):
                continue
            left, right = map(clause.text, found.members)
            start, end = found.members[0][0].start, found.members[1][-1].end
            for new, template in data.entry(f"constructions.lists.{found.link.lower}").items():
                if relation := between_conjunctions(clause.contexts, first, found.link.lower, new):
                    fact = Fact(sentence.text[start:end], template.format(left, right), relation)
                    edits = clause.edit(fact, without_rivals(found.above), (start, end, fact.new))
                    yield from forwards(edits, relation is Relation.ENTAILED)
