"""Reading pair files."""

import logging
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, dropwhile

from more_itertools import spy

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath, binary_format, format_suffix, read_pieces, whole_lines
from adventure_allennlp.pairs.arrow import read_parquet, read_saved_dataset
from adventure_allennlp.pairs.json_records import is_document, json_document, json_lines
from adventure_allennlp.pairs.labels import LabelNames
from adventure_allennlp.pairs.pair import Pair
from adventure_allennlp.pairs.records import RecordParser, WithdrawnPairError
from adventure_allennlp.pairs.spreadsheets import is_workbook, sheet_lines
from adventure_allennlp.pairs.tables import (
    DELIMITERS,
    MAX_TITLE_LINES,
    Lines,
    Rows,
    split_line,
    table_rows,
)

logger = logging.getLogger(__name__)

# A sentence or a title can start with a bracket too, so these look a little further.
_ARRAY = re.compile(r"\[\s*(\{|\]|$)")
_OBJECT = re.compile(r"""\{\s*(["'}]|$)""")


def read_pairs(
    path: StrPath,
    *,
    labelled: bool = True,
    columns: Mapping[str, str] | None = None,
    label_names: LabelNames | None = None,
    encoding: str = "utf-8",
    strict_labels: bool = True,
) -> Iterator[Pair]:
    """Stream the pairs in a JSON Lines, JSON, CSV, TSV, xlsx or Parquet file, or a saved Dataset.

    If `labelled`, rows whose label is `-`, `-1` or blank are skipped, and their count is logged.
    Otherwise every row is kept, and a pair's label may be None. Without `strict_labels`, so is
    one that cannot be read, and its value stays among the pair's `extras`.

    `columns` maps `premise`, `hypothesis`, `label`, `pair_id` or `category` to an unusual name in
    the file. `label_names` lists the labels that 0, 1, 2 stand for, or maps values to labels.
    Anything else amiss raises `InputError`, which names the line.
    """
    parser = RecordParser(labelled, columns, label_names, strict_labels)
    if os.path.isdir(path) or binary_format(path) == "Parquet":
        read = read_saved_dataset if os.path.isdir(path) else read_parquet
        parser.class_names, records = read(path)
        yield from parse_records(enumerate(records, 1), parser, path, unit="row")
    elif is_workbook(path):
        lines = sheet_lines(path, parser.is_header, MAX_TITLE_LINES + 1)
        yield from parse_records(_table_rows(lines, path, parser), parser, path, unit="row")
    else:
        yield from parse_records(_text_records(path, encoding, parser), parser, path)


def parse_records(
    records: Iterable[tuple[int, object]], parser: RecordParser, name: StrPath, unit: str = "line"
) -> Iterator[Pair]:
    """The pairs in numbered records. `name` and `unit` say where they are in a message."""
    kept = skipped = first_skipped = 0
    for number, record in records:
        try:
            pair = parser(record, number)
        except WithdrawnPairError:
            pair = None
        except InputError as error:
            raise InputError(f"{name}, {unit} {number}: {error}") from None
        if pair is None or (parser.labelled and pair.label is None):
            skipped += 1
            first_skipped = first_skipped or number
        else:
            kept += 1
            yield pair
    if skipped and not kept:
        raise InputError(f"{name}: none of its {skipped:,} pairs has a label. Use labelled pairs.")
    if not kept:
        raise InputError(f"{name} holds no pairs. Check that it is the right one.")
    if skipped:
        logger.warning(
            "%s: skipped %d of %d rows, which have no label%s (the first is on %s %d).",
            *(name, skipped, kept + skipped, "" if parser.labelled else " and an empty sentence"),
            *(unit, first_skipped),
        )


def _text_records(
    path: StrPath, encoding: str, parser: RecordParser
) -> Iterator[tuple[int, object]]:
    rest = dropwhile(lambda piece: not piece[1].strip("\ufeff \t\n"), read_pieces(path, encoding))
    if (first := next(rest, None)) is None:
        return iter(())
    pieces = chain([first], rest)
    start = first[1].lstrip("\ufeff \t")
    if _ARRAY.match(start) or (_OBJECT.match(start) and is_document(start, parser.is_header)):
        return json_document(pieces, path)
    lines = whole_lines(pieces, path)
    if _OBJECT.match(start) or format_suffix(path) in (".json", ".jsonl"):
        return json_lines(lines, path)
    return _table_rows(lines, path, parser)


def _table_rows(lines: Lines, path: StrPath, parser: RecordParser) -> Rows:
    top, lines = spy(lines, MAX_TITLE_LINES + 1)
    texts = [text for _, text in top if text.strip(DELIMITERS + " ")]
    for delimiter in DELIMITERS:
        if texts and _lacks_header(texts, delimiter, parser):
            lines = chain([(0, delimiter.join(["premise", "hypothesis", "label"]))], lines)
            break
    return table_rows(
        lines,
        path,
        parser.is_header,
        advice="Start the file with a header such as premise,hypothesis,label, or name its "
        "columns with --columns premise=NAME,hypothesis=NAME,label=NAME (`columns` in a config).",
    )


def _lacks_header(top: list[str], delimiter: str, parser: RecordParser) -> bool:
    """Whether these lines are two sentences and a label from the start, as in SciTail."""
    rows = [split_line(text, delimiter) for text in top[:2]]
    if len(rows[0]) != 3 or not parser.labels.recognises(rows[0][2]):
        return False
    # A title such as "NLI pairs,batch,2024" ends in a number too, but has a header below it.
    return parser.labels.spells(rows[0][2]) or not (
        any(parser.is_header(split_line(text, each)) for text in top for each in DELIMITERS)
        or (len(rows[-1]) == 3 and not parser.labels.recognises(rows[-1][2]))
    )
