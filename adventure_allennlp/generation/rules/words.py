"""Sound rules that replace one word by a related one."""

from collections.abc import Iterator
from functools import cache

from adventure_allennlp.generation import context
from adventure_allennlp.generation.context import free_words, is_listed, is_scene
from adventure_allennlp.generation.edits import Edit, derived, replace
from adventure_allennlp.generation.rules.dropping import is_clear
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.generation.rules.tables import TableRule
from adventure_allennlp.generation.usage import usage_of
from adventure_allennlp.knowledge import data, everyday, senses
from adventure_allennlp.knowledge.lexicon import RELATIONS, Entry
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.language.splicing import Change
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Fact
from adventure_allennlp.logic.facts import word_fact

_OPTIONS_PER_WORD = 4
_OF_CHILDREN = data.words("english.adjectives.of_children")
_FROM_WORDNET = {
    ("synonym", "noun"): senses.synonyms,
    ("hypernym", "noun"): senses.hypernyms,
    ("hyponym", "noun"): senses.hyponyms,
    ("antonym", "adjective"): senses.antonyms,
}


class WordRule(Rule):
    """Replaces a free word by one that our tables or WordNet link to it."""

    family = "words"

    def __init__(self, link: str, example: str) -> None:
        self.name, self.example, self.relation = link, example, RELATIONS[link]

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        contexts = sentence.shared(Contexts)
        for word, replacements in sentence.shared(self.replacements).items():
            above = contexts.of_word(word) if replacements else ()
            for change, fact in replacements:
                yield from derived(change, fact, above)
        places = _places(self.name).matches(sentence) if sentence.shared(is_scene) else ()
        for words, entry, edit in places:
            if edit and _is_place(sentence, words, edit.text):
                one_scene = self.relation is Relation.EXCLUSIVE
                fact = Fact(entry.source, entry.target, self.relation, one_scene=one_scene)
                yield from derived(edit[:3], fact, contexts.around(words[0]))

    def replacements(self, sentence: Sentence) -> dict[Word, list[tuple[Change, Fact]]]:
        """The changes to each free word, with the relation that the words have by themselves."""
        return {word: [*self._changes(sentence, word)] for word in sentence.shared(free_words)}

    def _changes(self, sentence: Sentence, word: Word) -> Iterator[tuple[Change, Fact]]:
        keys = sentence.shared(free_words)[word]
        if sentence.shared(is_scene):
            tables = everyday.TABLES[self.name]
            related = [other for where in keys for other in tables.get((where, word.lemma), ())]
            if from_wordnet := _FROM_WORDNET.get((self.name, keys[0])):
                related = [*dict.fromkeys([*related, *from_wordnet(word.lemma)])]
        else:  # Nothing says which sense a word has, so only links that hold in any will do.
            related = [*everyday.PROSE[self.name].get((keys[0], word.lemma), ())]
            related = related if related and self._is_free_in_prose(sentence, word) else []
        if not related or self._is_settled(sentence, word):
            return
        for lemma in context.some(related, _OPTIONS_PER_WORD, sentence):
            edit = replace(sentence, word, lemma, self.relation)
            # "A dog chases a cat" does not rule out that a cat chases a cat.
            is_new = edit and sentence.vocabulary.isdisjoint((lemma, edit.text))
            if edit and is_new and context.fits(sentence, word, lemma):
                yield edit[:3], word_fact(word.lemma, lemma, self.relation, word.pos)

    def _is_settled(self, sentence: Sentence, word: Word) -> bool:
        """Whether other words of the sentence keep the link from meaning what it does."""
        if self.relation is Relation.EQUIVALENT:
            return word.pos == "n" and word.lemma in data.words("everyday.ambiguous")
        is_of_person = word.dep == "amod" and senses.is_a(word.head.lemma, "person.n.01")
        if self.name == "cohyponym" and is_of_person:
            return True  # "black" and "white" are no colours of people.
        if word.lower in _OF_CHILDREN and word.head.lemma in context.YOUNG_PEOPLE:
            return True  # There are no elderly boys, and a little one is young, not short.
        if self.relation is Relation.EXCLUSIVE:
            return not context.excludes_others(sentence, word)
        # Not "men and people", nor "a young grandfather".
        clashes = is_listed(word) or (self.name == "hyponym" and word.child("amod"))
        # "Her", or another mention, may settle the kind: "Vehicles park by his car".
        mentions = sum(each.pos == "n" and each.lemma == word.lemma for each in sentence.words)
        return word.pos == "n" and (
            context.has_pronoun(sentence, word)
            or mentions > 1
            or bool(clashes and senses.is_animate(word.lemma))
        )

    def _is_free_in_prose(self, sentence: Sentence, word: Word) -> bool:
        if word.dep == "amod" and usage_of(sentence).is_term(word.lower, word.head.lower):
            return False
        if word.i == 0 and word.tag == "NN":
            return False  # "Company shall pay" names a party.
        if self.relation is Relation.EQUIVALENT:
            return not (word.dep == "amod" and sentence.words[word.i - 1].pos == "r")
        if is_listed(word) or (word.pos == "a" and word.child("advmod")):
            return False
        contexts = sentence.shared(Contexts)
        if word.pos == "n":
            phrase = contexts.phrase(word)
            # A reader takes both words to name the same thing, or the same kind.
            is_named = phrase.is_definite or phrase.kind in ("bare", "generic")
            # A name or a definition settles the kind: "the temple, Todaiji", "Birds are animals".
            is_told = word.child("appos", "amod") or word.dep == "appos" or word.head.lemma == "be"
            if is_told or word.dep == "attr" or (is_named and self.relation != Relation.EXCLUSIVE):
                return False
        return is_clear(sentence, word, contexts.of_word(word))


@cache
def _places(link: str) -> TableRule:
    table = everyday.TABLES[link].items()
    pairs = [(one, other) for (at, one), others in table if at == "place" for other in others]
    return TableRule(link, [Entry(*pair, RELATIONS[link]) for pair in pairs])


def _is_place(sentence: Sentence, words: list[Word], new: str) -> bool:
    """Whether these words are a preposition or adverb, and `new` can be one of the same kind."""
    following = sentence.words[words[-1].i + 1 : words[-1].i + 2]
    if any(word.lower in ("of", "to", "by") or word.tag in ("CD", "$") for word in following):
        return False  # "out of", "under five pounds"
    if noun := words[-1].child("pobj"):
        is_idiom = noun.pos == "n" and not (context.is_visible(noun) or noun.child("det", "poss"))
        is_adverb = new.endswith(("doors", "hill", "stairs", "ly"))
        return words[0].dep in ("prep", "advmod") and not (
            is_idiom or is_adverb
        )  # "under warranty"
    return " " not in new and len(words) == 1 and words[0].dep == "advmod"


SYNONYM = WordRule("synonym", "The house is big.")
HYPERNYM = WordRule("hypernym", "A boy is playing a violin.")
HYPONYM = WordRule("hyponym", "The man is in a coat.")
COHYPONYM = WordRule("cohyponym", "The boy is swimming in a lake.")
ANTONYM = WordRule("antonym", "He is driving an old car.")
