"""A document or an answer in passages that can be read alone.

A list's item keeps its lead-in, a table's row its header, and each its heading. Markdown parsers
give no places in the text, and most sources are plain text, so the lines are read here.
"""

import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from more_itertools import flatten

from adventure_allennlp.knowledge.answers import pattern
from adventure_allennlp.language.markup import as_markdown, plain
from adventure_allennlp.language.paragraphs import sentence_spans

# Any model reads this many words with room to spare. Longer sentences are parted.
MAX_WORDS = 80
_FRAGMENT_WORDS = 6
# A line of this length that stops short of its sentence's end was wrapped.
_WRAPPED = 60
# Characters. A heading, a lead-in or a column's name is repeated for all that is under it.
_LONGEST_NAME = 200

_LINE = re.compile(
    r"^(?P<indent>[^\S\n]*)[>\u200b\ufeff ]*(?:(?P<heading>#{1,6}\s)|"
    r"(?P<item>[-*+–]\s|[•·▪◦‣]|\(?(?:\d{1,2}|[a-z])[.)]\s))?[^\S\n]*(?P<body>.*)",
    re.M,
)
_RULE = re.compile(r"[-=*_|:+~\s\u200b]*$|(?:```|~~~)\w*\s*$")
_BOLD_LINE = re.compile(r"(\*\*|__)[^*_.!\d]{1,60}\1\s*$")
_CELL_EDGE = re.compile(r"(?<!\\)\|")
_PIECE = re.compile(r"\S{1,40}")
_PLACEHOLDER, _OPEN_END, _VERB_END = map(pattern, ("placeholder", "open_end", "verb_end"))
_DENIED_END = pattern("denied_end")


class Kind(Enum):
    SENTENCE = "sentence"
    ITEM = "item"
    ROW = "row"
    HEADING = "heading"
    LEAD_IN = "lead-in"


class Passage(NamedTuple):
    start: int
    end: int
    # Without markup. A row's cells have their columns' names, and a fragment its lead-in.
    text: str
    kind: Kind = Kind.SENTENCE
    heading: str = ""
    # That of an item which is a sentence by itself.
    lead_in: str = ""


class _Block(NamedTuple):
    start: int
    end: int
    kind: Kind
    depth: int


def passages_of(text: str) -> list[Passage]:
    text = as_markdown(text)
    passages: list[Passage] = []
    heading, header = "", None
    lead_ins: list[tuple[int, str]] = []  # With their depths. A paragraph's is -1.
    for start, end, kind, depth in _blocks(text):
        header = header if kind is Kind.ROW else None
        lead_ins = [each for each in lead_ins if each[0] < depth]
        if kind is Kind.HEADING and end - start <= _LONGEST_NAME:
            heading = plain(text[start:end]).rstrip(" #:")
            passages.append(Passage(start, end, heading, kind))
        elif kind is Kind.ROW and header is None:
            header = _cells(text[start:end])
            passages.append(Passage(start, end, ", ".join(header), Kind.HEADING, heading))
        else:
            found = _row(text, start, end, header) if header else _sentences(text, start, end, kind)
            if not found:
                continue
            is_led = passages and passages[-1].kind is Kind.LEAD_IN and found[0].text[-1] != ":"
            if lead_ins and kind is Kind.ITEM:
                found[0] = _led_in(found[0], lead_ins[-1][1])
            elif is_led and kind is Kind.SENTENCE:
                found[0] = _led_in(found[0], passages[-1].text)
            passages += [passage._replace(heading=heading) for passage in found]
            if passages[-1].text.endswith(":"):
                passages[-1] = passages[-1]._replace(kind=Kind.LEAD_IN)
                lead_ins.append((depth, passages[-1].text[-2 * _LONGEST_NAME :]))
            elif kind is Kind.ITEM and is_fragment(found[-1].text):
                lead_ins.append((depth, f"{found[-1].text}:"))
    return passages


def is_fragment(text: str) -> bool:
    return 0 < len(text.split()) <= _FRAGMENT_WORDS and not text.endswith((".", ":", "!", "?"))


def _blocks(text: str) -> list[_Block]:
    """Headings, items, rows and paragraphs, with wrapped lines joined."""
    blocks: list[_Block] = []
    previous = ""
    for line in _LINE.finditer(text):
        body = line["body"].rstrip("\u200b \t\r")
        start, end = line.start("body"), line.start("body") + len(body)
        if _RULE.match(body):
            if "|" in body and "|" in previous:
                blocks[-1] = blocks[-1]._replace(kind=Kind.ROW)
            elif body.startswith(("===", "---")) and previous and previous[-1].isalnum():
                blocks[-1] = blocks[-1]._replace(kind=Kind.HEADING, depth=-1)
            previous = previous if "|" in body else ""
            continue
        if line["item"]:
            blocks.append(_Block(start, end, Kind.ITEM, len(line["indent"])))
        elif line["heading"] or _BOLD_LINE.match(body):
            kind = Kind.SENTENCE if ":" in body[-3:] else Kind.HEADING
            blocks.append(_Block(start, end, kind, -1))
        elif body[0] == "|" or ("|" in body and previous and blocks[-1].kind is Kind.ROW):
            blocks.append(_Block(start, end, Kind.ROW, -1))
        elif _runs_on(previous, body) and blocks[-1].kind in (Kind.SENTENCE, Kind.ITEM):
            blocks[-1] = blocks[-1]._replace(end=end)
        else:
            blocks.append(_Block(start, end, Kind.SENTENCE, len(line["indent"]) or -1))
        previous = body
    return blocks


def _runs_on(previous: str, line: str) -> bool:
    is_open = bool(previous) and previous[-1] not in ".!?:"
    return is_open and (line[0].islower() or len(previous) >= _WRAPPED)


def _sentences(text: str, start: int, end: int, kind: Kind) -> list[Passage]:
    sentences = sentence_spans(text[start:end])
    spans = flatten(_pieces(text, start + first, start + last) for first, last in sentences)
    found = [Passage(first, last, plain(text[first:last]), kind) for first, last in spans]
    return [each for each in found if any(map(str.isalnum, each.text))]


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """A sentence that is too long is halved, at a semicolon or a comma if one is near."""
    words = list(_PIECE.finditer(text, start, end)) if end - start > 2 * MAX_WORDS else []
    if len(words) <= MAX_WORDS and end - start <= 8 * MAX_WORDS:
        yield start, end
        return
    count = len(words)
    if count < 4:
        yield from (word.span() for word in words)
        return
    cut = max(
        range(count // 4, 3 * count // 4),
        key=lambda i: (".,;".find(words[i][0][-1]), -abs(i - count // 2)),
    )
    yield from _pieces(text, start, words[cut].end())
    yield from _pieces(text, words[cut + 1].start(), end)


def _cells(row: str) -> list[str]:
    return [plain(cell) for cell in _CELL_EDGE.split(row.strip("|\u200b "))]


def _row(text: str, start: int, end: int, header: list[str]) -> list[Passage]:
    cells = _cells(text[start:end])
    names = [name[:_LONGEST_NAME] for name in header[: len(cells)]] + [""] * len(cells)
    said = "; ".join(f"{n}: {c}" if n else c for n, c in zip(names, cells, strict=False) if c)
    return [Passage(start, end, said[a:b], Kind.ROW) for a, b in _pieces(said, 0, len(said)) if b]


def _led_in(item: Passage, lead_in: str) -> Passage:
    """A fragment is made a sentence with its lead-in."""
    words = item.text.split()
    is_part = is_fragment(item.text) or len(words) <= 3 or words[0].islower()
    is_needed = _OPEN_END.search(lead_in) or _DENIED_END.search(lead_in)
    if not (is_part or is_needed) or item.text.endswith("?"):
        return item._replace(lead_in=lead_in)
    ending = ":" if item.text.endswith(":") else "."
    fragment = re.sub(r"[.,;:]+(?: and| or)?$", "", item.text)
    if words[0].istitle() and (len(words) == 1 or not words[1].istitle()):
        fragment = fragment[0].lower() + fragment[1:]
    if place := _PLACEHOLDER.search(lead_in):
        joined = lead_in[: place.start()] + fragment + lead_in[place.end() : -1]
    else:
        runs_on = _OPEN_END.search(lead_in) or _VERB_END.search(lead_in)
        joined = f"{lead_in[:-1] if runs_on else lead_in} {fragment}"
    return item._replace(text=joined[0].upper() + joined[1:] + ending)
