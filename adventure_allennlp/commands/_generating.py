"""Options for the commands that make pairs."""

import argparse

from adventure_allennlp.commands._options import add_reading_options, add_rule_packages


def add_generating_options(parser: argparse.ArgumentParser) -> None:
    # With nargs="?", argparse would refuse a FILE that follows an option.
    parser.add_argument("file", metavar="FILE", help="pairs, labelled or not").required = False
    parser.add_argument(
        "--documents",
        nargs="+",
        action="extend",
        default=[],
        metavar="PATH",
        help="in place of FILE: text, Markdown or HTML files, folders or logs",
    )
    parser.add_argument("--sentences", action="store_true", help="FILE has one sentence a line")
    parser.add_argument("--rules", metavar="A,B", help="such as wordnet,negate (default: all)")
    add_lexicon_option(parser)
    add_rule_packages(parser)
    parser.add_argument(
        "--keep-columns",
        type=lambda text: [name.strip() for name in text.split(",")],
        default=[],
        metavar="A,B",
        help="copy these columns of FILE to the new pairs, beside its id and line",
    )
    parser.add_argument("--seed", type=int, default=13, metavar="N", help="(default: 13)")
    add_reading_options(parser)


def add_lexicon_option(
    parser: argparse.ArgumentParser,
    name: str = "lexicon",
    what: str = "your own table, with the columns source, target and relation",
) -> None:
    text = f"add {what}; may be repeated"
    parser.add_argument(f"--{name}", action="append", default=[], metavar="FILE", help=text)
