"""Show where models break, and whether one is better than another.

Prints a table, and can write JSON and one self-contained HTML page. With --fail-under or
--baseline it is a gate for CI, and exits with status 3 when a check fails.
"""

import argparse
import os
import re
import sys
from contextlib import ExitStack
from itertools import combinations
from pathlib import Path

from adventure_allennlp.commands import GATE_FAILED, _allennlp
from adventure_allennlp.commands._models import MODEL_HELP, add_model_options, model_options
from adventure_allennlp.commands._options import add_reading_options, reading_options
from adventure_allennlp.errors import InputError
from adventure_allennlp.files import STANDARD_OUTPUT, safe_output, summary_stream


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "models",
        nargs="+",
        metavar="[NAME=]MODEL",
        help=f"{MODEL_HELP}. The others are set against the first",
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
        "--attack",
        type=_count,
        default=0,
        metavar="N",
        help="also attack N of the first set's pairs, with 50 queries each (default: 0)",
    )
    parser.add_argument(
        "--overrides",
        type=_overrides,
        action="append",
        default=[],
        metavar="[NAME=]JSON",
        help="changes to every archive's config, or to one's",
    )
    parser.add_argument("--cuda-device", type=int, default=-1, metavar="N", help="--device cuda:N")
    _allennlp.add_package_option(parser)
    gate = parser.add_argument_group("the gate, in fractions such as 0.8")
    gate.add_argument(
        "--fail-under",
        type=_floor,
        action="append",
        default=[],
        metavar="[SET=]ACCURACY",
        help="the lowest accuracy that passes, on every set or on one",
    )
    gate.add_argument("--baseline", metavar="OLD.json", help="the --json of an earlier report")
    gate.add_argument(
        "--max-drop",
        type=_number,
        metavar="D",
        help="how far accuracy may fall below the baseline's (default: 0)",
    )
    gate.add_argument("--junit", metavar="OUT.xml", help="write the checks here as JUnit XML")
    add_model_options(parser)
    add_reading_options(parser)


def run(args: argparse.Namespace) -> int:
    from adventure_allennlp.report.inputs import Named, name_models, read_sets
    from adventure_allennlp.report.reporting import input_files, report

    models = name_models([Named(*_split_name(each)) for each in args.models])
    data = args.data and [Named(*_split_name(each)) for each in args.data]
    sets = read_sets(data, args.two_class, **reading_options(args))
    outputs = {"the page": args.output, "the JSON": args.json, "the JUnit XML": args.junit}
    outputs = {what: path for what, path in outputs.items() if path}
    for (one, path), (other, same) in combinations(outputs.items(), 2):
        if Path(path).resolve() == Path(same).resolve():
            raise InputError(f"{same} is named for both {one} and {other}. Name two files.")
    inputs = input_files(models, [pair_set.path for pair_set in sets], args.baseline)
    with ExitStack() as stack, _allennlp.mistakes_as_input_errors():
        # Opened first, so that a bad path stops us before the slow part.
        page, figures, checks = (
            path and stack.enter_context(safe_output(path, inputs))
            for path in (args.output, args.json, args.junit)
        )
        result = report(
            models,
            sets,
            probe=args.probe,
            include_package=args.include_package,
            attack=args.attack,
            fail_under=dict(args.fail_under),
            baseline=args.baseline,
            max_drop=args.max_drop,
            overrides=dict(args.overrides),
            progress=True,
            **model_options(args),
        )
        for file, text in (
            (page, result.to_html),
            (figures, result.to_json),
            (checks, result.to_junit),
        ):
            if file:
                file.write(text())
    print(result, file=summary_stream(*outputs.values()), flush=True)
    if written := [path for path in outputs.values() if path != STANDARD_OUTPUT]:
        print(f"Wrote {', '.join(written)}.", file=sys.stderr)
    return 0 if result.passed else GATE_FAILED


def _split_name(argument: str) -> tuple[str, str]:
    name, _, rest = argument.partition("=")
    if not rest or os.path.exists(argument):
        name, rest = "", argument
    # A shell may leave the ~ in NAME=~/file as it is.
    return name, os.path.expanduser(rest)


def _overrides(text: str) -> tuple[str | None, str]:
    # Jsonnet can start with `local x = {`, which names no archive.
    named = re.fullmatch(r"(?!\s*local\s)([^{=]+)=(.*)", text, re.DOTALL)
    return (named[1], named[2]) if named else (None, text)


def _floor(text: str) -> tuple[str | None, float]:
    name, _, number = text.rpartition("=")
    return name or None, _number(number)


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a fraction such as 0.8") from None


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")
    return int(text)
