"""The sentences of a text, and those of them that can be asserted by themselves.

A sentence loses its heading, its "However," and the marks of its list, so that "(b) X means: (i) a
thing; or" reads "X means a thing." An item of a list is never parted from the words that lead in.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from adventure_allennlp.knowledge import data


def _any_of(name: str) -> str:
    return data.any_of(data.series(f"discourse.{name}"))


_NUMBERING = r"(?:\d{1,2}(?:\.\d{1,2})+\.?|\d{1,2}[.)]|\(\w{1,4}\)|[a-z][.)]|[ivx]{2,4}[.)])"
_MARK = rf"(?:[-*+>•·▪◦‣–—]+\s+|[•·▪◦‣]|{_NUMBERING}\s+|[A-Z][.)]\s+(?=[A-Z][a-z]+ [a-zA-Z]))"
_MARKS = re.compile(rf"\s*(?:{_MARK})+")
_OPENER = rf"(?:{'|'.join(data.series('discourse.openers'))}) "
_BREAK = re.compile(
    # Brackets that close soon, within a sentence, are passed over.
    r"(?P<aside>\((?:[^()\n]|\([^()\n]{0,80}\)){0,300}(?<![.!?])\))"
    r"""|(?P<stop>[.!?])["”’')*_]*(?: ?\[\d[\d, ]{0,20}\]){0,9}"""
    rf"(?=\s|(?<=[a-z]\.){_OPENER})|[。\uff01\uff1f]"
    rf"|(?<=[^\s:;,])(?=[ \t\r]*\n\s*(?:\n|[#|]|{_MARK}))|(?m:^#+ .*\S)"
)
_SPACE = re.compile(r"\s*")
_OPENING = re.compile(rf"""(?:{_MARK})|`|(?:["“‘'(\[*_#]+ ?)?[$£€]?(?P<letter>[^\W_])""")
# What stands before a full stop, and what follows, where it ends no sentence.
_NO_END = re.compile(
    rf"(?:{_any_of('titles')}|[:;]\s+(?:\d\d?|[a-z]|[ivx]+)|\.\s?)\n"
    rf"|{_any_of('before_numbers')}\n[$#]?\d"
    rf"|(?:{_any_of('abbreviations')}|(?<![\w’'°/])[A-Za-z]|\b[A-Za-z]{{1,2}}\.[A-Za-z])\n(?!{_OPENER})"
)
_TITLE = rf"[A-Z][\w’'/&-]*(?:,? (?:[A-Z&][\w’'/&-]*|(?=[a-z]){_any_of('within_titles')})){{0,7}}"
_HEADING = re.compile(rf"{_TITLE}(?:[:.]|\s[-–—])(?:\s+|$)(?:{_MARK})*(?=[A-Z“\"]|$)")
_CONNECTIVE = re.compile(rf"{_any_of('connectives')},\s+|(?:But|And|Yet)\s+(?=\w)")
_ITEM = re.compile(
    rf"(?P<stop>[:;,]?)(?P<link>\s+(?:and/or|and|or))?\s+"
    rf"(?P<mark>\(?(?:[a-zA-Z]|[ivx]{{1,4}}|\d{{1,2}})\)\s+|(?<=[:;]\s){_MARK})+"
)
_NAMES_PART = re.compile(rf"{_any_of('parts')}(?:[\s,]|and|or|[\d.]|\(\w+\))*$")
_LOOSE_END = re.compile(r"(?:[\s;,:]+(?:and/or|and|or)\b)?[\s;,:]*$")
_LEADS_IN = re.compile(rf":\s*(?:$|{_MARK})")
_LEANS = re.compile(
    rf"^\W*(?:[^,]{{0,40}},\s+)?(?!{_any_of('self_references')}){_any_of('back_references')}"
    rf"|{_any_of('dependent')}(?:,|\s+(?:the|a)\b)"
)
_EXCEPTION = re.compile(_any_of("exceptions"))
_SUPPOSITION = re.compile(_any_of("suppositions"))
_DUTY = re.compile(_any_of("duties"))
_CONDITION = re.compile(rf"{_any_of('conditions')}|:")
_SEMICOLON = re.compile(r";\s+(?:and\s+)?")
# Markup that may take back whole sentences. Such a text stays whole, and so is not read.
_STRUCK_OUT = re.compile(r"<(?:s|del|strike)\b|<!--|~~|```", re.IGNORECASE)
# Words. A shorter item of a list is seldom a sentence, whatever its stop says.
_SHORTEST_ITEM = 4
# A lead-in and its first line do not make a sentence: "These are not covered:", "- Drops".
_LINE_OF_LIST = re.compile(rf"\n[ \t]*{_MARK}")
_PLAIN_WORD = re.compile(r"[A-Z][a-z]*,?\s+(?![A-Z])")


class Part(NamedTuple):
    """A sentence as it reads alone, and where each of its characters, and its end, came from."""

    text: str
    places: Sequence[int]

    def span(self, start: int, end: int) -> tuple[int, int]:
        """Where these characters are in the whole text."""
        if start == end:
            place = self.places[start - 1] + 1 if start else self.places[0]
            return place, place
        return self.places[start], self.places[end - 1] + 1


def parts_of(text: str) -> list[Part]:
    """For one plain sentence, that is the text itself."""
    spans = [clause for span in sentence_spans(text) for clause in _clauses(text, *span)]
    if _STRUCK_OUT.search(text):
        return [Part(text, range(len(text) + 1))]
    if len(spans) == 1 and not _LINE_OF_LIST.search(text, *spans[0]):
        part = _alone(text, *spans[0], opens=True)
        plain = text[marks.end() :] if (marks := _MARKS.match(text)) else text
        if part.text.rstrip(".").lower() == plain.strip().rstrip(".;,:").lower():
            return [Part(text, range(len(text) + 1))]
        return [part] if part.text else []
    parts: list[Part] = []
    in_list = False
    opens = True
    for start, end in spans:
        sentence = text[start:end]
        if _SUPPOSITION.match(sentence):
            break
        if _EXCEPTION.search(sentence):
            parts.clear()
        part = _alone(text, start, end, opens=opens)
        is_item = in_list and (_MARKS.match(sentence) or text[:start].rstrip().endswith(":"))
        is_item = is_item or bool(_LINE_OF_LIST.search(sentence))
        leans = not opens and _LEANS.search(part.text)
        is_short = part.text.count(" ") < (_SHORTEST_ITEM - 1 if _MARKS.match(sentence) else 1)
        if not is_short and not (is_item or leans or _is_quoted(text, start, end)):
            parts.append(part)
        in_list = in_list or bool(_LEADS_IN.search(sentence))
        opens = opens and not part.text
    return parts


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """Where each sentence starts and ends, without the space round it."""
    start = _after_space(text, 0)
    for found in _BREAK.finditer(text):
        following = _after_space(text, found.end())
        if found["aside"] or (found["stop"] and _goes_on(text, start, found.start(), following)):
            continue
        if start < found.end():
            yield start, found.end()
        start = following
    if rest := text[start:].rstrip():
        yield start, start + len(rest)


def _after_space(text: str, place: int) -> int:
    return next(_SPACE.finditer(text, place)).end()


def _goes_on(text: str, start: int, stop: int, following: int) -> bool:
    """Whether the sentence from `start` goes on past a stop, to the words at `following`."""
    opening = _OPENING.match(text, following)
    if not opening:
        return True
    # A small letter opens a sentence only where the writer uses no capitals, or spaces the stops.
    has_capitals = not text[max(start, stop - 200) : stop].islower()
    if (opening["letter"] or "").islower() and has_capitals and text[stop - 1 : stop] != " ":
        return True
    left = text[max(start, stop - 24) : stop].replace("\n", " ")
    right = text[following : following + 12].replace("\n", " ")
    is_numbering = len(left) < 24 and _MARKS.fullmatch(f"{left}. ")
    return text[stop] == "." and bool(is_numbering or _NO_END.search(f"{left}\n{right}"))


def _clauses(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Duties that a semicolon joins, where neither can bear on the other."""
    sentence = text[start:end]
    if ";" in sentence and not _CONDITION.search(sentence):
        clauses = _SEMICOLON.split(sentence)
        if all((duty := _DUTY.search(each)) and duty.start() > 5 for each in clauses):
            for link in _SEMICOLON.finditer(text, start, end):
                yield start, link.start()
                start = link.end()
    yield start, end


def _is_quoted(text: str, start: int, end: int) -> bool:
    """Whether a quotation runs into this sentence or out of it."""
    return any(
        text.count('"', 0, place) % 2 or text.count("“", 0, place) > text.count("”", 0, place)
        for place in (start, end)
    )


def _alone(text: str, start: int, end: int, *, opens: bool) -> Part:
    if marks := _MARKS.match(text, start, end):
        start = marks.end()
    if (heading := _HEADING.match(text, start, end)) and _is_heading(heading[0], text):
        start = heading.end()
    if not opens and (connective := _CONNECTIVE.match(text, start, end)):
        start = connective.end()
    sentence = text[start:end].rstrip()
    if sentence[-1:] not in ".!?" and (loose := _LOOSE_END.search(sentence, len(sentence) - 16)):
        sentence = sentence[: loose.start()]
    letters = list(sentence)
    for item in _ITEM.finditer(sentence):
        before = sentence[max(item.start() - 40, 0) : item.start()]
        counts = item["mark"].lstrip("(")[0].isdigit() and not (item["stop"] or item["link"])
        if counts or _NAMES_PART.search(before) or before.count("(") > before.count(")"):
            continue  # "five (5) days", "clause (b)"
        first_mark = item.end("link") if item["link"] else item.end("stop")
        letters[first_mark : item.end()] = [" "] + [""] * (item.end() - first_mark - 1)
        if item["stop"]:
            letters[item.start()] = "" if item["stop"] == ":" else ","
        if _PLAIN_WORD.match(sentence, item.end()):
            letters[item.end()] = letters[item.end()].lower()
    places = [start + i for i, letter in enumerate(letters) if letter]
    alone = "".join(letters)
    if alone[:1].islower() and alone.partition(" ")[0].islower() and not text.islower():
        alone = alone[0].upper()[0] + alone[1:]
    # A line with no stop may be a heading, and stays as it is.
    if alone[-1:].isalnum() and re.search("[;,:]", text[start + len(sentence) : end + 1]):
        alone += "."
        places.append(min(places[-1] + 1, len(text) - 1))
    return Part(alone, [*places, end])


def _is_heading(opening: str, text: str) -> bool:
    words = re.findall(r"[^\W\d]+", opening)
    titled = bool(words) and (words[-1][0].isupper() or ")" in opening)
    is_label = not opening.rstrip().endswith(".") or not _NO_END.search(
        opening.rstrip()[:-1] + "\n0"
    )
    return titled and is_label and not text.isupper() and opening.strip() != text.strip()
