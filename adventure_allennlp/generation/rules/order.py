"""The sound rule for changes of order that keep the meaning."""

from collections.abc import Iterator

from adventure_allennlp.generation.context import COMPLETE_VERBS
from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.generation.rules.negate import main_verb
from adventure_allennlp.generation.rules.phrases import (
    Phrase,
    agreeing,
    can_follow,
    is_agent,
    statements,
    whole_phrase,
)
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.generation.rules.swapping import (
    BACK_REFERENCES,
    main_clause,
    place_after,
    swapped,
)
from adventure_allennlp.knowledge import senses
from adventure_allennlp.knowledge.english import word_class
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.language.splicing import merged
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import project
from adventure_allennlp.logic.facts import order_fact

_LONGEST_EQUATION = 20
_MUTUAL = word_class("verbs.mutual")
_MUTUAL_WITH = word_class("verbs.mutual_with")
_AIMED = word_class("verbs.aimed")
_MUTUAL_PLACES = word_class("prepositions.mutual_places")
_SETTINGS = word_class("prepositions.settings")


def _phrase(sentence: Sentence, noun: Word) -> Phrase | None:
    """The words up to a noun, if they could stand elsewhere."""
    phrase = whole_phrase(sentence, noun, noun)
    if phrase is None or sentence.after(noun) == "of" or "," in phrase.text:
        return None
    return phrase if BACK_REFERENCES.isdisjoint(phrase.text.lower().split()) else None


def _is_whole(phrase: Phrase) -> bool:
    noun = phrase.noun
    return all(c.i < noun.i or c.dep in ("punct", "cc", "conj") for c in noun.children)


def _is_plain(sentence: Sentence, verb: Word) -> bool:
    contexts = sentence.shared(Contexts)
    if verb.dep != "acl":
        return contexts.is_plain(verb)
    own = [each.operator for each in contexts.operators(verb)]
    above = *own, contexts.phrase(verb.head).quantifier.scope, *contexts.around(verb.head)
    return all(each.is_transparent for each in above)


class Reorder(Rule):
    """Swaps two conjuncts or the sides of a symmetric relation, or puts a closing phrase first."""

    name = "reorder"
    family = "order"
    example = "Acme merged with Globex."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        yield from _conjuncts(sentence)
        if (verb := sentence.shared(main_verb)) and _is_plain(sentence, verb):
            yield from _symmetric(sentence, verb)
            yield from _fronted(sentence, verb)
        yield from _equated(sentence)


def _conjuncts(sentence: Sentence) -> Iterator[Edit]:
    for second in sentence.words if "and" in sentence.vocabulary else ():
        first = second.head
        if second.dep != "conj" or first.dep == "conj" or second.child("conj"):
            continue
        if sentence.after(first) != "and":
            continue
        above = sentence.shared(Contexts).around(first)
        if project(Relation.ENTAILED, above) is None:
            continue  # The order may matter, as it does with "respectively".
        if second.i == first.i + 2 and first.tag == second.tag and first.pos in ("a", "n"):
            # "black and white", "a man and woman"; but not "young men and women".
            outside = {"cc", "conj", "det"}
            alone = not second.children and all(child.dep in outside for child in first.children)
            if alone and sentence.stands_alone(first, second) and not _runs_on(sentence, second):
                text = f"{second.text} and {sentence.phrase(first)}"
                fact = order_fact(sentence.phrase(first, second), text)
                yield from derived((first.start, second.end, text), fact, above)
            continue
        left, right = _phrase(sentence, first), _phrase(sentence, second)
        if not (left and right and _is_whole(right) and right.first.i == first.i + 2):
            continue
        if sentence.after(second) in ("in", "with", "wearing") and first.dep != "dobj":
            continue  # It may belong to the second alone, whatever the parse says.
        if {left.first.dep, right.first.dep} <= {"det", "nummod"}:
            change = merged(sentence.text, left.becomes(right.text), right.becomes(left.text))
            fact = order_fact(f"{left.text} and {right.text}", change[2])
            yield from derived(change, fact, above)


def _runs_on(sentence: Sentence, word: Word) -> bool:
    """Whether a noun may open a compound, as "carbon" does in "water and carbon monoxide"."""
    return word.pos == "n" and any(w.pos == "n" for w in sentence.words[word.i + 1 : word.i + 2])


def _symmetric(sentence: Sentence, verb: Word) -> Iterator[Edit]:
    place, noun = place_after(sentence, verb)
    if verb.lemma in _MUTUAL:
        noun = verb.child("dobj")
    elif verb.lemma in _MUTUAL_WITH and place == "with":
        noun = noun if noun and (senses.is_animate(noun.lemma) or is_agent(noun)) else None
    elif verb.lemma != "be" or place not in _MUTUAL_PLACES:
        return
    clause = sentence.shared(main_clause)
    if clause and noun and not sentence.text[noun.end :].strip(". "):
        yield from swapped(sentence, clause, noun, Relation.EQUIVALENT)


def _equated(sentence: Sentence) -> Iterator[Edit]:
    """Exchanges two names of one thing, as in "Paris is the capital of France"."""
    for found in sentence.shared(statements):
        verb, noun = found.verb, found.verb.child("attr")
        if verb.lemma != "be" or found.finite is not verb or found.subject.tag == "PRP" or not noun:
            continue
        left, right = whole_phrase(sentence, found.subject), whole_phrase(sentence, noun)
        if not (left and right) or (left.last.i, right.first.i) != (verb.i - 1, verb.i + 1):
            continue
        words = sentence.words[left.first.i : right.last.i + 1]
        if any(w.lower in BACK_REFERENCES or w.tag in (",", ":", "-LRB-") for w in words):
            continue
        described = right.first.lower == "the" and (noun.child("prep", "acl", "relcl", "amod"))
        if (
            not described
            or len(words) > _LONGEST_EQUATION
            or sentence.after(right.last) not in (".", "")
        ):
            continue
        contexts = sentence.shared(Contexts)
        if contexts.phrase(found.subject).kind == "word" or not can_follow(sentence, left.first):
            continue
        text = f"{right.text} {agreeing('be', noun, past=verb.tag == 'VBD')} {left.text}"
        fact = order_fact(sentence.phrase(left.first, right.last), text)
        yield from derived((left.first.start, right.last.end, text), fact, contexts.around(verb))


def _fronted(sentence: Sentence, verb: Word) -> Iterator[Edit]:
    if verb.lemma == "be" or verb.child("conj", "advcl", "auxpass") or "," in sentence.vocabulary:
        return
    for preposition in verb.children:
        if (
            preposition.dep != "prep"
            or preposition.lower not in _SETTINGS
            or preposition.i < verb.i
        ):
            continue
        words = preposition.subtree()
        # In "looks at a dog" and "engages in a game" the preposition belongs to the verb.
        bound = preposition.lower in ("at", "on") or verb.lemma not in COMPLETE_VERBS
        if bound and preposition.i == verb.i + 1:
            continue
        if preposition.lower == "at" and verb.lemma in _AIMED:
            continue
        if sentence.words[preposition.i - 1].tag in ("CC", "IN", "RP"):  # "while in a park"
            continue
        if words[0] is not preposition or not preposition.child("pobj"):
            continue
        if sentence.text[words[-1].end :].strip(". ") or words[-1].text == ".":
            continue
        if BACK_REFERENCES.isdisjoint(word.lower for word in words):
            rest = sentence.phrase(sentence.words[0], sentence.words[preposition.i - 1])
            text = f"{sentence.phrase(preposition, words[-1])}, {rest}"
            fact = order_fact(sentence.phrase(sentence.words[0], words[-1]), text)
            above = sentence.shared(Contexts).around(verb.head if verb.dep == "acl" else verb)
            yield from derived((sentence.words[0].start, words[-1].end, text), fact, above)
