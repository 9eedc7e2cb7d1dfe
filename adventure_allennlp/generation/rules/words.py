"""Sound rules that replace one word by a related one."""

from collections.abc import Iterator
from functools import cache

from adventure_allennlp.generation.context import free_words, is_scene, some, suits
from adventure_allennlp.generation.edits import Edit, derived, replace
from adventure_allennlp.generation.rules.dropping import is_clear
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.generation.rules.tables import TableRule
from adventure_allennlp.generation.usage import usage_of
from adventure_allennlp.knowledge import everyday, senses
from adventure_allennlp.knowledge.lexicon import RELATIONS, Entry
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.language.splicing import Change
from adventure_allennlp.logic.constructions.conditions import fits
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Fact
from adventure_allennlp.logic.facts import word_fact

_OPTIONS_PER_WORD = 4
_FROM_WORDNET = {
    ("synonym", "noun"): senses.synonyms,
    ("hypernym", "noun"): senses.hypernyms,
    ("hyponym", "noun"): senses.hyponyms,
    ("antonym", "adjective"): senses.antonyms,
}


class WordRule(Rule):
    """Replaces a word by one that our tables or WordNet link to it in this way."""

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
        if not (related and fits(sentence, word, f"takes_{self.name}")):
            return
        # Another mention may settle the kind: "Vehicles park by his car".
        mentions = sum(each.pos == "n" and each.lemma == word.lemma for each in sentence.words)
        if word.pos == "n" and mentions > 1 and self.name in ("hypernym", "hyponym"):
            return
        for lemma in some(related, _OPTIONS_PER_WORD, sentence):
            edit = replace(sentence, word, lemma, self.relation)
            # "A dog chases a cat" does not rule out that a cat chases a cat.
            is_new = edit and sentence.vocabulary.isdisjoint((lemma, edit.text))
            if edit and is_new and suits(sentence, word, lemma):
                yield edit[:3], word_fact(word.lemma, lemma, self.relation, word.pos)

    def _is_free_in_prose(self, sentence: Sentence, word: Word) -> bool:
        is_term = word.dep == "amod" and usage_of(sentence).is_term(word.lower, word.head.lower)
        if is_term or not fits(sentence, word, f"{self.name}_in_prose"):
            return False
        above = sentence.shared(Contexts).of_word(word)
        return self.relation is Relation.EQUIVALENT or is_clear(sentence, word, above)


@cache
def _places(link: str) -> TableRule:
    table = everyday.TABLES[link].items()
    pairs = [(one, other) for (at, one), others in table if at == "place" for other in others]
    return TableRule(link, [Entry(*pair, RELATIONS[link]) for pair in pairs])


def _is_place(sentence: Sentence, words: list[Word], new: str) -> bool:
    """Whether these words are a preposition or adverb, and `new` can be one of the same kind."""
    if words[0].dep not in ("prep", "advmod") or not fits(sentence, words[-1], "ends_place"):
        return False
    if words[-1].child("pobj"):
        return not new.endswith(("doors", "hill", "stairs", "ly"))
    return " " not in new and len(words) == 1 and words[0].dep == "advmod"


SYNONYM = WordRule("synonym", "The house is big.")
HYPERNYM = WordRule("hypernym", "A boy is playing a violin.")
HYPONYM = WordRule("hyponym", "The man is in a coat.")
COHYPONYM = WordRule("cohyponym", "The boy is swimming in a lake.")
ANTONYM = WordRule("antonym", "He is driving an old car.")
