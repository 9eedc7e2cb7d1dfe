"""A lexicon's `swap` rows: two parties change places."""

import re
from collections.abc import Iterator
from itertools import pairwise

from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.knowledge.english import word_class
from adventure_allennlp.knowledge.lexicon import Entry
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.grammar import inflect
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.language.splicing import Change, merged
from adventure_allennlp.logic.clauses import clause_of, is_lawlike
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Fact
from adventure_allennlp.logic.facts import swap_fact

_ONE_WAY = word_class("verbs.one_way")
_MUTUAL = word_class("verbs.mutual")
_MUTUAL_WITH = word_class("verbs.mutual_with")


def exchanged(sentence: Sentence, row: Entry) -> Iterator[Edit | str]:
    """The edit that puts each party in all of the other's places, or why there is none."""
    ones = _mentions(sentence, row.source, row.target)
    others = _mentions(sentence, row.target, row.source)
    mentions = sorted([*ones, *others], key=lambda each: each[0])
    if not mentions:
        return
    heads = [head for _, head in mentions]
    overlap = any(a[1] > b[0] for (a, _), (b, _) in pairwise(mentions))
    if overlap or any(head.dep == "compound" for head in heads):
        yield "it was part of a name, a compound or an idiom"
        return
    verb = clause_of(heads[0])
    if ones and others and _is_mutual(heads, verb):
        yield "the sentence says the same of both"
        return
    fact = Fact(row.source, row.target, Relation.INDEPENDENT, "what one does, the other may or not")
    if ones and others:
        acts = [head.dep for head in heads if head.head is verb] == ["nsubj", "dobj"]
        one_way = acts and verb.lemma in _ONE_WAY and not is_lawlike(verb)
        relation = Relation.EXCLUSIVE if one_way else Relation.INDEPENDENT
        fact = swap_fact(heads[0].text, verb.lower, heads[1].text, relation)
    contexts = sentence.shared(Contexts)
    above = contexts.of_modifiers(verb) if fact.relation is Relation.EXCLUSIVE else None
    change = merged(sentence.text, *(change for change, _ in mentions))
    edits = derived(change, fact, above or contexts.around(sentence.roots[0]))
    yield next(edits, "no label is sure there: it is a question, or both may hold")


def _is_mutual(heads: list[Word], verb: Word) -> bool:
    listed = any(head.dep == "conj" and head.head in heads for head in heads)
    together = verb.lemma in _MUTUAL_WITH and any(head.head.lower == "with" for head in heads)
    return listed or together or verb.lemma in _MUTUAL


def _mentions(sentence: Sentence, old: str, new: str) -> list[tuple[Change, Word]]:
    found = []
    for source, target in {inflect(old, "NNS"): inflect(new, "NNS"), old: new}.items():
        for match in re.finditer(rf"(?<![\w-]){re.escape(source)}(?![\w-])", sentence.text, re.I):
            words = [word for word in sentence.words if match.start() < word.end <= match.end()]
            if words:
                titled = match[0].istitle() and words[0].i and target.islower()
                found.append(((*match.span(), target.title() if titled else target), words[-1]))
    return found
