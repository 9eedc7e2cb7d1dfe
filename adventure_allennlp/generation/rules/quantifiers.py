"""Sound rules for quantifiers over things and times, and for "only"."""

from collections.abc import Iterator

from adventure_allennlp.generation.context import LIGHT_NOUNS, is_visible
from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.generation.rules.passive import PASSIVE_VERBS
from adventure_allennlp.generation.rules.phrases import (
    ACTIONS,
    NEGATIVE_POLARITY,
    NEGATORS,
    QUOTING,
    STATES,
    Phrase,
    Statement,
    agreeing,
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
from adventure_allennlp.knowledge import constructions, senses
from adventure_allennlp.knowledge.operators import QUANTIFIERS
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.grouping import quantities
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.language.splicing import Change
from adventure_allennlp.logic.clauses import clause_of, is_depicted, is_lawlike
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Context, Fact
from adventure_allennlp.logic.quantifiers import quantifier_relation

_MOVES = constructions.table("quantifier_moves")
_BEFORE_OF = constructions.mapping("quantifiers.before_of")
_NEED_PLURAL = constructions.words("quantifiers.need_plural")
_SUBJECT_ONLY = constructions.words("quantifiers.subject_only")
_VAGUE = constructions.words("quantifiers.vague_adjectives")
_EXCLUSIVES = constructions.words("quantifiers.exclusives")
_FOCUSING = constructions.words("quantifiers.focusing")
_OBLIGING = constructions.words("quantifiers.obliging")
_DENYING = constructions.words("quantifiers.denying")
_HARDLY_MORE = constructions.words("quantifiers.hardly_more")
_FREQUENCIES = constructions.mapping("frequency.adverbs")
_FREQUENCY_MOVES = constructions.table("frequency_moves")
_HOLDING = constructions.words("verbs.holding")
_ONLY_REASON = "'only' adds that nothing else does so"
_ALONE = {
    "the only": "'the only' adds that nothing else is so",
    "not the only": "'not the only' adds that something else is so too",
}
_UNSHARED = _FOCUSING | NEGATORS | constructions.words("quantifiers.unshared")
_CONFINING = constructions.words("quantifiers.confining")
_LONGEST = 30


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
    # "No visitors must come" reads two ways, and "no streams, the Tay and the Dee" in none.
    bound = noun.dep != "dobj" and noun.head.finite.full in _OBLIGING
    named = "," in sentence.text[noun.end :] and noun.dep == "dobj"
    for new in _MOVES[old]:
        if (bound or named or noun.child("appos")) and new in _DENYING:
            continue
        if new in _NEED_PLURAL and noun.tag != "NNS":
            continue
        if (new in _SUBJECT_ONLY and noun.dep == "dobj") or (partitive and "every" in new):
            continue
        if old == "both" and not partitive:
            continue
        text = f"{_BEFORE_OF.get(new, new)} of" if partitive else new
        change = own[0].start, own[-1].end, text
        edits = _changed(change, name, old, new, contexts.around(noun))
        # To a reader, "some" already says "a few" or "several".
        yield from forwards(edits) if new == "some" and old in _HARDLY_MORE else edits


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
    if sentence.before(word) == "or":
        return  # "main or branching paths"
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
                yield from _not_alone(sentence, found)
                yield from _only_there(sentence, found)


def _added(sentence: Sentence, found: Statement) -> Iterator[Edit]:
    verb, contexts = found.verb, sentence.shared(Contexts)
    if any(word.lower in NEGATORS or word.lower == "other" for word in verb.subtree()):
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
        and not target.child("poss")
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
        yield from derived(change, fact, contexts.in_clause(verb, subject.i))


def _only_there(sentence: Sentence, found: Statement) -> Iterator[Edit]:
    """What happens in some place or by some means may happen in others too."""
    verb = found.verb
    if found.finite.tag not in ("VBZ", "VBP") or not is_lawlike(verb) or verb.lemma in STATES:
        return
    if verb.child("conj", "advmod", "dobj") or not sentence.vocabulary.isdisjoint(NEGATORS):
        return
    word = next((c for c in verb.children if c.i == verb.i + 1 and c.lower in _CONFINING), None)
    noun = word and word.child("pobj")
    if not (word and noun) or noun.lemma in LIGHT_NOUNS - {"time"} or noun.child("nummod"):
        return
    contexts = sentence.shared(Contexts)
    if contexts.phrase(noun).quantifier.name in ("a", "an") or contexts.phrase(noun).kind != "word":
        fact = Fact("", "only", Relation.ENTAILING, _ONLY_REASON)
        change = word.start, word.end, f"only {word.text}"
        yield from derived(change, fact, contexts.in_clause(verb, word.i))


def _not_alone(sentence: Sentence, found: Statement) -> Iterator[Edit]:
    """Whoever is the only one to do a thing does it, and so does whoever is not the only one."""
    subject, verb, finite = found.subject, found.verb, found.finite
    phrase, contexts = whole_phrase(sentence, subject), sentence.shared(Contexts)
    if phrase is None or phrase.last.i + 1 != finite.i or not sentence.stands_alone(finite):
        return
    kind = contexts.phrase(subject)
    if kind.count or kind.kind in ("word", "free_choice") or phrase.first.lower in _VAGUE:
        return
    if verb.dep != "ROOT" or verb.child("conj", "ccomp", "advcl") or verb.lemma in QUOTING:
        return
    if len(sentence.words) > _LONGEST or not sentence.vocabulary.isdisjoint(_UNSHARED):
        return
    if (subject.tag == "PRP" and not is_agent(subject)) or is_depicted(verb) or is_idiom(verb):
        return
    if not is_asserted(sentence, verb) or finite.tag == "MD" or subject.lower in ("i", "you"):
        return
    above = contexts.in_clause(verb, subject.i)
    for words, reason in _ALONE.items():
        if change := _among_others(sentence, found, phrase, words):
            yield from derived(change, Fact("", words, Relation.ENTAILING, reason), above)


def _among_others(
    sentence: Sentence, found: Statement, subject: Phrase, words: str
) -> Change | None:
    verb, last = found.verb, subject.last
    if role := verb.child("attr"):
        if role.i < verb.i:
            return None
        article = sentence.words[verb.i + 1]
        counted = article.lower in ("a", "an") and article.head is role and verb is found.finite
        if not counted or role.lemma in LIGHT_NOUNS or senses.is_a(role.lemma, "group.n.01"):
            return None
        # A definition names all that there is of its kind.
        defines = found.subject.pos == "n" and (
            role.child("relcl", "acl", "prep") or subject.first.lower in ("a", "an")
        )
        graded = any(word.pos == "r" for word in sentence.words[article.i : role.i])
        return (
            None if defines or graded or verb.lemma != "be" else (article.start, article.end, words)
        )
    if verb.lemma in STATES - _HOLDING - {"have"} or not verb.child("dobj", "prep", "agent"):
        return None
    is_being = is_agent(subject.noun) or senses.is_animate(subject.noun.lemma)
    if not (is_being or is_visible(subject.noun)) or subject.noun.child("conj"):
        return None
    if found.finite.tag == ("VBZ" if subject.plural else "VBP"):
        return None
    if subject.noun.tag == "NNP" and found.finite.tag != "VBD":
        return None  # It may name a person or a thing.
    be = agreeing("be", subject.noun, past=found.finite.tag == "VBD")
    noun = ("one" if is_being else "thing") + "s" * subject.plural
    return last.end, last.end, f" {be} {words} {noun} that"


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
            # "And for no other purpose" says it again, and "rarely" is "only rarely".
            repeated = any(each.lower in NEGATORS for each in verb.subtree())
            yield from forwards(edits) if repeated or following.pos == "r" else edits
