"""Say which claims of each answer its sources support.

FILE has an answer and its sources on each row, and may have a question and a label. The logs of
Ragas, DeepEval and Phoenix are read as they are. Exits with 3 if a limit is passed.
"""

import argparse
import json
import sys

from adventure_allennlp.check.settings import Settings
from adventure_allennlp.commands import GATE_FAILED, _allennlp
from adventure_allennlp.commands._models import MODEL_HELP, add_model_options, model_options
from adventure_allennlp.commands._options import Once, add_reading_options
from adventure_allennlp.files import check_outputs, growing_output, summary_stream

_SHARES = {
    "--threshold": "flag a claim that scores under this (default: the model's cut, or 0.5)",
    "--false-alarms": "fit the cut of --dev so that it flags at most this share of good answers",
    "--fail-under": "fail if less than this share of the answers is supported",
    "--max-false-alarms": "fail if more than this share of the good answers is flagged",
    "--max-missed": "fail if more than this share of the bad answers passes",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    parser.add_argument("file", metavar="FILE", help="answers; - is standard input")
    parser.add_argument("-o", "--output", metavar="OUT", help="write a JSON line for each answer")
    parser.add_argument("--html", metavar="OUT", help="write the page here")
    parser.add_argument("--json", metavar="OUT", help="write the figures here")
    parser.add_argument("--dev", metavar="FILE", help="labelled answers to fit the cut on")
    for option, text in _SHARES.items():
        parser.add_argument(option, type=float, action=Once, metavar="SHARE", help=text)
    _allennlp.add_package_option(parser)
    add_model_options(parser)
    add_reading_options(parser)


def run(args: argparse.Namespace) -> int:
    from adventure_allennlp.check.checking import check
    from adventure_allennlp.classifiers import local_files

    options = {name: value for name, value in vars(args).items() if hasattr(Settings, name)}
    outputs = [path for path in (args.output, args.json, args.html) if path]
    check_outputs(outputs, [*filter(None, [args.file, args.dev]), *local_files(args.model)])
    with growing_output(args.output) as write:
        _allennlp.include_packages(args.include_package)
        result = check(
            args.model,
            args.file,
            each=lambda answer: write(json.dumps(answer.to_record()) + "\n"),
            **options | model_options(args),
            progress=True,
        )
    for path, save in ((args.json, result.to_json), (args.html, result.to_html)):
        if path:
            save(path)
    print(result, file=summary_stream(*outputs), flush=True)
    if not outputs and result.summary["flagged"]:
        print("To see which, and why, add --html PAGE or -o FILE.", file=sys.stderr)
    return 0 if result.passed else GATE_FAILED
