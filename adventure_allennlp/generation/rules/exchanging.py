"""A lexicon's `swap` rows: two parties change places."""

import re
from collections.abc import Iterator
from itertools import pairwise

from adventure_allennlp.generation.edits import Edit, derived
from adventure_allennlp.knowledge.lexicon import Entry
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.grammar import inflect
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.language.splicing import Change, merged
from adventure_allennlp.logic.clauses import clause_of
from adventure_allennlp.logic.constructions.views import View
from adventure_allennlp.logic.contexts import Contexts
from adventure_allennlp.logic.derivation import Fact
from adventure_allennlp.logic.embedding import closed


def exchanged(sentence: Sentence, row: Entry) -> Iterator[Edit | str]:
    """The edit that puts each party in all of the other's places, or why there is none."""
    mentions = _mentions(sentence, row.source, row.target) | _mentions(
        sentence, row.target, row.source
    )
    if not mentions:
        return
    heads, contexts = set(mentions.values()), sentence.shared(Contexts)
    if any(a[1] > b[0] for a, b in pairwise(sorted(mentions))) or any(
        w.dep == "compound" for w in heads
    ):
        yield "it was part of a name, a compound or an idiom"
        return
    fact = Fact(row.source, row.target, Relation.INDEPENDENT, "what one does, the other may or not")
    above = contexts.around(sentence.roots[0])
    for verb in dict.fromkeys(map(clause_of, mentions.values())):
        for swap in View(sentence, verb, contexts).swaps():
            if heads.issuperset(swap.sides) and swap.relation is not Relation.INDEPENDENT:
                fact, above = swap.fact(), swap.above(contexts) or (closed(""),)
    if fact.relation is Relation.EQUIVALENT or any(
        w.dep == "conj" and w.head in heads for w in heads
    ):
        yield "the sentence says the same of both"
        return
    edits = derived(merged(sentence.text, *mentions), fact, above)
    yield next(edits, "no label is sure there: it is a question, or both may hold")


def _mentions(sentence: Sentence, old: str, new: str) -> dict[Change, Word]:
    found = {}
    for source, target in {inflect(old, "NNS"): inflect(new, "NNS"), old: new}.items():
        for match in re.finditer(rf"(?<![\w-]){re.escape(source)}(?![\w-])", sentence.text, re.I):
            if words := [
                word for word in sentence.words if match.start() < word.end <= match.end()
            ]:
                titled = match[0].istitle() and words[0].i and target.islower()
                found[*match.span(), target.title() if titled else target] = words[-1]
    return found
