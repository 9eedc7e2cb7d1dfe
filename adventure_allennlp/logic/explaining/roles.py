"""A hypothesis that has only the premise's words, but in other roles."""

from adventure_allennlp.knowledge import senses
from adventure_allennlp.knowledge.english import word_class
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.repair import is_well_formed
from adventure_allennlp.language.sentence import AUXILIARIES, FINITE, SUBJECTS, Sentence, Word
from adventure_allennlp.logic.clauses import is_verb
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Derivation, Fact, derive
from adventure_allennlp.logic.explaining.views import View, controller
from adventure_allennlp.logic.noun_phrases import is_nominal
from adventure_allennlp.logic.scope import conjuncts

_MUTUAL = word_class("verbs.mutual")
_MUTUAL_WITH = word_class("verbs.mutual_with")
_MAX_WORDS = 20


def wrong_role(premise: Sentence, hypothesis: View) -> Derivation | None:
    """Why the hypothesis does not follow, if it gives a verb the wrong subject or object."""
    verb = hypothesis.top
    source = _same_verb(premise, hypothesis)
    if source is None or may_omit_verb(premise) or not _is_plain_to_read(premise, source, verb):
        return None
    whole = View(premise, source, premise.shared(Contexts))
    subject, target = (hypothesis.argument(verb, role) for role in ("subject", "object"))
    reason = (subject and _wrong_subject(whole, subject, target is not None)) or (
        target and _wrong_object(whole, target)
    )
    if not reason:
        return None
    texts = premise.text, hypothesis.sentence.text
    return derive(Fact(*texts, Relation.INDEPENDENT, f"in the premise, {reason}"), ())


def _same_verb(premise: Sentence, hypothesis: View) -> Word | None:
    """The premise's one use of the hypothesis's verb, if the hypothesis brings no new word."""
    verb, lemmas = hypothesis.top, [word.lemma for word in premise.words]
    if not is_verb(verb) or verb.lemma == "be" or not hypothesis.contexts.is_plain(verb):
        return None
    content = [
        w for w in hypothesis.words if (w.pos or w.tag[:2] == "NN") and w.dep not in AUXILIARIES
    ]
    if lemmas.count(verb.lemma) != 1 or any(word.lemma not in lemmas for word in content):
        return None
    source = premise.words[lemmas.index(verb.lemma)]
    is_mutual = source.lemma in _MUTUAL or (source.lemma in _MUTUAL_WITH and verb.child("prep"))
    return source if is_verb(source) and not is_mutual else None


def _wrong_subject(premise: View, claimed: Word, has_object: bool) -> str | None:
    verb = premise.top
    actual = premise.argument(verb, "subject") or (controller(verb) if verb.dep == "conj" else None)
    if not is_nominal(claimed) or claimed.tag == "PRP":
        return None
    patient = premise.argument(verb, "object")
    is_patient = patient is not None and patient.lemma == claimed.lemma
    # What was broken broke, and whoever was sat with sat too.
    if (is_patient and not has_object) or any(child.lower == "with" for child in verb.children):
        return None
    if actual and not _may_be(actual, claimed.lemma):
        return f"the subject of '{verb.lemma}' is '{actual.text}', not '{claimed.text}'"
    return (
        f"'{claimed.text}' is the object of '{verb.lemma}'" if is_patient and not actual else None
    )


def _wrong_object(premise: View, claimed: Word) -> str | None:
    verb = premise.top
    actual, clause = premise.argument(verb, "object"), verb.child("ccomp")
    if not is_nominal(claimed) or claimed.tag == "PRP":
        return None
    if actual is None and clause and clause.finite.tag in FINITE:
        return f"'{verb.lemma}' takes a clause, and '{claimed.text}' is not its object"
    # Whoever eats pizza with olives eats olives.
    if (
        actual
        and not _may_be(actual, claimed.lemma)
        and all(w.lemma != claimed.lemma for w in actual.subtree())
    ):
        return f"the object of '{verb.lemma}' is '{actual.text}', not '{claimed.text}'"
    return None


def _is_plain_to_read(premise: Sentence, source: Word, verb: Word) -> bool:
    """Whether the parse can be trusted on who does what, as a long sentence's cannot."""
    if len(premise.words) > _MAX_WORDS or not is_well_formed(premise):
        return False
    if any(word.dep in ("appos", "dep", "parataxis") or word.text == "(" for word in premise.words):
        return False
    subject = verb.child(*SUBJECTS)
    is_tensed = source.finite.tag in FINITE or (source.dep == "acl" and source.tag == "VBN")
    return is_tensed and subject is not None and not subject.child("conj")


def may_omit_verb(sentence: Sentence) -> bool:
    """As in "so did Jo", "and Jo by train" and "more than Jo"."""
    for word in sentence.words:
        stands_in = (
            word.lemma in ("do", "have") or word.tag == "MD"
        ) and word.dep not in AUXILIARIES
        after_comma = word.dep == "cc" and sentence.before(word) == ","
        if word.lower == "than" or (stands_in and not word.child("dobj")) or word.lower == "so":
            return True
        if after_comma and not any(is_verb(later) for later in sentence.words[word.i :]):
            return True
    return False


def _may_be(actual: Word, lemma: str) -> bool:
    """Whether a phrase may stand for the noun: as a pronoun, a list, or "a group of"."""
    if actual.tag in ("PRP", "DT", "WDT", "WP", "CD") or actual.head.lemma == "be":
        return True
    named = conjuncts(actual)
    named += [
        child for word in named for child in word.children if child.dep in ("appos", "compound")
    ]
    for word in list(named):
        if (of := word.child("prep")) and of.lower == "of" and not senses.is_animate(word.lemma):
            named += of.subtree()
    return any(word.lemma == lemma for word in named)
