"""Search for pairs that a model gets wrong, each with the reason for its label.

With --documents, or a FILE of answers and their sources, MODEL is attacked as a checker.
Prints the failures by phenomenon. The file that -o writes serves as --data for `adventure report`,
or as training data. The same seed gives the same bytes, and Ctrl-C keeps what was found,
beside any earlier file.
"""

import argparse
import sys

from adventure_allennlp.commands import _allennlp
from adventure_allennlp.commands._generating import add_generating_options
from adventure_allennlp.commands._models import (
    MODEL_HELP,
    add_model_options,
    model_options,
    say_how_many_were_windowed,
)
from adventure_allennlp.commands._options import positive_integer
from adventure_allennlp.files import STANDARD_OUTPUT, check_outputs, summary_stream


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    add_generating_options(parser)
    parser.add_argument("-o", "--output", metavar="OUT", help="write the failures here")
    parser.add_argument("--json", metavar="OUT", help="write the counts here")
    parser.add_argument("--html", metavar="OUT", help="write the page here")
    parser.add_argument(
        "--budget",
        type=positive_integer,
        default=50,
        metavar="N",
        help="the most queries for each input, the input itself among them (default: 50)",
    )
    parser.add_argument(
        "--policy",
        choices=("uniform", "learned"),
        default="uniform",
        help="how to choose what to try; learned finds more on a small budget (default: uniform)",
    )
    parser.add_argument(
        "--two-class", action="store_true", help='in FILE, "neutral" means "not entailed"'
    )
    parser.add_argument(
        "--threshold", type=float, metavar="SHARE", help="a checker's cut, as in `adventure check`"
    )
    parser.add_argument(
        "--timeout",
        type=float,
        metavar="SECONDS",
        help="stop if the model takes longer over one batch (default: no limit)",
    )
    add_model_options(parser)


def run(args: argparse.Namespace) -> None:
    from adventure_allennlp.attack.attacking import AttackStopped, attack
    from adventure_allennlp.attack.settings import Settings
    from adventure_allennlp.classifiers import local_files
    from adventure_allennlp.generation.documents.reading import files_in

    options = {name: value for name, value in vars(args).items() if hasattr(Settings, name)}
    outputs = [path for path in (args.output, args.json, args.html) if path]
    check_outputs(
        outputs,
        [
            *filter(None, [args.file]),
            *files_in(args.documents),
            *args.lexicon,
            *local_files(args.model),
        ],
    )
    stop: BaseException | None = None
    with _allennlp.mistakes_as_input_errors():
        try:
            result = attack(args.model, args.file, **options | model_options(args), progress=True)
        except AttackStopped as error:
            result, stop = error.result, error
    if result.stopped == "interrupted":
        stop = KeyboardInterrupt()
    written = [result.place_for(path) for path in outputs if path != STANDARD_OUTPUT]
    writers = result.write, result.to_json, result.to_html
    for path, write in zip((args.output, args.json, args.html), writers, strict=True):
        if path:
            write(path)
    print(result, file=summary_stream(*outputs), flush=True)
    say_how_many_were_windowed(result.windowed)
    if written:
        print(f"Wrote {' and '.join(map(str, written))}.", file=sys.stderr)
    if stop:
        raise stop
