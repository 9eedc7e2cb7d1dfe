"""Whether a text is a statement in plain English, which alone can entail anything."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

import lemminflect
from ftfy.badness import is_bad
from spacy.lang.en.stop_words import STOP_WORDS
from wordfreq import zipf_frequency

from adventure_allennlp.knowledge import data
from adventure_allennlp.knowledge.wordnet import CACHED_WORDS, senses_of
from adventure_allennlp.language.sentence import FINITE, SUBJECTS, Sentence, Word
from adventure_allennlp.language.tidying import ITEM_MARK

_ENOUGH_TO_TELL = 3
# Words, in a heading or an item of a list that could also be read as a clause.
_LONGEST_HEADING, _LONGEST_ITEM = 4, 8
_IN_USE = 3.0  # On the Zipf scale.
_AUXILIARIES = ("be", "do", "have")
_QUESTION_WORDS = data.words("english.parsing.question_words")
_MARKS = re.compile(rf"[\s\ufeff]*(?P<marks>(?:{ITEM_MARK})*)")
_STRANGE = re.compile("|".join(data.entry("english.spelling.strange")))
_LIKE_A_NEGATION = re.compile(r"^n|no?t$")
_LONGEST_OPERATOR = 6  # Letters.
_DIGITS_AS_LETTERS = str.maketrans("013", "ole")


def why_unread(sentence: Sentence) -> str | None:
    """Why nothing can be derived from a text, if nothing can. The rules and `explain` both ask."""
    if not is_english(sentence):
        return "it is not English"
    # Whatever is not understood may be an operator: "did <b>not</b> buy", "didnot buy".
    if found := _STRANGE.search(sentence.text, next(_MARKS.finditer(sentence.text)).end()):
        return f"{found[0]!r} is not plain text"
    if is_bad(sentence.text):
        return "it was read in the wrong encoding"
    for before, word in pairwise([None, *sentence.words]):
        if word and _may_be_misspelt_operator(before, word):
            return f"{word.text!r} is not understood"
    return None


def is_editable(sentence: Sentence) -> bool:
    """Whether the rules may work on a text: it is understood, and is no heading or fragment."""
    return not (sentence.shared(why_unread) or _is_fragment(sentence))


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
    if word in STOP_WORDS or word in ("wo", "sha", "nt") or lemminflect.getAllLemmas(word):
        return True
    forms = (word, word.removesuffix("s")) if len(word) > 3 else ()
    return any(senses_of(form, pos) for form in forms for pos in "na")


def _may_be_misspelt_operator(before: Word | None, word: Word) -> bool:
    """As "n0t" and "nót" are, and any unknown word that stands where "not" or "never" could."""
    if word.lower in STOP_WORDS or not word.lower[0].isalpha():
        return False
    letters = unicodedata.normalize("NFKD", word.lower).encode("ascii", "ignore").decode()
    if letters.translate(_DIGITS_AS_LETTERS) in STOP_WORDS:
        return True
    if not before or word.text.istitle() or before.end == word.start:
        return False
    follows_verb = before.tag == "MD" or before.lemma in _AUXILIARIES
    follows_subject = before.tag.startswith("NN") or before.tag == "PRP"
    # After a name, it is more often the rest of that name: "Miss cowley".
    is_short = len(word.text) <= _LONGEST_OPERATOR and word.text.islower()
    is_like = _LIKE_A_NEGATION.search(word.lower) or (is_short and before.tag != "NNP")
    if not ((follows_verb or follows_subject) and is_like) or _is_known(word.lower):
        return False
    return zipf_frequency(word.lower, "en") < _IN_USE or word.lower in ("n", "t")


def _is_fragment(sentence: Sentence) -> bool:
    """The parser finds a clause in "- Accidental drops", so only a sure sign of one will do."""
    words, marks = sentence.words, next(_MARKS.finditer(sentence.text))["marks"]
    if not words or (not marks and sentence.text.rstrip(" \t\r\n\"'”’)").endswith(tuple(".!?"))):
        return not words
    root, first = sentence.roots[0], words[0]
    if marks and not (root.finite.tag in FINITE and root.child(*SUBJECTS, "expl")):
        return True
    tensed = [word for word in words if word.tag in FINITE]
    is_long = len(words) > (_LONGEST_ITEM if marks else _LONGEST_HEADING)
    is_name = first.tag == "NNP" and (root.tag == "VBD" or root.child("dobj") is not None)
    return not (
        any(word.lower in data.words("everyday.scene_subjects") for word in words[:5])
        or first.tag in ("DT", "PDT", "PRP", "PRP$", "CD", "EX", "JJS")
        or any(word.tag == "MD" or word.lemma in _AUXILIARIES for word in tensed)
        or any(c.dep == "dobj" and c.child("det") for word in tensed for c in word.children)
        or (tensed and (is_long or is_name) and not sentence.text.istitle())
    )


def is_question(sentence: Sentence, root: Word) -> bool:
    """Whether the clause under a root asks something, with or without its question mark."""
    words = root.subtree() if len(sentence.roots) > 1 else sentence.words
    if any(word.text == "?" for word in words):
        return True
    first, subject = words[0], root.child(*SUBJECTS, "expl")
    if first.lower in _QUESTION_WORDS and root in (first.head, first.head.head):
        return first.head is root or first.head.dep not in ("advcl", "csubj", "ccomp")
    opens_with_verb = first.tag in FINITE and (first.tag == "MD" or first.lemma in _AUXILIARIES)
    if not opens_with_verb or first.head.dep == "advcl":  # "Should it rain, we stay."
        return False
    return first.lemma == "be" or subject is not None
