"""Whether a word means here what it means by itself."""

import zlib
from collections.abc import Sequence

from adventure_allennlp.generation.usage import usage_of
from adventure_allennlp.knowledge import data, everyday, senses
from adventure_allennlp.knowledge.everyday import FLEXIBLE_NOUNS, MASS_NOUNS
from adventure_allennlp.knowledge.operators import MODIFIERS
from adventure_allennlp.language.sentence import AUXILIARIES, SUBJECTS, Sentence, Word
from adventure_allennlp.logic.clauses import is_depicted, is_lawlike

PRIVATIVE = MODIFIERS["privative"]
YOUNG_PEOPLE = data.words("english.nouns.young_people")
COMPLETE_VERBS = data.words("english.verbs.complete")

LIGHT_NOUNS = data.words("prose.words.light")

_PLAIN_SENTENCE = 12  # Words.
_BALLS = data.words("english.nouns.balls")
_PATHS = data.words("english.prepositions.paths")
_MOTIONLESS = data.words("english.verbs.motionless")
_PLAIN_PEOPLE = data.words("english.nouns.plain_people")
_PRONOUNS = data.words("english.pronouns.gendered")
_ADDITIVE = data.words("english.adverbs.additive")
_SCENE_SUBJECTS = data.words("everyday.scene_subjects")
_NEVER_AFTER = data.table("everyday.never_after")
_ARGUMENTS = {"ROOT", "appos", "attr", "conj", "dative", "dobj", "pobj", "poss", *SUBJECTS}


def is_scene(sentence: Sentence) -> bool:
    """Whether it tells of things that one could see, as a caption does, so that scene words fit."""
    genre = usage_of(sentence).is_of_scenes
    if genre or not sentence.roots:
        return bool(genre)
    if any(word.tag == "MD" for word in sentence.words):
        return False
    root = sentence.roots[0]
    subject = root.child("nsubj", "nsubjpass") or root.child("attr") or root
    opening = {word.lower for word in sentence.words[:5]}
    if is_depicted(root) and not opening.isdisjoint(_SCENE_SUBJECTS):
        return genre is None or sentence.words[0].lower in ("a", "an")
    if genre is False:
        return False
    seen = senses.is_animate(subject.lemma) and subject.text.islower()
    if is_depicted(root) and (seen or (subject.tag == "PRP" and root.lemma in COMPLETE_VERBS)):
        return True
    if subject.tag == "NNS" and not subject.children and is_lawlike(root):
        return False  # "Ligaments connect bones."
    nouns = [word for word in sentence.words if word.tag.startswith("NN")]
    return len(sentence.words) <= _PLAIN_SENTENCE and all(map(is_visible, nouns))


def is_visible(noun: Word) -> bool:
    return noun.pos == "n" and (noun.lemma in everyday.SENSES or senses.is_physical(noun.lemma))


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
        if word.dep in (*AUXILIARIES, "amod", "compound") or word.child("prt"):
            return ()
        if word.tag == "VBN" or word.child("xcomp", "ccomp", "acomp", "oprd", "dative"):
            return ("verb",)
        if word.child("dobj"):
            return ("transitive",)
        return () if _is_figurative(word) else ("intransitive",)
    if word.pos == "r":
        return ("adverb",)
    noun = word.head if word.dep == "amod" else word.head.child("nsubj")
    if word.dep not in ("amod", "acomp") or noun is None or _in_compound(sentence, word):
        return ()
    if word.child("prep", "npadvmod", "compound"):  # "full of", "six feet tall"
        return ()
    if word.dep == "acomp" and word.i > word.head.i + 1 and sentence.words[word.i - 1].pos == "n":
        return ()  # "is dishwasher safe"
    return ("adjective", "animate" if senses.is_animate(noun.lemma) else "inanimate")


def _is_figurative(verb: Word) -> bool:
    """Whether a thing is said to do what people do: a creek that runs is not sprinting."""
    subject = verb.head if verb.dep == "acl" else verb.child("nsubj")
    if subject is None or verb.lemma not in COMPLETE_VERBS:
        return False
    physical = senses.is_physical(subject.lemma)
    return physical and not senses.is_animate(subject.lemma)


def _is_free_noun(sentence: Sentence, noun: Word) -> bool:
    if noun.dep not in _ARGUMENTS or sentence.after(noun) == "of":
        return False
    if any(c.dep in ("compound", "nmod") or c.lower in PRIVATIVE for c in noun.children):
        return False
    if noun.lemma in _BALLS and (noun.tag == "NNS" or noun.child("det", "poss")):
        return False  # "a baseball" is no sport.
    if noun.child("nummod") and senses.is_a(noun.lemma, "measure.n.02"):
        return False  # "two days" holds two nights.
    if noun.dep == "pobj" and noun.tag == "NN" and not noun.child("det", "poss", "nummod"):
        # "in front", "on stage" and "at night" are idioms.
        return noun.lower in MASS_NOUNS or noun.lower in FLEXIBLE_NOUNS
    return not (noun.i and _in_compound(sentence, sentence.words[noun.i - 1]))


def _in_compound(sentence: Sentence, first: Word) -> bool:
    """Whether this word and the next make one noun. WordNet's "young man" is no such case."""
    if first.i + 1 == len(sentence.words) or not first.pos:
        return False
    second = sentence.words[first.i + 1].lemma
    if first.dep == "amod" and first.head.i == first.i + 2:  # "red blood cell"
        second_part = f"{second} {first.head.lemma}"
        if senses.is_compound(first.lower, second_part):
            return True
    plain = second in everyday.SENSES and senses.is_a(second, "person.n.01")
    return senses.is_compound(first.lower, second) and not plain


def fits(sentence: Sentence, word: Word, lemma: str) -> bool:
    """Whether the words round `word` would suit `lemma`: not "in a beach", nor "their person"."""
    if word.pos == "v":
        return not (lemma in _MOTIONLESS and sentence.after(word) in _PATHS)
    if word.dep == "pobj" and lemma in _NEVER_AFTER.get(word.head.lower, ()):
        return False
    return not (lemma in _PLAIN_PEOPLE and (word.child("poss") or word.head.lower == "as"))


def is_listed(word: Word) -> bool:
    return word.dep == "conj" or word.child("conj") is not None


def has_pronoun(sentence: Sentence, word: Word) -> bool:
    """Whether a "his" or "her" may refer to this word."""
    return not _PRONOUNS.isdisjoint(sentence.vocabulary) and senses.is_animate(word.lemma)


def excludes_others(sentence: Sentence, word: Word) -> bool:
    """Whether nothing else in the sentence lets a rival hold too, or settles against one."""
    if not sentence.vocabulary.isdisjoint(_ADDITIVE):
        return False
    return not (word.pos == "n" and has_pronoun(sentence, word))


def some(options: Sequence[str], count: int, sentence: Sentence) -> Sequence[str]:
    """At most `count` of a long list, spread through it, and different ones for each sentence."""
    if len(options) <= count:
        return options
    start = zlib.crc32(sentence.text.encode(errors="replace"))
    return [options[(start + i * len(options) // count) % len(options)] for i in range(count)]
