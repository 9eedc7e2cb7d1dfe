"""Search for pairs that a model gets wrong, each with the reason for its label.

With --documents, or a FILE of answers and their sources, MODEL is attacked as a checker.
Prints the failures by phenomenon. The file that -o writes serves as --data for `adventure report`,
or as training data. The same seed gives the same bytes, and Ctrl-C keeps what was found,
beside any earlier file.
"""

import argparse
import sys

from adventure_allennlp.attack.settings import POLICIES, Settings
from adventure_allennlp.commands._generating import add_generating_options
from adventure_allennlp.commands._models import (
    MODEL_HELP,
    add_model_options,
    model_options,
    say_how_many_were_windowed,
)
from adventure_allennlp.commands._options import option
from adventure_allennlp.files import STANDARD_OUTPUT, check_outputs, summary_stream


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    add_generating_options(parser)
    option(parser, "-o --output OUT", "write the failures here")
    option(parser, "--json OUT", "write the counts here")
    option(parser, "--html OUT", "write the page here")
    budget = "the most queries for each input, the input itself among them"
    option(parser, "--budget N", budget, Settings.budget)
    policy = "how to choose what to try; learned finds more on a small budget"
    option(parser, "--policy {uniform,learned}", policy, Settings.policy, choices=POLICIES)
    option(parser, "--two-class", 'in FILE, "neutral" means "not entailed"')
    option(parser, "--threshold SHARE", "a checker's cut, as in `adventure check`", type=float)
    timeout = "stop if the model takes longer over one batch (default: no limit)"
    option(parser, "--timeout SECONDS", timeout, type=float)
    add_model_options(parser)


def run(args: argparse.Namespace) -> None:
    from adventure_allennlp.attack.attacking import AttackStopped, attack
    from adventure_allennlp.classifiers import local_files
    from adventure_allennlp.generation.documents.reading import files_in

    options = {name: value for name, value in vars(args).items() if hasattr(Settings, name)}
    outputs = [path for path in (args.output, args.json, args.html) if path]
    inputs = [*filter(None, [args.file]), *files_in(args.documents), *args.lexicon]
    check_outputs(outputs, [*inputs, *local_files(args.model)])
    stop: BaseException | None = None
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
