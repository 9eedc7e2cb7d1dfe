"""Finding the verb that the parser missed, as it does in "A dog runs".

Such a word is exchanged for a verb that cannot be mistaken, and the sentence is parsed again.
"""

from functools import lru_cache
from itertools import pairwise

import lemminflect

from adventure_allennlp.knowledge import data
from adventure_allennlp.knowledge.senses import part_of_speech_uses
from adventure_allennlp.knowledge.wordnet import CACHED_WORDS
from adventure_allennlp.language.grammar import inflect, is_plural
from adventure_allennlp.language.sentence import FINITE, SUBJECTS, Sentence, Word

[STAND_IN] = data.words("english.parsing.stand_in")

_SINGULAR = data.words("english.parsing.singular_determiners")
_RELATIVES = data.words("english.parsing.relative_pronouns") - {"that"}
_MAX_WORDS = 30
_BEFORE_NO_VERB = ("DT", "IN", "TO", "JJ", "PRP$", "CD", "POS", "HYPH", "CC", ",")


def is_well_formed(sentence: Sentence) -> bool:
    """Whether it is one clause with a subject and a tense, as is each relative clause in it."""
    if len(sentence.roots) != 1:
        return False
    root = sentence.roots[0]
    verbs = [root, *(w.head for w in sentence.words if w.lower in _RELATIVES and w.dep != "pobj")]
    return all(
        verb.finite.tag in FINITE and verb.child(*SUBJECTS, "expl") and (verb is root) == (not i)
        for i, verb in enumerate(verbs)
    )


def missed_verbs(sentence: Sentence) -> dict[int, str]:
    """The place and the true tag of each word that is likely a verb, though not tagged as one."""
    words = sentence.words
    if len(words) > _MAX_WORDS or is_well_formed(sentence):
        return {}
    tensed = [word for word in words if word.tag in FINITE]
    if len(tensed) > sum(word.lower in _RELATIVES for word in words):
        return {}
    found = {}
    for before, word in pairwise(words):
        if before.tag in _BEFORE_NO_VERB or word.tag in FINITE or not word.text.isalpha():
            continue
        # "Dogs bark" can hardly be one noun, nor can "a dog runs".
        clashes = before.tag == "NNS" or (word.tag == "NNS" and _is_singular(word))
        tag = _verb_tag(word.lower, surely=clashes)
        if tag and _agrees(sentence, before, word, tag):
            found[word.i] = tag
    return dict(list(found.items())[-1:])


def _is_singular(noun: Word) -> bool:
    return any(child.lower in _SINGULAR for child in noun.children) and not noun.child("nummod")


def _agrees(sentence: Sentence, before: Word, word: Word, tag: str) -> bool:
    if before.lower in _RELATIVES:
        return True
    if tag == "VBD":  # "A man dressed in red" is a caption, and needs no verb.
        following = sentence.words[word.i + 1 : word.i + 2]
        return before.tag != "VBZ" and not any(w.tag in ("IN", "TO", "RP") for w in following)
    subject = next((w for w in sentence.words[: word.i] if _ends_phrase(sentence, w, word)), None)
    if subject is None:
        return False
    if tag == "VBZ":
        return not is_plural(subject.lower) and sentence.words[0].tag in ("DT", "PRP$", "NNP")
    return is_plural(subject.lower) and sentence.words[0].lower not in _SINGULAR


def _ends_phrase(sentence: Sentence, noun: Word, verb: Word) -> bool:
    following = sentence.words[noun.i + 1]
    is_noun = noun.tag.startswith("NN") or following is verb
    return is_noun and (following is verb or not following.tag.startswith("NN"))


@lru_cache(CACHED_WORDS)
def _verb_tag(word: str, *, surely: bool) -> str | None:
    """The tense that a word has as a verb, if it `surely` is one, or is one often enough."""
    for lemma in lemminflect.getAllLemmas(word, "VERB").get("VERB", ()):
        if inflect(lemma, "VBD") == word != lemma:
            return "VBD"
        as_verb, as_other = (sum(part_of_speech_uses(lemma, p) for p in ps) for ps in ("v", "na"))
        if surely or (as_verb and 3 * as_verb >= as_other):
            if word == lemma:
                return "VBP"
            if word == inflect(lemma, "VBZ"):
                return "VBZ"
    return None
