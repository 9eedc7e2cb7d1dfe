"""Label pairs with a trained model: `allennlp predict`, with the plugin loaded."""

import argparse
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from adventure_allennlp.commands import _allennlp
from adventure_allennlp.commands._options import add_reading_options, reading_options
from adventure_allennlp.errors import InputError
from adventure_allennlp.files import STANDARD_OUTPUT, draft_of
from adventure_allennlp.pairs import read_pairs
from adventure_allennlp.pairs.writing import pair_to_record

add_arguments = _allennlp.take_all_arguments


def run(args: argparse.Namespace) -> None:
    options = _allennlp.parse("predict", args.arguments, add_reading_options)
    if options.silent and not options.output_file:
        raise InputError("--silent without --output-file would give nothing. Name a file.")
    if options.batch_size < 1:
        raise InputError(f"--batch-size is {options.batch_size}. Give a number of 1 or more.")
    _allennlp.require_archive(options.archive_file)
    if options.input_file != "-":
        _allennlp.require_file(options.input_file)
    with _allennlp.mistakes_as_input_errors(), ExitStack() as stack:
        inputs = [options.archive_file, options.input_file]
        draft = options.output_file and stack.enter_context(draft_of(options.output_file, inputs))
        _predict(options, draft)


def _predict(options: argparse.Namespace, output: Path | None) -> None:
    """AllenNLP's `_predict`, except that pairs come in as they do for every other command."""
    from allennlp.commands.predict import _get_predictor, _PredictManager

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
    if isinstance(predictor, NliPredictor):
        manager._get_json_data = lambda: _records(options)
    manager.run()


def _records(options: argparse.Namespace) -> Iterator[dict[str, Any]]:
    from allennlp.common.file_utils import cached_path

    path = "/dev/stdin" if options.input_file == "-" else cached_path(options.input_file)
    return map(pair_to_record, read_pairs(path, labelled=False, **reading_options(options)))
