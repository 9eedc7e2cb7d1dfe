"""Show where models break, and whether one is better than another.

Prints a table, and can write JSON and one self-contained HTML page.
"""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from adventure_allennlp.commands._allennlp import mistakes_as_input_errors
from adventure_allennlp.commands._options import add_reading_options, reading_options
from adventure_allennlp.errors import InputError
from adventure_allennlp.evaluation.report.known_sets import read_known_sets
from adventure_allennlp.evaluation.sets import PairSet, SetFile
from adventure_allennlp.files import STANDARD_OUTPUT, missing_file, safe_output, summary_stream


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "archives",
        nargs="+",
        metavar="[NAME=]ARCHIVE",
        help="trained models; the first is the one that the others are set against",
    )
    parser.add_argument(
        "--data",
        nargs="+",
        action="extend",
        metavar="[NAME=]FILE",
        help="labelled pair files (default: the known sets under data/)",
    )
    parser.add_argument("-o", "--output", metavar="OUT.html", help="write the page here")
    parser.add_argument("--json", metavar="OUT", help="write every figure here")
    parser.add_argument(
        "--two-class",
        action="append",
        default=[],
        metavar="NAME",
        help='a set whose "neutral" means "not entailed" (SciTail is known by its name)',
    )
    parser.add_argument(
        "--probe",
        type=_count,
        default=300,
        metavar="N",
        help="how many of the first set's sentences the rules rewrite (default: 300; 0 for none)",
    )
    parser.add_argument(
        "--overrides", default="", metavar="JSON", help="changes to every archive's config"
    )
    parser.add_argument("--cuda-device", type=int, default=-1, metavar="N", help="the GPU to use")
    add_reading_options(parser)


def run(args: argparse.Namespace) -> None:
    archives = _named(args.archives, _archive_name)
    sets = _read_sets(args)
    if args.output and args.json and Path(args.output).resolve() == Path(args.json).resolve():
        raise InputError(f"{args.json} is named for both the page and the JSON. Name two files.")
    inputs = [*archives.values(), *(pair_set.path for pair_set in sets)]
    with ExitStack() as stack:
        # Opened first, so that a bad path stops us before the slow part.
        page, figures = (
            path and stack.enter_context(safe_output(path, inputs))
            for path in (args.output, args.json)
        )
        from allennlp.common.checks import check_for_gpu

        from adventure_allennlp.evaluation.report.findings import find
        from adventure_allennlp.evaluation.report.page import render_page
        from adventure_allennlp.evaluation.report.probe import make_probe
        from adventure_allennlp.evaluation.report.terminal import render_text
        from adventure_allennlp.predictors.nli import load_predictor

        models = (
            (name, load_predictor(path, overrides=args.overrides, cuda_device=args.cuda_device))
            for name, path in archives.items()
        )
        with mistakes_as_input_errors():
            check_for_gpu(args.cuda_device)
            findings = find(models, sets, make_probe(sets[0].pairs, args.probe))
        if page:
            page.write(render_page(findings))
        if figures:
            figures.write(json.dumps(findings.scores, indent=2, ensure_ascii=False) + "\n")
    print(render_text(findings), file=summary_stream(args.output, args.json), flush=True)
    if written := [path for path in (args.output, args.json) if path and path != STANDARD_OUTPUT]:
        print(f"Wrote {' and '.join(written)}.", file=sys.stderr)


def _read_sets(args: argparse.Namespace) -> list[PairSet]:
    if args.data:
        files = _named(args.data, lambda path: path.name.partition(".")[0])
        sets = [SetFile(name, path, **reading_options(args)).read() for name, path in files.items()]
    else:
        sets = read_known_sets()
    names = [pair_set.name for pair_set in sets]
    for name in args.two_class:
        if name not in names:
            raise InputError(f"--two-class {name}: no such set. The sets are {', '.join(names)}.")
    return [replace(each, two_class=each.two_class or each.name in args.two_class) for each in sets]


def _named(arguments: Sequence[str], short_name: Callable[[Path], str]) -> dict[str, str]:
    """Paths by name. One without a name gets a short one or, where those clash, its path."""
    items = []
    for argument in arguments:
        name, _, path = argument.partition("=")
        if not path or Path(argument).exists():
            name, path = "", argument
        if not Path(path).expanduser().exists():
            raise missing_file(path)
        # A shell may leave the ~ in NAME=~/file as it is.
        items.append((name, short_name(Path(path)), str(Path(path).expanduser())))
    taken = Counter(name or short for name, short, _ in items)
    named: dict[str, str] = {}
    for given, short, path in items:
        name = given or (short if short and taken[short] == 1 else path)
        if name in named:
            raise InputError(f"{name} is given twice. Give each its own name, as in NAME={path}.")
        named[name] = path
    return named


def _archive_name(path: Path) -> str:
    """AllenNLP calls every archive model.tar.gz, so the folder says more."""
    named = path.absolute().parent if path.name == "model.tar.gz" else path
    return named.name.removesuffix(".tar.gz")


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")
    return int(text)
