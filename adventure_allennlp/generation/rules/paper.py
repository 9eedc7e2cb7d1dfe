"""The paper's WordNet rules (Kang et al. 2018, section 3.1), which take no notice of context."""

from collections.abc import Iterator

from adventure_allennlp.generation.edits import Edit, replace
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.generation.sentence import Sentence
from adventure_allennlp.knowledge import wordnet
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.resources import load_wordnet

_LOOK_UPS = {
    "synonym": (wordnet.synonyms, Relation.EQUIVALENT),
    "hypernym": (wordnet.hypernyms, Relation.ENTAILED),
    "antonym": (wordnet.antonyms, Relation.EXCLUSIVE),
}


class AnySense(Rule):
    """Replaces a noun or a verb by a synonym, hypernym or antonym of any of its senses."""

    source = "wordnet"

    def __init__(self, name: str) -> None:
        self.name = name
        load_wordnet()  # If it is missing, say so before any work is done.

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        look_up, relation = _LOOK_UPS[self.name]
        for word in sentence.words:
            if word.pos not in ("n", "v") or word.dep in ("aux", "auxpass") or word.lemma == "be":
                continue
            if word.text.isalpha() and sentence.stands_alone(word):
                for lemma in look_up(word.lemma, word.pos):
                    if edit := replace(sentence, word, lemma, relation):
                        yield edit
