"""Label pairs with any model.

Gives each pair's label and probabilities, then the pair with its other columns.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from os.path import expanduser
from typing import Any

from more_itertools import chunked, spy

from adventure_allennlp.classifiers import local_files, require_label_order
from adventure_allennlp.classifiers.classifier import answer_of
from adventure_allennlp.commands import _models
from adventure_allennlp.commands._options import option, reading_options
from adventure_allennlp.display import progress_bar
from adventure_allennlp.files import format_suffix
from adventure_allennlp.pairs import Pair, read_pairs
from adventure_allennlp.pairs.two_class import settled
from adventure_allennlp.pairs.writing import TABLES, pair_to_record, write_records

# Enough to sort into batches of like length, and few enough for output to keep coming.
_PAIRS_A_CALL = 1024
_PAIRS_FOR_LABEL_ORDER = 10_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _models.add_scoring_arguments(parser)
    parser.add_argument("file", type=expanduser, metavar="FILE", help="pairs; - is standard input")
    option(parser, "--output-file OUT", "JSON Lines, or .csv, .tsv, .xlsx or .parquet", "-")
    option(parser, "--batch-size N", "the most pairs that the model gets at once", _PAIRS_A_CALL)


def run(args: argparse.Namespace) -> None:
    write_records(_records(args), args.output_file, inputs=[args.file, *local_files(args.model)])


def _records(args: argparse.Namespace) -> Iterator[dict[str, Any]]:
    """This runs once the output is open, so a bad input or output fails before any download."""
    found = read_pairs(args.file, labelled=False, strict_labels=False, **reading_options(args))
    _, pairs = spy(found)
    model, is_table = _models.load_model(args), format_suffix(args.output_file) in TABLES
    gold: list[Pair] = []
    rows: list[Any] = []
    for part in chunked(progress_bar(pairs, unit="pairs"), args.batch_size):
        for pair, row in zip(part, model.probabilities(part), strict=True):
            if pair.label and len(gold) < _PAIRS_FOR_LABEL_ORDER:
                gold.append(Pair("", "", pair.label, rule=pair.rule))
                rows.append(row)
            yield _record(pair, answer_of(model.labels, row), is_table)
    _models.say_how_many_were_windowed(model.windowed)
    require_label_order(model, settled(gold), rows, args.model, renamed=bool(args.label_names))


def _record(pair: Pair, answer: dict[str, Any], is_table: bool) -> dict[str, Any]:
    if is_table:
        answer |= {f"prob_{label}": value for label, value in answer.pop("probs").items()}
    given = pair_to_record(pair if pair.rule else replace(pair, line=None))
    return answer | {f"input_{key}" if key in answer else key: v for key, v in given.items()}
