"""Score any model on a labelled file.

Prints its accuracy and loss as JSON.
"""

import argparse
import json
import os
from pathlib import Path

from adventure_allennlp.classifiers import local_files, require_label_order
from adventure_allennlp.commands import _models
from adventure_allennlp.commands._options import option, reading_options
from adventure_allennlp.errors import InputError
from adventure_allennlp.files import check_outputs, summary_stream, written
from adventure_allennlp.pairs import read_pairs
from adventure_allennlp.pairs.two_class import settled
from adventure_allennlp.report.answers import answer
from adventure_allennlp.report.names import by_name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    _models.add_scoring_arguments(parser)
    parser.add_argument("files", type=_paths, metavar="FILE[,FILE]", help="labelled pairs")
    option(parser, "--output-file OUT[,OUT]", "the metrics, as JSON", (), type=_paths)


def run(args: argparse.Namespace) -> None:
    if args.output_file and len(args.output_file) != len(args.files):
        raise InputError(f"Give --output-file a name for each of the {len(args.files)} files.")
    check_outputs(args.output_file, [*args.files, *local_files(args.model)], text=True)
    files = by_name(args.files, lambda file: Path(file).stem)
    sets = [settled(read_pairs(file, **reading_options(args))) for file in args.files]
    model, found = _models.load_model(args), {}
    for (name, file), pairs in zip(files.items(), sets, strict=True):
        answers = answer(model, pairs, file, progress=True)
        require_label_order(model, pairs, answers.probabilities, args.model, bool(args.label_names))
        found[name] = {"accuracy": answers.accuracy, "loss": answers.loss}
    for path, metrics in zip(args.output_file, found.values(), strict=False):
        written(json.dumps(metrics, indent=2) + "\n", path)
    _models.say_how_many_were_windowed(model.windowed)
    several = len(found) > 1
    summary = {f"{n}_" * several + k: v for n, each in found.items() for k, v in each.items()}
    print(json.dumps(summary, indent=2), file=summary_stream(*args.output_file))


def _paths(text: str) -> list[str]:
    return [os.path.expanduser(path) for path in text.split(",")]
