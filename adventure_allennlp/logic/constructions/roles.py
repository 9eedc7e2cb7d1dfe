"""Who does what to whom, alike for the passive, a relative clause and a list."""

from collections.abc import Iterable

from adventure_allennlp.knowledge import data, senses
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import FINITE, Word
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Fact
from adventure_allennlp.logic.scope import conjuncts, verb_operators

RELATIVES = data.words("english.parsing.relative_pronouns")
SUBJECT_FORMS = data.mapping("english.pronouns.subject_forms")
PARTIES = data.words("constructions.classes.parties")
# How a clause may hang from the verb whose subject it shares.
TAKEN = ("xcomp", "ccomp", "advcl", "conj", "pcomp")


def is_passive(verb: Word) -> bool:
    return bool(verb.child("auxpass", "nsubjpass", "agent")) or (verb.tag, verb.dep) == (
        "VBN",
        "acl",
    )


def voice_fact(old: str, new: str) -> Fact:
    return Fact(old, new, Relation.EQUIVALENT, "the active and the passive say the same")


def keeps_scope(contexts: Contexts, verb: Word, nouns: Iterable[Word]) -> bool:
    """Whether these may change places: "Every guest ate a cake" is not "A cake was eaten by..."."""
    phrases = [contexts.phrase(noun) for noun in nouns]
    scoped = [p for p in phrases if not p.quantifier.scope.is_transparent and p.kind != "bare"]
    if len(scoped) + any(verb_operators(contexts.sentence, verb)) > 1:
        return False
    indefinite = sum(not phrase.is_definite for phrase in phrases)
    if verb.child("neg") and phrases[1:]:
        return not indefinite
    return indefinite < 2 or not any(phrase.words for phrase in scoped)


def antecedent(word: Word) -> Word:
    return word.head.head if word.lower in RELATIVES and word.head.dep == "relcl" else word


def subject_of(verb: Word) -> Word | None:
    """As the verb's own voice has it, whether the clause names it or not."""
    if subject := verb.child("nsubj", "nsubjpass"):
        return antecedent(subject)
    return verb.head if verb.dep in ("acl", "relcl") else controller(verb)


def controller(verb: Word) -> Word | None:
    """The noun that is understood as the subject of a verb which has none."""
    while verb.head is not verb:
        takes_object = verb.dep in ("xcomp", "pcomp") and (verb.finite.tag not in FINITE)
        verb = verb.head if verb.dep != "pcomp" else verb.head.head
        target = verb.child("dobj")
        if takes_object and target and target.lower not in RELATIVES:
            return target if verb.lemma != "promise" and not is_passive(verb) else None
        if subject := verb.child("nsubj", "nsubjpass"):
            return None if subject.lower in (*RELATIVES, "it") else subject
        if verb.dep not in (*TAKEN, "acomp"):
            return None
    return None


def members(word: Word) -> list[Word]:
    """Those in a list, and the men in "a group of men", but not the judge in "a friend of"."""
    found, of = conjuncts(word), word.child("prep")
    if of and of.lower == "of" and (noun := of.child("pobj")) and not senses.is_animate(word.lemma):
        found += conjuncts(noun)
    return found


def is_party(noun: Word) -> bool:
    """A name, or a role that is written like one: "Acme", "the Buyer"."""
    if not noun.text[0].isupper() or noun.lower in data.words("constructions.classes.defined"):
        return False
    if noun.lemma in PARTIES and (noun.i > 0 or noun.tag == "NNP"):
        return True
    is_name = noun.tag == "NNP" and not noun.child("det", "poss")
    return is_name and not senses.is_a(noun.lower, "matter.n.03")


def is_agent(noun: Word) -> bool:
    """Whether it names who can act on purpose."""
    if noun.tag == "PRP":
        return SUBJECT_FORMS.get(noun.lower, noun.lower) in ("i", "you", "he", "she", "we", "they")
    return singular(noun) in PARTIES or is_party(noun) or senses.is_a(singular(noun), "person.n.01")


def singular(word: Word) -> str:
    return word.lower.removesuffix("s") if word.tag == "NNPS" else word.lemma
