"""Whether a word means here what it means by itself."""

import zlib
from collections.abc import Sequence

from adventure_allennlp.generation.usage import usage_of
from adventure_allennlp.knowledge import data, everyday, senses
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.logic.clauses import is_depicted, is_lawlike
from adventure_allennlp.logic.constructions.conditions import fits

YOUNG_PEOPLE = data.words("english.nouns.young_people")

_PLAIN_SENTENCE = 12  # Words.
_NEVER_AFTER = data.table("everyday.never_after")
# For each part of speech, the keys of `everyday`'s tables. A word takes the first that it fits.
_KEYS = {
    "n": ["noun"],
    "v": ["verb", "transitive", "intransitive"],
    "r": ["adverb"],
    "a": ["adjective"],
}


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
    if is_depicted(root) and not opening.isdisjoint(data.words("everyday.scene_subjects")):
        return genre is None or sentence.words[0].lower in ("a", "an")
    if genre is False:
        return False
    seen = senses.is_animate(subject.lemma) and subject.text.islower()
    acts = subject.tag == "PRP" and root.lemma in data.words("english.verbs.complete")
    if is_depicted(root) and (seen or acts):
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
    free: dict[Word, tuple[str, ...]] = {}
    for word in sentence.words:
        is_name = word.i and word.text != word.lower and not sentence.text.isupper()
        if not (word.pos and word.text.isalpha() and sentence.stands_alone(word)) or is_name:
            continue
        key = next((key for key in _KEYS[word.pos] if fits(sentence, word, f"free_{key}")), None)
        first = sentence.words[max(word.i - 1, 0)] if key == "noun" else word
        if key and not (word.pos in "na" and _in_compound(sentence, first)):
            free[word] = (key,)
        if key == "adjective" and word in free:
            noun = "head" if word.dep == "amod" else "head.nsubj"
            free[word] += ("animate" if fits(sentence, word, f"{noun}.animate") else "inanimate",)
    return free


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


def suits(sentence: Sentence, word: Word, lemma: str) -> bool:
    """Whether the words round `word` would suit `lemma`: not "in a beach", nor "their person"."""
    if word.pos == "v":
        is_motionless = lemma in data.words("english.verbs.motionless")
        return not (is_motionless and fits(sentence, word, "after:@english.prepositions.paths"))
    if word.dep == "pobj" and lemma in _NEVER_AFTER.get(word.head.lower, ()):
        return False
    is_plain = lemma in data.words("english.nouns.plain_people")
    return not (is_plain and (word.child("poss") or word.head.lower == "as"))


def some(options: Sequence[str], count: int, sentence: Sentence) -> Sequence[str]:
    """At most `count` of a long list, spread through it, and different ones for each sentence."""
    if len(options) <= count:
        return options
    start = zlib.crc32(sentence.text.encode(errors="replace"))
    return [options[(start + i * len(options) // count) % len(options)] for i in range(count)]
