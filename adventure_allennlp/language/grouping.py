"""Hanging a quantifier of several words on its noun.

The parser makes "none" the head of "none of the dogs", and may give the "at" of "at most five dogs"
to the verb. Here the noun becomes the head of each, with the other words as its `quantmod`s.
"""

from adventure_allennlp.knowledge import data
from adventure_allennlp.knowledge.operators import FREE_CHOICE, QUANTIFIERS
from adventure_allennlp.language.quantities import Kind, Quantity, find_quantities
from adventure_allennlp.language.sentence import Sentence, Word

QUANTIFIER_PART = "quantmod"

_PHRASES = {tuple(name.split()) for name in (*QUANTIFIERS, *FREE_CHOICE)}
_FIRST_WORDS = {phrase[0] for phrase in _PHRASES}
_LONGEST = max(map(len, _PHRASES))
_BEFORE_NOUN = data.words("english.parsing.tags_before_nouns")
_WITHIN_PHRASE = ("compound", "amod", "nmod", "poss")


def quantities(sentence: Sentence) -> list[tuple[Quantity, list[Word]]]:
    """Each quantity with its words."""
    found = [
        (each, [word for word in sentence.words if word.start < each.end and each.start < word.end])
        for each in find_quantities(sentence.text)
    ]
    return [(quantity, words) for quantity, words in found if words]


def group_quantifiers(sentence: Sentence) -> None:
    words, done = sentence.words, 0
    for word in words:
        if word.tag == "CC" and word.dep == "det":  # The "neither" of "neither Ed nor Jo".
            word.dep = "preconj"
    for first in words:
        if first.lower in _FIRST_WORDS and first.i >= done and (phrase := _phrase(words, first)):
            done = phrase[-1].i + 1
            noun = _noun_after(words, phrase[-1])
            # A single word is left alone, unless it was given to an adjective: "most old dogs".
            if noun and (len(phrase) > 1 or _is_misattached(first, noun)):
                hang(sentence, phrase, noun)
    for quantity, phrase in sentence.shared(quantities):
        if not quantity.bound or phrase[0].dep == QUANTIFIER_PART:
            continue
        if quantity.kind is Kind.COUNT and (noun := _noun_after(words, phrase[-1])):
            hang(sentence, phrase, noun)
        elif phrase[1:] and not _is_plain_preposition(phrase):  # "less than 20 pounds"
            hang(sentence, phrase[:-1], phrase[-1])


def _is_plain_preposition(phrase: list[Word]) -> bool:
    first = phrase[0]
    if first.lower == "at":  # Not "at least".
        return phrase[1].tag == "CD"
    return first.dep == "prep" and first.child("pobj") in phrase


def _phrase(words: list[Word], first: Word) -> list[Word] | None:
    if first.lower == "not" and first.i and words[first.i - 1].tag.startswith(("V", "MD")):
        return None  # "is not a dog"
    lowers = tuple(word.lower for word in words[first.i : first.i + _LONGEST])
    length = next((n for n in range(len(lowers), 0, -1) if lowers[:n] in _PHRASES), 0)
    return words[first.i : first.i + length] or None


def _is_misattached(word: Word, noun: Word) -> bool:
    return (
        word.dep == "advmod"
        and noun.tag == "NNS"
        and word.head.head is noun
        and not noun.child("det", "poss")
    )


def _noun_after(words: list[Word], last: Word) -> Word | None:
    for word in words[last.i + 1 :]:
        if word.tag.startswith("NN") or word.tag == "PRP":
            if word.dep not in _WITHIN_PHRASE:
                return word if word.tag != "PRP" or last.lower == "of" else None
        elif word.tag not in _BEFORE_NOUN or (word.i == last.i + 1 and word.tag in ("CC", ",")):
            return None
    return None


def hang(sentence: Sentence, phrase: list[Word], noun: Word, dep: str = QUANTIFIER_PART) -> None:
    group = [*phrase, noun]
    tops = [word for word in group if not any(up in group for up in word.ancestors())]
    top = noun if noun in tops else tops[0]
    if any(word.head is word for word in tops if word is not top):
        return
    if top is not noun:
        noun.head.children.remove(noun)
        if top.head is top:
            sentence.roots[sentence.roots.index(top)] = noun.head = noun
        else:
            _attach(noun, top.head)
        noun.dep = top.dep
        if top.dep == "prep":  # "sniffed at most five dogs"
            noun.dep = "dobj" if top.head.i < top.i else "nsubj"
    for word in phrase:
        if word.head is not word:
            word.head.children.remove(word)
    for word in phrase:
        for child in word.children:
            _attach(child, noun)
        word.children = []
        word.dep = dep
        _attach(word, noun)


def _attach(word: Word, head: Word) -> None:
    word.head = head
    head.children = sorted([*head.children, word], key=lambda child: child.i)
