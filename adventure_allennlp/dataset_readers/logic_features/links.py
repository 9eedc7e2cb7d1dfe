"""How each word of a premise stands to each word of its hypothesis, in its place in the parse."""

from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from itertools import product

import numpy as np

from adventure_allennlp.dataset_readers.logic_features.marks import Marked, Marks
from adventure_allennlp.dataset_readers.logic_features.roles import ARGUMENTS
from adventure_allennlp.dataset_readers.word_relations import WordLink, relate_words
from adventure_allennlp.knowledge import everyday
from adventure_allennlp.knowledge.lexicon import RELATIONS
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.quantities import relate


class LogicLink(IntEnum):
    """Bit positions."""

    LISTED_SYNONYM = 0
    LISTED_RIVAL = 1
    SIMILAR_ADJECTIVE = 2  # Synonyms, or one heads the other's cluster in WordNet.
    SAME_QUANTITY = 3
    RIVAL_QUANTITY = 4
    # A broader word or amount where the premise is upward, or a narrower where it is downward.
    FOLLOWS = 5
    SAYS_MORE = 6  # The reverse.
    # The next three are for words that match.
    OTHER_POLARITY = 7
    OPPOSITE_CLAUSES = 8
    CLAUSE_NOT_ASSERTED = 9  # The hypothesis asserts what the premise leaves open.
    SAME_ROLE = 10  # For governors that match, whatever the words.
    # The words match and so do the governors, but the premise does not join them that way.
    MISPLACED_ARGUMENT = 11
    MISPLACED_MODIFIER = 12
    REPLACED = 13  # Each is in the other's role, and neither is in the other sentence.
    SAME_SUBJECT = 14  # Two verbs, whatever they are.


Cell = tuple[int, int]

_SAME = 1 << WordLink.SAME_WORD | 1 << WordLink.SAME_LEMMA
_SYNONYM = 1 << WordLink.SYNONYM
_BROADER = 1 << WordLink.HYPERNYM | 1 << WordLink.LOOSE_HYPERNYM
_NARROWER = 1 << WordLink.HYPONYM | 1 << WordLink.LOOSE_HYPONYM
_RELATED = _SAME | _SYNONYM | _BROADER | _NARROWER
_SIMILAR = _BROADER | _NARROWER | 1 << WordLink.LOOSE_SYNONYM
# Where two words are listed under several of these, the last holds.
_LISTED = ("hypernym", "hyponym", "antonym", "cohyponym", "synonym")
_KINDS = (Relation.ENTAILED, Relation.ENTAILING)
_RIVALS = (Relation.EXCLUSIVE, Relation.NEGATED)


def word_links(premise: Marked, hypothesis: Marked) -> np.ndarray:
    """`WordLink` bits. Adjectives have no kinds, so "tiny" under "small" counts as a synonym."""
    codes = relate_words(*([t.text for t in each.tokens] for each in (premise, hypothesis)))
    for i, j in np.argwhere(codes & _SIMILAR).tolist():
        is_opposed = codes[i, j] & 1 << WordLink.ANTONYM
        if premise.marks[i].tag == hypothesis.marks[j].tag == "JJ" and not is_opposed:
            codes[i, j] = codes[i, j] & ~(_BROADER | _NARROWER) | _SYNONYM
    return codes


def link_words(premise: Marked, hypothesis: Marked, relations: np.ndarray) -> np.ndarray:
    """`LogicLink` bits, in the shape of `relations`, which has the `WordLink` bits."""
    links: dict[Cell, int] = defaultdict(int)
    matches: set[Cell] = set()
    found = dict(_word_relations(premise, hypothesis, relations))
    for cell, (relation, link) in (found | dict(_amount_relations(premise, hypothesis))).items():
        old, new = premise.marks[cell[0]], hypothesis.marks[cell[1]]
        if link is not None:
            links[cell] |= 1 << link
        if relation in _KINDS:
            follows = (relation is Relation.ENTAILED) == (old.polarity == "upward")
            links[cell] |= 1 << (LogicLink.FOLLOWS if follows else LogicLink.SAYS_MORE)
        if relation not in _RIVALS:
            matches.add(cell)
            links[cell] |= _scope_links(old, new)
    for cell, link in _role_links(premise, hypothesis, matches):
        links[cell] |= 1 << link
    codes = np.zeros_like(relations)
    for cell, code in links.items():
        codes[cell] = code
    return codes


@cache
def listed_relations() -> dict[str, dict[str, Relation]]:
    """What the word lists hold of each word in its dictionary form, in any part of speech."""
    listed: dict[str, dict[str, Relation]] = defaultdict(dict)
    for tables, name in product((everyday.PROSE, everyday.TABLES), _LISTED):
        for (_, word), others in tables[name].items():
            listed[word].update(dict.fromkeys(others, RELATIONS[name]))
    return dict(listed)


_Found = Iterator[tuple[Cell, tuple[Relation, LogicLink | None]]]


def _word_relations(premise: Marked, hypothesis: Marked, relations: np.ndarray) -> _Found:
    """The word lists overrule WordNet."""
    for i, j in np.argwhere(relations & _RELATED).tolist():
        code, old, new = int(relations[i, j]), premise.marks[i], hypothesis.marks[j]
        if old.kind == new.kind == "function" and old.tag != "PRP":
            continue
        if code & (_SAME | _SYNONYM):
            is_similar = old.tag == new.tag == "JJ" and not code & _SAME
            yield (i, j), (Relation.EQUIVALENT, LogicLink.SIMILAR_ADJECTIVE if is_similar else None)
        elif old.tag[:2] == new.tag[:2] and bool(code & _BROADER) != bool(code & _NARROWER):
            yield (i, j), (Relation.ENTAILED if code & _BROADER else Relation.ENTAILING, None)
    listed = listed_relations()
    links = {Relation.EQUIVALENT: LogicLink.LISTED_SYNONYM, _RIVALS[0]: LogicLink.LISTED_RIVAL}
    for i, lemma in enumerate(premise.lemmas):
        if others := listed.get(lemma):
            for j, other in enumerate(hypothesis.lemmas):
                if other != lemma and (relation := others.get(other)):
                    yield (i, j), (relation, links.get(relation))


def _amount_relations(premise: Marked, hypothesis: Marked) -> _Found:
    """An amount that the premise repeats has no rival there."""
    for new, columns in hypothesis.quantities:
        found = [(relate(old, new), rows) for old, rows in premise.quantities]
        repeats = [each for each in found if each[0] is Relation.EQUIVALENT]
        for relation, rows in repeats or found:
            if relation in (Relation.EQUIVALENT, *_KINDS, *_RIVALS):
                link = LogicLink.RIVAL_QUANTITY if relation in _RIVALS else None
                for cell in product(rows, columns):
                    yield cell, (relation, LogicLink.SAME_QUANTITY if repeats else link)


def _scope_links(old: Marks, new: Marks) -> int:
    return (
        (old.polarity != new.polarity) << LogicLink.OTHER_POLARITY
        | ({old.clause, new.clause} == {"true", "false"}) << LogicLink.OPPOSITE_CLAUSES
        | (old.clause in ("open", "unknown") and new.clause in ("true", "false"))
        << LogicLink.CLAUSE_NOT_ASSERTED
    )


def _role_links(
    premise: Marked, hypothesis: Marked, matches: set[Cell]
) -> Iterator[tuple[Cell, LogicLink]]:
    rows: dict[int, list[int]] = defaultdict(list)
    for i, j in matches:
        rows[j].append(i)
    matched = {i for i, _ in matches}
    for name, j, governor in hypothesis.roles:
        if name == "subject":
            for verb in (r.governor for r in premise.roles if r.name == name and r.word in rows[j]):
                yield (verb, governor), LogicLink.SAME_SUBJECT
                if not rows[governor] and verb not in matched:
                    yield (verb, governor), LogicLink.REPLACED
        if not (governors := rows[governor]):
            continue
        fillers = {r.word for r in premise.roles if r.name == name and r.governor in governors}
        for i in fillers:
            yield (i, j), LogicLink.SAME_ROLE
            if not rows[j] and i not in matched:
                yield (i, j), LogicLink.REPLACED
        if fillers.isdisjoint(rows[j]):
            is_argument = name in ARGUMENTS
            link = LogicLink.MISPLACED_ARGUMENT if is_argument else LogicLink.MISPLACED_MODIFIER
            yield from (((i, j), link) for i in rows[j])
