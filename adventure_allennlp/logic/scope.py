"""The operators of one clause. Their order of scope is taken to be that of the words."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from adventure_allennlp.knowledge.operators import (
    ADVERBS,
    CONJUNCTIONS,
    MODALS,
    NEGATED_MODALS,
    PREPOSITION_CLASSES,
    QUANTIFIERS,
    SUBORDINATORS,
    Operator,
    operator,
)
from adventure_allennlp.language.grouping import quantities
from adventure_allennlp.language.sentence import AUXILIARIES, FINITE, SUBJECTS, Sentence, Word
from adventure_allennlp.logic.clauses import heads_clause, is_verb, subordinator_of
from adventure_allennlp.logic.embedding import closed
from adventure_allennlp.logic.noun_phrases import NounPhrase, is_nominal

# Places before every word's.
WHOLE_CLAUSE, CLAUSES_JOINED, CONDITION = -3, -2, -1

_OBJECTS = ("dobj", "dative", "attr")
# A word that is not upward closes its clause, unless its part in the clause is understood.
_NOT_UPWARD = {
    *(word for word, each in (ADVERBS | CONJUNCTIONS).items() if not each.is_upward),
    *(word for word, each in QUANTIFIERS.items() if each.shares and "none" in each.shares),
    *("unless", "if", "without"),
}


class Scoped(NamedTuple):
    """An operator takes in all that has a later place. `words` are those that say it."""

    place: float
    operator: Operator
    words: tuple[Word, ...] = ()


def clause_operators(
    sentence: Sentence, verb: Word, phrase_of: Callable[[Word], NounPhrase]
) -> list[Scoped]:
    found = list(verb_operators(sentence, verb))
    if is_verb(verb):
        found += _arguments(verb, phrase_of)
        found += _conditions(sentence, verb)
        if (other := verb.child("conj")) and is_verb(other):
            found.append(Scoped(conjunction_place(verb, other), conjunction(verb)))
    found += _strays(sentence, verb, found, phrase_of)
    return sorted(found, key=lambda each: each.place)


def verb_operators(sentence: Sentence, verb: Word) -> Iterator[Scoped]:
    """Modals, "not", and adverbs such as "never" and "probably", in order."""
    taken = None
    for child in verb.children:
        words: tuple[Word, ...] = (child,)
        if child.dep in AUXILIARIES and (child.tag == "MD" or child.full in MODALS):
            following = next((c for c in verb.children if c.i > child.i and c.full == "not"), None)
            if following and following.i == child.i + 1 and child.full in NEGATED_MODALS:
                taken = following
                yield Scoped(child.i, NEGATED_MODALS[child.full], (child, following))
            else:
                yield Scoped(child.i, MODALS.get(child.full) or closed(child.lower), words)
        elif child is not taken and child.dep in ("neg", "advmod", "prep", "intj"):
            if child.children:
                words = tuple(child.subtree()) if len(child.children) == 1 else words
            name = " ".join(word.full for word in words)
            found = ADVERBS.get(name) or (child.dep != "prep" and ADVERBS.get(child.full))
            if found:
                yield Scoped(_adverb_place(verb, child, found), found, words)


def operator_names(sentence: Sentence, verb: Word) -> list[str]:
    return [each.operator.word for each in verb_operators(sentence, verb)]


def _adverb_place(verb: Word, adverb: Word, found: Operator) -> float:
    subject = verb.child(*SUBJECTS)
    if found.implies is None:  # "only" and its kin may bear on any word.
        return WHOLE_CLAUSE if subject is None or adverb.i < subject.i else subject.i + 0.5
    return adverb.i


def _arguments(verb: Word, phrase_of: Callable[[Word], NounPhrase]) -> Iterator[Scoped]:
    for child in verb.children:
        noun: Word | None = child
        link = None
        if child.dep in ("prep", "agent") or (child.dep == "dative" and child.tag == "IN"):
            noun, link = child.child("pobj"), child
        elif child.dep == "advmod" and (link := child.child("prep")):  # "away from"
            noun = link.child("pobj")
        elif child.dep not in (*_OBJECTS, "nsubj", "nsubjpass"):
            continue
        if noun and is_nominal(noun) and not (link and link.lower == "without"):
            yield from _scopes(noun, link, phrase_of)


def _scopes(
    noun: Word, link: Word | None, phrase_of: Callable[[Word], NounPhrase]
) -> Iterator[Scoped]:
    lets_out = link is None or link.lower in PREPOSITION_CLASSES["let_scope_out"]
    for each in conjuncts(noun):
        phrase = phrase_of(each)
        scope = phrase.quantifier.scope
        if each is noun or phrase.words:
            # Not so in "left with no hat", nor in "a dog and no cat".
            is_sure = scope.is_upward or (lets_out and each is noun)
            yield Scoped(noun.i, scope if is_sure else closed(scope.word), (each,))
    if noun.child("conj") and conjunction(noun).word != "and":
        yield Scoped(noun.i, conjunction(noun), (noun,))


def _conditions(sentence: Sentence, verb: Word) -> Iterator[Scoped]:
    for clause in verb.children:
        if clause.dep != "advcl":
            continue
        if name := subordinator_of(sentence, clause):
            if SUBORDINATORS[name].main.implies != "+-":
                yield Scoped(CONDITION, SUBORDINATORS[name].main, (clause,))
        elif clause.finite.tag in FINITE or clause.child("mark"):  # An unknown conjunction.
            opener = clause.child("mark") or clause.finite
            yield Scoped(CONDITION, closed(opener.lower), (clause,))


def conjuncts(first: Word) -> list[Word]:
    found = [first]
    for word in found:
        found += [child for child in word.children if child.dep == "conj"]
    return found


def first_conjunct(word: Word) -> Word:
    while word.dep == "conj":
        word = word.head
    return word


def conjunction(conjunct: Word) -> Operator:
    """The operator that joins a word to the others in its list."""
    first = first_conjunct(conjunct)
    names = {c.lower for word in conjuncts(first) for c in word.children if c.dep == "cc"}
    if first.child("preconj") and "nor" in names:
        return CONJUNCTIONS["nor"]
    if "nor" in names or len({CONJUNCTIONS[n].implies for n in names if n in CONJUNCTIONS}) > 1:
        return closed(min(names))
    name = min(names, default="and")
    return CONJUNCTIONS.get(name) or closed(name)


def conjunction_place(verb: Word, other: Word) -> float:
    """Two verbs share all that has an earlier place: a subject, and perhaps "did not"."""
    if other.child(*SUBJECTS, "expl"):
        return CLAUSES_JOINED
    # As in "did not sing or dance", and "never sings or dances".
    has_own_tense = other.finite is not other or (verb.finite is not verb and other.tag != "VBP")
    if other.finite.tag not in FINITE or not has_own_tense:
        return verb.i - 0.5
    subject = verb.child(*SUBJECTS)
    return subject.i + 0.25 if subject else CLAUSES_JOINED


def _strays(
    sentence: Sentence, verb: Word, found: list[Scoped], phrase_of: Callable[[Word], NounPhrase]
) -> Iterator[Scoped]:
    if _NOT_UPWARD.isdisjoint(sentence.vocabulary) and "n't" not in sentence.vocabulary:
        return
    understood = {word for each in found for word in each.words}
    understood.update(*(words for _, words in sentence.shared(quantities)))
    words = [verb]
    for word in words:
        words += [child for child in word.children if not heads_clause(child)]
        # "Members of no party voted" denies the verb too.
        if is_nominal(word) and word.dep != "poss" and not _follows_of(word):
            understood.update(phrase_of(word).words)
    for word in words:
        if word.full not in _NOT_UPWARD or word in understood or _is_link(sentence, word):
            continue
        # After the verb, it is taken to bear on the verb and on what follows that.
        place = verb.i if is_verb(verb) and word.i > verb.i else WHOLE_CLAUSE
        yield Scoped(place, operator(word.full, "closed"), (word,))


def _follows_of(noun: Word) -> bool:
    return noun.dep == "pobj" and noun.head.lower == "of" and is_nominal(noun.head.head)


def _is_link(sentence: Sentence, word: Word) -> bool:
    """Whether the word joins two parts, so that their own operators allow for it."""
    if word.dep == "mark":
        return word.head.dep in ("advcl", "ccomp")
    if word.dep == "prep":
        return word.lower in ("without", "except")
    return word.dep in ("cc", "preconj") and conjunction(word.head) is CONJUNCTIONS["nor"]
