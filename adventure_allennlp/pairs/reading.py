"""Reading pair files."""

import logging
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, dropwhile

from more_itertools import spy

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import Lines, StrPath, format_suffix, read_pieces, whole_lines
from adventure_allennlp.pairs.cells import MAX_TITLE_LINES
from adventure_allennlp.pairs.json_records import Records, json_records
from adventure_allennlp.pairs.labels import LabelNames, spelled_label
from adventure_allennlp.pairs.pair import Pair
from adventure_allennlp.pairs.records import RecordParser, WithdrawnPairError
from adventure_allennlp.pairs.spreadsheets import is_workbook, sheet_lines, starts_with
from adventure_allennlp.pairs.tables import DELIMITERS, is_blank, split_line, table_rows

logger = logging.getLogger(__name__)

# A sentence or a title can start with a bracket too, so this looks a little further.
_JSON = re.compile(r"""[\ufeff\s]*(\[\s*([{\]]|$)|\{\s*(["'}]|$))""")


def read_pairs(
    path: StrPath,
    *,
    labelled: bool = True,
    columns: Mapping[str, str] | None = None,
    label_names: LabelNames | None = None,
    encoding: str = "utf-8",
    strict_labels: bool = True,
    answers: bool = False,
) -> Iterator[Pair]:
    """Stream the pairs in a JSON Lines, JSON, CSV, TSV, xlsx or Parquet file, or a saved Dataset.

    If `labelled`, rows whose label is `-`, `-1` or blank are skipped, and their count is logged.
    They may not be the most. Otherwise every row is kept, and a pair's label may be None.
    Without `strict_labels`, so is one that cannot be read, whose value stays in `extras`.

    `columns` maps `premise`, `hypothesis`, `label`, `pair_id`, `category` or `question` to a name
    or a dotted path. `label_names` lists the labels that 0, 1, 2 stand for, or maps values to
    labels. With `answers`, the two texts may be empty or long, and are kept exactly as they are.
    Anything else amiss raises `InputError`, which names the line. `-` is standard input.
    """
    parser = RecordParser(labelled, columns, label_names, strict_labels, answers)
    path = "/dev/stdin" if path == "-" else path
    if os.path.isdir(path) or starts_with(path, b"PAR1\x15"):
        from adventure_allennlp.pairs.arrow import arrow_records

        records = enumerate(arrow_records(path, parser.class_names), 1)
        yield from parse_records(records, parser, path, "row")
    elif is_workbook(path):
        lines = sheet_lines(path, parser.is_header)
        yield from parse_records(_table_rows(lines, path, parser), parser, path, "row")
    else:
        yield from parse_records(_text_records(path, encoding, parser), parser, path, "line")


def parse_records(
    records: Iterable[tuple[int, object]], parser: RecordParser, name: StrPath, unit: str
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
    if missing := next(filter(None, parser.never_found.values()), None):
        raise InputError(f"{name}: {missing}")
    if parser.labelled and skipped > kept:
        raise InputError(
            f"{name}: {f'only {kept:,}' if kept else 'none'} of its {kept + skipped:,} pairs has a "
            f"label (the first without is on {unit} {first_skipped}). Label or remove those."
        )
    if not kept:
        raise InputError(f"{name} holds no pairs. Check that it is the right one.")
    if skipped:
        logger.warning(
            "%s: skipped %d of %d rows, which have no label%s (the first is on %s %d).",
            *(name, skipped, kept + skipped, "" if parser.labelled else " and an empty sentence"),
            *(unit, first_skipped),
        )


def _text_records(path: StrPath, encoding: str, parser: RecordParser) -> Records:
    top, pieces = spy(dropwhile(lambda piece: is_blank(piece[1]), read_pieces(path, encoding)))
    if not top:
        return iter(())
    if _JSON.match(top[0][1]) or format_suffix(path) in (".json", ".jsonl"):
        return json_records(pieces, path, top[0][0], parser.is_header)
    return _table_rows(whole_lines(pieces, path, endings=parser.answers), path, parser)


def _table_rows(lines: Lines, path: StrPath, parser: RecordParser) -> Records:
    parser.in_table = True
    top, lines = spy(lines, MAX_TITLE_LINES)
    for delimiter in DELIMITERS:
        # SciTail has no header. A title such as "NLI pairs,batch,2024" ends in a number too.
        rows = [split_line(text, delimiter) for _, text in top if not is_blank(text)]
        ends = [cells[2] if len(cells) == 3 else "" for cells in rows[:2]]
        if ends and (spelled_label(ends[0]) or all(map(parser.labels.recognises, ends))):
            lines = chain([(0, delimiter.join(["premise", "hypothesis", "label"]))], lines)
            break
    advice = (
        "Start the file with a header such as premise,hypothesis,label, or name its columns with "
        "--columns premise=NAME,hypothesis=NAME,label=NAME (`columns` in a config)."
    )
    return table_rows(lines, path, parser.is_header, advice, exact=parser.answers)
