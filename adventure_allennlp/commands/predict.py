"""Label pairs with any model.

Gives each pair's label and probabilities, then the pair with its other columns.
"""

import argparse
import os
from collections.abc import Iterator
from typing import Any

from more_itertools import chunked, spy

from adventure_allennlp.commands import _models
from adventure_allennlp.commands._options import positive_integer, reading_options
from adventure_allennlp.display import progress_bar
from adventure_allennlp.pairs import Pair, read_pairs
from adventure_allennlp.pairs.two_class import settled

# Enough to sort into batches of like length, and few enough for output to keep coming.
_PAIRS_A_CALL = 1024
_PAIRS_FOR_LABEL_ORDER = 10_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _models.add_scoring_arguments(parser)
    parser.add_argument("file", metavar="FILE", help="pairs, or - for standard input")
    parser.add_argument(
        "--output-file", metavar="OUT", help="JSON Lines, or .csv, .tsv, .xlsx or .parquet"
    )
    parser.add_argument(
        "--batch-size",
        type=positive_integer,
        default=_PAIRS_A_CALL,
        metavar="N",
        help="the most pairs that the model gets at once",
    )


def run(args: argparse.Namespace) -> None:
    from adventure_allennlp.classifiers import local_files
    from adventure_allennlp.classifiers.predictions import write_predictions

    path = "/dev/stdin" if args.file == "-" else os.path.expanduser(args.file)
    write_predictions(_answered(args, path), args.output_file, [path, *local_files(args.model)])


def _answered(args: argparse.Namespace, path: str) -> Iterator[tuple[Pair, dict[str, Any]]]:
    """This runs once the output is open, so a bad input or output fails before any download."""
    from adventure_allennlp.classifiers import require_label_order
    from adventure_allennlp.classifiers.predictions import answer_of

    _, pairs = spy(read_pairs(path, labelled=False, strict_labels=False, **reading_options(args)))
    model = _models.load_model(args)
    gold: list[Pair] = []
    rows: list[Any] = []
    for part in chunked(progress_bar(pairs, unit="pairs"), args.batch_size):
        for pair, row in zip(part, model.probabilities(part), strict=True):
            if pair.label and len(gold) < _PAIRS_FOR_LABEL_ORDER:
                gold.append(Pair("", "", pair.label, rule=pair.rule))
                rows.append(row)
            yield pair, answer_of(model.labels, row)
    _models.say_how_many_were_windowed(model.windowed)
    require_label_order(model, settled(gold), rows, args.model, renamed=bool(args.label_names))
