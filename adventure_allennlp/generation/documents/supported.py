"""Claims that a document supports, in other words than its own."""

import re
from collections.abc import Iterator, Sequence
from random import Random

from adventure_allennlp.generation.documents.editing import (
    KINDS,
    applied,
    edits_of,
    judged,
    word_at,
)
from adventure_allennlp.generation.documents.facts import (
    PATTERNS,
    Draft,
    Facts,
    content,
    is_statement,
)
from adventure_allennlp.generation.edits import Edit
from adventure_allennlp.knowledge import data
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.language.quantities import Kind, Monotony, find_quantities
from adventure_allennlp.language.sentence import SUBJECTS, Sentence
from adventure_allennlp.logic.constructions.conditions import fits
from adventure_allennlp.logic.contexts import Contexts

# A sentence is recast as a whole, and then parsed again and edited in several places.
_RECASTINGS = ("other_voice", "moved_phrase", "shortened")
_TOUCHES = ("rounded_figure", "reworded", "shortened")
_TRIES = 3  # Of each sentence.
# The chance that an edit which could be made is, so that two claims from one sentence differ.
_CHANCE = 0.75
_LENGTHS, _LONGEST_JOINED = range(5, 76), 45  # Words.
_NOT_JOINED = ("conditional", "leaning")
_NEAR = 12  # Claims.


def supported_claims(facts: Facts, rng: Random) -> list[list[Draft]]:
    """Each claim as the one, two or three sentences that it joins."""
    drafts = list(facts.statements()) * _TRIES
    for kinds, most in ((_RECASTINGS, 1), (_TOUCHES, 6)):
        parsed = zip(drafts, facts.parsed(each.text for each in drafts), strict=True)
        drafts = [_edited(*both, kinds, most, rng) for both in parsed if is_statement(both[1])]
    drafts = sorted({each.text: each for each in drafts}.values(), key=lambda each: each.places[-1])
    parsed = zip(drafts, facts.parsed(each.text for each in drafts), strict=True)
    drafts = [each for each, s in parsed if is_statement(s) and len(each.text.split()) in _LENGTHS]
    alone = [each for each in drafts if each.kinds and each.text[1:-1] not in facts.text]
    return [[each] for each in (*alone, *_rows(facts, rng))] + list(_groups(facts, drafts, rng))


def joined(facts: Facts, texts: Sequence[str], link: str = ", and") -> str:
    """One sentence of several. A subject that two in a row share is said once."""
    whole, previous = "", ""
    for number, sentence in enumerate(facts.parsed(texts), 1):
        text = sentence.phrase(sentence.words[0], sentence.words[-1]).removesuffix(".")
        root, first = sentence.roots[0], sentence.words[0]
        is_name = re.search(rf"[a-z,] {re.escape(first.text)}\b", facts.text)
        if f" {first.lower} " in facts.text and not (is_name or sentence.words[1].text.istitle()):
            text = first.lower + text[first.end :]  # The parser took it for a name.
        subject = text[: root.finite.start] if root.child(*SUBJECTS) else ""
        if whole and subject and subject == previous and link == ", and":
            whole += f" and {text.removeprefix(subject)}"
        else:
            joint = link if number == len(texts) else ";" if "," in whole + text else ","
            whole += f"{joint} {text}" if whole else sentence.text.removesuffix(".")
        previous = subject if fits(sentence, root, data.entry("documents.words.simple")) else ""
    return f"{whole}."


def _edited(
    draft: Draft, sentence: Sentence, kinds: Sequence[str], most: int, rng: Random
) -> Draft:
    offered = [(kind, edit) for kind in kinds for edit in edits_of(sentence, kind, rng)]
    if "rounded_figure" in kinds:
        offered += [("rounded_figure", edit) for edit in _rounded(sentence, rng)]
    offered = [(kind, e) for kind, e in offered if kind != "shortened" or _can_go(sentence, e)]
    rng.shuffle(offered)
    chosen: dict[Edit, str] = {}
    for kind, edit in offered:
        is_apart = all(edit.end < other.start or other.end < edit.start for other in chosen)
        if is_apart and len(chosen) < most and rng.random() < _CHANCE:
            chosen[edit] = kind
    if not chosen:
        return draft
    return draft._replace(
        text=applied(draft.text, *(edit[:3] for edit in chosen)),
        kinds=(*draft.kinds, *chosen.values()),
        steps=(*draft.steps, *(step for edit in chosen for step in edit.steps)),
    )


def _can_go(sentence: Sentence, edit: Edit) -> bool:
    """Not a rule's limit, nor the adjective of "a steep rise", nor the subject of a later verb."""
    old, limits = sentence.text[edit.start : edit.end], PATTERNS["limit"].findall
    if len(limits(edit.text)) < len(limits(old)) and not fits(sentence, sentence.roots[0], "past"):
        return False
    rest = [word for word in sentence.words if word.start >= edit.end][:2]
    leaves_verb = not edit.text and " and " in old and any(word.tag == "MD" for word in rest)
    loses_comma = old.count(",") > 1 and not edit.text and any(w.tag == "DT" for w in rest[:1])
    follows_article = edit.text and sentence.text.endswith((" a ", " an "), 0, edit.start)
    return not (leaves_verb or loses_comma or follows_article)


def _rounded(sentence: Sentence, rng: Random) -> Iterator[Edit]:
    """To two figures, where the amount is a whole phrase: not in "the 137 seats"."""
    for each in find_quantities(sentence.text):
        digits = re.fullmatch(r"([\d,]+(?:\.\d+)?)(\D*)", sentence.text[slice(*each.number)])
        first, last = word_at(sentence, each.start), word_at(sentence, each.end - 1)
        if not (digits and each.editable and each.monotony is Monotony.PLAIN):
            continue
        value = float(digits[1].replace(",", ""))
        near = float(f"{value:.2g}")
        is_amount = each.kind in (Kind.MONEY, Kind.PERCENT, Kind.MEASURE) or last.dep == "nummod"
        is_free = fits(sentence, first, KINDS["rounded_figure"]["when"])
        if near != value > 10 and is_amount and is_free and each.kind is not Kind.DATE:
            old = sentence.text[each.start : each.end]
            new = f"{rng.choice(('about', 'roughly', 'around'))} {old}"
            change = each.start, each.end, new.replace(digits[1], f"{near:,.0f}")
            above = sentence.shared(Contexts).of_quantity(sentence.words[first.i : last.i + 1])
            yield from judged(sentence, change, Relation.ENTAILED, above)


def _rows(facts: Facts, rng: Random) -> Iterator[Draft]:
    for place, row, column, cells in facts.cells():
        template = rng.choice(KINDS["table_row"]["templates"])
        column = column.lower() if column[1:].islower() else column
        text = template.format(row=row, column=column, cell=cells[0])
        yield Draft(text, (place,), ("table_row",), cells=cells)


def _groups(facts: Facts, drafts: list[Draft], rng: Random) -> Iterator[list[Draft]]:
    """Each sentence with one or two that follow it, and are on the same matter."""
    plain = [e for e in drafts if not any(PATTERNS[name].search(e.text) for name in _NOT_JOINED)]
    able = [
        (each, content(each.text), sentence.roots[0].finite.tag == "VB")
        for each, sentence in zip(plain, facts.parsed(each.text for each in plain), strict=True)
        if fits(sentence, sentence.roots[0], data.entry("documents.words.joinable"))
    ]
    for index, (first, words, is_order) in enumerate(able):
        partners = [
            other
            for other, others, also in able[index + 1 : index + _NEAR]
            if is_order == also and len(words & others) < len(others) / 2
            if words & others or other.places[-1] == first.places[-1] + 1
        ]
        group = [first]
        for other in rng.sample(partners, min(len(partners), rng.choice((1, 1, 2)))):
            size = sum(len(each.text.split()) for each in (*group, other))
            if size <= _LONGEST_JOINED and all(other.places[-1] != e.places[-1] for e in group):
                group.append(other)
        if group[1:]:
            yield sorted(group, key=lambda each: each.places[-1])
