"""The sound rule for the active and the passive."""

from collections.abc import Iterator

from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.generation.rules.phrases import (
    NEGATIVE_POLARITY,
    Phrase,
    Statement,
    agreeing,
    is_agent,
    is_idiom,
    is_party,
    statements,
    whole_phrase,
)
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.generation.rules.swapping import BACK_REFERENCES, TWO_WAY, alike, is_one_way
from adventure_allennlp.knowledge import constructions
from adventure_allennlp.knowledge.english import word_class
from adventure_allennlp.knowledge.operators import SUBORDINATORS
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.grammar import inflect
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Fact
from adventure_allennlp.logic.facts import PASSIVE_REASON, swap_fact

PASSIVE_VERBS = (
    word_class("verbs.one_way") | word_class("verbs.passive") | constructions.words("verbs.passive")
)
_LONGEST_SUBJECT = 14


class Passive(Rule):
    """Turns a clause passive, or active; and does so with the roles reversed."""

    name = "passive"
    family = "order"
    example = "Acme has acquired Globex."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for found in sentence.shared(statements):
            verb = found.verb
            if (verb.lemma not in PASSIVE_VERBS and verb.lemma not in TWO_WAY) or is_idiom(verb):
                continue
            if any(c.dep == "advcl" and not c.child("nsubj", "nsubjpass") for c in verb.children):
                continue  # "to save money" would lose its subject.
            if verb.child("ccomp", "prt", "xcomp", "dative", "oprd", "npadvmod"):
                continue
            if not any(c.dep == "conj" and not c.child("nsubj") for c in verb.children):
                yield from _voices(sentence, found)


def _voices(sentence: Sentence, found: Statement) -> Iterator[Edit]:
    verb, contexts = found.verb, sentence.shared(Contexts)
    by = verb.child("agent")
    noun = by.child("pobj") if by else verb.child("dobj")
    subject, other = whole_phrase(sentence, found.subject), whole_phrase(sentence, noun)
    if not (subject and other) or bool(by) != bool(verb.child("auxpass")):
        return
    if other.first.i != verb.i + (2 if by else 1) or subject.last.i + 1 != found.finite.i:
        return
    if not _can_move(sentence, subject, other) or not sentence.stands_alone(found.finite):
        return
    own = [each.operator for each in contexts.operators(verb) if each.place >= subject.noun.i]
    above = contexts.in_clause(verb, subject.noun.i)
    span = subject.first.start, other.last.end
    old = sentence.phrase(subject.first, other.last)

    def voiced(first: Phrase, second: Phrase) -> str | None:
        words = _verb_words(sentence, found, first.noun, passive=not by)
        return words and f"{first.as_subject} {words} {second.as_object}"

    # In "pushes a child in a stroller", the stroller would change hands.
    if sentence.after(other.last) not in ("in", "with") and (text := voiced(other, subject)):
        yield from derived(
            (*span, text), Fact(old, text, Relation.EQUIVALENT, PASSIVE_REASON), above
        )
    if not alike(subject.noun, other.noun) or subject.noun.lemma == other.noun.lemma:
        return
    patient = subject if by else other
    if is_one_way(verb, patient.noun) and all(each.is_transparent for each in own):
        relation = Relation.EXCLUSIVE
    elif verb.lemma in TWO_WAY and is_party(subject.noun) and is_party(other.noun):
        relation = Relation.INDEPENDENT
    else:
        return
    if text := voiced(subject, other):
        fact = swap_fact(subject.text, verb.lemma, other.text, relation)._replace(old=old, new=text)
        yield from derived((*span, text), fact, above)


def _can_move(sentence: Sentence, subject: Phrase, other: Phrase) -> bool:
    """Whether the two keep their meaning, and read well, in each other's place."""
    contexts = sentence.shared(Contexts)
    if other.last.i - other.first.i >= _LONGEST_SUBJECT or "," in subject.text + other.text:
        return False
    if subject.noun.tag == "PRP" and subject.noun.lower not in ("he", "she", "they"):
        return False
    if other.noun.tag == "PRP" and not is_agent(other.noun):
        return False
    following = sentence.words[other.last.i + 1 : other.last.i + 2]
    if any(
        word.tag not in (".", "IN", "RB", ":", ",", "WRB") or word.lower in ("of", "by")
        for word in following
    ):
        return False
    if following and following[0].tag == "IN" and other.last is not other.noun:
        return False
    if following and following[0].tag == "," and not _opens_clause(sentence, following[0]):
        return False
    if subject.first.lower == "that" or subject.text.isupper() or other.text.isupper():
        return False
    rest = sentence.words[other.first.i : other.noun.head.subtree()[-1].i + 1]
    if any(w.lower in BACK_REFERENCES | NEGATIVE_POLARITY for w in rest if w is not other.noun):
        return False
    phrases = [contexts.phrase(each.noun) for each in (subject, other)]
    scoped = [p for p in phrases if p.kind in ("word", "free_choice", "upper", "exact", "only")]
    scoped = [p for p in scoped if p.quantifier.name != "a"]
    if scoped and not any(phrase.is_definite for phrase in phrases):
        return False  # "Every guest ate a cake" is not "A cake was eaten by every guest".
    denied = subject.noun.head.child("neg") is not None
    return not denied or all(phrase.is_definite for phrase in phrases)


def _opens_clause(sentence: Sentence, comma: Word) -> bool:
    """Else a list or an apposition may go on."""
    return sentence.after(comma) in SUBORDINATORS or sentence.after(comma) == "but"


def _verb_words(
    sentence: Sentence, found: Statement, subject: Word, *, passive: bool
) -> str | None:
    """The verb and its auxiliaries in the other voice, agreeing with a new subject."""
    verb, finite = found.verb, found.finite
    between = sentence.words[finite.i : verb.i]
    if any(word.dep not in ("aux", "auxpass", "neg") for word in between):
        return None
    words = [word.full for word in between]
    past = finite.tag == "VBD"
    if passive:
        form = {"VB": "be", "VBG": "being", "VBN": "been"}.get(verb.tag)
        if not between or finite.lemma == "do":
            words = [agreeing("be", subject, past=past), *words[1:]]
        elif form is None or (form == "been" and finite.lemma == "be"):
            return None
        else:
            words.append(form)
        words += [inflect(verb.lemma, "VBN"), "by"]
    elif between[-1].lemma != "be" and between[-1].lower not in ("being", "been"):
        return None
    elif len(between) == 1:
        return agreeing(verb.lemma, subject, past=past)
    else:
        tag = {"be": "VB", "being": "VBG", "been": "VBN"}.get(words[-1])
        if tag is None:
            return None
        words[-1] = inflect(verb.lemma, tag)
    if between and finite.tag != "MD" and finite.lemma != "do":
        words[0] = agreeing(finite.lemma, subject, past=past)
    return " ".join(words).replace("can not", "cannot")
