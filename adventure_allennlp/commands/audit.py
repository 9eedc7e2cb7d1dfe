"""Ask an independent NLI model how often it agrees with generated labels.

Prints agreement by rule and by label, with 95% intervals, and some of the disagreements. The
judge makes mistakes too, most of all on negation and word order, so read them.
"""

import argparse
import json
import sys
from contextlib import nullcontext
from itertools import compress
from pathlib import Path

from adventure_allennlp.commands._allennlp import mistakes_as_input_errors
from adventure_allennlp.commands._models import MODEL_HELP, add_model_options, model_options
from adventure_allennlp.commands._options import (
    add_reading_options,
    positive_integer,
    reading_options,
)
from adventure_allennlp.errors import InputError
from adventure_allennlp.files import safe_output, summary_stream
from adventure_allennlp.pairs import read_pairs, write_pairs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="pairs, such as `adventure augment` writes")
    parser.add_argument(
        "--judge",
        default="facebook/bart-large-mnli",
        metavar="MODEL",
        help=f"{MODEL_HELP} (default: %(default)s)",
    )
    amount = parser.add_mutually_exclusive_group()
    amount.add_argument(
        "--sample",
        type=positive_integer,
        default=400,
        metavar="N",
        help="judge N pairs at random (default: 400)",
    )
    amount.add_argument(
        "--per-rule", type=positive_integer, metavar="N", help="judge N pairs of each rule"
    )
    amount.add_argument(
        "--keep", metavar="OUT", help="judge every pair, and write those that it agrees with"
    )
    parser.add_argument(
        "--two-class",
        action="store_true",
        help="count neutral and contradiction as one, for pairs made from data like SciTail",
    )
    parser.add_argument(
        "--show", type=int, default=2, metavar="N", help="disagreements for each rule (default: 2)"
    )
    parser.add_argument("--json", metavar="OUT", help="also write the figures as JSON")
    parser.add_argument("--seed", type=int, default=13, metavar="N", help="(default: 13)")
    add_model_options(parser)
    add_reading_options(parser)


def run(args: argparse.Namespace) -> None:
    from adventure_allennlp.classifiers import display_name, load_classifier, local_files
    from adventure_allennlp.report.audit import audit, figures, paragraphs, sample

    if args.json and args.keep and Path(args.json).resolve() == Path(args.keep).resolve():
        raise InputError(f"--json and --keep both name {args.json}. Give each its own file.")
    every, size = read_pairs(args.file, **reading_options(args)), args.per_rule or args.sample
    pairs = [*every] if args.keep else sample(every, size, args.seed, per_rule=bool(args.per_rule))
    inputs = [args.file, *local_files(args.judge)]
    # A bad output should fail before the judge is downloaded.
    output = safe_output(args.json, inputs) if args.json else nullcontext()
    with mistakes_as_input_errors(), output as file:
        judge = load_classifier(args.judge, **model_options(args))
        answers = audit(judge, pairs, args.file, two_class=args.two_class)
        if args.keep:
            kept = write_pairs(compress(pairs, answers.correct), args.keep, inputs=inputs)
            print(f"Kept {kept:,} of {len(pairs):,} pairs.", file=sys.stderr)
        if file:
            name = display_name(args.judge) if Path(args.judge).is_absolute() else args.judge
            print(json.dumps({"judge": name} | figures(answers), indent=2), file=file)
    print(*paragraphs(answers, args.show), sep="\n\n", file=summary_stream(args.json, args.keep))
    if set(answers.gold) == {"entailment", "neutral"}:
        print('\nIf "neutral" means "not entailed" here, add --two-class.', file=sys.stderr)
