"""Sound mode's conditions on the rules that come from a file."""

from collections.abc import Callable, Iterable

from adventure_allennlp.generation.context import free_words, suits
from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.generation.rules.exchanging import exchanged
from adventure_allennlp.generation.rules.tables import UNFIT, TableRule
from adventure_allennlp.knowledge import senses
from adventure_allennlp.knowledge.lexicon import SWAP, Entry
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.grammar import inflect, lemma_of
from adventure_allennlp.language.grouping import quantities
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.logic.constructions.conditions import fits
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Context, project
from adventure_allennlp.logic.facts import word_fact

_LIKELY = 0.5

# Says why an entry must not be used on these words, if it must not.
Objection = Callable[[Sentence, list[Word], Entry], str | None]


class CheckedTableRule(TableRule):
    """A table's edits that meet no objection, with labels from the logic."""

    def __init__(
        self, name: str, entries: Iterable[Entry], objection: Objection, *, lemmas: bool = False
    ) -> None:
        super().__init__(name, entries, lemmas=lemmas)
        self._objection = objection

    def outcomes(self, sentence: Sentence) -> list[tuple[Entry, Edit | str]]:
        swaps = [row for row in self.rows if row.relation is SWAP]
        matches = (match for match in self.matches(sentence) if match[1] not in swaps)
        found = [(match[1], self._outcome(sentence, *match)) for match in matches]
        return found + [(row, each) for row in swaps for each in exchanged(sentence, row)]

    def _outcome(
        self, sentence: Sentence, words: list[Word], entry: Entry, edit: Edit | None
    ) -> Edit | str:
        head = next(w for w in words if w.head is w or w.head not in words)
        if objection := self._objection(sentence, words, entry):
            return objection
        if edit is None or not suits(sentence, head, entry.target):
            return UNFIT
        if entry.relation == Relation.EXCLUSIVE and not fits(sentence, head, "excludes_others"):
            return "other words of the sentence let both hold, or settle it"
        fact = word_fact(entry.source, entry.target, entry.relation, head.pos)
        above = _context(sentence, words, head)
        # A defined term, such as "Confidential Information", gives its capitals to the new one.
        is_term = sentence.phrase(words[0], words[-1]).istitle() and edit.text.islower()
        change = edit.start, edit.end, edit.text.title() if is_term else edit.text
        return next(derived(change, fact, above), None) or _why_lost(entry.relation, above)


def _context(sentence: Sentence, words: list[Word], head: Word) -> Context:
    contexts = sentence.shared(Contexts)
    for _, span in sentence.shared(quantities):
        if set(words) < set(span):  # A bound, such as "at least".
            return contexts.of_quantity(span)
    return contexts.around(head) if head.dep == "prep" else contexts.of_word(head)


def _why_lost(relation: Relation, above: Context) -> str:
    for depth, operator in enumerate(above, 1):
        if project(relation, above[:depth]) in (None, Relation.INDEPENDENT, Relation.COVER):
            if operator.word:
                return f"no label is sure under '{operator.word}'"
            break
    return "no label is sure there: both may hold, or the sentence is a question or not understood"


def unless_doubtful(sentence: Sentence, words: list[Word], entry: Entry) -> str | None:
    """Trust a user's entry, but not inside a compound, nor for a sense that the word seldom has."""
    word = words[0]
    part = "it was part of a name, a compound or an idiom"
    if len(words) > 1:
        return part if words[-1].dep == "compound" else None
    if not word.pos or not word.text.isalpha():
        # "Hunter" is no hunter, but "the Hunter" is.
        is_name = word.tag == "NNP" and entry.source.islower() and not word.child("det")
        return part if word.dep == "compound" or word.child("compound") or is_name else None
    # A user's word may be a defined term, as in "the Tenant", or head a phrase with "of".
    is_head = word.dep != "compound" and word.child("det") and not word.child("compound", "amod")
    is_special = not word.text.islower() or sentence.after(word) == "of"
    if word not in sentence.shared(free_words) and not (is_head and is_special):
        return part
    share = senses.linked_share(word.lemma, entry.target.lower(), word.pos)
    if share is None or share >= _LIKELY or entry.relation == Relation.EXCLUSIVE:
        return None
    return "WordNet links the two words only in a sense that the source seldom has"


def if_confirmed(sentence: Sentence, words: list[Word], entry: Entry) -> str | None:
    """PPDB and the SICK rules were mined: take a word only if WordNet and grammar agree."""
    word = words[0]
    if len(words) > 1 or word not in sentence.shared(free_words):
        return "it was no free word"
    lemma = lemma_of(entry.target, word.tag)
    if lemma == word.lemma or inflect(lemma, word.tag) != entry.target:
        return UNFIT
    confirmed = senses.confirms(word.lemma, lemma, word.pos, entry.relation)
    return None if confirmed else "WordNet does not confirm it"
