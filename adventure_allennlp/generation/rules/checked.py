"""Sound mode's conditions on the rules that come from a file."""

from collections.abc import Callable, Iterable, Iterator

from adventure_allennlp.generation.context import excludes_others, fits, free_words
from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.generation.rules.tables import TableRule
from adventure_allennlp.knowledge import senses
from adventure_allennlp.knowledge.lexicon import Entry
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.grammar import inflect, lemma_of
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.facts import word_fact

_LIKELY = 0.5


class CheckedTableRule(TableRule):
    """A table's edits that `accepts` lets through, with labels that follow polarity."""

    def __init__(
        self,
        name: str,
        entries: Iterable[Entry],
        accepts: Callable[[Sentence, list[Word], Entry], bool],
        *,
        lemmas: bool = False,
    ) -> None:
        super().__init__(name, entries, lemmas=lemmas)
        self._accepts = accepts

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for words, entry, edit in self.matches(sentence):
            head = next(w for w in words if w.head is w or w.head not in words)
            if not (self._accepts(sentence, words, entry) and fits(sentence, head, entry.target)):
                continue
            if entry.relation == Relation.EXCLUSIVE and not excludes_others(sentence, head):
                continue
            fact = word_fact(entry.source, entry.target, entry.relation, head.pos)
            yield from derived(edit[:3], fact, sentence.shared(Contexts).of_word(head))


def unless_doubtful(sentence: Sentence, words: list[Word], entry: Entry) -> bool:
    """Trust a user's entry, but not inside a compound, nor for a sense that the word seldom has."""
    word = words[0]
    if len(words) > 1:
        return words[-1].dep != "compound"
    if not word.pos or not word.text.isalpha():
        return word.dep != "compound"
    if word not in sentence.shared(free_words):
        return False
    share = senses.linked_share(word.lemma, entry.target.lower(), word.pos)
    return share is None or share >= _LIKELY or entry.relation == Relation.EXCLUSIVE


def if_confirmed(sentence: Sentence, words: list[Word], entry: Entry) -> bool:
    """PPDB and the SICK rules were mined: take a word only if WordNet and grammar agree."""
    word = words[0]
    if len(words) > 1 or word not in sentence.shared(free_words):
        return False
    lemma = lemma_of(entry.target, word.tag)
    if lemma == word.lemma or inflect(lemma, word.tag) != entry.target:
        return False
    return senses.confirms(word.lemma, lemma, word.pos, entry.relation)
