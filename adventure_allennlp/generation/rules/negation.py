"""Sound rules that negate. Between them, "not" comes on either side or both, under any label."""

from collections.abc import Iterator
from itertools import islice

from adventure_allennlp.generation.context import free_words
from adventure_allennlp.generation.edits import Edit, combine
from adventure_allennlp.generation.polarity import FLIPPED, is_plain, reach
from adventure_allennlp.generation.rules.modifiers import dropped_adjectives
from adventure_allennlp.generation.rules.negate import main_verb, negation
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.generation.rules.words import Antonym, Cohyponym, Hypernym, Hyponym, Synonym
from adventure_allennlp.generation.sentence import Sentence, Word
from adventure_allennlp.knowledge.everyday import word_set
from adventure_allennlp.knowledge.relation import Relation

# "Many are" and "many are not" can both hold; the adverbs read badly after "not".
_VAGUE = word_set("""
    almost already also another few just lot lots many multiple numerous other others several
    something still various
""")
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
    edit = negation(sentence)
    if edit and (verb.child("conj", "advcl", "ccomp", "dep") or verb.head.child("conj")):
        # Only a part is denied, so both sentences could be false.
        return edit._replace(relation=Relation.EXCLUSIVE)
    return edit


def _whole_denials(sentence: Sentence) -> list[tuple[Edit, list[Word]]]:
    """The ways to deny the whole sentence, by "not" and by "no", each with the words in scope."""
    edit, verb = sentence.shared(denial), sentence.shared(main_verb)
    if edit is None or verb is None or edit.relation != Relation.NEGATED:
        return []
    predicate = [word for word in reach(verb) if word.start >= edit.end]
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


class UnderNegation(Rule):
    """Negates both sentences and changes a word in scope, where hypernyms stop entailing."""

    name = "under_negation"
    composes = False

    def __init__(self) -> None:
        self._rules = (Hypernym(), Hyponym(), Synonym())

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        free = sentence.shared(free_words)
        for denied, scope in sentence.shared(_whole_denials):
            context = denied[:3]
            for word in scope:
                edits = [
                    e for r in self._rules if word in free for e in r.word_edits(sentence, word)
                ]
                if change := sentence.shared(dropped_adjectives).get(word):
                    edits.append(Edit(*change, Relation.ENTAILED))
                for start, end, text, relation, _ in edits:
                    if start >= denied.end:
                        yield Edit(start, end, text, FLIPPED.get(relation, relation), context)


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
