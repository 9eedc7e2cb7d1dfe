"""A view as a row of units: the words, names, terms and amounts that are aligned.

Determiners, auxiliaries and "not" are no units. They are compared once their heads are aligned.
"""

from dataclasses import dataclass
from functools import lru_cache

import lemminflect

from adventure_allennlp.knowledge import senses
from adventure_allennlp.knowledge.operators import FREE_CHOICE_PRONOUNS, PRONOUN_NOUNS
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.knowledge.wordnet import CACHED_WORDS
from adventure_allennlp.language.grouping import quantities
from adventure_allennlp.language.quantities import Quantity
from adventure_allennlp.language.sentence import Word
from adventure_allennlp.logic.clauses import is_verb
from adventure_allennlp.logic.constructions.conditions import fits
from adventure_allennlp.logic.constructions.roles import SUBJECT_FORMS, singular
from adventure_allennlp.logic.constructions.views import View, is_tie
from adventure_allennlp.logic.explaining.vocabulary import Vocabulary
from adventure_allennlp.logic.noun_phrases import is_nominal
from adventure_allennlp.logic.scope import conjuncts, verb_operators

AMOUNT = "#"

_LONGEST_PHRASE = 8
_CONTENT = ("ROOT", "amod", "compound", "det", "prep", "punct")


@dataclass(eq=False)
class Unit:
    """`word` is the one of `words` that the rest of the sentence hangs from or on."""

    key: str
    word: Word
    words: list[Word]
    quantity: Quantity | None = None

    @property
    def pos(self) -> str:
        tag = self.word.tag
        if self.quantity or tag.startswith("NNP"):
            return AMOUNT if self.quantity else "name"
        return self.word.pos or {"JJR": "a", "RBR": "r", "IN": "p", "TO": "p"}.get(tag, tag)


def units_of(view: View, vocabulary: Vocabulary, *, reordered: bool) -> list[Unit]:
    """In the order of the words; or `reordered` as subject, verb, object and the rest."""
    words = _reordered(view) if reordered else view.words
    hidden = _features(view, words, reordered)
    for _, span in view.sentence.shared(quantities):
        # A bound stays with its amount, unless both are the quantifier of a noun.
        if not hidden.issuperset(span):
            hidden.difference_update(span)
    groups = _groups(view, [word for word in words if word not in hidden], vocabulary)
    found: dict[Unit, None] = {}
    for word in words:
        if word not in hidden:
            found[groups.get(word) or Unit(_key(view, word), word, [word])] = None
    return list(found)


def _features(view: View, words: list[Word], reordered: bool) -> set[Word]:
    hidden = set()
    for word in words:
        is_mark = not any(map(str.isalnum, word.text)) and word.dep in ("punct", "case", "ROOT")
        is_link = (word.dep == "agent" and reordered) or (
            word.head is view.top and view.opening and is_tie(word)
        )
        if (
            is_mark
            or is_link
            or (word.dep not in _CONTENT and fits(view.sentence, word, "is_feature"))
        ):
            hidden.add(word)
        if is_verb(word):
            hidden.update(*(each.words for each in verb_operators(view.sentence, word)))
        elif is_nominal(word):
            hidden.update(w for w in view.contexts.phrase(word).words if w is not word)
    return hidden


def _groups(view: View, words: list[Word], vocabulary: Vocabulary) -> dict[Word, Unit]:
    """The units that have several words, by each of those."""
    groups: dict[Word, Unit] = {}
    shown = set(words)

    def add(key: str, span: list[Word], quantity: Quantity | None = None) -> None:
        if span and shown.issuperset(span) and groups.keys().isdisjoint(span):
            top = min(span, key=lambda word: (len([*word.ancestors()]), -word.i))
            groups.update(dict.fromkeys(span, Unit(key, top, span, quantity)))

    everything = view.sentence.words
    for word in words if vocabulary.phrases else ():
        for length in range(_LONGEST_PHRASE, 1, -1):
            span = everything[word.i : word.i + length]
            for phrase in (" ".join(w.lower for w in span), " ".join(map(singular, span))):
                if phrase in vocabulary.phrases:
                    add(phrase, [w for w in span if w in shown])
    for quantity, span in view.sentence.shared(quantities):
        add(" ".join(word.lower for word in span), [w for w in span if w in shown], quantity)
    for word in words:
        parts = [c for c in word.children if c.dep in ("compound", "amod") and c.i < word.i]
        if word.tag.startswith("NNP") and (names := [p for p in parts if p.tag.startswith("NNP")]):
            span = [w for w in everything[names[0].subtree()[0].i : word.i + 1] if w in shown]
            add(" ".join(each.lower for each in span), span)
        elif parts and parts[-1].i == word.i - 1 and _is_term(parts[-1], word):
            add(f"{parts[-1].lower} {word.lemma}", [parts[-1], word])
    return groups


def _is_term(first: Word, noun: Word) -> bool:
    """Whether two words name what the second alone does not, as "hot dog" does."""
    if first.children or not senses.is_compound(first.lower, noun.lemma):
        return False
    if first.dep == "amod" and senses.is_animate(f"{first.lower} {noun.lemma}"):
        return False  # "young mammal"
    return not senses.confirms(f"{first.lower} {noun.lemma}", noun.lemma, "n", Relation.ENTAILED)


def _key(view: View, word: Word) -> str:
    if word.tag in ("JJR", "RBR"):
        return _positive_form(view.renamed.get(word, word.lower))
    if word in view.renamed:
        return view.renamed[word]
    is_pronoun = is_nominal(word) and view.contexts.phrase(word).quantifier.pronoun
    if is_pronoun or word.lower in FREE_CHOICE_PRONOUNS:
        nouns = (noun for ending, noun in PRONOUN_NOUNS.items() if word.lower.endswith(ending))
        return next(nouns, word.lower)
    return (word.tag == "PRP" and SUBJECT_FORMS.get(word.lower)) or singular(word)


@lru_cache(CACHED_WORDS)
def _positive_form(comparative: str) -> str:
    return next(iter(lemminflect.getAllLemmas(comparative, "ADJ").get("ADJ", ())), comparative)


def _reordered(view: View) -> list[Word]:
    words = _in_order(view, view.top)
    words = [word for word in words if word in view.borrowed_words or word not in view.left_out]
    if not view.swapped:
        return words
    first, second = ([w for w in words if w in set(top.subtree())] for top in view.swapped)
    if set(second) <= set(first):  # Two clauses, one of which hangs from the other.
        first = [word for word in first if word not in second]
        second = [word for word in second if word is not view.swapped[1].child("mark")]
    if not (first and second):
        return words
    moved: dict[Word, list[Word]] = {word: [] for word in (*first, *second)}
    moved |= {first[0]: second, second[0]: first}
    return [each for word in words for each in moved.get(word, [word])]


def _in_order(view: View, head: Word) -> list[Word]:
    def phrase(word: Word) -> list[Word]:
        if view.borrowed and word is view.borrowed[1]:
            return view.borrowed_words
        return _in_order(view, word)

    if not is_verb(head) or head.dep == "amod":
        listed = conjuncts(head) if head.dep != "conj" else [head]
        if listed[1:] and not fits(view.sentence, head, "keeps_its_order"):
            listed.sort(key=lambda word: word.lemma)
        return [word for each in listed for word in _with_children(view, each)]
    own = set(head.subtree()) | (
        {view.borrowed[1]} if view.borrowed and head is view.top else set()
    )
    subject, target = (
        phrase(found) if (found := view.argument(head, role)) in own else []  # type: ignore[arg-type]
        for role in ("subject", "object")
    )
    marks = [child for child in head.children if child.dep == "mark"]
    placed = dict.fromkeys([*marks, *subject, head, *target])
    # What was put in front comes last, but before a clause that is joined on.
    for child in sorted(head.children, key=lambda c: (c.dep == "conj", c.i < head.i, c.i)):
        placed |= dict.fromkeys(_in_order(view, child))
    return list(placed)


def _with_children(view: View, head: Word) -> list[Word]:
    parts = sorted([head, *(c for c in head.children if c.dep != "conj")], key=lambda w: w.i)
    return [word for part in parts for word in ([head] if part is head else _in_order(view, part))]
