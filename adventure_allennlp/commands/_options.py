"""Options that several commands share."""

import argparse
from typing import Any

from adventure_allennlp.errors import InputError


class Once(argparse.Action):
    """For a limit: if it were given twice, only one would hold."""

    def __call__(self, parser: Any, args: Any, value: Any, option: str | None = None) -> None:
        if getattr(args, self.dest) is not None:
            raise InputError(f"{option} is given twice, and only one could hold. Remove the other.")
        setattr(args, self.dest, value)


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading pair files")
    group.add_argument(
        "--columns",
        type=_assignments,
        metavar="FIELD=NAME,...",
        help="unusual column names, as in premise=context,hypothesis=claim,label=verdict",
    )
    group.add_argument(
        "--label-names",
        type=_label_names,
        metavar="NAMES",
        help="what each value means, as in yes=entailment,no=not_entailment; or the labels that "
        "0, 1 and 2 stand for, in the order that your data set gives",
    )
    group.add_argument("--encoding", default="utf-8", help="such as cp1252 (default: utf-8)")


def add_rule_packages(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--include-package",
        action="append",
        default=[],
        metavar="NAME",
        help="a module or package with rules of your own; may be repeated",
    )


def reading_options(args: argparse.Namespace) -> dict[str, Any]:
    """The keyword arguments for `read_pairs`."""
    return {"columns": args.columns, "label_names": args.label_names, "encoding": args.encoding}


def positive_integer(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above zero")
    return int(text)


def _assignments(text: str) -> dict[str, str]:
    assignments = {}
    for item in text.split(","):
        key, _, value = map(str.strip, item.partition("="))
        if not key or not value:
            raise argparse.ArgumentTypeError(f"{item!r} is not of the form KEY=VALUE")
        assignments[key] = value
    return assignments


def _label_names(text: str) -> list[str] | dict[str, str]:
    return _assignments(text) if "=" in text else text.split(",")
