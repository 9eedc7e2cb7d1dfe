"""The edits that `documents.toml` describes, for each kind of claim."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from random import Random
from typing import Any

from adventure_allennlp.generation.edits import Edit
from adventure_allennlp.generation.rules import Rule, choose_rules
from adventure_allennlp.knowledge import data
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.grammar import inflect
from adventure_allennlp.language.sentence import SUBJECTS, Sentence, Word
from adventure_allennlp.language.splicing import Change, merged, spliced
from adventure_allennlp.logic.constructions.conditions import fits, unpunctuated, words_that
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Context, Fact, derive
from adventure_allennlp.pairs import Step

KINDS: dict[str, dict[str, Any]] = data.entry("documents.kinds")
SUPPORTING = (Relation.EQUIVALENT, Relation.ENTAILED)
DENYING = (Relation.EXCLUSIVE, Relation.NEGATED)
# The convention that a claim is unsupported if no passage says so.
NEVER_SAID = "never_said"

_QUOTATION = re.compile(r'["“][^"“”]*["”]')
_SLOT = re.compile(r"<(\w+)>")
_LEFT_OVER = re.compile(r"^[ ,]+| +(?=[ ,;]|\.$)|, *(?=[,;]|\.$)")


def edits_of(sentence: Sentence, kind: str, rng: Random) -> list[Edit]:
    entry, root = KINDS[kind], sentence.roots[0]
    relation = Relation[entry["relation"]]
    edits = [
        edit
        for name, pattern in entry.get("rules", {}).items()
        for edit in _rule(name).edits(sentence)
        if not (edit.context or edit.backwards_only)
        if re.match(pattern, f"{edit.relation.name} {edit.text}")
    ]
    changes = [
        *(found for table in entry.get("swaps", ()) for found in _swaps(sentence, table, rng)),
        *(_cut(sentence, w) for when in entry.get("cuts", ()) for w in words_that(sentence, when)),
    ]
    whole = sentence.phrase(sentence.words[0], sentence.words[-1]).removesuffix(".")
    for frame in entry.get("frames", ()):
        found = re.fullmatch(frame.get("pattern", "(.*)"), whole)
        if found and fits(sentence, root, frame.get("when", "")):
            text = found.expand(filled(rng.choice(frame["becomes"]), rng))
            changes.append(((0, len(sentence.text), f"{text}."), ()))
    for change, context in changes:
        edits += judged(sentence, change, relation, context)
    quoted = [each.span() for each in _QUOTATION.finditer(sentence.text)]
    edits = [e for e in edits if _brackets(e.text) == _brackets(sentence.text[e.start : e.end])]
    return [e for e in edits if not any(a < i < b for a, b in quoted for i in (e.start, e.end))]


def judged(sentence: Sentence, change: Change, relation: Relation, above: Context) -> list[Edit]:
    """Support needs the logic's proof. A mistake needs only that there is no such proof."""
    old, new = differing(sentence.text, applied(sentence.text, change))[1]
    found = derive(Fact(old, new, relation), above)
    if found and found.relation in (SUPPORTING if relation in SUPPORTING else DENYING):
        return [Edit(*change, found.relation, steps=found.steps)]
    if relation in SUPPORTING or (found and found.relation in SUPPORTING):
        return []
    return [Edit(*change, Relation.INDEPENDENT, steps=(never_said(old, new),))]


def never_said(old: str, new: str) -> Step:
    reason = (
        f"no passage says this with '{new}'" if new else f"no passage says this without '{old}'"
    )
    return Step(old, new, "independent", (), "independent", reason, NEVER_SAID)


def applied(text: str, *changes: Change) -> str:
    new = _LEFT_OVER.sub("", spliced(text, *merged(text, *changes)))
    return new[:1].upper() + new[1:]


def differing(old: str, new: str) -> tuple[list[int], tuple[str, str]]:
    """Where `new` differs from `old`, in whole words, and what each has there."""
    before, after = (re.findall(r"\w+(?:[.,'’]\w+)*|\W", text) for text in (old, new))
    start = 0
    while before and after and before[0] == after[0]:
        start += len(before.pop(0))
        del after[0]
    while before and after and before[-1] == after[-1]:
        del before[-1], after[-1]
    was, now = "".join(before), "".join(after)
    start += len(now) - len(now.lstrip(" ,"))
    return [start, start + len(now.strip(" ,"))], (was.strip(" ,"), now.strip(" ,"))


def filled(template: str, rng: Random) -> str:
    """With a word from one of our lists for each `<list>`."""
    return _SLOT.sub(
        lambda slot: filled(rng.choice(data.series(f"documents.lists.{slot[1]}")), rng), template
    )


def word_at(sentence: Sentence, place: int) -> Word:
    return next(word for word in sentence.words if word.end > place)


def _swaps(sentence: Sentence, table: dict, rng: Random) -> Iterator[tuple[Change, Context]]:
    """A table with a condition holds dictionary forms. One without holds fixed phrases."""
    others, phrases = _table(table["groups"])
    contexts = sentence.shared(Contexts)
    if "when" not in table:
        text = sentence.phrase(sentence.words[0], sentence.words[-1])
        for found in phrases.finditer(text):
            change = *found.span(), rng.choice(others[found[0]])
            if found[0].islower() or not text[found.end() :].lstrip()[:1].isupper():  # In a name.
                yield change, contexts.around(word_at(sentence, found.start()))
        return
    for word in sentence.words:
        is_listed = word.lemma in others and sentence.phrase(word).islower()
        if is_listed and sentence.stands_alone(word) and fits(sentence, word, table["when"]):
            new = inflect(rng.choice(others[word.lemma]), word.tag)
            if new not in sentence.vocabulary:
                yield (word.start, word.end, new), contexts.of_word(word)


def _cut(sentence: Sentence, word: Word) -> tuple[Change, Context]:
    """Takes out a phrase with its commas. What is said aside of a name narrows nothing."""
    words, contexts = unpunctuated(word.subtree()) or [word], sentence.shared(Contexts)
    first, last = words[0].i, words[-1].i
    is_set_off = not first or sentence.before(words[0]) == ","
    first -= bool(first and is_set_off)
    # After "He met Jo, who is 40, police said", one comma is still needed.
    is_inside = not first or word.head.dep in SUBJECTS or word.i < word.head.i
    last += is_set_off and is_inside and sentence.after(words[-1]) == ","
    change = sentence.words[first].start, sentence.words[last].end, ""
    if word.head.pos == "v":
        return change, contexts.of_dropping(word)
    return change, () if word.head.tag == "NNP" else contexts.around(word.head)


def _brackets(text: str) -> int:
    return text.count("(") - text.count(")")


@cache
def _table(groups: str) -> tuple[dict[str, list[str]], re.Pattern[str]]:
    others: dict[str, list[str]] = defaultdict(list)
    for group in data.split(groups):
        olds, _, news = group.rpartition(">")
        for old in (olds or news).split("|"):
            others[old] += [new for new in news.split("|") if new != old]
    phrases = "|".join(map(re.escape, sorted(others, key=len, reverse=True)))
    return dict(others), re.compile(rf"(?<![\w-])(?:{phrases})(?![\w'’-])")


@cache
def _rule(name: str) -> Rule:
    return choose_rules([name])[0]
