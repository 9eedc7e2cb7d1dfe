"""Reading pair files."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, dropwhile

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath, format_suffix, read_pieces, whole_lines
from adventure_allennlp.pairs.json_records import json_array, json_lines
from adventure_allennlp.pairs.labels import LabelNames
from adventure_allennlp.pairs.pair import Pair
from adventure_allennlp.pairs.records import RecordParser
from adventure_allennlp.pairs.tables import DELIMITERS, split_line, table_rows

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
    """Stream the pairs in a JSON Lines, JSON, CSV or TSV file, gzipped or not.

    If `labelled`, rows whose label is `-`, `-1` or blank are skipped, and their count is logged.
    Otherwise every row is kept, and a pair's label may be None. Without `strict_labels`, so is
    one that cannot be read, and its value stays among the pair's `extras`.

    `columns` maps `premise`, `hypothesis`, `label`, `pair_id` or `category` to an unusual name in
    the file. `label_names` lists the labels that 0, 1, 2 stand for, or maps values to labels.
    Anything else amiss raises `InputError`, which names the line.
    """
    parser = RecordParser(labelled, columns, label_names, strict_labels)
    yield from parse_records(_records(path, encoding, parser), parser, path)


def parse_records(
    records: Iterable[tuple[int, object]], parser: RecordParser, name: StrPath, unit: str = "line"
) -> Iterator[Pair]:
    """The pairs in numbered records. `name` and `unit` say where they are in a message."""
    kept = skipped = first_skipped = 0
    for number, record in records:
        try:
            pair = parser(record, number)
        except InputError as error:
            raise InputError(f"{name}, {unit} {number}: {error}") from None
        if parser.labelled and pair.label is None:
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
            "%s: skipped %d of %d rows, which have no label (the first is on %s %d).",
            *(name, skipped, kept + skipped, unit, first_skipped),
        )


def _records(path: StrPath, encoding: str, parser: RecordParser) -> Iterator[tuple[int, object]]:
    rest = dropwhile(lambda piece: not piece[1].strip("\ufeff \t\n"), read_pieces(path, encoding))
    if (first := next(rest, None)) is None:
        return iter(())
    pieces = chain([first], rest)
    start = first[1].lstrip("\ufeff \t")
    if _ARRAY.match(start):
        return json_array(pieces, path)
    lines = whole_lines(pieces, path)
    if _OBJECT.match(start) or format_suffix(path) in (".json", ".jsonl"):
        return json_lines(lines, path)

    for delimiter in DELIMITERS:
        cells = split_line(start, delimiter)
        if len(cells) == 3 and parser.labels.recognises(cells[2]):  # SciTail has no header.
            lines = chain([(0, delimiter.join(["premise", "hypothesis", "label"]))], lines)
            break
    return table_rows(
        lines,
        path,
        parser.is_header,
        advice="Start the file with a header such as premise,hypothesis,label, or name its "
        "columns with --columns premise=NAME,hypothesis=NAME,label=NAME (`columns` in a config).",
    )
