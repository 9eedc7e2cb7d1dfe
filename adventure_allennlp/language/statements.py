"""Whether a text is an English statement, which alone can entail anything."""

from functools import lru_cache

import lemminflect
from spacy.lang.en.stop_words import STOP_WORDS

from adventure_allennlp.knowledge import data
from adventure_allennlp.knowledge.wordnet import CACHED_WORDS, senses_of
from adventure_allennlp.language.sentence import FINITE, SUBJECTS, Sentence, Word

_ENOUGH_TO_TELL = 3
_QUESTION_WORDS = data.words("english.parsing.question_words")


def why_unread(sentence: Sentence) -> str | None:
    """Why nothing can be derived from a text, if nothing can."""
    return None if is_english(sentence) else "it is not English"


def is_english(sentence: Sentence) -> bool:
    """Whether most of its words are English. Names tell nothing, so capitals are passed over."""
    words = [word for word in sentence.words if word.text.isalpha() and len(word.text) > 1]
    plain = [word for word in words if word.text.islower() or sentence.text.isupper()]
    if not plain and len(words) < _ENOUGH_TO_TELL:
        return all(word.text.isascii() for word in words)
    known = sum(_is_known(word.lower) for word in plain or words)
    return 2 * known > len(plain) if plain else known > 0


@lru_cache(CACHED_WORDS)
def _is_known(word: str) -> bool:
    if word in STOP_WORDS or word in ("wo", "nt") or lemminflect.getAllLemmas(word):
        return True
    forms = (word, word.removesuffix("s")) if len(word) > 3 else ()
    return any(senses_of(form, pos) for form in forms for pos in "na")


def is_question(sentence: Sentence, root: Word) -> bool:
    """Whether the clause under a root asks something, with or without its question mark."""
    words = root.subtree() if len(sentence.roots) > 1 else sentence.words
    if any(word.text == "?" for word in words):
        return True
    first, subject = words[0], root.child(*SUBJECTS, "expl")
    if first.lower in _QUESTION_WORDS and root in (first.head, first.head.head):
        return first.head is root or first.head.dep not in ("advcl", "csubj", "ccomp")
    opens_with_verb = first.tag in FINITE and (
        first.tag == "MD" or first.lemma in ("be", "do", "have")
    )
    if not opens_with_verb or first.head.dep == "advcl":  # "Should it rain, we stay."
        return False
    return first.lemma == "be" or subject is not None
