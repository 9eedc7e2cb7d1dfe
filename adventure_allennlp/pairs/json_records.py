"""The values in a JSON Lines file or a JSON array, each with its line, in bounded memory."""

import json
import re
from collections.abc import Iterable, Iterator

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import MAX_LINE_LENGTH, StrPath

_SPACE = re.compile(r"[\s\ufeff]*")


def json_lines(lines: Iterable[tuple[int, str]], path: StrPath) -> Iterator[tuple[int, object]]:
    for number, line in lines:
        if line.strip():
            try:
                yield number, json.loads(line)
            except (ValueError, RecursionError) as error:
                raise InputError(
                    f"{path}, line {number}: {line[:60]!r} is not valid JSON ({_reason(error)}). "
                    "Put one JSON object on each line, or all of them in one array."
                ) from None


def json_array(pieces: Iterable[tuple[int, str]], path: StrPath) -> Iterator[tuple[int, object]]:
    """`json.load` would give no line numbers, and would hold the whole file in memory."""
    text = _Window(pieces, path)
    text.take("[")
    closed = text.take("]")
    while not closed:
        yield text.value()
        closed = text.take("]")
        if not closed and not text.take(","):
            raise text.error("expected a comma or the array's closing bracket")
    if not text.at_end():
        raise text.error("more follows the end of the array")


class _Window:
    """A place in a file, with at least a record's worth of the text after it."""

    def __init__(self, pieces: Iterable[tuple[int, str]], path: StrPath) -> None:
        self._pieces = iter(pieces)
        self._path = path
        self._text = ""
        self._position = 0
        self._line = 0
        self._decoder = json.JSONDecoder()

    def take(self, mark: str) -> bool:
        found = not self.at_end() and self._text[self._position] == mark
        self._position += found
        return found

    def value(self) -> tuple[int, object]:
        self.at_end()
        line = self._line
        try:
            value, end = self._decoder.raw_decode(self._text, self._position)
        except (ValueError, RecursionError) as error:
            self._move_to(getattr(error, "pos", self._position))
            raise self.error(_reason(error)) from None
        self._move_to(end)
        return line, value

    def at_end(self) -> bool:
        """Skip white space, and say whether that was all."""
        while True:
            more = self._fill()
            start = self._position
            self._move_to(_SPACE.match(self._text, start).end())  # type: ignore[union-attr]
            if self._position == start and not more:
                return self._position == len(self._text)

    def error(self, reason: str) -> InputError:
        return InputError(
            f"{self._path}, line {self._line}: the array is not valid JSON ({reason}). Mend it, "
            f"and keep each record under {MAX_LINE_LENGTH:,} characters."
        )

    def _move_to(self, position: int) -> None:
        self._line += self._text.count("\n", self._position, position)
        self._position = position

    def _fill(self) -> bool:
        size = len(self._text) - self._position
        if size > MAX_LINE_LENGTH:
            return False
        more = []
        for number, piece in self._pieces:
            self._line = self._line or number
            more.append(piece)
            size += len(piece)
            if size > 2 * MAX_LINE_LENGTH:
                break
        if more:
            self._text, self._position = self._text[self._position :] + "".join(more), 0
        return bool(more)


def _reason(error: Exception) -> str:
    return error.msg if isinstance(error, json.JSONDecodeError) else "too large or too deep"
