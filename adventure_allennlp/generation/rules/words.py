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
    is_scene,
    is_visible,
    some,
)
from adventure_allennlp.generation.edits import Edit, derived, replace
from adventure_allennlp.generation.rules.dropping import is_clear
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.generation.rules.tables import TableRule
from adventure_allennlp.generation.usage import usage_of
from adventure_allennlp.knowledge import data, everyday, prose, senses
from adventure_allennlp.knowledge.everyday import Table
from adventure_allennlp.knowledge.lexicon import Entry
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.knowledge.wordnet import CACHED_WORDS, read_file
from adventure_allennlp.language.grouping import quantities
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.language.splicing import Change
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Fact
from adventure_allennlp.logic.facts import word_fact

_OPTIONS_PER_WORD = 4
# Outside a scene, nothing says which sense a noun has, so a link must hold for nearly all.
_ANY_SENSE = 0.95
_OF_CHILDREN = data.words("english.adjectives.of_children")


class WordRule(Rule):
    """Replaces a free word by those that `table` or WordNet relates to it."""

    family = "words"
    relation: Relation
    table: Table

    def __init__(self) -> None:
        read_file("lexnames")  # If it is missing, say so before any work is done.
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
        contexts = sentence.shared(Contexts)
        for word, replacements in self.replacements(sentence).items():
            above = contexts.of_word(word)
            for change, fact in replacements:
                yield from derived(change, fact, above)
        for words, entry, edit in (
            self._places.matches(sentence) if sentence.shared(is_scene) else ()
        ):
            if _is_place(sentence, words, edit.text):
                fact = Fact(entry.source, entry.target, self.relation, one_scene=self.is_exclusive)
                yield from derived(edit[:3], fact, contexts.around(words[0]))

    @property
    def is_exclusive(self) -> bool:
        return self.relation is Relation.EXCLUSIVE

    def replacements(self, sentence: Sentence) -> dict[Word, list[tuple[Change, Fact]]]:
        """The changes to each free word, with the relation that the words have by themselves."""
        known = sentence.shared(_replacements)  # The rules that negate ask again.
        if self.name not in known:
            known[self.name] = {
                word: found
                for word in sentence.shared(free_words)
                if (found := list(self._replacements_of(sentence, word)))
            }
        return known[self.name]

    def _replacements_of(self, sentence: Sentence, word: Word) -> Iterator[tuple[Change, Fact]]:
        for lemma in self._options(sentence, word):
            edit = replace(sentence, word, lemma, self.relation)
            # "A dog chases a cat" does not rule out that a cat chases a cat.
            if edit and sentence.vocabulary.isdisjoint((lemma, edit.text)):
                yield edit[:3], word_fact(word.lemma, lemma, self.relation, word.pos)

    def _options(self, sentence: Sentence, word: Word) -> Sequence[str]:
        keys = sentence.shared(free_words)[word]
        if sentence.shared(is_scene):
            related = _related(type(self), word.lemma, keys)
        else:
            related = self._in_prose(sentence, word, keys[0])
        if not related or not self.applies(sentence, word):
            return ()
        options = some(related, _OPTIONS_PER_WORD, sentence)
        return [lemma for lemma in options if fits(sentence, word, lemma)]

    def _in_prose(self, sentence: Sentence, word: Word, where: str) -> tuple[str, ...]:
        """Links that hold in any sense. WordNet's must also lead to a word that the text uses."""
        related = prose.TABLES[self.name].get((where, word.lemma), ())
        if word.pos == "n" and self.relation is Relation.ENTAILED and not word.children[1:]:
            words = usage_of(sentence).words
            related += tuple(
                other
                for other in senses.hypernyms(word.lemma)
                if other != "person" and (other in words or f"{other}s" in words)
                if (senses.linked_share(word.lemma, other, "n") or 0) >= _ANY_SENSE
            )
        return related if related and self._is_free_in_prose(sentence, word) else ()

    def _is_free_in_prose(self, sentence: Sentence, word: Word) -> bool:
        if word.dep == "amod" and usage_of(sentence).is_term(word.lower, word.head.lower):
            return False
        if word.i == 0 and word.tag == "NN":
            return False  # "Company shall pay" names a party.
        if self.relation is Relation.EQUIVALENT:
            return not (word.dep == "amod" and sentence.words[word.i - 1].pos == "r")
        if word.pos == "a" and word.child("advmod"):
            return False
        if word.pos == "n" and not self.is_exclusive:
            phrase = sentence.shared(Contexts).phrase(word)
            if phrase.is_definite or phrase.kind in ("bare", "generic"):
                return False  # A reader takes both words to name the same thing, or the same kind.
        # A name or a definition settles the kind: "the temple, Todaiji", "Birds are animals".
        settled = word.pos == "n" and (
            word.child("appos", "amod") or word.dep in ("attr", "appos") or word.head.lemma == "be"
        )
        above = sentence.shared(Contexts).of_word(word)
        return not (settled or is_listed(word)) and is_clear(sentence, word, above)

    @staticmethod
    def from_wordnet(lemma: str, where: str) -> Iterable[str]:
        return ()

    @abstractmethod
    def applies(self, sentence: Sentence, word: Word) -> bool: ...


def _replacements(sentence: Sentence) -> dict[str, dict[Word, list[tuple[Change, Fact]]]]:
    return {}


@lru_cache(CACHED_WORDS)
def _related(rule: type[WordRule], lemma: str, keys: tuple[str, ...]) -> tuple[str, ...]:
    listed = [other for where in keys for other in rule.table.get((where, lemma), ())]
    return tuple(dict.fromkeys([*listed, *rule.from_wordnet(lemma, keys[0])]))


def _is_place(sentence: Sentence, words: list[Word], new: str) -> bool:
    """Whether these words are a preposition or adverb, and `new` can be one of the same kind."""
    if words[0].dep not in ("prep", "advmod") or sentence.after(words[-1]) in ("of", "to", "by"):
        return False
    if any(words[0] in span for _, span in sentence.shared(quantities)):
        return False  # "under five pounds"
    if sentence.after(words[-1])[:1].isdigit():
        return False
    if noun := words[-1].child("pobj"):
        if noun.pos == "n" and not (is_visible(noun) or noun.child("det", "poss")):
            return False  # "under warranty"
        return not new.endswith(("doors", "hill", "stairs", "ly"))
    return " " not in new and len(words) == 1 and words[0].dep == "advmod"


def _mentions(sentence: Sentence) -> Counter[str]:
    return Counter(word.lemma for word in sentence.words if word.pos == "n")


class Synonym(WordRule):
    name = "synonym"
    example = "The house is big."
    relation = Relation.EQUIVALENT
    table = everyday.SYNONYMS

    @staticmethod
    def from_wordnet(lemma: str, where: str) -> Iterable[str]:
        return senses.synonyms(lemma) if where == "noun" else ()

    def applies(self, sentence: Sentence, word: Word) -> bool:
        return word.pos != "n" or word.lemma not in data.words("everyday.ambiguous")


class Hypernym(WordRule):
    name = "hypernym"
    example = "A boy is playing a violin."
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
        # Another mention may settle the kind: "Vehicles park by his car".
        return word.pos != "n" or sentence.shared(_mentions)[word.lemma] == 1


class Hyponym(Hypernym):
    name = "hyponym"
    example = "The man is in a coat."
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
    example = "The boy is swimming in a lake."
    relation = Relation.EXCLUSIVE
    table = everyday.COHYPONYMS

    def applies(self, sentence: Sentence, word: Word) -> bool:
        if word.dep == "amod" and senses.is_a(word.head.lemma, "person.n.01"):
            return False  # "black" and "white" are no colours of people.
        return excludes_others(sentence, word)


class Antonym(Cohyponym):
    name = "antonym"
    example = "He is driving an old car."
    table = everyday.ANTONYMS

    @staticmethod
    def from_wordnet(lemma: str, where: str) -> Iterable[str]:
        return senses.antonyms(lemma) if where == "adjective" else ()

    def applies(self, sentence: Sentence, word: Word) -> bool:
        if word.lower in _OF_CHILDREN and word.head.lemma in YOUNG_PEOPLE:
            return False  # There are no elderly boys, and a little one is young, not short.
        return excludes_others(sentence, word)
