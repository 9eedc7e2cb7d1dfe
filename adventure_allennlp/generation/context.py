"""Whether a word means here what it means by itself."""

import zlib
from collections.abc import Sequence

from adventure_allennlp.generation.sentence import Sentence, Word
from adventure_allennlp.knowledge import senses
from adventure_allennlp.knowledge.everyday import FLEXIBLE_NOUNS, MASS_NOUNS, word_set

# A toy gun is no gun, and a former mayor no mayor.
PRIVATIVE = word_set("""
    alleged apparent artificial counterfeit expected fake false faux fictional former future
    imaginary imitation inflatable makeshift miniature mock model past plastic possible potential
    pretend stuffed supposed toy virtual would-be
""")
YOUNG_PEOPLE = word_set("baby boy child girl infant kid teen teenager toddler youngster")
_ARGUMENTS = word_set("ROOT appos attr conj dative dobj nsubj nsubjpass pobj poss")
_AUXILIARIES = ("aux", "auxpass")


def free_words(sentence: Sentence) -> dict[Word, tuple[str, ...]]:
    """The words that can be replaced, each with the keys under which `everyday` lists its like.

    Names, and parts of compounds, idioms and phrasal verbs, are left out.
    """
    free = {}
    for word in sentence.words:
        if word.pos and _is_ordinary(sentence, word) and (keys := _keys(sentence, word)):
            free[word] = keys
    return free


def _is_ordinary(sentence: Sentence, word: Word) -> bool:
    capitalised = word.i > 0 and word.text != word.lower and not sentence.text.isupper()
    return word.text.isalpha() and not capitalised and sentence.stands_alone(word)


def _keys(sentence: Sentence, word: Word) -> tuple[str, ...]:
    if word.pos == "n":
        return ("noun",) if _is_free_noun(sentence, word) else ()
    if word.pos == "v":
        if word.dep in (*_AUXILIARIES, "amod", "compound") or word.child("prt"):
            return ()
        if word.tag == "VBN" or word.child("xcomp", "ccomp", "acomp", "oprd", "dative"):
            return ("verb",)
        return ("transitive" if word.child("dobj") else "intransitive",)
    if word.pos == "r":
        return ("adverb",)
    noun = word.head if word.dep == "amod" else word.head.child("nsubj")
    if word.dep not in ("amod", "acomp") or noun is None or _in_compound(sentence, word):
        return ()
    return ("adjective", "animate" if senses.is_animate(noun.lemma) else "inanimate")


def _is_free_noun(sentence: Sentence, noun: Word) -> bool:
    if noun.dep not in _ARGUMENTS or sentence.after(noun) == "of":
        return False
    if any(c.dep in ("compound", "nmod") or c.lower in PRIVATIVE for c in noun.children):
        return False
    if noun.dep == "pobj" and noun.tag == "NN" and not noun.child("det", "poss", "nummod"):
        # "in front", "on stage" and "at night" are idioms.
        return noun.lower in MASS_NOUNS or noun.lower in FLEXIBLE_NOUNS
    return not (noun.i and _in_compound(sentence, sentence.words[noun.i - 1]))


def _in_compound(sentence: Sentence, first: Word) -> bool:
    """Whether this word and the next make one noun. WordNet's "young man" is no such case."""
    if first.i + 1 == len(sentence.words) or not first.pos:
        return False
    second = sentence.words[first.i + 1].lemma
    return senses.is_compound(first.lower, second) and not senses.is_a(second, "person.n.01")


def some(options: Sequence[str], count: int, sentence: Sentence) -> Sequence[str]:
    """At most `count` of a long list, spread through it, and different ones for each sentence."""
    if len(options) <= count:
        return options
    start = zlib.crc32(sentence.text.encode(errors="replace"))
    return [options[(start + i * len(options) // count) % len(options)] for i in range(count)]
