"""Options for the commands that make pairs."""

import argparse

from adventure_allennlp.commands._options import (
    add_lexicon_option,
    add_reading_options,
    add_rule_packages,
    name_list,
    option,
)


def add_generating_options(parser: argparse.ArgumentParser) -> None:
    # With nargs="?", argparse would refuse a FILE that follows an option.
    parser.add_argument("file", metavar="FILE", help="pairs, labelled or not").required = False
    documents = "in place of FILE: text, Markdown or HTML files, folders or logs"
    option(parser, "--documents PATH", documents, [], nargs="+", action="extend")
    option(parser, "--sentences", "FILE has one sentence a line")
    option(parser, "--rules A,B", "such as wordnet,negate (default: all)")
    add_lexicon_option(parser)
    add_rule_packages(parser)
    kept = "copy these columns of FILE to the new pairs, beside its id and line"
    option(parser, "--keep-columns A,B", kept, (), type=name_list)
    option(parser, "--seed N", "", 13, type=int)
    add_reading_options(parser)
