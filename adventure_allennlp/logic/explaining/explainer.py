"""The label of a given pair, with its steps, or none."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from more_itertools import chunked

from adventure_allennlp.knowledge.lexicon import Entry
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.parsing import parse
from adventure_allennlp.language.sentence import Sentence, Word
from adventure_allennlp.language.statements import why_unread
from adventure_allennlp.logic.algebra import converse
from adventure_allennlp.logic.clauses import is_verb
from adventure_allennlp.logic.constructions.conditions import words_that
from adventure_allennlp.logic.constructions.views import View, clause_view, whole_views
from adventure_allennlp.logic.contexts import MAX_WORDS
from adventure_allennlp.logic.derivation import Derivation, Fact, backwards, derive
from adventure_allennlp.logic.explaining.comparison import Comparison, compare
from adventure_allennlp.logic.explaining.passages import definition, joint_views
from adventure_allennlp.logic.explaining.proof import MAX_EDITS, SURE, Proof, Unexplained, prove
from adventure_allennlp.logic.explaining.roles import may_omit_verb, wrong_role
from adventure_allennlp.logic.explaining.vocabulary import Vocabulary
from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.pairs.step import Step

# A longer text is not even parsed.
MAX_LENGTH = 10 * MAX_WORDS

_BATCH = 256
_MAX_CLAUSES = 6
_VERB = "is:VB*|MD -label:aux|auxpass|amod"


class Explanation(NamedTuple):
    """`label` is None where the logic abstains, and `why` then gives the reason."""

    pair: Pair
    label: Label | None = None
    steps: tuple[Step, ...] = ()
    why: str = ""


def explain_pairs(
    pairs: Iterable[Pair], *, strict: bool = False, lexicon: Iterable[Entry] = ()
) -> Iterator[Explanation]:
    """One for each pair, in order. With `strict`, none rests on the convention of one scene."""
    vocabulary = Vocabulary(lexicon)
    for batch in chunked(pairs, _BATCH):
        texts = [*{text: None for p in batch for text in (p.premise, p.hypothesis)}]
        texts = [text for text in texts if len(text) <= MAX_LENGTH]
        sentences = dict(zip(texts, parse(texts), strict=True))
        for pair in batch:
            found: Proof | str = f"it has over {MAX_LENGTH:,} characters"
            if pair.premise in sentences and pair.hypothesis in sentences:
                both = sentences[pair.premise], sentences[pair.hypothesis]
                found = best_proof(*both, vocabulary, strict)
            if isinstance(found, str):
                yield Explanation(pair, why=found)
            else:
                yield Explanation(pair, found.label, found.steps)


def best_proof(
    premise: Sentence, hypothesis: Sentence, vocabulary: Vocabulary, strict: bool
) -> Proof | str:
    """The first proof of entailment or contradiction, else the first of neither, else why none."""
    wholes, claims = whole_views(premise), whole_views(hypothesis)
    if not wholes or not claims:
        unread = premise.shared(why_unread) or hypothesis.shared(why_unread)
        return unread or "it is a question, or too long, or no statement"
    if [word.lower for word in premise.words] == [word.lower for word in hypothesis.words]:
        return _same()
    if len(claims) > 1:
        return "the hypothesis has several sentences"
    stated = [entry for whole in wholes if (entry := definition(whole))] if wholes[1:] else []
    if stated:
        vocabulary = Vocabulary([*vocabulary.entries, *stated])
    weaker: Proof | None = None
    by_convention, reasons = False, []
    for old, new in _view_pairs(wholes, claims[0], vocabulary):
        proof = _proof(old, new, vocabulary)
        if isinstance(proof, str):
            reasons.append(proof)
        elif strict and proof.one_scene:
            by_convention = True
        elif proof.label in SURE:
            return proof
        elif len(premise.roots) - len(stated) == 1 and not (stated and definition(old)):
            weaker = weaker or proof  # Several sentences may show together what none does.
    if not weaker and (misread := wrong_role(premise, claims[0])):
        weaker = Proof(Label.NOT_ENTAILMENT, (misread,))
    if by_convention:
        return "its label would rest on the convention of one scene"
    return weaker or next(iter(reasons), "the two have too little in common")


def _view_pairs(
    wholes: list[View], claim: View, vocabulary: Vocabulary
) -> Iterator[tuple[View, View]]:
    """The pairs of views whose verbs may match, the plainest first."""
    premise, hypothesis = wholes[0].sentence, claim.sentence
    # A whole sentence says what each of its words does, so few may be new.
    known = {word.lemma for word in premise.words}
    if sum(word.pos != "" and word.lemma not in known for word in hypothesis.words) > 3 * MAX_EDITS:
        return
    for whole in wholes:
        if len(wholes) == 1 or _may_match(whole.top, claim.top, vocabulary):
            yield whole, claim
    tops = [
        (word, other)
        for word, other in product(*(words_that(each, _VERB) for each in (premise, hypothesis)))
        if (word.head is not word or other.head is not other)
        and _may_match(word, other, vocabulary)
    ]
    tops.sort(key=lambda pair: (pair[1].head is not pair[1], pair[0].head is not pair[0]))
    for word, other in tops[:_MAX_CLAUSES]:
        old = next((view for view in wholes if view.top is word), None)
        old = old or clause_view(premise, word)
        new = claim if other is claim.top else clause_view(hypothesis, other)
        # "The men who came" and "the men who did not" are not the same men.
        if old and new and not (word.dep == other.dep == "relcl"):
            yield old, new
    for joint in joint_views(wholes):
        yield joint, claim
    claimed = {word.lemma for word in hypothesis.words}
    if len(wholes) == 1 and is_verb(top := wholes[0].top):
        for swapped in _swapped_views(wholes[0]):
            if swapped.renamed.get(top, top.lemma) in claimed:
                yield swapped, claim


def _swapped_views(view: View) -> Iterator[View]:
    """The view with two of its phrases exchanged, under the same words or their converses."""
    for swap in view.swaps():
        if (above := swap.above(view.contexts)) is not None:
            for words, fact in (({}, swap.fact()), *swap.converses()):
                if opening := derive(fact, above):
                    yield replace(view, opening=opening, swapped=swap.sides, renamed=words)


def _may_match(word: Word, other: Word, vocabulary: Vocabulary) -> bool:
    return vocabulary.relation(word.lemma, other.lemma, word.pos) is not None


def _proof(old: View, new: View, vocabulary: Vocabulary) -> Proof | str:
    before = [old.opening] if old.opening else []
    after = []
    if new.opening:
        after.append(Derivation(converse(new.opening.relation), backwards(new.opening.steps)))
    weaker, reasons = None, []
    for reordered in (True,) if old.swapped else (False, True):
        try:
            found = compare(old, new, vocabulary, reordered=reordered)
            proof = prove(found.differences, before, after)
            if proof and proof.label in SURE:
                return proof if proof.derivations else _same()
            if proof and _shows_absence(found, old, new, vocabulary):
                weaker = weaker or proof
                if not (found.added and found.dropped):
                    break
        except Unexplained as error:
            reasons.append(str(error))
    return weaker or next(iter(reasons), "its edits together settle no label")


def _same() -> Proof:
    same = derive(Fact("", "", Relation.EQUIVALENT, "the two say the same"), ())
    return Proof(Label.ENTAILMENT, tuple(filter(None, [same])))


def _shows_absence(found: Comparison, old: View, new: View, vocabulary: Vocabulary) -> bool:
    """Whether the lack of a proof between these views means that there is none at all."""
    if (old.opening and new.opening) or old.left_out:
        return False
    if new.opening or (old.opening and (old.swapped or old.top.head is not old.top)):
        # What lies outside the clause was not looked at, so the clause must be all that matters.
        inner = prove(found.differences, (), ())
        more = found.added or (new.opening and found.dropped)
        elided = may_omit_verb(old.sentence) or may_omit_verb(new.sentence)
        return not (more or elided) and inner is not None and inner.label in SURE
    added, dropped = (
        [w for w in ws if w.pos or w.tag[:2] in ("NN", "PR")] for ws in (found.added, found.dropped)
    )
    if len({word.lemma for word in added}) < len(added):
        return False  # "Every red car is a red vehicle."
    # A phrase that was dropped may have settled what another edit seems to add.
    says_more = (Relation.ENTAILING, Relation.INDEPENDENT)
    adds = any(each.fact.relation in says_more and each.fact.new for each in found.differences)
    if adds and any(word.pos != "a" for word in dropped):
        return False
    # What was added may have been said in other words, or in another place.
    places = [
        {(w.head.lemma, w.i < w.head.i) for w in words if w.head not in words}
        for words in (found.added, found.dropped)
    ]
    if places[0] & places[1]:
        return False
    moved = [(w, other) for w, other in product(added, dropped) if not w.dep == other.dep == "amod"]
    return not any(vocabulary.relation(other.lemma, w.lemma, w.pos) for w, other in moved)
