"""The sound rule for modals of duty, permission, ability and chance."""

from collections.abc import Iterator
from typing import NamedTuple

from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.generation.rules.phrases import (
    ACTIONS,
    LEGAL_CUES,
    NEGATIVE_POLARITY,
    NEGATORS,
    STATES,
    agreeing,
    filled,
    forwards,
    is_agent,
    is_asserted,
    is_deed,
    is_party,
    one_of,
    rewritten,
    statements,
)
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge import constructions
from adventure_allennlp.knowledge.operators import MODALS
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.grammar import inflect
from adventure_allennlp.language.sentence import FINITE, Sentence, Word
from adventure_allennlp.logic.clauses import is_lawlike
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Context, Fact
from adventure_allennlp.logic.embedding import relation_to_clause
from adventure_allennlp.logic.quantifiers import modal_relation
from adventure_allennlp.logic.scope import conjuncts

_READINGS = {
    sense: constructions.mapping(f"modal_readings.{sense}")
    for sense in constructions.table("modal_readings")
}
_READINGS["passive_duty"] = _READINGS["duty"]
_PHRASINGS = {sense: constructions.table(f"modals.{sense}") for sense in _READINGS}
_MOVES = constructions.table("modal_moves")
_JUDGEMENTS = constructions.table("judgements")
_UNDERTAKINGS = constructions.words("verbs.undertakings")
_NECESSITIES = constructions.words("verbs.necessities")
_CONDITIONAL = constructions.words("extracting.conditional")
_LASTING = constructions.words("verbs.lasting")
_EXCLUSIVES = constructions.words("quantifiers.exclusives")
_FOCUSING = constructions.words("quantifiers.focusing")


class _Modal(NamedTuple):
    word: Word
    last: Word  # Its "not" or "to", or itself.
    name: str
    subject: Word
    verb: Word

    @property
    def clause(self) -> Word:
        return self.word.head if self.word.dep == "aux" else self.word


def _modal(sentence: Sentence, word: Word) -> _Modal | None:
    verb = word.head
    subject = verb.child("nsubj", "nsubjpass")
    if subject is None and verb.dep == "conj":
        subject = verb.head.child("nsubj", "nsubjpass")
    if subject is None or subject.i > word.i or subject.tag.startswith("W") or verb.i <= word.i:
        return None
    following = sentence.words[word.i + 1]
    last = following if following.full == "not" else word
    if last is sentence.words[-1]:
        return None
    if not sentence.stands_alone(word, last) or sentence.after(last) in ("and", "or", "not"):
        return None
    if sentence.after(last) == "," and sentence.after(sentence.words[last.i + 1]) in ("and", "nor"):
        return None  # "shall not, and shall cause its staff not to,"
    if sentence.words[last.i + 1].tag == "WRB":
        return None  # "shall when asked return it"
    return _Modal(word, last, word.full if last is word else f"{word.full} not", subject, verb)


def _undertaking(sentence: Sentence, word: Word) -> _Modal | None:
    """Reads "agrees to" as "shall", and "agrees not to" as "shall not"."""
    subject, verb = word.child("nsubj"), word.child("xcomp")
    if not (subject and verb and is_agent(subject)) or sentence.words[word.i - 1].pos == "r":
        return None
    between = sentence.words[word.i + 1 : verb.finite.i + 1]
    name = {("to",): "shall", ("not", "to"): "shall not"}.get(tuple(w.lower for w in between))
    if name is None or word.child("conj") or LEGAL_CUES.isdisjoint(sentence.vocabulary):
        return None
    return _Modal(word, between[-1], name, subject, verb) if verb.lemma not in STATES else None


def _necessity(sentence: Sentence, word: Word) -> _Modal | None:
    """Reads "has to" and "needs to" as "must"."""
    subject, verb = word.child("nsubj"), word.child("xcomp")
    if not (subject and verb) or sentence.after(word) != "to" or word.child("conj", "aux", "neg"):
        return None
    if sentence.words[word.i - 1] not in subject.subtree() or verb.child("conj"):
        return None
    return _Modal(word, sentence.words[word.i + 1], "must", subject, verb)


def _sense(sentence: Sentence, modal: _Modal) -> str | None:
    """Which kind of modal this is, where the words round it leave no doubt."""
    verb, word = modal.verb, modal.name.removesuffix(" not")
    legal = not LEGAL_CUES.isdisjoint(sentence.vocabulary)
    if any(child.dep == "aux" and child.full == "have" for child in verb.children):
        return None if legal else "chance"
    passive = verb.child("auxpass") is not None
    acts = is_agent(modal.subject) and not passive and verb.lemma not in STATES
    if word == "should":
        return "advice"
    if word == "can":
        able = acts and verb.lemma in ACTIONS and not legal
        return "ability" if able else None if acts else "potential"
    if word == "shall" and modal.subject.lower in ("i", "we") and len(sentence.words) < 20:
        return None  # Likely a plain future.
    gives_leave = word == "may" and modal.subject.child("det") and is_party(modal.subject)
    binds = legal or gives_leave or word in ("must", "need")
    if binds and acts and verb.tag != "VBG" and (verb.lemma in ACTIONS or word != "will"):
        return "duty"
    if binds and passive and verb.lemma in ACTIONS:
        return "passive_duty"
    if word in ("shall", "will"):
        return "provision" if legal or word == "shall" else "future"
    return None if acts or (legal and verb.lemma not in STATES) else "chance"


class Modal(Rule):
    """Puts another modal: must, may, need not, must not, shall or can."""

    name = "modal"
    family = "modals"
    example = "The Buyer must pay the Seller."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for word in sentence.words[:-1]:
            modal = None
            if word.dep == "aux" and (word.tag == "MD" or word.lower == "need"):
                modal = _modal(sentence, word)
            elif word.tag in ("VBZ", "VBP") and word.lemma in _UNDERTAKINGS:
                modal = _undertaking(sentence, word)
            elif word.tag in ("VBZ", "VBP") and word.lemma in _NECESSITIES:
                modal = _necessity(sentence, word)
            if modal and (modal.last is sentence.words[-1] or _is_under_denial(modal)):
                continue
            sense = modal and _sense(sentence, modal)
            if modal and sense and modal.name in _READINGS[sense]:
                yield from _other_modals(sentence, modal, sense)
                if sense in ("duty", "passive_duty", "provision"):
                    yield from _done(sentence, modal)
        yield from _potential(sentence)
        yield from _judged(sentence)


def _is_under_denial(modal: _Modal) -> bool:
    """With "neither party", "shall" forbids and "is required to" does not. With "if" it is idle."""
    words = (*modal.subject.subtree(), *modal.clause.children)
    return any(
        w.i < modal.word.i and (w.lower in NEGATORS or w.lower in _CONDITIONAL) for w in words
    )


def _above(sentence: Sentence, modal: _Modal) -> Context:
    """The clause's own conditions and limits restrict the modal, and so are not above it."""
    contexts = sentence.shared(Contexts)
    over = [
        each.operator
        for each in contexts.operators(modal.clause)
        if each.place < modal.word.i and not any(_restricts(word, modal) for word in each.words)
    ]
    return (*reversed(over), *contexts.around(modal.clause))


def _restricts(word: Word, modal: _Modal) -> bool:
    return word.dep == "advcl" or (word.i > modal.last.i and word.lower not in NEGATORS)


def _other_modals(sentence: Sentence, modal: _Modal, sense: str) -> Iterator[Edit]:
    verb, old = modal.verb, _READINGS[sense][modal.name]
    above, written = _above(sentence, modal), sentence.phrase(modal.word, modal.last)
    later = {word.lower for word in verb.subtree() if word.i > modal.last.i}
    following = sentence.words[modal.last.i + 1]
    for new in _MOVES[old] if all(each.is_upward for each in above) else [old]:
        options = [each for each in _PHRASINGS[sense].get(new, ()) if each != written.lower()]
        if any(each.child("aux") for each in conjuncts(verb)[1:]) and modal.word is modal.clause:
            options = [each for each in options if each.endswith(" to")]  # "and to return"
        relation = modal_relation(old, new)
        if relation is None:
            continue
        if following.lower in _EXCLUSIVES and new == "need not":
            options = [each for each in options if each.endswith(" to")]
        elif new != old and (following.lower in _FOCUSING or sentence.after(following) == "no"):
            continue  # "must not only use" means something else, and so does "may in no event".
        if new != old and verb.child("neg") not in (None, *sentence.words[: modal.last.i + 1]):
            continue
        if new == "must not" != old and not (
            _EXCLUSIVES.isdisjoint(later) and _can_be_banned(modal)
        ):
            continue
        if (
            (old, new) == ("must not", "must")
            and sense != "provision"
            and not later.isdisjoint(NEGATIVE_POLARITY)
        ):
            continue
        if not options or ((old, new) == ("may", "must") and not _can_be_needed(modal, sense)):
            continue
        if relation is Relation.NEGATED:  # Only "not" stands for a sentence's negation.
            relation = Relation.EXCLUSIVE
        text = filled(one_of(options, sentence), modal.subject)
        edits = derived(
            (modal.word.start, modal.last.end, text), Fact(written, text, relation), above
        )
        # Nor need whoever must do a thing have agreed to.
        agreed = modal.word is modal.clause and relation is Relation.EQUIVALENT
        yield from forwards(edits) if agreed or relation is Relation.ENTAILING else edits


def _can_be_needed(modal: _Modal, sense: str) -> bool:
    """Not "the damage must get worse", nor "it must be found nearby"."""
    verb = modal.verb
    if sense == "potential":
        return verb.child("auxpass") is not None and verb.lemma in ACTIONS
    stressed = any(c.pos == "r" and c.i == modal.word.i - 1 for c in verb.children)
    return sense != "chance" or not stressed


def _can_be_banned(modal: _Modal) -> bool:
    adverb = any(word.pos == "r" and word.i < modal.verb.i for word in modal.verb.children)
    return not adverb and modal.verb.lemma != "ensure"


def _done(sentence: Sentence, modal: _Modal) -> Iterator[Edit]:
    """What must or may be done need not have been done."""
    verb, above = modal.verb, _above(sentence, modal)
    if verb.lemma in _LASTING or not all(each.is_upward for each in above):
        return
    conditions = (c for c in modal.clause.children if c.dep == "advcl" and c.finite.tag in FINITE)
    if any(conditions) or modal.clause.dep not in ("ROOT", "conj", "ccomp"):
        return
    if be := verb.child("auxpass"):
        verbs = [be]
        if any(each.tag == "VB" and each.finite is each for each in conjuncts(verb)):
            return
    else:
        verbs = [each for each in conjuncts(verb) if each is verb or each.finite.tag != "MD"]
    between = sentence.words[modal.last.i + 1 : verbs[0].i]
    if any(word.pos != "r" for word in between) or any(each.tag != "VB" for each in verbs):
        return
    if any(each.child("aux", "neg") for each in verbs[1:]):
        return
    denied = modal.name.endswith("not")
    adverb = "never" if denied else "always" if verb.lemma in STATES else "already"
    text = f"{agreeing('have', modal.subject)} {adverb}"
    if relation := relation_to_clause((MODALS["must"],)):
        written = sentence.phrase(modal.word, modal.last)
        fact = Fact(written, text, relation, f"'{written}' does not say what has been done")
        done = [(each.start, each.end, inflect(each.lower, "VBN")) for each in verbs]
        edits = rewritten(sentence, fact, above, (modal.word.start, modal.last.end, text), *done)
        # To a reader, what a term has never included it shall not include.
        yield from forwards(edits) if verb.lemma in STATES else edits


def _potential(sentence: Sentence) -> Iterator[Edit]:
    """What happens as a rule can happen."""
    for found in sentence.shared(statements):
        verb, finite = found.verb, found.finite
        simple = finite is verb or (finite.dep == "auxpass" and finite.i == verb.i - 1)
        if not simple or finite.tag not in ("VBZ", "VBP") or found.subject.pos != "n":
            continue
        if verb.lemma in STATES or found.is_denied or verb.child("conj", "ccomp", "oprd"):
            continue
        if is_agent(found.subject) or not is_lawlike(verb) or not sentence.stands_alone(finite):
            continue
        if any(word.lower in _EXCLUSIVES | NEGATORS for word in verb.subtree()):
            continue
        if sentence.words[finite.i - 1].pos == "r" or verb.child("advcl"):
            continue
        above = sentence.shared(Contexts).in_clause(verb, finite.i)
        for modal, new in (("can", "can"), ("can not", "cannot")):
            text = f"{new} {finite.lemma}"
            # What does happen is, like what must, within what can.
            if relation := modal_relation("must", modal):
                fact = Fact(finite.lower, text, relation, "what does happen can happen")
                edits = derived((finite.start, finite.end, text), fact, above)
                yield from forwards(edits) if modal == "can" else edits


def _judged(sentence: Sentence) -> Iterator[Edit]:
    """That a thing was done, or was not, does not say whether it had to be."""
    for found in sentence.shared(statements)[:1]:
        verb, finite = found.verb, found.finite
        denied = finite.lower == "did" and sentence.after(finite) in ("not", "n't")
        if finite.tag != "VBD" or verb.i - finite.i != 2 * denied or found.is_denied != denied:
            continue
        if not (is_deed(found) and is_asserted(sentence, verb)) or verb.child("conj"):
            continue
        if sentence.words[finite.i - 1].pos == "r" or not sentence.stands_alone(finite, verb):
            continue
        if not sentence.vocabulary.isdisjoint(NEGATIVE_POLARITY | _EXCLUSIVES):
            continue
        if not sentence.shared(Contexts).is_plain(verb) and not denied:
            continue
        old = sentence.phrase(finite, verb)
        above = sentence.shared(Contexts).in_clause(verb, finite.i)
        for template in _JUDGEMENTS["undone" if denied else "done"]:
            words = filled(template, found.subject, past=True)
            text = f"{words} {inflect(verb.lemma, 'VBN') if words.endswith('have') else verb.lemma}"
            if relation := relation_to_clause((MODALS["should"],)):
                fact = Fact(old, text, relation, f"'{old}' does not say what was right or needed")
                # "Should not have paid" hints that one did.
                yield from forwards(derived((finite.start, verb.end, text), fact, above))
