"""Where in a sentence a more general word keeps it true, and where a more specific one does."""

from collections.abc import Iterator
from enum import Enum

from adventure_allennlp.knowledge import senses
from adventure_allennlp.knowledge.everyday import word_set
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import Sentence, Word


class Polarity(Enum):
    UP = "dog -> animal keeps the sentence true"
    DOWN = "dog -> poodle keeps the sentence true"
    UNCLEAR = "neither can be relied on"


UP, DOWN, UNCLEAR = Polarity

FLIPPED = {Relation.ENTAILED: Relation.ENTAILING, Relation.ENTAILING: Relation.ENTAILED}

_NOT = word_set("not n't n’t nt never")
_NO = word_set("no few nobody nothing")
_EVERY = word_set("every each all")
_OPERATORS = _NOT | _NO | _EVERY | {"without", "if"}
# These set up contexts that we do not analyse, so a sentence with one is unclear throughout.
_OPAQUE = word_set("""
    ? any anybody anyone anything barely cannot except exactly fewer hardly instead least less
    most neither none nor nowhere only rarely scarcely seldom than too unable unless unlikely
    until whatever whenever whether whoever impossible free zero
""")
_OPAQUE_VERBS = word_set("""
    avoid ban call define deny dislike doubt fail forbid forget hate ignore lack miss name prevent
    prohibit quit refuse reject stop
""")
# With these, two sentences that differ in an exclusive word can both hold.
_HEDGES = word_set("""
    can could either may maybe might often or perhaps possibly probably some somebody someone
    sometimes usually would occasionally
""")
_STATIVE = word_set("consist contain have include like love mean need prefer require")
_INDEFINITE = ("a", "an")
# Links along which a context is passed down unchanged.
_TRANSPARENT = word_set("acomp advmod amod attr dative dobj pobj prep")


def project(relation: Relation, sentence: Sentence, word: Word) -> Relation | None:
    """The relation between two sentences, given that between `word` and what replaces it."""
    if relation == Relation.EQUIVALENT:
        return None if "?" in sentence.vocabulary else relation
    polarity = sentence.shared(polarities)[word.i]
    if relation in FLIPPED:
        return relation if polarity is UP else FLIPPED[relation] if polarity is DOWN else None
    return relation if sentence.shared(is_plain) else None


def is_plain(sentence: Sentence) -> bool:
    """Whether the sentence simply states something, with no negation, quantifier or hedge."""
    return _HEDGES.isdisjoint(sentence.vocabulary) and sentence.shared(_operators) == []


def polarities(sentence: Sentence) -> list[Polarity]:
    """Each word's polarity."""
    words, operators = sentence.words, sentence.shared(_operators)
    if operators is None or len(operators) > 1:
        return [UNCLEAR] * len(words)
    marks = [UP] * len(words)
    for subject in words:
        if subject.dep in ("nsubj", "nsubjpass") and _is_generic(subject):
            # A law may speak of whole kinds anywhere ("In humans, ..."), but seldom in its object.
            target = subject.head.child("dobj", "attr")
            for word in set(subject.head.subtree()) - set(reach(target) if target else ()):
                marks[word.i] = UNCLEAR
    for word in filter(_names_kind, words):
        for part in word.subtree():
            marks[part.i] = UNCLEAR
    for operator in operators:
        affected, downward = _scope(sentence, operator)
        for word in affected:
            marks[word.i] = UNCLEAR
        for word in downward:
            marks[word.i] = DOWN
    return marks


def reach(head: Word) -> Iterator[Word]:
    """`head` and the words under it that a negation of it takes in.

    "the dog" and "two dogs" are left out: they name the same dogs whatever is denied.
    """
    yield head
    for child in head.children:
        if child.dep in _TRANSPARENT and _is_indefinite(child):
            yield from reach(child)


def _is_indefinite(word: Word) -> bool:
    marks = [child for child in word.children if child.dep in ("det", "poss", "nummod", "conj")]
    return all(mark.lower in _INDEFINITE for mark in marks)


def _operators(sentence: Sentence) -> list[Word] | None:
    """The words that turn polarity round, or None if the sentence is beyond us."""
    if not _OPAQUE.isdisjoint(sentence.vocabulary):
        return None
    operators = []
    for word in sentence.words:
        if word.tag in ("JJS", "RBS") or (word.pos == "v" and word.lemma in _OPAQUE_VERBS):
            return None
        if word.lower == "as" and word.dep == "advmod":  # "as tall as a horse"
            return None
        if word.lower in _OPERATORS and not (
            (word.lower, sentence.after(word)) == ("each", "other")
            or (sentence.before(word), word.lower) == ("a", "few")
        ):
            operators.append(word)
    return operators


def _scope(sentence: Sentence, operator: Word) -> tuple[list[Word], list[Word]]:
    """The words that an operator may affect, and those of them that it surely turns downward."""
    words, head = sentence.words, operator.head
    if operator.lower in _NOT and head.pos == "v":
        start = min(operator.i, head.i)
        return words[start:], [word for word in reach(head) if word.i >= start]
    if operator.lower == "without" and (noun := operator.child("pobj")):
        return operator.subtree(), list(reach(noun)) if _is_indefinite(noun) else []
    if operator.lower == "if" and head.pos == "v":
        subjects = [c for c in head.children if c.dep == "nsubj" and _is_indefinite(c)]
        return words, [word for top in (head, *subjects) for word in reach(top)]
    determines = operator.dep in ("det", "predet", "amod") and head.pos == "n"
    if operator.lower in _EVERY and determines:
        return head.subtree(), list(reach(head))
    if operator.lower in _NO and (determines or operator.lower in ("nobody", "nothing")):
        noun = head if determines else operator
        if noun.dep in ("nsubj", "nsubjpass"):
            return words, [*reach(noun), *reach(noun.head)]
        if noun.dep in ("dobj", "pobj", "attr"):
            return words[min(noun.head.i, operator.i) :], list(reach(noun))
    return words, []


def _names_kind(noun: Word) -> bool:
    """Whether a bare plural says where a law holds: "In dogs, the heart beats fast"."""
    if noun.tag != "NNS" or noun.dep != "pobj" or noun.child("det", "poss", "nummod"):
        return False
    preposition = noun.head
    *_, root = noun.ancestors()
    opens = preposition.head is root and preposition.i < root.i
    return root.tag in ("VBZ", "VBP") and (opens or preposition.lower in ("among", "for"))


def _is_generic(subject: Word) -> bool:
    """Whether the subject stands for its whole kind: "Dogs bark" does not give "Animals bark"."""
    verb = subject.head
    finite = verb.child("aux", "auxpass") or verb
    if subject.pos != "n" or not _is_indefinite(subject):
        return False
    if finite.tag not in ("VBZ", "VBP", "MD") or verb.tag == "VBG":
        return False
    if finite.tag == "MD" or verb.lemma in _STATIVE or verb.child("attr"):
        return True
    if subject.child("det"):
        return senses.is_a(subject.lemma, "matter.n.03")
    return not senses.is_a(subject.lemma, "person.n.01")
