"""Sound rules for quantifiers over things and times, and for "only"."""

from collections.abc import Iterator

from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.generation.rules.negation import denial
from adventure_allennlp.generation.rules.passive import PASSIVE_VERBS
from adventure_allennlp.generation.rules.phrases import (
    ACTIONS,
    NEGATIVE_POLARITY,
    NEGATORS,
    STATES,
    Statement,
    can_follow,
    forwards,
    is_agent,
    is_asserted,
    is_idiom,
    statements,
    whole_phrase,
    without_rivals,
)
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge import constructions
from adventure_allennlp.knowledge.operators import QUANTIFIERS
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.grouping import quantities
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.language.splicing import Change, merged
from adventure_allennlp.logic.clauses import clause_of, is_lawlike
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Context, Derivation, Fact, chained, derive
from adventure_allennlp.logic.quantifiers import quantifier_relation

_MOVES = constructions.table("quantifier_moves")
_BEFORE_OF = constructions.mapping("quantifiers.before_of")
_NEED_PLURAL = constructions.words("quantifiers.need_plural")
_SUBJECT_ONLY = constructions.words("quantifiers.subject_only")
_VAGUE = constructions.words("quantifiers.vague_adjectives")
_EXCLUSIVES = constructions.words("quantifiers.exclusives")
_FOCUSING = constructions.words("quantifiers.focusing")
_FREQUENCIES = constructions.mapping("frequency.adverbs")
_FREQUENCY_MOVES = constructions.table("frequency_moves")
_HOLDING = constructions.words("verbs.holding")
_ONLY_REASON = "'only' adds that nothing else does so"


def _changed(change: Change, written: str, old: str, new: str, above: Context) -> Iterator[Edit]:
    """`old` and `new` are the quantifiers that the words stand for."""
    relation = quantifier_relation(QUANTIFIERS[old], QUANTIFIERS[new])
    if relation is Relation.NEGATED:  # Only "not" stands for a sentence's negation.
        relation = Relation.EXCLUSIVE
    if relation and relation is not Relation.INDEPENDENT:
        yield from derived(change, Fact(written, change[2], relation), without_rivals(above))


class Quantifier(Rule):
    """Puts another quantifier: all, most, some, few or no; always, often or never."""

    name = "quantifier"
    family = "quantifiers"
    example = "Most tenants paid the fee."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for found in sentence.shared(statements):
            if not found.verb.child("neg"):
                yield from _determiners(sentence, found.subject)
                target = found.verb.child("dobj")
                if target and found.verb.lemma not in STATES - _HOLDING - {"have"}:
                    yield from _determiners(sentence, target)
                yield from _bare_subject(sentence, found)
            yield from _frequencies(sentence, found)


def _determiners(sentence: Sentence, noun: Word) -> Iterator[Edit]:
    contexts = sentence.shared(Contexts)
    phrase = contexts.phrase(noun)
    if phrase.kind != "word" or phrase.count or noun.child("conj"):
        return
    name = phrase.quantifier.name
    old = name.removesuffix(" of").replace("none", "no")
    own = sorted(phrase.words, key=lambda word: word.i)[: len(name.split())]
    if old not in _MOVES or own[0] is not noun.subtree()[0] or not sentence.stands_alone(own[0]):
        return
    if not phrase.quantifier.pronoun and (noun in own or not noun.tag.startswith(("NN", "PRP"))):
        return
    following = sentence.words[own[-1].i + 1 : own[-1].i + 2]
    partitive = name != old or any(word.tag in ("DT", "PRP$") for word in following)
    singular = old in ("every", "each") or phrase.quantifier.pronoun
    if noun.tag == "NN" and not singular and old not in ("most", "all"):
        return  # "no idea", "some guy"
    others = {word.lower for word in noun.head.subtree() if word not in own}
    if old.startswith("no") and not others.isdisjoint(NEGATIVE_POLARITY | NEGATORS):
        return
    for new in _MOVES[old]:
        if new in _NEED_PLURAL and noun.tag != "NNS":
            continue
        if (new in _SUBJECT_ONLY and noun.dep == "dobj") or (partitive and "every" in new):
            continue
        if old == "both" and not partitive:
            continue
        text = f"{_BEFORE_OF.get(new, new)} of" if partitive else new
        yield from _changed(
            (own[0].start, own[-1].end, text), name, old, new, contexts.around(noun)
        )


def _bare_subject(sentence: Sentence, found: Statement) -> Iterator[Edit]:
    """What is said of a kind holds of some of it."""
    noun, contexts = found.subject, sentence.shared(Contexts)
    if noun.tag != "NNS" or noun.child("det", "poss", "nummod", "conj", "quantmod", "advmod"):
        return
    phrase = whole_phrase(sentence, noun)
    if phrase is None or found.is_denied or phrase.first.lower in _VAGUE:
        return
    if contexts.phrase(noun).kind not in ("bare", "generic") or found.verb.child("conj", "advmod"):
        return
    if (
        found.finite.tag != "VBP"
        or found.verb.child("oprd")
        or not can_follow(sentence, phrase.first)
    ):
        return
    word = phrase.first
    for new in ("some", "no"):
        change = word.start, word.end, f"{new} {sentence.phrase(word)}"
        edits = _changed(change, sentence.phrase(word), "most", new, contexts.around(noun))
        yield from forwards(edits) if new == "some" else edits


def _frequencies(sentence: Sentence, found: Statement) -> Iterator[Edit]:
    verb = found.verb
    for word in verb.children:
        if word.lower not in _FREQUENCIES or word.children or word.i < found.subject.i:
            continue
        others = {each.lower for each in verb.subtree() if each is not word}
        if not others.isdisjoint(NEGATORS | NEGATIVE_POLARITY) or verb.child("conj"):
            continue
        beside = word.i in (verb.i - 1, found.finite.i + 1) and word.i <= verb.i + (
            verb.lemma == "be"
        )
        if not beside or "," in (sentence.before(word), sentence.after(word)):
            continue
        above = sentence.shared(Contexts).in_clause(verb, word.i)
        for new in _FREQUENCY_MOVES[word.lower]:
            names = _FREQUENCIES[word.lower], _FREQUENCIES[new]
            yield from _changed((word.start, word.end, new), word.lower, *names, above)


class Only(Rule):
    """Adds "only", which says more, or drops it."""

    name = "only"
    family = "quantifiers"
    example = "The manager signed the contract."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        if not _EXCLUSIVES.isdisjoint(sentence.vocabulary):
            yield from _dropped(sentence)
        for found in sentence.shared(statements):
            near = (word for child in found.verb.children for word in (child, *child.children))
            if not found.is_denied and not any(word.lower in _FOCUSING for word in near):
                yield from _added(sentence, found)


def _added(sentence: Sentence, found: Statement) -> Iterator[Edit]:
    verb, contexts = found.verb, sentence.shared(Contexts)
    if any(word.lower in NEGATORS for word in verb.subtree()):
        return
    if is_idiom(verb) or verb.child("ccomp") or not is_asserted(sentence, verb):
        return
    subject, target = found.subject, verb.child("dobj")
    nouns = []
    acts = is_agent(subject) and verb.lemma in ACTIONS and subject.tag != "PRP"
    of_kind = subject.pos == "n" and is_lawlike(verb) and verb.lemma != "be"
    indefinite = contexts.phrase(subject).quantifier.name in ("a", "an")
    if (acts or of_kind) and not indefinite and not verb.child("oprd", "conj", "auxpass"):
        nouns.append(subject)
    if (
        target
        and target.tag != "PRP"
        and not verb.child("conj")
        and verb.lemma in PASSIVE_VERBS | _HOLDING
    ):
        nouns.append(target)
    for noun in nouns:
        phrase, kind = whole_phrase(sentence, noun), contexts.phrase(noun)
        if phrase is None or kind.count or kind.kind in ("word", "free_choice"):
            continue
        if phrase.first.lower in _VAGUE or (noun is target and noun.child("conj")):
            continue
        word = phrase.first
        if not can_follow(sentence, word):
            continue
        change = word.start, word.end, f"only {sentence.phrase(word)}"
        fact = Fact("", "only", Relation.ENTAILING, _ONLY_REASON)
        for edit in derived(change, fact, contexts.in_clause(verb, subject.i)):
            yield edit
            if noun is subject:
                yield from _denied_too(sentence, found, change)


def _denied_too(sentence: Sentence, found: Statement, change: Change) -> Iterator[Edit]:
    """So that "only" does not always mean neutral."""
    denied = sentence.shared(denial)
    if denied is None or not found.finite.start <= denied.start <= found.verb.start:
        return
    only = Fact("", "only", Relation.ENTAILING, _ONLY_REASON)
    added = derive(only, sentence.shared(Contexts).in_clause(found.verb, found.subject.i))
    if both := added and chained([Derivation(denied.relation, denied.steps), added]):
        yield Edit(*merged(sentence.text, change, denied[:3]), both.relation, steps=both.steps)


def _dropped(sentence: Sentence) -> Iterator[Edit]:
    for word in sentence.words[:-1]:
        if word.lower not in _EXCLUSIVES or word.dep != "advmod" or word.children:
            continue
        following, verb = sentence.words[word.i + 1], clause_of(word)
        if following.tag in ("CD", "CC", ",", ".") or following.lower in ("a", "an", "if", "when"):
            continue
        if any(following in words for _, words in sentence.shared(quantities)):
            continue
        if sentence.before(word) in ("the", "if", "and", "or") or verb.lemma == "be":
            continue
        if any(each.lower in NEGATORS for each in verb.subtree() if each.i < word.i):
            continue
        if verb.child("nsubj", "nsubjpass") and (word.i or following.tag != "IN"):
            fact = Fact(word.lower, "", Relation.ENTAILED, _ONLY_REASON)
            change = word.start, following.end, following.text
            edits = derived(change, fact, sentence.shared(Contexts).around(verb))
            # "And for no other purpose" says it again.
            repeated = any(each.lower in NEGATORS for each in verb.subtree())
            yield from forwards(edits) if repeated else edits
