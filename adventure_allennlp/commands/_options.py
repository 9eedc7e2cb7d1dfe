"""How an option is declared, and those that several commands share."""

import argparse
from typing import Any

from adventure_allennlp.errors import InputError


class Once(argparse.Action):
    """For a limit: if it were given twice, only one would hold."""

    def __call__(self, parser: Any, args: Any, value: Any, flag: str | None = None) -> None:
        if getattr(args, self.dest) is not None:
            raise given_twice(flag)
        setattr(args, self.dest, value)


def given_twice(flag: str | None) -> InputError:
    return InputError(f"{flag} is given twice, and only one could hold. Remove the other.")


def option(parser: Any, usage: str, meaning: str, default: Any = None, **more: Any) -> None:
    """Declare an option as its help shows it, such as "-o --output OUT".

    One with no placeholder is a switch, and N is a whole number above zero. If the default is a
    list and there is no `action`, the option may be repeated.
    """
    *flags, placeholder = usage.split()
    if placeholder.startswith("-"):
        parser.add_argument(*flags, placeholder, action="store_true", help=meaning)
        return
    if default == [] and "action" not in more:
        more["action"], meaning = "append", f"{meaning}; may be repeated"
    elif default:
        meaning += " (default: %(default)s)"
    more.setdefault("type", positive_integer if placeholder == "N" else str)
    parser.add_argument(*flags, metavar=placeholder, default=default, help=meaning, **more)


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading pair files")
    columns = "unusual column names, as in premise=context,hypothesis=claim,label=verdict"
    option(group, "--columns FIELD=NAME,...", columns, type=_assignments)
    labels = "what 0, 1 and 2 stand for, in order; or each value, as in yes=entailment,no=neutral"
    option(group, "--label-names NAMES", labels, type=_label_names)
    option(group, "--encoding NAME", "such as cp1252", "utf-8")


def add_rule_packages(parser: argparse.ArgumentParser) -> None:
    option(parser, "--include-package NAME", "a module or package with rules of your own", [])


def add_lexicon_option(parser: argparse.ArgumentParser) -> None:
    table = "add your own table, with the columns source, target and relation"
    option(parser, "--lexicon FILE", table, [])


def reading_options(args: argparse.Namespace) -> dict[str, Any]:
    """The keyword arguments for `read_pairs`."""
    return {"columns": args.columns, "label_names": args.label_names, "encoding": args.encoding}


def positive_integer(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above zero")
    return int(text)


def name_list(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]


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
