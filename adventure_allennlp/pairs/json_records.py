"""The records in JSON Lines or a JSON document, each with its line, in bounded memory."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import MAX_LINE_LENGTH, Lines, StrPath
from adventure_allennlp.pairs.cells import IsHeader

Records = Iterator[tuple[int, Any]]

# The others are those of a DeepEval test run.
_WRAPPERS, _TEST_RUN = ("data", "testCases"), "testRunData"
_SPACE = re.compile(r"[\s\ufeff]*")
# Python writes NaN for a gap, though JSON has no such value.
_decode = json.JSONDecoder(parse_constant=lambda _: None).raw_decode


def json_records(pieces: Lines, path: StrPath, first_line: int, is_header: IsHeader) -> Records:
    """Objects in a row, or the items of an array, of `{"data": [...]}` or of a frame."""
    stream = _Stream(pieces, first_line)
    try:
        while mark := stream.start_record():
            yield from stream.items() if mark == "[" else _object_records(stream, path, is_header)
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(
            f"{path}, line {stream.record_line}: the record is not valid JSON "
            f"({getattr(error, 'msg', 'too deep')}), or has over {MAX_LINE_LENGTH:,} characters. "
            "Mend it."
        ) from None


def _object_records(stream: "_Stream", path: StrPath, is_header: IsHeader) -> Records:
    line = stream.record_line
    with suppress(json.JSONDecodeError):  # It may only be too long to take at once.
        record, end = stream.look()
        if not isinstance(record, dict) or (is_header(record) and not _is_frame(record)):
            stream.move_to(end)
            yield line, record
            return
    record, is_wrapper = {}, False
    for key in stream.names():
        if key in _WRAPPERS and stream.peek() == "[":
            is_wrapper = True
            yield from stream.items()
        elif key == _TEST_RUN and stream.peek() == "{":
            is_wrapper = True
            yield from _object_records(stream, path, is_header)
        elif stream.peek() == "{":  # A whole column may be past the limit.
            record[key] = {name: stream.value() for name in stream.names()}
        else:
            record[key] = stream.value()
    if is_wrapper:
        return
    if is_header(record) and _is_frame(record):
        for index in next(iter(record.values())):
            yield line, {key: column[index] for key, column in record.items()}
        return
    for key, value in record.items():
        if isinstance(value, list) and any(isinstance(v, dict) and is_header(v) for v in value):
            raise InputError(f'{path}, line {line}: the pairs are under {key!r}. Call it "data".')
    yield line, record


def _is_frame(record: dict[str, Any]) -> bool:
    """pandas' `to_json` writes each column as an object, keyed by the rows' numbers."""
    rows = [value.keys() if isinstance(value, dict) else None for value in record.values()]
    return all(each is not None and each == rows[0] for each in rows)


class _Stream:
    """JSON text, of which only the value that comes next is held and decoded."""

    def __init__(self, pieces: Lines, line: int) -> None:
        self._pieces, self._text, self._at = iter(pieces), "", 0
        self._line = self.record_line = line

    def peek(self) -> str:
        """The next character that is not white space, or none at the end."""
        while True:
            self.move_to(_SPACE.match(self._text, self._at).end())  # type: ignore[union-attr]
            if self._at < len(self._text) or not self._read_on():
                return self._text[self._at : self._at + 1]

    def start_record(self) -> str:
        mark, self.record_line = self.peek(), self._line
        return mark

    def look(self) -> tuple[Any, int]:
        """The next value, and where it ends."""
        self.peek()
        while True:
            try:
                value, end = _decode(self._text, self._at)
            except ValueError as error:
                if not self._read_on():
                    raise json.JSONDecodeError(
                        getattr(error, "msg", "a huge number"), "", 0
                    ) from None
            else:  # A number may go on in the next piece.
                if end < len(self._text) or not self._read_on():
                    return value, end

    def value(self) -> Any:
        value, end = self.look()
        self.move_to(end)
        return value

    def items(self) -> Records:
        for _ in self._members("[", "]"):
            self.start_record()
            yield self.record_line, self.value()

    def names(self) -> Iterator[str]:
        """An object's keys. The caller takes each one's value."""
        for _ in self._members("{", "}"):
            name = str(self.value())
            self._take(":")
            yield name

    def move_to(self, end: int) -> None:
        self._line += self._text.count("\n", self._at, end)
        self._at = end

    def _members(self, opening: str, closing: str) -> Iterator[None]:
        self._take(opening)
        while self.peek() != closing:
            yield
            if self.peek() != closing:
                self._take(",")
        self._take(closing)

    def _take(self, mark: str) -> None:
        if self.peek() != mark:
            found = self._text[self._at : self._at + 20]
            raise json.JSONDecodeError(f"found {found!r} in place of {mark!r}", "", 0)
        self._at += 1

    def _read_on(self) -> bool:
        """Double the text that is left, up to the limit. False if there is no more."""
        parts, size = [self._text[self._at :]], 0
        while size <= len(parts[0]) <= MAX_LINE_LENGTH and (piece := next(self._pieces, None)):
            parts.append(piece[1])
            size += len(piece[1])
        if size:
            self._text, self._at = "".join(parts), 0
        return size > 0
