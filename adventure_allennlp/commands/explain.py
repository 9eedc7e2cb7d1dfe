"""Label given pairs by natural logic, with the steps, or abstain.

Writes a line for each pair, in order. If the pairs have labels, it prints how many of its answers
agree, and those that do not: they are where to look for wrong labels.
"""

import argparse

from more_itertools import spy

from adventure_allennlp.commands._options import (
    add_lexicon_option,
    add_reading_options,
    add_rule_packages,
    option,
    reading_options,
)
from adventure_allennlp.display import progress_bar
from adventure_allennlp.files import summary_stream
from adventure_allennlp.generation.explanations import SHOWN, Tally, explanations, to_record
from adventure_allennlp.pairs import read_pairs
from adventure_allennlp.pairs.writing import write_records


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="pairs, labelled or not; - is standard input")
    option(parser, "-o --output OUT", "JSON Lines, or .csv, .tsv, .xlsx or .parquet", "-")
    option(parser, "--strict", "do not take both sentences to tell of one scene")
    option(parser, "--two-class", 'the file\'s "neutral" means "not entailed"')
    option(parser, "--show N", "how many disagreements to print", SHOWN)
    add_lexicon_option(parser)
    add_rule_packages(parser)
    add_reading_options(parser)


def run(args: argparse.Namespace) -> None:
    # A bad file should fail before the parser is loaded.
    _, pairs = spy(read_pairs(args.file, labelled=False, **reading_options(args)))
    found = explanations(pairs, args.strict, args.lexicon, args.include_package)
    tally = Tally(args.two_class)
    records = map(to_record, map(tally.add, progress_bar(found, unit="pairs")))
    write_records(records, args.output, inputs=[args.file, *args.lexicon])
    print(tally.summary(args.show), file=summary_stream(args.output))
