"""Show where models break, and whether one is better than another.

Prints a table, and can write JSON and one self-contained HTML page. With --fail-under or
--baseline it is a gate for CI, and exits with status 3 when a check fails.
"""

import argparse
import os
import re
import sys
from contextlib import ExitStack
from typing import Any

from more_itertools import duplicates_everseen, only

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
        help="a set on which neutral and contradiction count as one",
    )
    parser.add_argument(
        "--probe",
        type=int,
        default=300,
        metavar="N",
        help="how many of the first set's sentences the rules rewrite (default: 300; 0 for none)",
    )
    parser.add_argument(
        "--attack",
        type=int,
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
    gate.add_argument(
        "--baseline", action="append", metavar="OLD.json", help="the --json of an earlier report"
    )
    gate.add_argument(
        "--max-drop",
        type=float,
        action="append",
        metavar="D",
        help="how far accuracy, or a label's recall, may fall below the baseline's (default: 0)",
    )
    gate.add_argument("--junit", metavar="OUT.xml", help="write the checks here as JUnit XML")
    add_model_options(parser)
    add_reading_options(parser)


def run(args: argparse.Namespace) -> int:
    from adventure_allennlp.classifiers import display_name
    from adventure_allennlp.report.names import named
    from adventure_allennlp.report.reporting import Plan
    from adventure_allennlp.report.sets import set_name
    from adventure_allennlp.report.settings import Settings

    same = ("two_class", "probe", "attack", "include_package")
    settings = Settings(
        fail_under=_once_each("--fail-under", args.fail_under),
        overrides=_once_each("--overrides", args.overrides),
        baseline=only(args.baseline or (), too_long=_twice("--baseline")),
        max_drop=only(args.max_drop or (), too_long=_twice("--max-drop")),
        progress=True,
        **{name: getattr(args, name) for name in same},
        **model_options(args),
        **reading_options(args),
    )
    models = named(map(_split_name, args.models), display_name)
    plan = Plan(models, args.data and named(map(_split_name, args.data), set_name), settings)
    forms = {"to_html": args.output, "to_json": args.json, "to_junit": args.junit}
    paths = {form: path for form, path in forms.items() if path}
    for path in duplicates_everseen(paths.values(), key=os.path.realpath):
        raise InputError(f"{path} is named for two outputs. Give each its own file.")
    with ExitStack() as stack, _allennlp.mistakes_as_input_errors():
        # Opened first, so that a bad path stops us before the slow part.
        files = [stack.enter_context(safe_output(path, plan.inputs)) for path in paths.values()]
        result = plan.run()
        for form, file in zip(paths, files, strict=True):
            file.write(getattr(result, form)())
    print(result, file=summary_stream(*paths.values()), flush=True)
    if written := [path for path in paths.values() if path != STANDARD_OUTPUT]:
        print(f"Wrote {', '.join(written)}.", file=sys.stderr)
    return 0 if result.passed else GATE_FAILED


def _once_each(option: str, values: list[tuple[str | None, Any]]) -> dict[str | None, Any]:
    for name in duplicates_everseen(name for name, _ in values):
        raise _twice(f"{option} for {name}" if name else option)
    return dict(values)


def _twice(option: str) -> InputError:
    return InputError(f"{option} is given twice, and only one could hold. Remove the other.")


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
    try:
        return name or None, float(number)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{number!r} is not a fraction such as 0.8") from None
