"""The quantifier of each noun phrase, whether a word says it or not."""

from dataclasses import dataclass, replace

from adventure_allennlp.knowledge import senses
from adventure_allennlp.knowledge.operators import (
    DUTIES,
    FREE_CHOICE,
    MODIFIERS,
    QUANTIFIERS,
    SUBORDINATORS,
    VERB_CLASSES,
    Quantifier,
    kind_of_phrase,
)
from adventure_allennlp.language.grouping import QUANTIFIER_PART, quantities
from adventure_allennlp.language.quantities import Kind, Monotony, Quantity
from adventure_allennlp.language.sentence import SUBJECTS, Sentence, Word
from adventure_allennlp.logic.clauses import (
    clause_of,
    is_depicted,
    is_lawlike,
    is_past,
    subordinator_of,
    tensed,
)

_DETERMINERS = ("det", "predet", "amod", "nummod", "advmod", "neg")


@dataclass(frozen=True, slots=True)
class NounPhrase:
    # "word" where `words` are in the table, "free_choice", or one of the file's kinds of phrase.
    kind: str
    quantifier: Quantifier
    words: tuple[Word, ...] = ()
    count: Quantity | None = None

    @property
    def is_definite(self) -> bool:
        return self.kind.startswith("definite")


def is_nominal(word: Word) -> bool:
    if word.tag.startswith("NN") or word.tag in ("PRP", "CD", "WP", "WDT"):
        return True
    return word.dep in ("nsubj", "nsubjpass", "dobj", "pobj", "attr", "dative") and word.tag != "IN"


def is_privative(modifier: Word, noun: Word) -> bool:
    """A plastic flower is no flower, though a plastic cup is a cup."""
    if modifier.lower in MODIFIERS["materials"]:
        return senses.is_a(noun.lemma, "living_thing.n.01")
    return modifier.lower in MODIFIERS["privative"]


def noun_phrase(sentence: Sentence, noun: Word) -> NounPhrase:
    parts = tuple(child for child in noun.children if child.dep == QUANTIFIER_PART)
    marks = [c for c in noun.children if c.dep in _DETERMINERS and c.i < noun.i]
    count, numerals = _count(sentence, noun)
    if not any(word.lower == "of" for word in parts):
        parts = numerals
    definite = next((c for c in noun.children if _is_definite_mark(c)), None)
    if only := tuple(mark for mark in marks if mark.lower == "only" and not definite):
        if count:
            return _of_kind("exact", (*only, *numerals), count)
        return _of_kind(
            "only_kind" if noun.tag == "NNS" and not noun.child("det") else "only", only
        )
    if count and sentence.before(numerals[0]) in MODIFIERS["exactness"]:
        return _of_kind("exact", (sentence.words[numerals[0].i - 1], *numerals), count)
    if measure := _as_measure(sentence, noun):
        return measure
    if _is_little(marks, noun) and not definite:
        return NounPhrase("word", QUANTIFIERS["few"]._replace(name="little"), (marks[0],))
    for words in _candidates(sentence, noun, marks, definite):
        name = " ".join(word.lower for word in words)
        own = (*words, definite) if definite and definite.lower == "the" else words
        if name in FREE_CHOICE:
            return NounPhrase("free_choice", QUANTIFIERS["some"], own)
        if name in QUANTIFIERS and name not in ("a", "an"):
            return NounPhrase("word", QUANTIFIERS[name], own, count)
    if definite or noun.tag in ("PRP", "NNP", "NNPS", "WP", "WDT", "DT"):
        words = (definite,) if definite and definite.dep == "det" else ()
        if noun.tag != "NNS":
            return _of_kind("definite", words, count)
        return _of_kind("bare" if is_lawlike(clause_of(noun)) else "definite_plural", words, count)
    if count:
        kind = count.monotony.value
        is_rule = tensed(clause_of(noun)).finite.tag == "MD" and _is_in_law(sentence, noun)
        if count.monotony is Monotony.PLAIN and noun.dep in SUBJECTS and is_rule:
            kind = "bare"  # "Two managers must sign" is about no particular two.
        return _of_kind(kind, parts, count)
    if noun.dep == "conj" and not noun.child("det") and is_nominal(noun.head):
        return replace(noun_phrase(sentence, noun.head), words=(), count=None)  # "no cat or dog"
    article = tuple(mark for mark in marks if mark.lower in ("a", "an"))
    kind = _indefinite_kind(sentence, noun, bool(article))
    if article and kind == "existential":
        return NounPhrase("word", QUANTIFIERS["a"], article)
    return _of_kind(kind, article)


def _of_kind(kind: str, words: tuple[Word, ...], count: Quantity | None = None) -> NounPhrase:
    name = " ".join(word.lower for word in words)
    return NounPhrase(kind, kind_of_phrase(kind, name), words, count)


def _is_definite_mark(word: Word) -> bool:
    if word.dep == "poss":
        return True
    return word.dep == "det" and word.lower.startswith("th")  # the, this, that, these, those


def _count(sentence: Sentence, noun: Word) -> tuple[Quantity | None, tuple[Word, ...]]:
    for quantity, words in sentence.shared(quantities):
        last = words[-1]
        counts_it = (
            last.head is noun and last.i < noun.i and last.dep in ("nummod", QUANTIFIER_PART)
        )
        if quantity.kind is Kind.COUNT and counts_it:
            return quantity, tuple(words)
    return None, ()


def _as_measure(sentence: Sentence, noun: Word) -> NounPhrase | None:
    """ "Under 5% of voters" and "less than $5" bound the rest of their clause, as "few" does."""
    for quantity, words in sentence.shared(quantities):
        if noun in words and noun.dep in (*SUBJECTS, "dobj") and quantity.kind is not Kind.COUNT:
            if quantity.monotony not in (Monotony.PLAIN, Monotony.LOWER):
                return _of_kind("vague", ())
            if quantity.kind is Kind.PERCENT:
                return _of_kind("share", ())
    return None


def _is_little(marks: list[Word], noun: Word) -> bool:
    """As in "little money", and not "a little money" or a caption's "little girl"."""
    opens = bool(marks) and marks[0].lower == "little"
    return opens and noun.tag == "NN" and not senses.is_animate(noun.lemma)


def _candidates(
    sentence: Sentence, noun: Word, marks: list[Word], definite: Word | None
) -> list[tuple[Word, ...]]:
    """The runs of words that may be the quantifier, the likeliest first."""
    if sentence.before(noun) in ("each", "one") and noun.lower in ("other", "another"):
        return []
    parts = tuple(child for child in noun.children if child.dep == QUANTIFIER_PART)
    # "The few who came" and "the most famous" quantify nothing.
    singles = [(m,) for m in marks if not definite or m.i < definite.i]
    if noun.child("conj"):
        singles = [words for words in singles if words[0].lower != "both"]
    with_noun = tuple(sentence.words[max(noun.i - 1, 0) : noun.i + 1])
    return [words for words in (parts, with_noun, (noun,), *singles) if words]


def _is_in_law(sentence: Sentence, noun: Word) -> bool:
    """In a condition, "users" are some users even in the present tense."""
    verb = clause_of(noun)
    if verb.dep == "advcl" and (name := subordinator_of(sentence, verb)):
        return is_lawlike(verb) and SUBORDINATORS[name].clause.implies != "oo"
    return is_lawlike(verb)


def _indefinite_kind(sentence: Sentence, noun: Word, has_article: bool) -> str:
    verb = tensed(clause_of(noun))
    if noun.dep == "attr" and not noun.head.child("expl"):
        return "predicate"
    if noun.dep not in SUBJECTS:
        # "Must report leaks" is about them all.
        in_duty = noun.dep == "dobj" and verb.finite.full in DUTIES
        names_kind = (
            noun.tag == "NNS" and (noun.dep == "pobj" or in_duty) and _is_in_law(sentence, noun)
        )
        return "bare" if names_kind else "existential"
    if is_past(verb) or is_depicted(verb) or not _is_in_law(sentence, noun):
        # "Dogs were friendly" may tell of them all.
        describes = not has_article and verb.lemma == "be" and verb.child("attr", "acomp")
        return "bare" if describes else "existential"
    modal = verb.finite.full if verb.finite.tag == "MD" else None
    person = senses.is_a(noun.lemma, "person.n.01")
    if modal in ("must", "shall", "should") or (modal in ("may", "can") and person):
        return "generic"
    is_rule = modal is None and (verb.lemma in VERB_CLASSES["rules"] or verb.child("attr"))
    return "generic" if is_rule and noun.tag == "NNS" else "bare"
