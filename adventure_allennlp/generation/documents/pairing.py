"""Each supported claim about a document, and beside it one that is not."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from random import Random

from more_itertools import unique_everseen

from adventure_allennlp.errors import InputError
from adventure_allennlp.generation.documents.editing import (
    DENYING,
    KINDS,
    applied,
    differing,
    edits_of,
    never_said,
)
from adventure_allennlp.generation.documents.facts import Draft, Facts, content, is_statement
from adventure_allennlp.generation.documents.mistakes import mistake
from adventure_allennlp.generation.documents.reading import Document
from adventure_allennlp.generation.documents.supported import joined, supported_claims
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.claims import claims_of
from adventure_allennlp.language.evidence import Evidence, premise_of
from adventure_allennlp.language.terms import terms_of
from adventure_allennlp.pairs import Label, Pair, Step

MISTAKES = tuple(kind for kind, entry in KINDS.items() if "weight" in entry)
_EITHER = frozenset([Label.CONTRADICTION])
# A passage is needed if no other has this share of the words that a claim takes from it.
_NEEDED = 0.5
_SELDOM = 0.05
# A document that gives fewer claims than this is gone through again.
_ENOUGH, _ROUNDS = 20, 5


def claims_about(
    document: Document | str,
    *,
    seed: int = 13,
    kinds: Collection[str] | None = None,
    answers: Iterable[str] = (),
) -> list[Pair]:
    """Pairs of evidence and claim: a supported one, then its unsupported twin, and so on.

    `kinds` are the mistakes to make. `answers` are known to be supported, and get twins too.
    """
    name, text = Document("", document) if isinstance(document, str) else document
    if unknown := set(kinds or ()).difference(MISTAKES):
        raise InputError(f"{min(unknown)!r} is no kind of mistake. Use {', '.join(MISTAKES)}.")
    facts = Facts(text)
    # By what is read, so that line ends and spaces change no draw.
    rng = Random(ascii((seed, [passage.text for passage in facts.passages])))
    pairs: dict[tuple[str, str], Pair] = {}
    rounds = (supported_claims(facts, rng) for n in range(_ROUNDS) if not n or len(pairs) < _ENOUGH)
    for parts in chain(_sentences_of(answers, facts), chain.from_iterable(rounds)):
        good = _supported(facts, parts)
        order = _in_order(kinds or MISTAKES, good, rng)
        for bad in (each for kind in order for each in _twins(facts, parts, good, kind, rng)):
            twins = {(each.premise, each.hypothesis): each for each in (good, bad)}
            if len(twins) == 2 and pairs.keys().isdisjoint(twins):
                pairs |= twins
                break
    return [replace(pair, extras=pair.extras | {"document": name}) for pair in pairs.values()]


def twins_of(
    text: str, claims: Iterable[str], *, seed: int, kinds: Collection[str], most: int
) -> dict[str, list[Pair]]:
    """For each claim that `text` supports, up to `most` unsupported ones that are much like it."""
    facts, found = Facts(text), {}
    for parts in _sentences_of(claims, facts):
        good, rng = _supported(facts, parts), Random(ascii((seed, parts[0].text)))
        order = (kind for _ in range(2) for kind in _in_order(kinds, good, rng))
        twins = (bad for kind in order for bad in islice(_twins(facts, parts, good, kind, rng), 1))
        found[parts[0].text] = list(islice(unique_everseen(twins), most))
    return found


def _in_order(kinds: Collection[str], good: Pair, rng: Random) -> list[str]:
    """At random, by weight. New words go to claims that have some already, and so tell less."""
    has_new_words = not content(good.hypothesis) <= content(good.premise)
    shares = {k: 1 if has_new_words or KINDS[k].get("same_words") else _SELDOM for k in kinds}
    tried = [k for k in kinds if len(kinds) == 1 or rng.random() < KINDS[k].get("chance", 1)]
    return sorted(tried, key=lambda kind: rng.expovariate(shares[kind] * KINDS[kind]["weight"]))


def _sentences_of(answers: Iterable[str], facts: Facts) -> Iterator[list[Draft]]:
    claims = [claim for answer in answers for claim in claims_of(answer) if claim.text[-1:] == "."]
    for claim, sentence in zip(claims, facts.parsed(each.text for each in claims), strict=True):
        places = tuple(each.place for each in facts.sources.evidence(claim))
        if places and is_statement(sentence):
            yield [Draft(claim.text, places, ("own_answer",))]


def _supported(facts: Facts, parts: list[Draft]) -> Pair:
    claim = joined(facts, [part.text for part in parts])
    kind = "joined" if parts[1:] else min(parts[0].kinds, key=list(KINDS).index)
    evidence = facts.evidence(claim, (place for part in parts for place in part.places))
    original = " ".join(facts.passages[part.places[-1]].text for part in parts)
    steps = [step for part in parts for step in part.steps]
    return replace(_pair(kind, original, claim, evidence, steps), label=Label.ENTAILMENT)


def _twins(facts: Facts, parts: list[Draft], good: Pair, kind: str, rng: Random) -> Iterator[Pair]:
    texts, places = [part.text for part in parts], [p for part in parts for p in part.places]
    index = rng.randrange(len(parts))
    if kind == "evidence_removed":
        yield from _without(facts, parts[index], good.hypothesis, places)
        return
    if kind == "detail_removed":
        yield from _with_less(facts, parts[index], good, rng)
        return
    if kind == "false_link":
        is_apart = len(parts) == 2 and parts[1].places[-1] - parts[0].places[-1] > 2
        if not is_apart or any(s.roots[0].finite.tag == "VB" for s in facts.parsed(texts)):
            return
        link = rng.choice(KINDS[kind]["links"])
        claim, denies = joined(facts, texts, link), False
        steps: Sequence[Step] = [never_said("and", link.strip(", "))]
    elif edit := mistake(facts, parts[index], kind, rng):
        texts[index] = applied(texts[index], edit[:3])
        claim, steps, denies = joined(facts, texts), edit.steps, edit.relation in DENYING
    else:
        return
    pair = _pair(kind, good.hypothesis, claim, facts.evidence(claim, places), steps)
    yield replace(pair, label=Label.CONTRADICTION, also_right=frozenset()) if denies else pair


def _without(facts: Facts, part: Draft, claim: str, places: list[int]) -> Iterator[Pair]:
    """The claim against what is left once a passage that it needs is gone."""
    place = part.places[-1]
    gone = facts.passages[place].text
    needed = content(gone) & content(part.text)
    nearest = [other for other, _ in facts.sharing(content(claim), [place]).most_common(2)]
    kept = sorted({*places, *(nearest or [place - 1 if place else 1])} - {place})
    evidence = [
        Evidence(0, other, facts.passages[other]) for other in kept if other < len(facts.passages)
    ]
    most = max(facts.sharing(needed, [place]).values(), default=0)
    missing = needed - content(premise_of(evidence))
    if evidence and most < _NEEDED * len(needed) <= len(missing) > 1:
        reason = "the one passage that says this was taken out"
        pair = _pair("evidence_removed", claim, claim, evidence, [])
        start = max(0, claim.find(part.text[1:-1]) - 1)
        extras = pair.extras | {"span": [start, min(len(claim), start + len(part.text) - 1)]}
        step = never_said(gone, "")._replace(reason=reason)
        yield replace(pair, edit=(gone, ""), steps=(step,), extras=extras)


def _with_less(facts: Facts, part: Draft, good: Pair, rng: Random) -> Iterator[Pair]:
    """The claim against evidence that lacks one of its details, which is then the writer's own."""
    [sentence] = facts.parsed([facts.passages[part.places[-1]].text])
    edits = edits_of(sentence, "shortened", rng) if is_statement(sentence) else []
    for edit in rng.sample(edits, len(edits)):
        shorter = applied(sentence.text, edit[:3])
        premise = good.premise.replace(sentence.text, shorter)
        gone = differing(sentence.text, shorter)[1][0]
        lost = content(good.premise) - content(premise)
        marked = [term for term in terms_of(good.hypothesis) if term.stem in lost]
        if edit.relation is Relation.ENTAILED and len(marked) > 1:
            span = [marked[0].start, marked[-1].end]
            step = never_said("", good.hypothesis[slice(*span)])
            pair = _pair("detail_removed", "", good.hypothesis, [], [step])
            extras = pair.extras | {"span": span, "evidence": good.extras["evidence"]}
            yield replace(pair, premise=premise, edit=(gone, ""), extras=extras)


def _pair(kind: str, old: str, claim: str, evidence: list[Evidence], steps: Sequence[Step]) -> Pair:
    span, edit = differing(old, claim)
    places = [[each.start, each.end] for each in evidence]
    return Pair(
        premise_of(evidence),
        claim,
        Label.NEUTRAL,
        rule=kind,
        order=1,
        edit=edit,
        steps=tuple(steps),
        extras={"family": KINDS[kind]["family"], "span": span, "evidence": places},
        also_right=_EITHER if kind in MISTAKES else frozenset(),
    )
