"""Sound rules that replace one word by a related one."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from adventure_allennlp.generation.context import (
    YOUNG_PEOPLE,
    excludes_others,
    fits,
    free_words,
    has_pronoun,
    is_listed,
    some,
)
from adventure_allennlp.generation.polarity import project
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.generation.rules.tables import TableRule
from adventure_allennlp.knowledge import everyday, senses
from adventure_allennlp.knowledge.everyday import Table, word_set
from adventure_allennlp.knowledge.lexicon import Entry
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.knowledge.wordnet import CACHED_WORDS, load_wordnet
from adventure_allennlp.language.edits import Edit, replace
from adventure_allennlp.language.sentence import Sentence, Word

_OPTIONS_PER_WORD = 4
# A small elephant is not a small animal, nor an older boy an older person.
_RELATIVE = word_set("big giant huge large little older short small tall tiny young younger")


class WordRule(Rule):
    """Replaces a free word by those that `table` or WordNet relates to it."""

    relation: Relation
    table: Table

    def __init__(self) -> None:
        load_wordnet()  # If it is missing, say so before any work is done.
        self._places = TableRule(
            self.name,
            [
                Entry(phrase, other, self.relation)
                for (where, phrase), others in self.table.items()
                if where == "place"
                for other in others
            ],
        )

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for word in sentence.shared(free_words):
            if (options := self._options(sentence, word)) and (
                relation := project(self.relation, sentence, word)
            ):
                yield from _replacements(sentence, word, options, relation)
        for words, _, edit in self._places.matches(sentence):
            if _is_place(sentence, words, edit.text) and (
                relation := project(self.relation, sentence, words[0])
            ):
                yield edit._replace(relation=relation)

    def word_edits(self, sentence: Sentence, word: Word) -> Iterator[Edit]:
        """The edits of one free word, with the relation that the words have by themselves."""
        return _replacements(sentence, word, self._options(sentence, word), self.relation)

    def _options(self, sentence: Sentence, word: Word) -> Sequence[str]:
        related = _related(type(self), word.lemma, sentence.shared(free_words)[word])
        if not related or not self.applies(sentence, word):
            return ()
        options = some(related, _OPTIONS_PER_WORD, sentence)
        return [lemma for lemma in options if fits(sentence, word, lemma)]

    @staticmethod
    def from_wordnet(lemma: str, where: str) -> Iterable[str]:
        return ()

    @abstractmethod
    def applies(self, sentence: Sentence, word: Word) -> bool: ...


@lru_cache(CACHED_WORDS)
def _related(rule: type[WordRule], lemma: str, keys: tuple[str, ...]) -> tuple[str, ...]:
    listed = [other for where in keys for other in rule.table.get((where, lemma), ())]
    return tuple(dict.fromkeys([*listed, *rule.from_wordnet(lemma, keys[0])]))


def _replacements(
    sentence: Sentence, word: Word, options: Sequence[str], relation: Relation
) -> Iterator[Edit]:
    for lemma in options:
        edit = replace(sentence, word, lemma, relation)
        # "A dog chases a cat" does not rule out that a cat chases a cat.
        if edit and sentence.vocabulary.isdisjoint((lemma, edit.text)):
            yield edit


def _is_place(sentence: Sentence, words: list[Word], new: str) -> bool:
    """Whether these words are a preposition or adverb, and `new` can be one of the same kind."""
    if words[0].dep not in ("prep", "advmod") or sentence.after(words[-1]) in ("of", "to", "by"):
        return False
    if sentence.after(words[-1])[:1].isdigit():
        return False  # "under 5 years"
    if words[-1].child("pobj"):
        return not new.endswith(("doors", "hill", "stairs", "ly"))
    return " " not in new and len(words) == 1 and words[0].dep == "advmod"


def _mentions(sentence: Sentence) -> Counter[str]:
    return Counter(word.lemma for word in sentence.words if word.pos == "n")


class Synonym(WordRule):
    name = "synonym"
    relation = Relation.EQUIVALENT
    table = everyday.SYNONYMS

    @staticmethod
    def from_wordnet(lemma: str, where: str) -> Iterable[str]:
        return senses.synonyms(lemma) if where == "noun" else ()

    def applies(self, sentence: Sentence, word: Word) -> bool:
        return word.pos != "n" or word.lemma not in everyday.AMBIGUOUS


class Hypernym(WordRule):
    name = "hypernym"
    relation = Relation.ENTAILED
    table = everyday.HYPERNYMS

    @staticmethod
    def from_wordnet(lemma: str, where: str) -> Iterable[str]:
        return senses.hypernyms(lemma) if where == "noun" else ()

    def applies(self, sentence: Sentence, word: Word) -> bool:
        # With "her", an adult is sure to be a woman, so that pair would not be neutral.
        if word.pos == "n" and has_pronoun(sentence, word):
            return False
        if word.pos == "n" and is_listed(word) and senses.is_animate(word.lemma):
            return False  # "men and people"
        if word.pos == "n" and sentence.shared(_mentions)[word.lemma] > 1:
            return False  # The other mention may settle the kind: "Vehicles park by his car".
        return not any(child.lower in _RELATIVE for child in word.children)


class Hyponym(Hypernym):
    name = "hyponym"
    relation = Relation.ENTAILING
    table = everyday.HYPONYMS

    @staticmethod
    def from_wordnet(lemma: str, where: str) -> Iterable[str]:
        return senses.hyponyms(lemma) if where == "noun" else ()

    def applies(self, sentence: Sentence, word: Word) -> bool:
        # An adjective may not suit the new noun: "a young grandfather".
        if word.pos == "n" and senses.is_animate(word.lemma) and word.child("amod"):
            return False
        return super().applies(sentence, word)


class Cohyponym(WordRule):
    name = "cohyponym"
    relation = Relation.EXCLUSIVE
    table = everyday.COHYPONYMS

    def applies(self, sentence: Sentence, word: Word) -> bool:
        if word.dep == "amod" and senses.is_a(word.head.lemma, "person.n.01"):
            return False  # "black" and "white" are no colours of people.
        return excludes_others(sentence, word)


class Antonym(Cohyponym):
    name = "antonym"
    table = everyday.ANTONYMS

    @staticmethod
    def from_wordnet(lemma: str, where: str) -> Iterable[str]:
        return senses.antonyms(lemma) if where == "adjective" else ()

    def applies(self, sentence: Sentence, word: Word) -> bool:
        if word.lower in ("little", "small", "young") and word.head.lemma in YOUNG_PEOPLE:
            return False  # There are no elderly boys, and a little one is young, not short.
        return excludes_others(sentence, word)
