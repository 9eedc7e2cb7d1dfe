"""Sound rules that change the order of words. Some keep the meaning, and some do not."""

from collections.abc import Iterator
from typing import NamedTuple

from adventure_allennlp.generation.context import COMPLETE_VERBS, YOUNG_PEOPLE
from adventure_allennlp.generation.polarity import is_plain
from adventure_allennlp.generation.rules.negate import main_verb
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge import senses
from adventure_allennlp.knowledge.everyday import word_set
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.edits import Change, Edit, combine
from adventure_allennlp.language.grammar import inflect
from adventure_allennlp.language.sentence import Sentence, Word

# What one does to another while the other does not do it back. Watching, say, can go both ways.
_ONE_WAY = word_set("""
    arrest bathe bite buy carry catch chase clean cook cut drag drink drive eat examine feed fix
    follow groom herd interview kick lead lift paint pet pull push read repair rescue ride sell
    serve tackle teach throw tow train wash
""")
_MUTUAL = word_set("marry meet resemble")
_MUTUAL_WITH = word_set("argue chat collide compete converse dance fight play speak talk wrestle")
_PASSIVE = _ONE_WAY | word_set("""
    build climb cross decorate fill help hit hold hug kiss make open operate photograph play
    prepare use watch
""")
_POSTURES = word_set("be kneel lay lie rest sit sleep stand")
_ABOVE_OR_BELOW = word_set("above atop below beneath inside on on_top_of under underneath")
_MUTUAL_PLACES = word_set("beside close_to near next_to opposite")
_SETTINGS = word_set("at during in inside near on outside under")
_AIMED = word_set("aim bark gaze glance grin laugh look point shout smile stare throw wave yell")
_BACK_REFERENCES = word_set("""
    another each he her herself him himself his it its itself one other she their them themselves
    they
""")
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
    if noun is None or noun.child("conj") or not (noun.tag == "NNS" or noun.child("det")):
        return None
    return _phrase(sentence, noun, last)


def _clause(sentence: Sentence) -> tuple[_Phrase, Word] | None:
    """The whole subject, and the verb, of a plain active sentence that is one clause."""
    verb = sentence.shared(main_verb)
    if verb is None or not sentence.shared(is_plain):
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
    yield combine(sentence, relation, *changes)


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
    return verb.lemma in _ONE_WAY or (verb.lemma in ("hold", "walk") and held)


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
        if not sentence.shared(is_plain):
            return
        yield from _conjuncts(sentence)
        if verb := sentence.shared(main_verb):
            yield from _symmetric(sentence, verb)
            yield from _fronted(sentence, verb)


def _conjuncts(sentence: Sentence) -> Iterator[Edit]:
    for second in sentence.words if "and" in sentence.vocabulary else ():
        first = second.head
        if second.dep != "conj" or first.dep == "conj" or second.child("conj"):
            continue
        if sentence.after(first) != "and":
            continue
        if second.i == first.i + 2 and first.tag == second.tag and first.pos in ("a", "n"):
            # "black and white", "a man and woman"; but not "young men and women".
            outside = {"cc", "conj", "det"}
            alone = not second.children and all(child.dep in outside for child in first.children)
            if alone and sentence.stands_alone(first, second) and not _runs_on(sentence, second):
                text = f"{second.text} and {sentence.phrase(first)}"
                yield Edit(first.start, second.end, text, Relation.EQUIVALENT)
            continue
        left, right = _phrase(sentence, first), _phrase(sentence, second)
        if not (left and right and _is_whole(right) and right.first.i == first.i + 2):
            continue
        if sentence.after(second) in ("in", "with", "wearing") and first.dep != "dobj":
            continue  # It may belong to the second alone, whatever the parse says.
        if {left.first.dep, right.first.dep} <= {"det", "nummod"}:
            yield combine(sentence, Relation.EQUIVALENT, left.becomes(right), right.becomes(left))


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
            yield Edit(sentence.words[0].start, words[-1].end, text, Relation.EQUIVALENT)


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

        def passive(patient: _Phrase, agent: _Phrase, relation: Relation) -> Edit:
            be = (("was", "were") if finite.tag == "VBD" else _PRESENT["be"])[patient.plural]
            text = f"{patient.text} {be} {being}{inflect(verb.lemma, 'VBN')} by {agent.text}"
            return Edit(subject.first.start, target.noun.end, text, relation)

        # In "pushes a child in a stroller", the stroller would change hands.
        if sentence.after(target.noun) not in ("in", "with"):
            yield passive(target, subject, Relation.EQUIVALENT)
        reversible = _is_one_way(verb, target.noun) and _alike(subject.noun, target.noun)
        if reversible and _content(subject) != _content(target):
            yield passive(subject, target, Relation.EXCLUSIVE)
