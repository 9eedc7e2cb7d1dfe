"""The logic's answer to a rule, in short. `edits.derived` gives it with its reasons."""

from adventure_allennlp.generation.edits import is_usable
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.logic import derivation
from adventure_allennlp.logic.contexts import Contexts


def project(relation: Relation, sentence: Sentence, word: Word) -> Relation | None:
    """The relation between two sentences, given that between `word` and what replaces it."""
    projected = derivation.project(relation, sentence.shared(Contexts).of_word(word))
    return projected if is_usable(relation, projected) else None
