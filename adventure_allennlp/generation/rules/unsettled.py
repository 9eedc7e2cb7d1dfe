"""Sound rules that deny what the sentence leaves open, so that a negation changes no label."""

from collections.abc import Iterator

from adventure_allennlp.generation.context import free_words, is_scene, some
from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.generation.rules.negate import main_verb
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge import data, senses
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Fact, project
from adventure_allennlp.logic.facts import modifier_fact

# Quotation marks and brackets, whose other half may stand in the part that goes.
_PAIRED = ("``", "''", "-LRB-", "-RRB-")


def _person(sentence: Sentence) -> tuple[Word, Word, str] | None:
    """The subject, the first word of its verb, and its form of "be".

    The subject must be a particular person, or people, of whom the sentence says what is.
    """
    verb = sentence.shared(main_verb) if sentence.shared(is_scene) else None
    noun = verb and verb.child("nsubj", "nsubjpass")
    if not (verb and noun in sentence.shared(free_words) and noun):
        return None
    finite, contexts = verb.finite, sentence.shared(Contexts)
    if finite.tag not in ("VBG", "VBP", "VBZ") or not sentence.stands_alone(finite):
        return None
    upward = project(Relation.ENTAILED, contexts.of_modifiers(noun)) is Relation.ENTAILED
    particular = upward and contexts.phrase(noun).quantifier.scope.is_transparent
    plural = finite.tag == "VBP" or (
        finite.tag == "VBG" and (noun.tag == "NNS" or noun.child("conj"))
    )
    found = noun, finite, "are" if plural else "is"
    return found if particular and senses.is_a(noun.lemma, "person.n.01") else None


def _unmentioned(table: str, count: int, sentence: Sentence) -> list[str]:
    cues = data.entry(f"everyday.unsettled.{table}")
    return [
        phrase
        for phrase in some(list(cues), count, sentence)
        if not any(word.startswith(tuple(cues[phrase].split())) for word in sentence.vocabulary)
    ]


class NegatedModifier(Rule):
    """Says what a person is not or lacks, which adds to the sentence and denies none of it."""

    name = "negated_modifier"
    family = "negation"
    example = "A man is singing."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        if not (subject := sentence.shared(_person)):
            return
        noun, finite, be = subject
        modifiers = [f"who {be} not {state}" for state in _unmentioned("states", 2, sentence)]
        for thing in _unmentioned("belongings", 1, sentence) if noun.tag == "NN" else ():
            modifiers += [f"with no {thing}", f"without a {thing}"]
        above = sentence.shared(Contexts).of_modifiers(noun)
        for modifier in modifiers if finite.i == noun.i + 1 else ():
            fact = modifier_fact(modifier, noun.lower, added=True)
            yield from derived((noun.end, noun.end, f" {modifier}"), fact, above)


class NegateUnrelated(Rule):
    """Keeps the subject, and denies something else of it."""

    name = "negate_unrelated"
    family = "negation"
    example = "A man is singing."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        subject = sentence.shared(_person)
        if subject is None or any(word.tag in _PAIRED for word in sentence.words):
            return
        noun, finite, be = subject
        if sentence.words[finite.i - 1].pos == "r":
            return  # "A man happily sings"
        start, end = finite.start, len(sentence.text.rstrip().rstrip(".! "))
        for new in (f"{be} not {state}" for state in _unmentioned("states", 2, sentence)):
            fact = Fact(sentence.text[start:end], new, Relation.INDEPENDENT)
            yield from derived((start, end, new), fact, sentence.shared(Contexts).around(noun))
