"""Where a claim says what a passage does, but for an amount, a date, a name or a negation."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from adventure_allennlp.knowledge.answers import DENIALS, FUNCTION_WORDS, PARTIAL, pattern
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.evidence import Evidence, premise_of
from adventure_allennlp.language.passages import Kind
from adventure_allennlp.language.quantities import Quantity, find_quantities, relate
from adventure_allennlp.language.terms import Term, stems_of, terms_of

# A sentence must have this share of the claim's other words, or it may be about something else.
# A row has no verbs, so it needs only half of them, or all but two.
_SAME_MATTER = 0.75
_WORKED_OUT = pattern("worked_out")

_Found = tuple[str, str, bool]


class Difference(NamedTuple):
    # The claim's words that differ.
    words: str
    evidence: Evidence
    reason: str
    # Two names may both be right: a firm that ships to Canada may ship to Mexico too.
    excludes: bool


def difference(claim: str, evidence: Sequence[Evidence]) -> Difference | None:
    """Only the nearest passage can contradict, and any that comes as near can clear the claim."""
    wanted = {t.stem for t in terms_of(claim) if t.is_content and not t.stem[:1].isdigit()}
    wanted -= DENIALS.union(*(stems_of(claim[q.start : q.end]) for q in find_quantities(claim)))
    shared = {each: wanted.intersection(stems_of(premise_of([each]))) for each in evidence}
    most = max(map(len, shared.values()), default=0)
    # A figure in another row is that row's. One in a sentence on this matter may be the claim's.
    prose = [e.passage.text for e in evidence if e.passage.kind is not Kind.ROW and shared[e]]

    def against(each: Evidence) -> Difference | None:
        text, is_row = each.passage.text, each.passage.kind is Kind.ROW
        stems = set(stems_of(premise_of([each])))
        for ours, theirs, excludes in (*_amounts(claim, text, prose, is_row), *_words(claim, text)):
            rest = wanted.difference(stems_of(ours))
            found = len(rest & stems)
            least = min(len(rest) / 2, len(rest) - 2) if is_row else _SAME_MATTER * len(rest)
            scales = {stems_of(words)[-1] for words in _WORKED_OUT.findall(claim.replace(ours, ""))}
            if found >= max(least, 1) and scales <= stems and not text.endswith("?"):
                reason = f"The answer says “{ours}”, but the source says “{theirs}”."
                return Difference(ours, each, reason, excludes)
        return None

    proofs = [against(each) for each in evidence if len(shared[each]) == most]
    return proofs[0] if proofs and all(proofs) else None


def _amounts(claim: str, text: str, prose: list[str], is_row: bool) -> Iterator[_Found]:
    """A quantity that no evidence has, where the passage has just one other that excludes it."""
    if DENIALS.intersection(stems_of(claim if is_row else f"{claim} {text}")):
        return  # That it is not $8 agrees with its being $5.
    claimed, stated = find_quantities(claim), find_quantities(text)
    anywhere = [*stated, *(each for other in prose for each in find_quantities(other))]
    for ours in claimed:
        if any(relate(each, ours) in (Relation.EQUIVALENT, Relation.ENTAILED) for each in anywhere):
            continue
        rivals = [
            theirs
            for theirs in stated
            if relate(theirs, ours) is Relation.EXCLUSIVE
            and all(relate(theirs, each) is not Relation.EQUIVALENT for each in claimed)
            and (is_row or _neighbours(claim, ours) & _neighbours(text, theirs))
        ]
        # Tokenised text has "3, 800" for "3,800".
        parts = re.split("[.,]", claim[slice(*ours.number)])
        if len(rivals) == 1 and not (parts[1:] and text[slice(*rivals[0].number)] in parts):
            yield claim[ours.start : ours.end], text[rivals[0].start : rivals[0].end], True


def _neighbours(text: str, quantity: Quantity) -> set[str]:
    before, after = stems_of(text[: quantity.start])[-1:], stems_of(text[quantity.end :])[:1]
    return {*(f"{stem} _" for stem in before), *(f"_ {stem}" for stem in after)}


def _words(claim: str, text: str) -> Iterator[_Found]:
    """A name or a code for another, or a negation on one side, in sentences that are much alike."""
    ours, theirs = terms_of(claim), terms_of(text)
    left, right = stems_of(claim), stems_of(text)
    codes = SequenceMatcher(None, left, right, autojunk=False).get_opcodes()
    changes = [code[1:] for code in codes if code[0] != "equal"]
    is_plain = len(changes) == sum(stem in DENIALS for stem in (*left, *right)) == 1
    is_plain &= PARTIAL.isdisjoint(term.word.lower() for term in (*ours, *theirs))
    for a, b, c, d in changes if len(changes) <= 2 else ():
        new, old = set(left[a:b]), set(right[c:d])
        is_inside = a and c and b < len(ours) and d < len(theirs)
        if (new | old) - FUNCTION_WORDS in ({"not"}, {"never"}) and is_plain and is_inside:
            yield _text(claim, ours[a - 1 : b + 1]), _text(text, theirs[c - 1 : d + 1]), True
        elif (
            _is_name(ours[a:b], claim)
            and _is_name(theirs[c:d], text)
            and new.isdisjoint(right)
            and old.isdisjoint(left)
            and left[a].isdigit() == right[c].isdigit()
        ):
            yield _text(claim, ours[a:b]), _text(text, theirs[c:d]), left[a].isdigit()


def _is_name(terms: list[Term], text: str) -> bool:
    """Capitals in mid-sentence, or a number that is no quantity, as in "Order No. 12"."""
    if not terms or not terms[0].start:
        return False
    counted = any(each.start <= terms[0].start < each.end for each in find_quantities(text))
    return not counted and all(term.word.istitle() or term.word.isdigit() for term in terms)


def _text(text: str, terms: list[Term]) -> str:
    return text[terms[0].start : terms[-1].end]
