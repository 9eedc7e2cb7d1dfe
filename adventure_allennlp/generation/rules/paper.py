"""The paper's WordNet rules (Kang et al. 2018, section 3.1), which take no notice of context."""

from collections.abc import Iterator
from functools import lru_cache

from adventure_allennlp.generation.edits import Edit, replace
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge.lexicon import RELATIONS
from adventure_allennlp.knowledge.wordnet import CACHED_WORDS, senses_of
from adventure_allennlp.language.sentence import Sentence


@lru_cache(CACHED_WORDS)
def relatives(link: str, word: str, pos: str) -> tuple[str, ...]:
    """The synonyms, hypernyms or antonyms of every sense of a word."""
    found: set[str] = set()
    for sense in senses_of(word, pos):
        if link == "synonym":
            found.update(sense.words)
        elif link == "hypernym":
            found.update(*(parent.words for parent in sense.hypernyms()))
        else:
            found.update(other for own, other, _ in sense.antonyms() if own.lower() == word)
    return tuple(sorted(other for other in found if other.lower() != word))


class AnySense(Rule):
    """Replaces a noun or a verb by a synonym, hypernym or antonym of any of its senses."""

    source = "wordnet"
    family = "words"
    example = "A man buys a sofa."

    def __init__(self, name: str) -> None:
        self.name = name

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        for word in sentence.words:
            if word.pos not in ("n", "v") or word.dep in ("aux", "auxpass") or word.lemma == "be":
                continue
            if word.text.isalpha() and sentence.stands_alone(word):
                for lemma in relatives(self.name, word.lemma, word.pos):
                    if edit := replace(sentence, word, lemma, RELATIONS[self.name]):
                        yield edit
