"""Sound rules that change the order of words. Some keep the meaning, and some do not."""

from collections.abc import Iterator
from typing import NamedTuple

from adventure_allennlp.generation.context import COMPLETE_VERBS, YOUNG_PEOPLE
from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.generation.rules.negate import main_verb
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge import senses
from adventure_allennlp.knowledge.english import word_class
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.grammar import inflect
from adventure_allennlp.language.grouping import QUANTIFIER_PART
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.language.splicing import Change, merged
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Fact, project
from adventure_allennlp.logic.facts import PASSIVE_REASON, order_fact, swap_fact

_ONE_WAY = word_class("verbs.one_way")
_ONE_WAY_WITH_CHARGES = word_class("verbs.one_way_with_charges")
_MUTUAL = word_class("verbs.mutual")
_MUTUAL_WITH = word_class("verbs.mutual_with")
_PASSIVE = _ONE_WAY | word_class("verbs.passive")
_POSTURES = word_class("verbs.postures")
_AIMED = word_class("verbs.aimed")
_ABOVE_OR_BELOW = word_class("prepositions.above_or_below")
_MUTUAL_PLACES = word_class("prepositions.mutual_places")
_SETTINGS = word_class("prepositions.settings")
_BACK_REFERENCES = word_class("pronouns.back_references")
_PRESENT = {"be": ("is", "are"), "have": ("has", "have")}


class _Phrase(NamedTuple):
    """A noun with the words that go with it: "the red box"."""

    first: Word
    noun: Word
    last: Word
    text: str

    @property
    def plural(self) -> bool:
        return self.noun.tag == "NNS"

    def becomes(self, other: "_Phrase") -> Change:
        return self.first.start, self.last.end, other.text


def _phrase(sentence: Sentence, noun: Word | None, last: Word | None = None) -> _Phrase | None:
    """The phrase round `noun`, up to `last` or the noun itself, if it could stand elsewhere."""
    if noun is None or noun.pos != "n" or sentence.after(noun) == "of":
        return None
    last = last or noun
    words = [word for word in noun.subtree() if word.i <= last.i]
    if last.i < noun.i or len(words) != last.i - words[0].i + 1:
        return None
    if any(word.lower in _BACK_REFERENCES or word.text == "," for word in words):
        return None
    if not sentence.stands_alone(words[0], last):
        return None
    return _Phrase(words[0], noun, last, sentence.phrase(words[0], last))


def _argument(sentence: Sentence, noun: Word | None, last: Word | None = None) -> _Phrase | None:
    """A phrase that can be a subject or an object."""
    if (
        noun is None
        or noun.child("conj", QUANTIFIER_PART)
        or not (noun.tag == "NNS" or noun.child("det"))
    ):
        return None
    return _phrase(sentence, noun, last)


def _is_plain(sentence: Sentence, verb: Word) -> bool:
    contexts = sentence.shared(Contexts)
    if verb.dep != "acl":
        return contexts.is_plain(verb)
    own = [each.operator for each in contexts.operators(verb)]
    above = *own, contexts.phrase(verb.head).quantifier.scope, *contexts.around(verb.head)
    return all(each.is_transparent for each in above)


def _rearranged(sentence: Sentence, verb: Word, fact: Fact, *changes: Change) -> Iterator[Edit]:
    """A change to a whole plain clause."""
    top = verb.head if verb.dep == "acl" else verb
    return derived(merged(sentence.text, *changes), fact, sentence.shared(Contexts).around(top))


def _clause(sentence: Sentence) -> tuple[_Phrase, Word] | None:
    """The whole subject, and the verb, of a plain active sentence that is one clause."""
    verb = sentence.shared(main_verb)
    if verb is None or not _is_plain(sentence, verb):
        return None
    if verb.child("advcl", "auxpass", "ccomp", "conj", "prt", "xcomp"):
        return None
    finite = verb.child("aux") or verb
    if not _BACK_REFERENCES.isdisjoint(sentence.vocabulary) or not sentence.stands_alone(finite):
        return None
    noun = verb.head if verb.dep == "acl" else verb.child("nsubj")
    subject = _argument(sentence, noun, sentence.words[finite.i - 1])
    return subject and (subject, verb)


def _agreeing(finite: Word, plural: bool) -> str:
    if finite.lower in ("was", "were"):
        return "were" if plural else "was"
    if finite.tag not in ("VBZ", "VBP"):
        return finite.text
    return _PRESENT.get(finite.lemma, (inflect(finite.lemma, "VBZ"), finite.lemma))[plural]


def _swapped(sentence: Sentence, noun: Word | None, relation: Relation) -> Iterator[Edit]:
    """Exchange the subject and the phrase round `noun`, and make the verb agree."""
    clause, other = sentence.shared(_clause), _argument(sentence, noun)
    if clause is None or other is None:
        return
    subject, verb = clause
    finite = verb.child("aux") or verb
    if other.first.i <= verb.i or other.noun.child("acl", "relcl", "appos"):
        return
    if _content(subject) == _content(other):
        return
    changes = [subject.becomes(other), other.becomes(subject)]
    if subject.plural != other.plural:
        changes.append((finite.start, finite.end, _agreeing(finite, other.plural)))
    link = sentence.phrase(verb, sentence.words[other.first.i - 1])
    fact = swap_fact(subject.text, link, other.text, relation)
    yield from _rearranged(sentence, verb, fact, *changes)


def _content(phrase: _Phrase) -> list[str]:
    return [word for word in phrase.text.lower().split() if word not in ("a", "an", "the")]


def _alike(noun: Word, other: Word) -> bool:
    """Whether two things could change places. Nonsense would give the label away."""
    if senses.is_animate(noun.lemma) or senses.is_animate(other.lemma):
        return senses.is_animate(noun.lemma) and senses.is_animate(other.lemma)
    return all(senses.is_a(word.lemma, "artifact.n.01") for word in (noun, other))


def _is_whole(phrase: _Phrase) -> bool:
    return all(
        c.i < phrase.noun.i or c.dep in ("punct", "cc", "conj") for c in phrase.noun.children
    )


def _place(sentence: Sentence, verb: Word) -> tuple[str, Word | None]:
    """The preposition right after a verb, which may be several words, and its object."""
    words = sentence.words[verb.i + 1 : verb.i + 4]
    for length in range(len(words), 0, -1):
        text = " ".join(word.lower for word in words[:length])
        if length == 1 or text in _ABOVE_OR_BELOW or text in _MUTUAL_PLACES:
            return text, words[length - 1].child("pobj")
    return "", None


class Swap(Rule):
    """Swaps subject and object, where both ways cannot hold: SOSWAP (Nie et al. 2019)."""

    name = "swap"

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        verb = sentence.shared(main_verb)
        noun = verb and verb.child("dobj")
        if verb and noun and _is_one_way(verb, noun):
            yield from _swapped(sentence, noun, Relation.EXCLUSIVE)


def _is_one_way(verb: Word, target: Word) -> bool:
    held = target.lemma in YOUNG_PEOPLE or senses.is_a(target.lemma, "animal.n.01")
    return verb.lemma in _ONE_WAY or (verb.lemma in _ONE_WAY_WITH_CHARGES and held)


class SwapPreposition(Rule):
    """Swaps the two sides of a preposition such as "on" or "behind"."""

    name = "swap_preposition"

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        verb = sentence.shared(main_verb)
        if verb is None or verb.lemma not in _POSTURES:
            return
        place, noun = _place(sentence, verb)
        clause = sentence.shared(_clause)
        if clause is None or noun is None:
            return
        stacked = place in _ABOVE_OR_BELOW or (place == "in" and verb.lemma == "be")
        # Not "in front of", which holds both ways for two who face each other.
        if place == "behind" or (stacked and _alike(clause[0].noun, noun)):
            yield from _swapped(sentence, noun, Relation.EXCLUSIVE)


class Reorder(Rule):
    """Swaps two conjuncts or the sides of a symmetric relation, or puts a closing phrase first."""

    name = "reorder"

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        yield from _conjuncts(sentence)
        if (verb := sentence.shared(main_verb)) and _is_plain(sentence, verb):
            yield from _symmetric(sentence, verb)
            yield from _fronted(sentence, verb)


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
            change = merged(sentence.text, left.becomes(right), right.becomes(left))
            fact = order_fact(f"{left.text} and {right.text}", change[2])
            yield from derived(change, fact, above)


def _runs_on(sentence: Sentence, word: Word) -> bool:
    """Whether a noun may open a compound, as "carbon" does in "water and carbon monoxide"."""
    return word.pos == "n" and any(w.pos == "n" for w in sentence.words[word.i + 1 : word.i + 2])


def _symmetric(sentence: Sentence, verb: Word) -> Iterator[Edit]:
    place, noun = _place(sentence, verb)
    if verb.lemma in _MUTUAL:
        noun = verb.child("dobj")
    elif verb.lemma in _MUTUAL_WITH and place == "with":
        noun = noun if noun and senses.is_animate(noun.lemma) else None
    elif verb.lemma != "be" or place not in _MUTUAL_PLACES:
        return
    if noun and not sentence.text[noun.end :].strip(". "):
        yield from _swapped(sentence, noun, Relation.EQUIVALENT)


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
        if _BACK_REFERENCES.isdisjoint(word.lower for word in words):
            rest = sentence.phrase(sentence.words[0], sentence.words[preposition.i - 1])
            text = f"{sentence.phrase(preposition, words[-1])}, {rest}"
            fact = order_fact(sentence.phrase(sentence.words[0], words[-1]), text)
            yield from _rearranged(
                sentence, verb, fact, (sentence.words[0].start, words[-1].end, text)
            )


class Passive(Rule):
    """Turns a clause passive; and, for a one-way verb, passive with the roles reversed."""

    name = "passive"

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        clause = sentence.shared(_clause)
        if clause is None or clause[1].lemma not in _PASSIVE or clause[1].dep == "acl":
            return
        subject, verb = clause
        target = _argument(sentence, verb.child("dobj"))
        if target is None or not _is_whole(target) or target.first.i != verb.i + 1:
            return
        between = sentence.words[subject.last.i + 1 : verb.i]
        finite = verb.child("aux") or verb
        if verb.tag == "VBG" and finite.lemma == "be" and between == [finite]:
            being = "being "
        elif verb.tag in ("VBZ", "VBP", "VBD") and not between:
            being = ""
        else:
            return

        def passive(patient: _Phrase, agent: _Phrase, relation: Relation) -> Iterator[Edit]:
            be = (("was", "were") if finite.tag == "VBD" else _PRESENT["be"])[patient.plural]
            text = f"{patient.text} {be} {being}{inflect(verb.lemma, 'VBN')} by {agent.text}"
            fact = Fact(sentence.phrase(subject.first, target.noun), text, relation, PASSIVE_REASON)
            if relation is Relation.EXCLUSIVE:
                fact = swap_fact(subject.text, verb.lower, target.text, relation)._replace(new=text)
            return _rearranged(sentence, verb, fact, (subject.first.start, target.noun.end, text))

        # In "pushes a child in a stroller", the stroller would change hands.
        if sentence.after(target.noun) not in ("in", "with"):
            yield from passive(target, subject, Relation.EQUIVALENT)
        reversible = _is_one_way(verb, target.noun) and _alike(subject.noun, target.noun)
        if reversible and _content(subject) != _content(target):
            yield from passive(subject, target, Relation.EXCLUSIVE)
