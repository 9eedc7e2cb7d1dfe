"""A sentence's words, each marked with its grammar and with what the operators above it do."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from allennlp.data import Token

from adventure_allennlp.dataset_readers.logic_features.roles import Role, roles_in
from adventure_allennlp.knowledge import data
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.grouping import quantities
from adventure_allennlp.language.quantities import Quantity
from adventure_allennlp.language.sentence import AUXILIARIES, Sentence, Word
from adventure_allennlp.logic.clauses import clause_of
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Context, project
from adventure_allennlp.logic.embedding import relation_to_clause

_GROUPS = {
    "kind": "function content negator quantity",
    "polarity": "upward downward",
    "passes": "nothing kinds rivals",
    "clause": "unknown true false open",
    "tag": "other NN NNS NNP VB VBD VBG VBN JJ JJR RB CD DT IN PRP MD CC",
    "dep": """other ROOT nsubj nsubjpass dobj pobj attr acomp amod compound nummod poss advmod det
        prep agent aux neg conj acl relcl advcl ccomp xcomp mark""",
}
# A word has one mark of each group: the first, where no other fits.
MARKS = tuple((group, name) for group, names in _GROUPS.items() for name in names.split())

_NUMBERS = {mark: number for number, mark in enumerate(MARKS)}
_LIKE = {"NNPS": "NNP", "VBP": "VB", "VBZ": "VB", "JJS": "JJR", "RBR": "JJR", "PRP$": "PRP"}
_NEGATORS = data.words("english.negation.negators")
_TRUTH: dict[Relation | None, str] = {
    None: "unknown",
    **dict.fromkeys((Relation.EQUIVALENT, Relation.ENTAILED), "true"),
    **dict.fromkeys((Relation.NEGATED, Relation.EXCLUSIVE), "false"),
}


class Marks(NamedTuple):
    kind: str
    polarity: str
    # Which relations between words the logic can follow from here to the whole sentence.
    passes: str
    # What the sentence says of the word's clause.
    clause: str
    tag: str
    dep: str


class Marked(NamedTuple):
    """All that a pair needs of a sentence, in far less room than its parse."""

    tokens: list[Token]
    lemmas: list[str]
    marks: list[Marks]
    roles: list[Role]
    quantities: list[tuple[Quantity, list[int]]]
    # A row for each word: its places in `MARKS`.
    table: np.ndarray


class _Contexts(Contexts):
    reads_terms = False  # Stored models were trained on the marks of logic alone.


def marked(sentence: Sentence, limit: int) -> Marked:
    """Of the first `limit` words. A last full stop is left out, since it says nothing."""
    words = sentence.words
    words = (words[:-1] if words[1:] and words[-1].lower == "." else words)[:limit]
    if not words:  # The text was only a list's bullet, or invisible.
        return _of_unparsed(sentence.text)
    contexts = _Contexts(sentence)
    found = [each for each in sentence.shared(quantities) if each[1][-1].i < len(words)]
    amounts = {word: contexts.of_quantity(span) for _, span in found for word in span}
    truths = {clause: _truth(contexts, clause) for clause in set(map(clause_of, words))}
    marks = []
    for word in words:
        kind = "quantity" if word in amounts else _kind(word)
        context = amounts[word] if word in amounts else _context(contexts, word, kind)
        tag = _LIKE.get(word.tag, word.tag)
        marks.append(_marks(kind, context, truths[clause_of(word)], tag, word.dep))
    return Marked(
        [_token(word.full) for word in words],
        [word.lemma for word in words],
        marks,
        [role for role in roles_in(words) if max(role.word, role.governor) < len(words)],
        [(quantity, [word.i for word in span]) for quantity, span in found],
        _table(marks),
    )


def _of_unparsed(text: str) -> Marked:
    marks = [_marks("function", (), "unknown", "", "")]
    return Marked([_token(text.strip() or ".")], [text], marks, [], [], _table(marks))


def _kind(word: Word) -> str:
    if word.full in _NEGATORS:
        return "negator"
    is_open_class = word.pos or word.tag.startswith(("NN", "JJ", "CD"))
    is_helper = word.dep in AUXILIARIES or word.lemma == "be"
    return "content" if is_open_class and not is_helper else "function"


def _truth(contexts: Contexts, clause: Word) -> str:
    """An object's "a" is passed over: with it, "did not buy a car" would settle nothing."""
    own = [
        each.operator
        for each in contexts.operators(clause)
        if each.place < clause.i or not each.operator.is_upward
    ]
    return _TRUTH.get(relation_to_clause((*reversed(own), *contexts.around(clause))), "open")


def _context(contexts: Contexts, word: Word, kind: str) -> Context:
    if word.dep == "compound":  # The logic closes it, but it narrows its noun as an adjective does.
        return contexts.of_modifiers(word.head)
    return contexts.of_word(word) if kind == "content" else contexts.around(word)


@lru_cache(50_000)
def _marks(kind: str, context: Context, clause: str, tag: str, dep: str) -> Marks:
    """Where the logic abstains, a model still gains from the operators that it does know."""
    turns = sum(
        each.in_one_scene[Relation.ENTAILED] is Relation.ENTAILING
        or (each.implies or "").startswith("-")
        for each in context
    )
    passes = "nothing"
    if project(Relation.EXCLUSIVE, context) is Relation.EXCLUSIVE:
        passes = "rivals"
    elif project(Relation.ENTAILED, context) in (Relation.ENTAILED, Relation.ENTAILING):
        passes = "kinds"
    return Marks(kind, "downward" if turns % 2 else "upward", passes, clause, tag, dep)


def _table(marks: list[Marks]) -> np.ndarray:
    return np.array([_numbers(each) for each in marks], dtype=np.int16)


@lru_cache(50_000)
def _numbers(marks: Marks) -> tuple[int, ...]:
    return tuple(
        _NUMBERS[(group, name) if (group, name) in _NUMBERS else (group, "other")]
        for group, name in marks._asdict().items()
    )


_token = lru_cache(200_000)(Token)
