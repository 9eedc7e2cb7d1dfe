"""What kind of statement a clause makes: a scene, a story, or a law."""

from adventure_allennlp.knowledge import data, senses
from adventure_allennlp.knowledge.operators import DUTIES, SUBORDINATORS, VERB_CLASSES
from adventure_allennlp.knowledge.wordnet import senses_of
from adventure_allennlp.language.grammar import inflect
from adventure_allennlp.language.grouping import quantities
from adventure_allennlp.language.sentence import FINITE, SUBJECTS, Sentence, Word

CLAUSES = ("ROOT", "acl", "advcl", "ccomp", "csubj", "csubjpass", "pcomp", "relcl", "xcomp")

_SCENE_VERBS = frozenset().union(
    *(data.words(f"english.verbs.{name}") for name in ("complete", "postures", "scenic"))
)
_PARTIES = data.words("constructions.classes.parties")
_TERMS = data.words("constructions.classes.terms")
_RECURRING = data.words("constructions.classes.recurring")
_UNSPECIFIC = data.words("constructions.classes.unspecific")
_BINDING = {*DUTIES, "should", "ought", "need"}
_SOMEONE = ("i", "he", "she")
_STATES = ("verb.cognition", "verb.emotion", "verb.stative")
_LONGEST_SUBORDINATOR = max(len(word.split()) for word in SUBORDINATORS)


def heads_clause(word: Word) -> bool:
    return word.dep in CLAUSES or word.head is word or (word.dep == "conj" and is_verb(word))


def is_verb(word: Word) -> bool:
    return word.pos == "v" or word.tag == "MD"


def clause_of(word: Word) -> Word:
    """The head of the smallest clause that holds a word."""
    while not heads_clause(word):
        word = word.head
    return word


def tensed(verb: Word) -> Word:
    """The verb whose tense this one shares: itself, or one that it hangs from."""
    while verb.finite.tag not in FINITE and verb.head is not verb and verb.dep != "acl":
        verb = clause_of(verb.head)
    return verb


def is_past(verb: Word) -> bool:
    verb = tensed(verb)
    finite = verb.finite
    return finite.tag in ("VBD", "VBN") or (finite is not verb and finite.lemma == "have")


def is_depicted(verb: Word) -> bool:
    """Whether the clause shows something going on, as a caption does."""
    verb = tensed(verb)
    if verb.finite.tag == "MD":
        return False
    if verb.tag == "VBG" or verb.finite.tag not in FINITE:
        return verb.finite.tag != "VBN" or verb.dep == "acl"
    subject = verb.child(*SUBJECTS)
    if subject is None and verb.dep in ("conj", "relcl"):
        return is_depicted(clause_of(verb.head))
    if (
        subject is None
        or is_past(verb)
        or verb.child("attr")
        or verb.lemma in VERB_CLASSES["rules"]
    ):
        return verb.child("expl") is not None and not is_past(verb)
    if subject.tag == "PRP":
        return verb.lemma in _SCENE_VERBS
    determiner = subject.child("det", "nummod", "poss")
    if determiner is None:
        return senses.is_a(subject.lemma, "person.n.01") and verb.lemma in _SCENE_VERBS - {"be"}
    indefinite = determiner.lower in ("a", "an") or determiner.dep == "nummod"
    if verb.lemma == "be":
        return indefinite and not senses.is_a(subject.lemma, "matter.n.03")
    acts = verb.lemma in _SCENE_VERBS or (indefinite and verb_kind(verb.lemma) not in _STATES)
    return acts and senses.is_animate(subject.lemma)


def is_lawlike(verb: Word) -> bool:
    """Whether the clause may tell what always happens, or must."""
    return not (is_past(verb) or is_depicted(verb))


def is_general(sentence: Sentence, verb: Word) -> bool:
    """Whether the clause may hold only at the times and in the cases that it names."""
    verb = tensed(verb)
    subject = verb.child(*SUBJECTS)
    is_habit = subject and subject.lower in _SOMEONE and verb.finite.full not in DUTIES
    return (is_lawlike(verb) and not is_habit) or is_rule(sentence, verb)


def is_rule(sentence: Sentence, verb: Word) -> bool:
    """Whether the clause may lay down terms: a permission, a duty, an instruction or a policy.

    Any may, unless its grammar shows a story, a scene, or a statement about someone in particular.
    """
    verb = tensed(verb)
    subject, finite = verb.child(*SUBJECTS, "expl") if is_verb(verb) else verb, verb.finite
    if subject is None or (verb.dep == "relcl" and subject.tag[0] == "W"):
        is_shared = verb.dep in ("conj", "relcl", "acl")
        return is_rule(sentence, clause_of(verb.head)) if is_shared else finite.tag in ("VB", "VBP")
    is_bare = subject.pos == "n" and not subject.child("det", "poss", "nummod", "quantmod")
    is_kind = is_bare and subject.tag == "NNS"
    if (is_kind or (is_bare and subject is verb)) and _may_have_lost_verb(sentence, verb):
        return True
    if finite.tag in FINITE and is_past(verb):
        return False
    is_someone = subject.lower in _SOMEONE
    is_name = subject.tag not in ("PRP", "NNS") and not subject.child("det", "poss")
    is_able = finite.full == "can" and (is_someone or (is_name and not is_bare))
    has_to = verb.lemma in ("have", "need") and sentence.after(verb) == "to"
    if subject.lower == "you" or has_to or (finite.full in _BINDING and not is_able):
        return True
    if (
        is_someone
        or (verb.tag == "VBG" and finite.tag != "MD")
        or (subject is verb and not is_bare)
    ):
        return False
    is_party = subject.lower == "we" or subject.lemma in _PARTIES
    has_term = verb.lemma in VERB_CLASSES["laying_down"] or any(
        word.lemma in _TERMS and word.pos != "v" for word in sentence.words
    )
    if is_lawlike(verb):
        is_open = (is_bare and senses.is_common_word(subject.lower)) or _is_any(subject)
        return is_party or has_term or is_kind or (is_open and not verb.child("attr"))
    # A caption may be in the simple present too, but it tells of one time.
    if has_term and (is_kind or is_party or not senses.is_animate(subject.lemma)):
        return True
    if verb.dep == "advcl":
        return is_rule(sentence, clause_of(verb.head))
    recurs = not _RECURRING.isdisjoint(sentence.vocabulary)
    if subject.dep == "expl":
        return recurs
    has_figure = any(each.bound or each.unit for each, _ in sentence.shared(quantities))
    is_picked_out = recurs or has_figure or subject.child("relcl") is not None
    return finite.tag in FINITE and (is_kind or (is_picked_out and _is_any(subject)))


def _is_any(subject: Word) -> bool:
    """Whether it may stand for whatever fits it, as "a child", "every child" and "those" may."""
    names = {subject.lower, *(c.lower for c in subject.children if c.i < subject.i)}
    # "Three strikes end the game" is a rule, and "312 students study law" a count.
    is_few = any(c.dep == "nummod" and c.text.isalpha() for c in subject.children)
    return (is_few and not subject.child("det", "poss")) or not _UNSPECIFIC.isdisjoint(names)


def _may_have_lost_verb(sentence: Sentence, verb: Word) -> bool:
    """The parser takes "Items returned unopened qualify" for a story, or for a caption."""
    if any(each.bound for each, _ in sentence.shared(quantities)):
        return True
    if not is_verb(verb):
        return verb.tag == "NNS" and not any(word.tag == "VBG" for word in sentence.words)
    is_participle = verb.finite is verb and verb.lower == inflect(verb.lemma, "VBN")
    # Its true verb is then left over, or is taken for a noun with no article.
    later = [word for word in verb.children if word.i > verb.i]
    return is_participle and any(
        w.tag in ("VB", "VBP", "NN") and not w.child("det", "poss", "aux", *SUBJECTS) for w in later
    )


def subordinator_of(sentence: Sentence, verb: Word) -> str | None:
    """The words that open an adverbial clause, if the table has them."""
    openers = [c for c in verb.children if c.dep in ("mark", "advmod", "aux") and c.i < verb.i]
    for opener in openers:
        if opener.dep == "advmod" and opener.tag != "WRB" and opener.lower != "once":
            continue
        if (name := f"{opener.lower} {sentence.after(opener)}") in SUBORDINATORS:
            return name
        for length in range(_LONGEST_SUBORDINATOR, 0, -1):
            words = sentence.words[max(opener.i + 1 - length, 0) : opener.i + 1]
            if (name := " ".join(word.lower for word in words)) in SUBORDINATORS:
                if sentence.before(words[0]) in ("only", "as", "except"):
                    return None
                is_story = is_past(verb) or not is_lawlike(clause_of(verb.head))
                return (is_story and SUBORDINATORS[name].in_stories) or name
    return None


def verb_kind(verb: str) -> str | None:
    """WordNet's file for a verb's commonest sense, such as "verb.emotion"."""
    return next((sense.lexname for sense in senses_of(verb, "v")), None)
