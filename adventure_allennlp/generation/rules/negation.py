"""Sound rules that negate. Between them, "not" comes on either side or both, under any label."""

from collections.abc import Iterator
from itertools import islice

from adventure_allennlp.generation.context import free_words
from adventure_allennlp.generation.polarity import FLIPPED, is_plain, project, reach
from adventure_allennlp.generation.rules.modifiers import dropped_adjectives
from adventure_allennlp.generation.rules.negate import main_verb, negation
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.generation.rules.words import Antonym, Cohyponym, Hypernym, Hyponym, Synonym
from adventure_allennlp.knowledge import senses
from adventure_allennlp.knowledge.everyday import word_set
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.edits import Edit, combine
from adventure_allennlp.language.grammar import inflect
from adventure_allennlp.language.sentence import Sentence, Word

# "Many are" and "many are not" can both hold; the adverbs read badly after "not".
_VAGUE = word_set("""
    almost already also another few just lot lots many multiple numerous other others several
    something still various
""")
_DEGREES = word_set("fairly pretty quite rather slightly somewhat")
# What is not the antonym of one of these is, near enough, the word itself.
_EITHER_OR = word_set("""
    alive armed asleep awake boy closed clothed dead female gentleman girl guy indoor lady male man
    married naked nude open outdoor sit stand unmarried visible woman
""")


def denial(sentence: Sentence) -> Edit | None:
    """The negation of the main verb, where it contradicts the sentence."""
    verb = sentence.shared(main_verb)
    if verb is None or not sentence.shared(is_plain) or not _VAGUE.isdisjoint(sentence.vocabulary):
        return None
    if _is_misread(verb) or any(w.dep == "advmod" and w.lower in _DEGREES for w in sentence.words):
        return None
    edit = negation(sentence)
    if edit and (verb.child("conj", "advcl", "ccomp", "dep") or verb.head.child("conj")):
        # Only a part is denied, so both sentences could be false.
        return edit._replace(relation=Relation.EXCLUSIVE)
    return edit


def _is_misread(verb: Word) -> bool:
    """Whether the parser took a noun for the verb, as it may "water" in "A boy splashes water"."""
    subject = verb.child("nsubj")
    if subject is None or subject.pos != "n" or verb.child("aux", "auxpass") or verb.lemma == "be":
        return False
    if subject.tag == "NNS":
        article = subject.child("det")
        counted = any(c.dep == "nummod" or c.lower == "couple" for c in subject.children)
        return article is not None and article.lower in ("a", "an") and not counted
    if verb.tag == "VBD":
        return verb.lower == verb.lemma != inflect(verb.lemma, "VBD")
    several = subject.child("conj", "prep", "nummod") or senses.is_a(subject.lemma, "group.n.01")
    return verb.tag == "VBP" and not several


def _whole_denials(sentence: Sentence) -> list[tuple[Edit, list[Word]]]:
    """The ways to deny the whole sentence, by "not" and by "no", each with the words in scope."""
    edit, verb = sentence.shared(denial), sentence.shared(main_verb)
    if edit is None or verb is None or edit.relation != Relation.NEGATED or verb.child("expl"):
        return []
    # Past its first noun, a reader cannot tell what "not on a bench by a lake" denies.
    nouns = (w for w in sentence.words[verb.i :] if w.pos == "n" and w.dep != "compound")
    last = next(nouns, sentence.words[-1])
    predicate = [word for word in reach(verb) if edit.end <= word.start <= last.start]
    denials = [(edit, predicate)]
    subject, article = verb.child("nsubj", "nsubjpass"), sentence.words[0]
    finite = (verb.child("aux", "auxpass") or verb).tag in ("VBZ", "VBD")
    if not (finite and subject and article.head is subject and article.lower in ("a", "an")):
        return denials
    if not subject.child("conj") and sentence.after(subject) != "of":
        no = Edit(article.start, article.end, "no", Relation.EXCLUSIVE)
        denials.append((no, [*reach(subject), *predicate]))
    return denials


class SoundNegate(Rule):
    """NEGATE, where the result is a contradiction; and "A dog is" to "No dog is"."""

    name = "negate"

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        if edit := sentence.shared(denial):
            yield edit
        for edit, _ in sentence.shared(_whole_denials)[1:]:
            yield edit


class _BothNegated(Rule):
    """Negates both sentences, and makes a word more general, more specific, or neither."""

    composes = False

    def __init__(self) -> None:
        self._rules = (Hypernym(), Hyponym(), Synonym())

    def _word_edits(self, sentence: Sentence, word: Word) -> Iterator[Edit]:
        if word in sentence.shared(free_words):
            for rule in self._rules:
                yield from rule.word_edits(sentence, word)
        if change := sentence.shared(dropped_adjectives).get(word):
            yield Edit(*change, Relation.ENTAILED)


class UnderNegation(_BothNegated):
    """The word is in the negation's scope, where hypernyms stop entailing."""

    name = "under_negation"

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for denied, scope in sentence.shared(_whole_denials):
            for word in scope:
                for start, end, text, relation, _ in self._word_edits(sentence, word):
                    if start >= denied.end:
                        yield Edit(start, end, text, FLIPPED.get(relation, relation), denied[:3])


class OutsideNegation(_BothNegated):
    """The word comes before "not", so labels stay. Else a model turns them round everywhere."""

    name = "outside_negation"

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for denied, _ in sentence.shared(_whole_denials)[:1]:
            for word in (word for word in sentence.words if word.end < denied.start):
                for start, end, text, relation, _ in self._word_edits(sentence, word):
                    if end < denied.start and project(relation, sentence, word) == relation:
                        yield Edit(start, end, text, relation, denied[:3])


class NegateRelated(Rule):
    """Negates one sentence and changes a word in scope: what is red is not blue."""

    name = "negate_related"
    composes = False

    def __init__(self) -> None:
        self._rules = (
            (Cohyponym(), Relation.ENTAILED),
            (Antonym(), Relation.ENTAILED),
            (Hypernym(), Relation.EXCLUSIVE),
            (Hyponym(), Relation.INDEPENDENT),
        )

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        free = sentence.shared(free_words)
        for denied, scope in sentence.shared(_whole_denials)[:1]:
            for word in filter(free.__contains__, scope):
                for rule, relation in self._rules:
                    if isinstance(rule, Antonym) and word.lemma in _EITHER_OR:
                        continue
                    for edit in islice(rule.word_edits(sentence, word), 2):
                        yield combine(sentence, relation, denied[:3], edit[:3])
