"""The records in a JSON Lines file or a JSON document, each with its line, in bounded memory."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from typing import Any

import ijson
from more_itertools import sliced

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import MAX_LINE_LENGTH, StrPath

_WRAPPER = "data"
_WRAPPED = re.compile(rf'"{_WRAPPER}"\s*:\s*\[')
_MAX_DEPTH = 100
_DEPTH_CHANGE = {"start_map": 1, "start_array": 1, "end_map": -1, "end_array": -1}
_CHARACTERS_AT_ONCE = 16_384
# Python writes these for a float, though JSON has no such values. The quote can only end a key.
_NOT_A_NUMBER = re.compile(r'(?<=[^\\\s:,\[{]":) *(?:NaN|-?Infinity)')


def is_document(first_line: str, is_header: Callable[[Iterable[str]], bool]) -> bool:
    """Whether a file that starts with an object has something else than a record on each line."""
    try:
        first = json.loads(first_line)
    except (ValueError, RecursionError):
        return first_line.rstrip().endswith(("{", "[", ",")) or bool(_WRAPPED.search(first_line))
    return isinstance(first.get(_WRAPPER), list) and not is_header(first)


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


def json_document(pieces: Iterable[tuple[int, str]], path: StrPath) -> Iterator[tuple[int, object]]:
    """The items of an array or of `{"data": [...]}`, or objects that each take several lines."""
    depth = 0  # How many arrays and objects are open.
    records_at = 0  # The depth at which a record starts.
    builder, key, start, start_size = None, None, 0, 0
    for line, size, event, value in _events(pieces, path):
        if event == "start_array" and (depth == 0 or (depth, records_at, key) == (1, 0, _WRAPPER)):
            depth = records_at = depth + 1
            builder = None
        elif event == "end_array" and depth == records_at:
            depth -= 1
            # What follows the list in its object is no record.
            records_at = -1 if depth else 0
        elif records_at < 0:
            depth += _DEPTH_CHANGE.get(event, 0)
            records_at = -1 if depth else 0
        else:
            if builder is None:
                builder, start, start_size = ijson.ObjectBuilder(), line, size
            builder.event(event, float(value) if isinstance(value, Decimal) else value)
            key = value if event == "map_key" else None
            depth += _DEPTH_CHANGE.get(event, 0)
            if size - start_size > MAX_LINE_LENGTH or depth > _MAX_DEPTH:
                raise _too_large(path, start)
            if depth == records_at:
                yield start, builder.value
                builder = None


def _events(
    pieces: Iterable[tuple[int, str]], path: StrPath
) -> Iterator[tuple[int, int, str, Any]]:
    """ijson's events, each after its line and the number of characters read so far."""
    events = ijson.sendable_list()
    parser = ijson.basic_parse_coro(events, multiple_values=True)
    line = size = size_at_event = 0
    try:
        for line, piece in pieces:
            text = piece.removeprefix("\ufeff")
            if "NaN" in text or "Infinity" in text:
                text = _NOT_A_NUMBER.sub("null", text)
            for part in sliced(text, _CHARACTERS_AT_ONCE):
                size += len(part)
                parser.send(part.encode())
                if events or part.isspace():
                    size_at_event = size
                elif size - size_at_event > MAX_LINE_LENGTH:
                    raise _too_large(path, line)
                for event, value in events:
                    yield line, size, event, value
                events.clear()
        parser.close()
    except InputError:
        raise
    except (ijson.JSONError, ValueError, ArithmeticError) as error:
        reason = error.args[0] if isinstance(error, ijson.JSONError) else "a bad number or escape"
        reason = reason.decode(errors="replace") if isinstance(reason, bytes) else reason
        raise InputError(
            f"{path}, line {line}: the array is not valid JSON ({reason.splitlines()[0]}). Mend it."
        ) from None
    yield from ((line, size, event, value) for event, value in events)


def _too_large(path: StrPath, line: int) -> InputError:
    return InputError(
        f"{path}, line {line}: a record is over {MAX_LINE_LENGTH:,} characters long or "
        f'{_MAX_DEPTH} levels deep. Keep the pairs in one array, by itself or under "{_WRAPPER}".'
    )


def _reason(error: Exception) -> str:
    return error.msg if isinstance(error, json.JSONDecodeError) else "too large or too deep"
