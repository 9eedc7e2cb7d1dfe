"""Small edits that make a supported sentence unsupported."""

import re
from collections.abc import Iterator
from itertools import islice
from random import Random

from adventure_allennlp.generation.documents.editing import (
    DENYING,
    applied,
    edits_of,
    filled,
    judged,
    word_at,
)
from adventure_allennlp.generation.documents.facts import Draft, Facts, content
from adventure_allennlp.generation.edits import Edit
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.quantities import Kind, Quantity, find_quantities, relate, variants
from adventure_allennlp.language.sentence import SUBJECTS, Sentence
from adventure_allennlp.logic.contexts import Contexts, is_upward

# A passage may support an edit if it has the new words, and this share of the claim's others.
_SAME_MATTER, _SAME_MATTER_NO_NEW_WORDS = 0.25, 0.5
# Two names this near, in characters, may be those of one thing, or be in one list.
_BESIDE = 30
_TRIED = 30


def mistake(facts: Facts, draft: Draft, kind: str, rng: Random) -> Edit | None:
    """An edit of this kind that no passage of the document may support."""
    [sentence] = facts.parsed([draft.text])
    if draft.cells:
        edits = list(_other_rows(sentence, draft.cells)) if kind == "figure_from_elsewhere" else []
        return rng.choice(edits) if edits else None
    edits = edits_of(sentence, kind, rng)
    if kind in ("wrong_figure", "figure_from_elsewhere"):
        edits += _figures(facts, sentence, kind == "figure_from_elsewhere", rng)
    if kind in ("unseen_name", "name_from_elsewhere", "wrong_subject"):
        edits += _names(facts, sentence, kind, rng)
    rng.shuffle(edits)
    return next((e for e in edits if not _may_be_said(facts, draft, sentence, e, kind)), None)


def _may_be_said(facts: Facts, draft: Draft, sentence: Sentence, edit: Edit, kind: str) -> bool:
    words, had = content(applied(draft.text, edit[:3])), content(draft.text)
    new, rest = words - had, words & had
    if kind in ("added_detail", "unseen_name"):
        return not new or 2 * sum(bool(facts.having(stem)) for stem in new) >= len(new)
    having = {place for place, count in facts.sharing(new).items() if count == len(new)}
    if kind == "figure_from_elsewhere" and (subject := sentence.roots[0].child(*SUBJECTS)):
        # That stoves have a year's warranty does not give one to tents.
        about = facts.sharing(content(subject.text))
        having = {place for place in having if place in about or edit.start < subject.end}
    elif not having.isdisjoint(draft.places):
        return True
    least = len(rest) * (_SAME_MATTER if new else _SAME_MATTER_NO_NEW_WORDS)
    shared = facts.sharing(rest, draft.places)
    return any(count >= least and (place in having or not new) for place, count in shared.items())


def _other_rows(sentence: Sentence, cells: tuple[str, ...]) -> Iterator[Edit]:
    start, ours = sentence.text.rindex(cells[0]), find_quantities(cells[0])
    for other in cells[1:]:
        relations = [relate(a, b) for a in ours for b in find_quantities(other)]
        if not (content(other) <= content(cells[0]) and content(other)):
            relation = next(filter(None, relations), Relation.INDEPENDENT)
            change = start, start + len(cells[0]), other
            if relation in (*DENYING, Relation.INDEPENDENT, Relation.ENTAILING):
                yield from judged(sentence, change, relation, ())


def _figures(facts: Facts, sentence: Sentence, borrowed: bool, rng: Random) -> Iterator[Edit]:
    """Another value in the same words. A bound must grow tighter, and a rule's limit larger."""
    text = sentence.text
    for ours in find_quantities(text):
        first, last = word_at(sentence, ours.start), word_at(sentence, ours.end - 1)
        above = sentence.shared(Contexts).of_quantity(sentence.words[first.i : last.i + 1])
        others = rng.sample(facts.figures, min(_TRIED, len(facts.figures))) if borrowed else []
        for new, _ in () if borrowed else islice(variants(ours, text, rng), _TRIED):
            whole = text[: ours.start] + new + text[ours.end :]
            others += [(whole, each) for each in find_quantities(whole) if each.start == ours.start]
        for source, theirs in others if ours.editable and ours.kind is not Kind.RANK else ():
            relation, number = relate(ours, theirs), source[slice(*theirs.number)]
            if _form(ours, text) != _form(theirs, source) or number in text or relation is None:
                continue
            if "(" in number + text[slice(*ours.number)]:  # "ten (10) years"
                continue
            is_larger = max(theirs.values.ends()) > max(ours.values.ends())
            if relation not in DENYING and not is_upward(above) and is_larger:
                relation = Relation.INDEPENDENT
            elif relation not in DENYING and not (
                relation is Relation.ENTAILING and is_upward(above)
            ):
                continue
            if relation is not Relation.EQUIVALENT:
                yield from judged(sentence, (*ours.number, number), relation, above)


def _form(quantity: Quantity, text: str) -> tuple[object, ...]:
    """Figures of one form can take each other's places."""
    start, end = quantity.number
    is_count = quantity.kind is Kind.COUNT
    size = len(str(int(max(quantity.values.ends())))) // 2
    size *= is_count or quantity.kind is Kind.MONEY
    is_one = quantity.values.ends()[0] == 1 and (is_count or text[end : end + 1] != "-")
    words = text[quantity.start : start].lower(), text[end : quantity.end].lower()
    return quantity.scale, sorted(quantity.parts), words, size, is_one


def _names(facts: Facts, sentence: Sentence, kind: str, rng: Random) -> Iterator[Edit]:
    text = sentence.text
    for old, sort in facts.names.items():
        found = text.count(old) == 1 and re.search(rf"(?<![\w-]){re.escape(old)}(?![\w-])", text)
        if not found:
            continue
        last = word_at(sentence, found.end() - 1)
        first = word_at(sentence, found.start())
        beside = [*sentence.words[: first.i][-1:], *sentence.words[last.i + 1 :][:1]]
        if last.dep == "compound" or any(w.tag == "NNP" or w.lower == "the" for w in beside):
            continue  # It is part of a longer name.
        if kind == "unseen_name":
            name = filled(f"<{sort}>", rng)
            others = [name.split()[-1] if sort == "person" and " " not in old else name]
        elif (kind == "wrong_subject") == (last.dep in SUBJECTS):
            alike = [new for new, other in facts.names.items() if other == sort]
            alike = [new for new in alike if content(new).isdisjoint(content(text))]
            alike = rng.sample(alike, min(len(alike), _TRIED))
            others = [new for new in alike if _are_two(old, new, facts.text)]
        else:
            continue
        for new in others:
            yield from judged(sentence, (*found.span(), new), Relation.INDEPENDENT, ())


def _are_two(old: str, new: str, text: str) -> bool:
    """Unlike "Jill" and "Dillard", or "Trade Board" and "TB"."""
    a, b = re.escape(old), re.escape(new)
    is_short_for = (old.isupper() or new.isupper()) and old[0] == new[0]
    is_beside = re.search(rf"{a}.{{0,{_BESIDE}}}{b}|{b}.{{0,{_BESIDE}}}{a}", text)
    return not (is_short_for or is_beside)
