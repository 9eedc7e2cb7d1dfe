"""Show where models break, and whether one is better than another.

Prints a table, and can write JSON and one self-contained HTML page. With --fail-under or
--baseline it is a gate for CI, and exits with status 3 when a check fails.
"""

import argparse
import os
import re
import sys
from functools import partial
from typing import Any

from more_itertools import duplicates_everseen

from adventure_allennlp.classifiers import display_name
from adventure_allennlp.commands import GATE_FAILED, _allennlp
from adventure_allennlp.commands._models import MODEL_HELP, add_model_options, model_options
from adventure_allennlp.commands._options import Once, add_reading_options, given_twice, option
from adventure_allennlp.files import STANDARD_OUTPUT, check_outputs, summary_stream
from adventure_allennlp.report.names import named
from adventure_allennlp.report.sets import set_name
from adventure_allennlp.report.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    models = f"{MODEL_HELP}. The others are set against the first"
    parser.add_argument("models", nargs="+", metavar="[NAME=]MODEL", help=models)
    add = partial(option, parser)
    data = "labelled pair files (default: the known sets under data/)"
    add("--data [NAME=]FILE", data, nargs="+", action="extend")
    add("-o --output OUT.html", "write the page here")
    add("--json OUT", "write every figure here")
    add("--two-class NAME", "a set on which neutral and contradiction count as one", [])
    add("--probe N", "the first set's sentences that rules rewrite, or 0", Settings.probe, type=int)
    add("--attack N", "also attack N of its pairs, with 50 queries each", Settings.attack, type=int)
    add("--overrides [NAME=]JSON", "changes to every archive's config, or one", [], type=_overrides)
    _allennlp.add_package_option(parser)
    add = partial(option, parser.add_argument_group("the gate, in fractions such as 0.8"))
    add("--fail-under [SET=]ACCURACY", "the lowest that passes", [], type=_floor)
    add("--baseline OLD.json", "the --json of an earlier report", action=Once)
    drop = "how far accuracy, or a label's recall, may fall below the baseline's (default: 0)"
    add("--max-drop D", drop, type=float, action=Once)
    add("--junit OUT.xml", "write the checks here as JUnit XML")
    add_model_options(parser)
    add_reading_options(parser)


def run(args: argparse.Namespace) -> int:
    from adventure_allennlp.report.reporting import Plan

    options = {name: value for name, value in vars(args).items() if hasattr(Settings, name)}
    options["fail_under"] = _once_each("--fail-under", args.fail_under)
    options["overrides"] = _once_each("--overrides", args.overrides)
    settings = Settings(**options | model_options(args), progress=True)
    models = named(map(_split_name, args.models), display_name)
    plan = Plan(models, args.data and named(map(_split_name, args.data), set_name), settings)
    outputs = [path for path in (args.output, args.json, args.junit) if path]
    check_outputs(outputs, plan.inputs, text=True)
    result = plan.run()
    writers = result.to_html, result.to_json, result.to_junit
    for path, write in zip((args.output, args.json, args.junit), writers, strict=True):
        if path:
            write(path)
    print(result, file=summary_stream(*outputs), flush=True)
    if written := [path for path in outputs if path != STANDARD_OUTPUT]:
        print(f"Wrote {', '.join(written)}.", file=sys.stderr)
    return 0 if result.passed else GATE_FAILED


def _once_each(flag: str, values: list[tuple[str | None, Any]]) -> dict[str | None, Any]:
    for name in duplicates_everseen(name for name, _ in values):
        raise given_twice(f"{flag} for {name}" if name else flag)
    return dict(values)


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
