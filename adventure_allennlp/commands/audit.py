"""Ask an independent NLI model how often it agrees with generated labels.

Prints agreement by rule and by label, with 95% intervals, and some of the disagreements. The
judge makes mistakes too, most of all on negation and word order, so read them.
"""

import argparse
import json
import os
import sys
from itertools import compress

from adventure_allennlp.classifiers import display_name, load_classifier, local_files
from adventure_allennlp.commands._models import MODEL_HELP, add_model_options, model_options
from adventure_allennlp.commands._options import add_reading_options, option, reading_options
from adventure_allennlp.files import check_outputs, summary_stream, written
from adventure_allennlp.pairs import read_pairs, write_pairs
from adventure_allennlp.report.audit import audit, figures, paragraphs, sample


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="pairs, such as `adventure augment` writes")
    option(parser, "--judge MODEL", MODEL_HELP, "facebook/bart-large-mnli")
    amount = parser.add_mutually_exclusive_group()
    option(amount, "--sample N", "judge N pairs at random", 400)
    option(amount, "--per-rule N", "judge N pairs of each rule")
    option(amount, "--keep OUT", "judge every pair, and write those that it agrees with")
    option(parser, "--two-class", "count neutral and contradiction as one, as SciTail does")
    option(parser, "--show N", "disagreements for each rule", 2, type=int)
    option(parser, "--json OUT", "also write the figures as JSON")
    option(parser, "--seed N", "for the sample", 13, type=int)
    add_model_options(parser)
    add_reading_options(parser)


def run(args: argparse.Namespace) -> None:
    check_outputs([*filter(None, [args.json, args.keep])], [args.file, *local_files(args.judge)])
    every, size = read_pairs(args.file, **reading_options(args)), args.per_rule or args.sample
    pairs = [*every] if args.keep else sample(every, size, args.seed, per_rule=bool(args.per_rule))
    judge = load_classifier(args.judge, **model_options(args))
    answers = audit(judge, pairs, args.file, two_class=args.two_class)
    if args.keep:
        kept = write_pairs(compress(pairs, answers.correct), args.keep, inputs=[args.file])
        print(f"Kept {kept:,} of {len(pairs):,} pairs.", file=sys.stderr)
    name = display_name(args.judge) if os.path.isabs(args.judge) else args.judge
    written(json.dumps({"judge": name} | figures(answers), indent=2) + "\n", args.json)
    print(*paragraphs(answers, args.show), sep="\n\n", file=summary_stream(args.json, args.keep))
    if set(answers.gold) == {"entailment", "neutral"}:
        print('\nIf "neutral" means "not entailed" here, add --two-class.', file=sys.stderr)
