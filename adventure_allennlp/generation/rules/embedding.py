"""Sound rules that put a clause under a verb, an adjective or an adverb."""

from collections.abc import Iterator

from adventure_allennlp.generation.context import some
from adventure_allennlp.generation.edits import Edit
from adventure_allennlp.generation.rules.negate import NEGATORS
from adventure_allennlp.generation.rules.negation import denial
from adventure_allennlp.generation.rules.phrases import (
    ACTIONS,
    NEGATIVE_POLARITY,
    QUOTING,
    Statement,
    backwards,
    filled,
    forwards,
    is_agent,
    is_asserted,
    is_idiom,
    is_provision,
    rewritten,
    sole_statement,
    statements,
)
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge import constructions
from adventure_allennlp.knowledge.operators import ADVERBS, EMBEDDERS, SUBORDINATORS
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import Sentence
from adventure_allennlp.logic.algebra import converse
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Context, Fact
from adventure_allennlp.logic.embedding import relation_to_clause

_DEEDS = ACTIONS - constructions.words("verbs.slippery")
_UNSURE, _SURE = constructions.series("hedging.unsure"), constructions.series("hedging.sure")
_WITHOUT_COMMA = constructions.words("hedging.without_comma")
_IMPLIES = {
    Relation.EQUIVALENT: "'{}' says just that what follows is so",
    Relation.ENTAILED: "'{}' says that what follows is so, and more",
    Relation.NEGATED: "'{}' says that what follows is not so",
    Relation.EXCLUSIVE: "'{}' says that what follows is not so",
    Relation.ENTAILING: "'{}' holds if what follows is so, and may hold without it",
    Relation.INDEPENDENT: "'{}' leaves open whether what follows is so",
}


def _frames(name: str, form: str) -> dict[str, Context]:
    """Each frame's operators, innermost first."""
    known = {**EMBEDDERS["n", "that"], **EMBEDDERS["a", form], **EMBEDDERS["v", form]}
    known |= {"not": ADVERBS["not"], "whether": SUBORDINATORS["whether"].clause}
    return {
        frame: tuple(known[word] for word in reversed(words))
        for frame, words in constructions.table(f"embedding.{name}").items()
    }


_PAST, _PROGRESSIVE = _frames("past", "infinitive"), _frames("progressive", "infinitive")
_WHOLE, _OPEN = _frames("whole", "that"), _frames("open", "that")


def _fact(old: str, new: str, frame: str, operators: Context, *, denied: bool) -> Fact | None:
    """With `denied`, just one of the two sentences has "not" on the clause."""
    own = relation_to_clause(operators)
    relation = relation_to_clause((ADVERBS["not"], *operators)) if denied else own
    if own not in _IMPLIES or relation not in _IMPLIES:
        return None
    if denied and relation is Relation.INDEPENDENT:
        return None
    reason = _IMPLIES[own].format(frame) + ("; 'not' turns that round" if denied else "")
    # Only "not" stands for a sentence's negation.
    relation = Relation.EXCLUSIVE if relation is Relation.NEGATED else converse(relation)
    return Fact(old, new, relation, reason)


class Embed(Rule):
    """Puts a deed under "managed to", "failed to", "was forced to" and their like."""

    name = "embed"
    family = "embedding"
    example = "The tenant paid the rent."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for found in sentence.shared(statements):
            verb = found.verb
            if verb.lemma not in _DEEDS or verb.child("ccomp", "auxpass") or is_idiom(verb):
                continue
            if is_agent(found.subject) and is_asserted(sentence, verb):
                yield from _embedded(sentence, found)


def _embedded(sentence: Sentence, found: Statement) -> Iterator[Edit]:
    subject, verb, finite = found.subject, found.verb, found.finite
    denied = finite.lower == "did" and sentence.after(finite) in NEGATORS
    if verb.i - finite.i != (2 if denied else finite is not verb) or found.is_denied != denied:
        return
    past = denied or (finite is verb and verb.tag == "VBD")
    if not past and not (verb.tag == "VBG" and finite.lower in ("is", "are")):
        return
    if sentence.words[finite.i - 1].pos == "r" or not sentence.stands_alone(finite, verb):
        return
    if any(c.dep == "conj" and not c.child("nsubj") for c in verb.children):
        return
    if denied and not NEGATIVE_POLARITY.isdisjoint(sentence.vocabulary):
        return
    frames = _PAST if past else _PROGRESSIVE
    above = sentence.shared(Contexts).in_clause(verb, finite.i)
    for frame in some(list(frames), 5, sentence):
        words = filled(frame, subject, past=past)
        text = f"{words} {verb.lemma}"
        fact = _fact(sentence.phrase(finite, verb), text, words, frames[frame], denied=denied)
        if fact is None:
            continue
        edits = rewritten(sentence, fact, above, (finite.start, verb.end, text))
        if denied and fact.relation is Relation.EQUIVALENT:
            continue  # To a reader, "did not manage to" adds that one tried.
        # And "was able to pay" says that one paid.
        # "Had not planned to" hints that one did, and "did not fail to" reads badly in a chain.
        hints = fact.relation is not Relation.EXCLUSIVE and "not" in frame
        yield from forwards(edits) if hints or fact.relation is Relation.ENTAILED else edits


class Wrap(Rule):
    """Puts the sentence, or its denial, under "It is true that", "Few people know that" or such."""

    name = "wrap"
    family = "embedding"
    example = "The bridge is closed."
    wraps = True
    composes = False

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        found = sentence.shared(sole_statement)
        if found is None or found.verb.child("ccomp"):
            return
        if found.subject.lower in ("i", "you", "it", "that"):
            return
        first = sentence.words[0]
        above, opening = sentence.shared(Contexts).around(found.verb), sentence.phrase(first)
        denied = sentence.shared(denial)
        if found.is_denied or denied is None or denied.relation is not Relation.NEGATED:
            return  # Each frame must come with and without "not", or it would tell the label.
        for frame in some(list(_WHOLE), 3, sentence):
            change = first.start, first.end, f"{frame} {opening}"
            if fact := _fact("", frame, frame, _WHOLE[frame], denied=False):
                yield from rewritten(sentence, fact, above, change)
            fact = _fact("", f"{frame} ... not", frame, _WHOLE[frame], denied=True)
            if fact:
                yield from rewritten(sentence, fact, above, change, denied[:3])
        for frame in some(list(_OPEN), 1, sentence) if found.finite.tag != "MD" else ():
            change = first.start, first.end, f"{frame} {opening}"
            if fact := _fact("", frame, frame, _OPEN[frame], denied=False):
                yield from backwards(rewritten(sentence, fact, above, change))


class Hedge(Rule):
    """Opens the sentence with "Perhaps", which gives it up, or with "Clearly", which does not."""

    name = "hedge"
    family = "modals"
    example = "The bridge is closed."
    wraps = True
    composes = False

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        found = sentence.shared(sole_statement)
        if found is None or _is_hedged(sentence, found):
            return
        first, above = sentence.words[0], sentence.shared(Contexts).around(found.verb)
        for adverb in (*some(_UNSURE, 1, sentence), *some(_SURE, 1, sentence)):
            comma = "" if adverb in _WITHOUT_COMMA else ","
            change = first.start, first.end, f"{adverb}{comma} {sentence.phrase(first)}"
            if fact := _fact("", adverb, adverb, (ADVERBS[adverb],), denied=False):
                # Readers differ on whether what is so is "perhaps" so, or "clearly" so.
                yield from backwards(rewritten(sentence, fact, above, change))


def _is_hedged(sentence: Sentence, found: Statement) -> bool:
    """Whether it is unsure already, or is no matter of doubt, as a duty or one's own mind is."""
    if found.finite.tag == "MD" and found.finite.full != "will":
        return True
    if (
        found.subject.lower in ("i", "you")
        or found.verb.lemma in QUOTING
        or found.verb.child("ccomp")
    ):
        return True
    return is_provision(sentence, found) or any(
        word.lower in ADVERBS and word.lower not in NEGATORS for word in sentence.words
    )
