"""Sound rules for lists joined by "and" or "or"."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from adventure_allennlp.generation.context import is_visible
from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.generation.rules.phrases import (
    JOINING,
    NEGATORS,
    forwards,
    is_agent,
    statement_of,
    trimmed,
    without_rivals,
)
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge import constructions
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import SUBJECTS, Sentence, Word
from adventure_allennlp.language.splicing import Change
from adventure_allennlp.logic.algebra import relation_of_sets
from adventure_allennlp.logic.clauses import clause_of, is_past
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Context, Fact, project
from adventure_allennlp.logic.scope import conjunction_place, conjuncts

_TOGETHER = constructions.words("lists.together")
_FIXED = constructions.words("lists.fixed")
_LISTS = 3
_CASES = {name: frozenset(cases) for name, cases in constructions.table("lists.cases").items()}
_ALL_CASES = frozenset().union(*_CASES.values())
_JOINS = {name: " ".join(words) for name, words in constructions.table("lists.joins").items()}


class _List(NamedTuple):
    heads: list[Word]
    members: list[list[Word]]
    link: Word
    above: Context

    @property
    def is_of_verbs(self) -> bool:
        return self.heads[0].pos == "v"

    @property
    def is_choice(self) -> bool:
        return self.link.lower == "or"


def _lists(sentence: Sentence) -> list[_List]:
    """The lists whose members are each spoken of alone."""
    if "respectively" in sentence.vocabulary or sentence.vocabulary.isdisjoint(("and", "or")):
        return []
    firsts = (word.head for word in sentence.words if word.dep == "conj")
    found = (_list(sentence, first) for first in dict.fromkeys(firsts) if first.dep != "conj")
    return [each for each in found if each][:_LISTS]


def _list(sentence: Sentence, first: Word) -> _List | None:
    heads = sorted(conjuncts(first), key=lambda word: word.i)
    links = [child for head in heads for child in head.children if child.dep == "cc"]
    if len(links) != 1 or links[0].lower not in ("and", "or") or first.child("preconj"):
        return None
    if not heads[-2].i < links[0].i < heads[-1].i or not sentence.stands_alone(links[0]):
        return None
    if f"{first.lemma} {heads[1].lemma}" in _FIXED:
        return None
    contexts = sentence.shared(Contexts)
    if first.pos == "v":
        if any(head.tag != first.tag or head.child(*SUBJECTS) for head in heads[1:]):
            return None
        if first.dep == "amod" or any(head.child("aux", "auxpass", "neg") for head in heads[1:]):
            return None
        above = contexts.in_clause(first, conjunction_place(first, heads[1]))
    elif all(head.tag.startswith("NN") for head in heads) and _is_distributed(sentence, first):
        above = without_rivals(contexts.around(first))
        phrase = contexts.phrase(first)
        if phrase.kind == "word" and not phrase.quantifier.scope.is_upward:
            return None  # "no cat or dog"
        universal = not phrase.quantifier.noun.is_upward or phrase.kind == "free_choice"
        upward = project(Relation.ENTAILED, above) is Relation.ENTAILED
        if links[0].lower == "or" and upward and universal:
            return None  # "all notes or copies" are both.
    else:
        return None
    members = []
    for head, following in zip(heads, [*heads[1:], None], strict=True):
        end = following.subtree()[0].i if following else len(sentence.words)
        words = [word for word in head.subtree() if word.i < end and word is not links[0]]
        if head is first and first.pos == "v":
            words = [word for word in words if word.i >= first.i]
        members.append(trimmed(words))
    if not all(words and sentence.stands_alone(words[0], words[-1]) for words in members):
        return None
    for before, after in pairwise(members):
        gap = sentence.text[before[-1].end : after[0].start].replace(",", " , ").lower().split()
        if gap not in ([","], [links[0].lower], [",", links[0].lower]):
            return None
    return _List(heads, members, links[0], above)


def _is_distributed(sentence: Sentence, first: Word) -> bool:
    verb = clause_of(first)
    if first.dep not in ("nsubj", "nsubjpass", "dobj", "pobj") or verb.pos != "v":
        return False
    if verb.lemma in JOINING or any(w.lower in _TOGETHER for w in verb.subtree()):
        return False
    if first.tag == "NNP" and first.dep == "pobj" and first.head.head.tag == "NNP":
        return False  # "Department of Health and Welfare"
    return not (verb.lemma == "be" and first.dep == "nsubj") and not first.child("appos")


def _is_sure(found: _List) -> bool:
    """A denied "and" is often read as "or", and "or" often offers both or gives another name."""
    direction = project(Relation.ENTAILED, found.above)
    if not found.is_choice:
        return direction is Relation.ENTAILED
    if direction is Relation.ENTAILING:
        return True
    verb = clause_of(found.heads[0])
    binding = verb.finite.full in ("must", "shall", "will")
    return (is_past(verb) or binding) and (found.is_of_verbs or found.heads[0].dep == "dobj")


class DropConjunct(Rule):
    """Drops a member of a list: "A and B" says more than "A", and "A or B" says less."""

    name = "drop_conjunct"
    family = "connectives"
    example = "The Tenant must not paint or sublet the flat."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for found in filter(_is_sure, sentence.shared(_lists)):
            if dropped := _dropped(sentence, found):
                change, words = dropped
                gone = sentence.phrase(words[0], words[-1])
                relation, reason = Relation.ENTAILED, f"'and {gone}' says more"
                if found.is_choice:
                    relation, reason = Relation.ENTAILING, f"'or {gone}' allows for more"
                edits = list(derived(change, Fact(gone, "", relation, reason), found.above))
                # "Copy or reproduce" and "customs and practices" each say one thing.
                doublet = len(words) == 1 and (found.is_of_verbs or not is_visible(words[0]))
                for edit in edits:
                    follows = edit.relation is Relation.ENTAILED
                    yield from forwards([edit]) if doublet and follows else [edit]


def _dropped(sentence: Sentence, found: _List) -> tuple[Change, list[Word]] | None:
    members, heads = found.members, found.heads
    if len(members) > 2:
        link = ", " if len(members) > 3 else f" {found.link.text} "
        return (members[0][-1].end, members[2][0].start, link), members[1]
    first, second = members
    if found.is_of_verbs and len(first) == 1:  # The two may share an object.
        if second[0] is not heads[1] or heads[0].lemma in ("come", "go", "try"):
            return None
        return (first[0].start, heads[1].end, heads[1].text), first
    if found.is_of_verbs:
        if first[-1].tag in ("IN", "TO", "RP") or heads[0].child("ccomp", "xcomp", "advcl"):
            return None
    elif not _ends_with_its_noun(sentence, found) or not _keeps_agreement(heads[0]):
        return None
    return (first[-1].end, second[-1].end, ""), second


def _ends_with_its_noun(sentence: Sentence, found: _List) -> bool:
    """Else the first may be a modifier, as in "plant and animal cells", or share what follows."""
    (first, second), last = found.heads, found.members[1][-1]
    if last is not second or any(w.pos == "n" for w in sentence.words[last.i + 1 : last.i + 2]):
        return False
    return not (second.child("compound") and not second.child("det") and first.tag != "NNS")


def _keeps_agreement(first: Word) -> bool:
    if first.dep not in SUBJECTS or first.tag == "NNS":
        return True
    finite = first.head.finite
    return finite.tag in ("MD", "VBD") and finite.lemma != "be"


class Connective(Rule):
    """Joins two things by another word: both, either, neither, "but not"."""

    name = "connective"
    family = "connectives"
    example = "The firm sold the land and the mill."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for found in sentence.shared(_lists):
            first = found.heads[0]
            if len(found.heads) > 2 or found.is_of_verbs or not _is_sure(found):
                continue
            verb = clause_of(first)
            near = first.head if first.dep == "dobj" else first.head.head
            if near is not verb or first.dep in SUBJECTS or not statement_of(verb):
                continue
            if any(word.lower in NEGATORS for word in verb.subtree()):
                continue
            if _ends_with_its_noun(sentence, found) and _are_parallel(sentence, found):
                yield from _rejoined(sentence, found)


def _are_parallel(sentence: Sentence, found: _List) -> bool:
    first, second = found.heads
    phrases = [sentence.shared(Contexts).phrase(head) for head in found.heads]
    if any(p.count or (p.kind == "word" and p.quantifier.name != "a") for p in phrases):
        return False
    if found.members[0][-1] is not first or phrases[0].kind == "free_choice":
        return False
    bare = len(found.members[0]) == 1 or first.tag == "NNP" or is_agent(first)
    return bool(first.child("det", "poss")) == bool(second.child("det", "poss")) and (
        bare or bool(first.child("det", "poss")) or len(found.members[1]) > 1
    )


def _rejoined(sentence: Sentence, found: _List) -> Iterator[Edit]:
    left, right = (sentence.phrase(words[0], words[-1]) for words in found.members)
    start, end = found.members[0][0].start, found.members[1][-1].end
    old = found.link.lower
    for new, template in _JOINS.items():
        relation = relation_of_sets(_CASES[old], _CASES[new], _ALL_CASES)
        if new not in ("either", "neither") if found.is_choice else new == "either":
            continue  # Many readers take "or" for "not both".
        text = template.format(left, right)
        if relation is Relation.NEGATED:  # Only "not" stands for a sentence's negation.
            relation = Relation.EXCLUSIVE
        edits = derived(
            (start, end, text), Fact(sentence.text[start:end], text, relation), found.above
        )
        yield from forwards(edits) if relation is Relation.ENTAILED else edits
