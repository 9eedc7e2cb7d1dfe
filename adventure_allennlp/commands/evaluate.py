"""Score a trained model on a file: `allennlp evaluate`, with the plugin loaded."""

import argparse
import json
from contextlib import ExitStack

from adventure_allennlp.commands import _allennlp
from adventure_allennlp.commands._options import add_reading_options
from adventure_allennlp.errors import InputError
from adventure_allennlp.files import draft_of, summary_stream

add_arguments = _allennlp.take_all_arguments


def run(args: argparse.Namespace) -> None:
    options = _allennlp.parse("evaluate", args.arguments, add_reading_options)
    files = options.input_file.split(",")
    written: list[str] = []
    _allennlp.require_archive(options.archive_file)
    for file in files:
        _allennlp.require_file(file)
    with _allennlp.mistakes_as_input_errors(), ExitStack() as stack:
        for option in ("output_file", "predictions_output_file"):
            if outputs := getattr(options, option):
                if outputs.count(",") + 1 != len(files):
                    raise InputError(
                        f"{outputs}: name one output for each of {options.input_file}."
                    )
                written += outputs.split(",")
                drafts = [
                    stack.enter_context(draft_of(output, [options.archive_file, *files]))
                    for output in outputs.split(",")
                ]
                setattr(options, option, ",".join(map(str, drafts)))
        _allennlp.pass_reading_options(options)
        metrics = options.func(options)
        if not any(name.endswith("loss") for name in metrics):
            raise InputError(f"{options.input_file} has no labels. Use `adventure predict` for it.")
    print(json.dumps(metrics, indent=2), file=summary_stream(*written))
