"""Label pairs with any model.

Gives each pair's label and probabilities. An archive takes the options of `allennlp predict`.
"""

import argparse
import json
import os
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from more_itertools import spy

from adventure_allennlp.commands import _allennlp, _scoring
from adventure_allennlp.commands._models import say_how_many_were_windowed
from adventure_allennlp.commands._options import reading_options
from adventure_allennlp.errors import InputError
from adventure_allennlp.files import STANDARD_OUTPUT, StrPath, format_suffix, safe_output
from adventure_allennlp.pairs import Pair, read_pairs
from adventure_allennlp.pairs.writing import TABLES, pair_to_record

add_arguments = _allennlp.take_all_arguments

_FOR_ARCHIVES = {
    "--dataset-reader-choice": "train or validation",
    "--multitask-head": "the head of a multitask model",
    "--predictor": "a registered predictor",
    "--predictor-args": "its arguments, as JSON",
}


def run(args: argparse.Namespace) -> None:
    from adventure_allennlp.classifiers import local_files

    options = _scoring.parse("predict", __doc__, args.arguments, _add_options, _FOR_ARCHIVES)
    if options.silent and not options.output_file:
        raise InputError("--silent without --output-file would give nothing. Name a file.")
    if options.input_file != "-":
        _allennlp.require_file(options.input_file)
    inputs = [options.input_file, *local_files(options.archive_file)]
    inputs += filter(None, [options.weights_file])
    with _allennlp.mistakes_as_input_errors():
        (_with_archive if options.is_archive else _with_classifier)(options, inputs)


def _add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input_file", metavar="FILE", help="pairs, or - for standard input")
    parser.add_argument(
        "--output-file", metavar="OUT", help="JSON Lines, or .csv, .tsv, .xlsx or .parquet"
    )
    parser.add_argument("--silent", action="store_true", help="print no predictions")
    parser.add_argument(
        "--use-dataset-reader", action="store_true", help="read with an archive's own reader"
    )


def _with_classifier(options: argparse.Namespace, inputs: list[StrPath]) -> None:
    from adventure_allennlp.classifiers.predictions import Predictions

    def records() -> Iterator[dict]:
        # This runs once the output is open, so a bad input or output fails before any download.
        _, pairs = spy(_pairs(options, os.path.expanduser(options.input_file)))
        classifier = _scoring.load(options)
        pairs = _scoring.with_progress(pairs, options)
        yield from Predictions(classifier, pairs, options.input_file, options.batch_size)
        say_how_many_were_windowed(classifier.windowed)

    _scoring.write_predictions(records(), options.output_file, inputs)


def _with_archive(options: argparse.Namespace, inputs: list[StrPath]) -> None:
    if not options.output_file:
        _run_allennlp(options, None)
        return

    def lines() -> Iterator[str]:
        with ExitStack() as stack:
            draft = Path(stack.enter_context(TemporaryDirectory()), "predictions")
            _run_allennlp(options, draft)
            yield from stack.enter_context(open(draft, newline=""))

    if format_suffix(options.output_file) in TABLES:
        _scoring.write_predictions(map(json.loads, lines()), options.output_file, inputs)
    else:
        with safe_output(options.output_file, inputs) as file:
            file.writelines(lines())


def _run_allennlp(options: argparse.Namespace, output: Path | None) -> None:
    """AllenNLP's `_predict`, except that pairs come in as they do for every other command."""
    from allennlp.commands.predict import _get_predictor, _PredictManager
    from allennlp.common.file_utils import cached_path

    from adventure_allennlp.predictors.nli import NliPredictor

    if options.use_dataset_reader:
        _allennlp.pass_reading_options(options)
    predictor = _get_predictor(options)
    manager = _PredictManager(
        predictor,
        options.input_file,
        output,
        options.batch_size,
        print_to_console=not options.silent and options.output_file != STANDARD_OUTPUT,
        has_dataset_reader=options.use_dataset_reader,
        multitask_head=options.multitask_head,
    )
    if not isinstance(predictor, NliPredictor):
        manager.run()
        return
    path = options.input_file if options.input_file == "-" else cached_path(options.input_file)
    manager._get_json_data = lambda: (
        pair_to_record(replace(pair, extras={})) for pair in _pairs(options, path)
    )
    if options.use_dataset_reader and path != "-":
        manager._get_instance_data = lambda: predictor.read(path)
    manager.run()
    say_how_many_were_windowed(predictor.windowed)


def _pairs(options: argparse.Namespace, path: str) -> Iterator[Pair]:
    path = "/dev/stdin" if path == "-" else path
    return read_pairs(path, labelled=False, strict_labels=False, **reading_options(options))
