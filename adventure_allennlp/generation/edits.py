"""What a rule proposes, and the one step that carries it out."""

from collections.abc import Iterator
from typing import NamedTuple

from adventure_allennlp.knowledge import data
from adventure_allennlp.knowledge.everyday import FLEXIBLE_NOUNS, MASS_NOUNS, PLURAL_NOUNS
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.grammar import article_for, inflect
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.language.splicing import Change, merged, spliced
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Context, Fact, derive
from adventure_allennlp.pairs.step import Step

_COUNTING = data.words("english.parsing.singular_determiners") - {"this", "that"}


class Edit(NamedTuple):
    """Put `text` in place of a sentence's characters from `start` to `end`.

    `relation` is what the new sentence is to the old. `context` is a change elsewhere that is made
    in both of them. `steps` say why the relation holds; `derived` fills in both. In a
    paragraph, `alone` is the edited sentence by itself, with the edit's start and end in that.
    """

    start: int
    end: int
    text: str
    relation: Relation
    context: Change | None = None
    steps: tuple[Step, ...] = ()
    alone: tuple[str, int, int] | None = None
    # Whether it gives any pair but that from the old sentence to the new.
    reversible: bool = True
    # Whether it gives only the pair from the new sentence to the old.
    backwards_only: bool = False

    def apply(self, sentence: str) -> tuple[str, str]:
        """The old sentence and the new."""
        if self.context is None:
            return sentence, spliced(sentence, self.start, self.end, self.text)
        both = merged(sentence, self[:3], self.context)
        return spliced(sentence, *self.context), spliced(sentence, *both)

    def apply_alone(self, text: str) -> tuple[str, str]:
        """As `apply`, but of a paragraph only the edited sentence."""
        if self.alone is None:
            return self.apply(text)
        return self.alone[0], spliced(*self.alone, self.text)


def derived(
    change: Change, fact: Fact, operators: Context, *, context: Change | None = None
) -> Iterator[Edit]:
    """The edit that makes a change under these operators, if the logic gives it a sure label."""
    found = derive(fact, operators)
    if found and is_usable(fact.relation, found.relation):
        yield Edit(*change, found.relation, context, found.steps)


def substitute(
    sentence: Sentence, word: Word, text: str, relation: Relation, reason: str = ""
) -> Iterator[Edit]:
    """`derived`, for one word. `relation` is what `text` is to the word itself."""
    fact = Fact(word.lower, text, relation, reason)
    return derived((word.start, word.end, text), fact, sentence.shared(Contexts).of_word(word))


def is_usable(before: Relation, after: Relation | None) -> bool:
    """Whether a relation outlived the operators. One that was lost is not surely neutral."""
    if after is Relation.INDEPENDENT:
        return before is Relation.INDEPENDENT
    return after is not None and after is not Relation.COVER


def replace(sentence: Sentence, word: Word, lemma: str, relation: Relation) -> Edit | None:
    """Put `lemma`, inflected to match, in place of `word`, if it can stand there."""
    if word.pos == "v" and lemma.partition(" ")[0] == "be":
        return None
    if word.pos == "n" and word.dep != "compound" and lemma not in FLEXIBLE_NOUNS:
        determiner = word.child("det", "poss", "nummod")
        counted = word.tag == "NNS" or (determiner is not None and determiner.lower in _COUNTING)
        if lemma in MASS_NOUNS:
            if sentence.before(word) in ("a", "an"):  # "wears a hat" becomes "wears clothing".
                return Edit(sentence.words[word.i - 1].start, word.end, lemma, relation)
            if counted:
                return None
        elif lemma in PLURAL_NOUNS:
            if word.tag == "NN":
                return None
        elif not (counted or determiner) and (_is_uncounted(word) or word.dep == "dobj"):
            if word.dep != "dobj" or any(child.i < word.i for child in word.children):
                return None
            lemma = f"{article_for(lemma)} {lemma}"  # "plays tennis" becomes "plays a sport".
    return Edit(word.start, word.end, inflect(lemma, word.tag), relation)


def _is_uncounted(noun: Word) -> bool:
    """Captions drop articles ("Man rides horse"), so a bare noun is not always a mass noun."""
    return noun.lower in MASS_NOUNS or noun.lower in FLEXIBLE_NOUNS
