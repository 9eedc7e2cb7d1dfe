"""Score any model on a labelled file.

Prints its accuracy and loss as JSON.
"""

import argparse
import json
import os
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from adventure_allennlp.commands import _models
from adventure_allennlp.commands._options import reading_options
from adventure_allennlp.errors import InputError
from adventure_allennlp.files import safe_output, summary_stream
from adventure_allennlp.pairs import read_pairs
from adventure_allennlp.pairs.two_class import settled


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _models.add_scoring_arguments(parser)
    parser.add_argument("files", type=_paths, metavar="FILE[,FILE]", help="labelled pairs")
    parser.add_argument(
        "--output-file", type=_paths, default=[], metavar="OUT[,OUT]", help="the metrics, as JSON"
    )


def run(args: argparse.Namespace) -> None:
    from adventure_allennlp.classifiers import local_files, require_label_order
    from adventure_allennlp.report.answers import answer

    if args.output_file and len(args.output_file) != len(args.files):
        raise InputError(f"Give --output-file a name for each of the {len(args.files)} files.")
    inputs = [*args.files, *local_files(args.model)]
    found = []
    with ExitStack() as stack:
        # A bad input or output should fail before any download.
        outputs = [stack.enter_context(safe_output(path, inputs)) for path in args.output_file]
        sets = [settled(read_pairs(file, **reading_options(args))) for file in args.files]
        model = _models.load_model(args)
        for file, pairs in zip(args.files, sets, strict=True):
            answers = answer(model, pairs, file, progress=True)
            renamed = bool(args.label_names)
            require_label_order(model, pairs, answers.probabilities, args.model, renamed)
            found.append({"accuracy": answers.accuracy, "loss": answers.loss})
        for output, metrics in zip(outputs, found, strict=False):
            print(json.dumps(metrics, indent=2), file=output)
    _models.say_how_many_were_windowed(model.windowed)
    summary = found[0] if len(found) == 1 else _by_file(args.files, found)
    print(json.dumps(summary, indent=2), file=summary_stream(*args.output_file))


def _paths(text: str) -> list[str]:
    return [os.path.expanduser(path) for path in text.split(",")]


def _by_file(files: Sequence[str], found: Sequence[dict[str, float]]) -> dict[str, float]:
    stems = [Path(file).stem for file in files]
    names = stems if len(set(stems)) == len(stems) else files
    return {f"{n}_{k}": v for n, each in zip(names, found, strict=True) for k, v in each.items()}
