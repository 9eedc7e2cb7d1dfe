"""The sound rule for what is said in passing, between brackets or commas."""

from collections.abc import Iterator

from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.generation.rules.phrases import (
    NEGATORS,
    Statement,
    forwards,
    is_agent,
    statements,
    trimmed,
)
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.knowledge import constructions
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.sentence import SUBJECTS, Sentence, Word
from adventure_allennlp.logic.clauses import is_lawlike
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Fact
from adventure_allennlp.logic.facts import modifier_fact

_OPENERS = constructions.words("asides.openers")
_SETTINGS = constructions.words("asides.settings")
_CONCEDING = constructions.words("asides.conceding")
_UNREAL = constructions.words("asides.unreal")
_RESULTS = constructions.words("asides.results")
_LIMITING = constructions.words("asides.limiting")

# The words of an aside, and the span that goes with them.
_Aside = tuple[list[Word], int, int]


class DropAside(Rule):
    """Drops what is said in passing: a bracket, an apposition, "which ..." or "including ..."."""

    name = "drop_aside"
    family = "modifiers"
    example = "The mill, which closed in May, was sold."

    def edits(self, sentence: Sentence) -> Iterator[Edit]:
        found = sentence.shared(statements)
        if not found or sentence.vocabulary.isdisjoint(",("):
            return
        above = sentence.shared(Contexts).around(found[0].verb)
        yield from _opening(sentence, found[0])
        for words, start, end in (*_bracketed(sentence), *_between_commas(sentence)):
            text = sentence.phrase(words[0], words[-1])
            if _LIMITING.isdisjoint(text.lower().replace("but not limited", "").split()):
                fact = Fact(text, "", Relation.ENTAILED, f"'{text}' is said in passing")
                # It may only restate the rest, so the reverse is not surely neutral.
                yield from forwards(derived((start, end, ""), fact, above))


def _opening(sentence: Sentence, found: Statement) -> Iterator[Edit]:
    """A phrase that sets the scene of an event, or names what makes no difference."""
    verb, contexts = found.verb, sentence.shared(Contexts)
    for link in verb.children:
        if link.dep != "prep" or link.i > found.subject.i:
            continue
        words = trimmed(link.subtree())
        if len(words) < 2 or words[0].i > 1 or sentence.after(words[-1]) != ",":
            continue
        sets_scene = link.lower in _SETTINGS and not is_lawlike(verb) and not found.is_denied
        if not (sets_scene or link.lower in _CONCEDING) or not _is_real(words):
            continue
        following = sentence.words[words[-1].i + 2]
        text = sentence.phrase(words[0], words[-1])
        above = contexts.of_dropping(link) if sets_scene else contexts.around(verb)
        change = words[0].start, following.end, following.text
        yield from forwards(derived(change, modifier_fact(text, verb.lower, added=False), above))


def _is_real(words: list[Word]) -> bool:
    """Not "in the film" or "in his view", where anything may happen."""
    return not any(word.lemma in _UNREAL or word.lower in NEGATORS for word in words)


def _bracketed(sentence: Sentence) -> Iterator[_Aside]:
    opened = None
    for word in sentence.words[1:]:
        if word.text == "(":
            opened = word
        elif word.text == ")" and opened:
            words, before = sentence.words[opened.i + 1 : word.i], sentence.words[opened.i - 1]
            opened = None
            if not words or not before.tag.startswith("NN") or before.end == words[0].start - 1:
                continue
            names = words[0].tag.startswith(("NN", "DT", "JJ", "CD", "``")) and any(
                each.text.isalpha() and len(each.text) > 3 for each in words
            )
            defines = any(each.tag in ("``", "''") or each.lower in NEGATORS for each in words)
            if words[0].lower in _OPENERS or (names and not defines):
                yield words, before.end, word.end


def _between_commas(sentence: Sentence) -> Iterator[_Aside]:
    for word in sentence.words:
        if word.dep not in ("appos", "relcl", "prep", "advcl") or word.i < word.head.i:
            continue
        words = trimmed(word.subtree())
        if len(words) < 2 or sentence.before(words[0]) != "," or not _is_aside(word, words[0]):
            continue
        start, rest = sentence.words[words[0].i - 2].end, sentence.words[words[-1].i + 1 :]
        if all(each.tag == "." for each in rest):
            yield words, start, words[-1].end
        elif (
            rest[0].text == "," and word.head.dep in SUBJECTS and word.head.head.finite in rest[1:2]
        ):
            yield words, start, rest[0].end


def _is_aside(word: Word, first: Word) -> bool:
    if word.dep == "appos":  # One of the two is a name, or this may be a list.
        named = {word.tag, word.head.tag} & {"NNP"} and word.tag != word.head.tag
        return bool(named) and not word.child("conj") and word.head.dep != "conj"
    if word.dep == "advcl":
        adds = not is_lawlike(word.head) or word.lemma in _RESULTS
        return word is first and word.tag == "VBG" and adds
    return first.lower in _OPENERS and (first.lower != "who" or is_agent(word.head))
