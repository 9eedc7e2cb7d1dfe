"""Ask an independent NLI model how often it agrees with generated labels.

Prints agreement by rule and by label, with 95% intervals, and some of the disagreements. The
judge makes mistakes too, most of all on negation and word order, so read them.
"""

import argparse
import json
import sys
from collections.abc import Iterable
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import Any

from adventure_allennlp.commands._allennlp import mistakes_as_input_errors
from adventure_allennlp.commands._models import (
    MODEL_HELP,
    add_model_options,
    model_options,
    say_how_many_were_windowed,
)
from adventure_allennlp.commands._options import (
    add_reading_options,
    positive_integer,
    reading_options,
)
from adventure_allennlp.display import progress_bar, text_table
from adventure_allennlp.errors import InputError
from adventure_allennlp.files import safe_output, summary_stream
from adventure_allennlp.pairs import Pair, read_pairs, write_pairs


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
    add_model_options(parser, "--judge-labels")
    add_reading_options(parser)


def run(args: argparse.Namespace) -> None:
    from adventure_allennlp.classifiers import load_classifier, local_files
    from adventure_allennlp.report.audit import Audit, sample

    if args.json and args.keep and Path(args.json).resolve() == Path(args.keep).resolve():
        raise InputError(f"--json and --keep both name {args.json}. Give each its own file.")
    pairs: Iterable[Pair] = read_pairs(args.file, **reading_options(args))
    inputs = [args.file, *local_files(args.judge)]
    with mistakes_as_input_errors(), ExitStack() as stack:
        # A bad input or output should fail before the judge is downloaded.
        figures = args.json and stack.enter_context(safe_output(args.json, inputs))
        if args.keep:
            pairs = chain(list(islice(pairs, 1)), pairs)
        else:
            size = args.per_rule or args.sample
            pairs = sample(pairs, size, args.seed, per_rule=bool(args.per_rule))
        judge = load_classifier(args.judge, **model_options(args))
        audit = Audit(judge, args.two_class)
        agreed = audit.agreed(progress_bar(pairs, unit="pairs"), args.show)
        kept = write_pairs(agreed, args.keep, inputs=inputs) if args.keep else len([*agreed])
        results = {"judge": args.judge, **audit.results()}
        if figures:
            figures.write(json.dumps(results, indent=2) + "\n")

    summary = summary_stream(args.json, args.keep)
    print(_table(results), file=summary)
    for rule, disagreements in sorted(audit.disagreements.items()):
        for pair, verdict in disagreements:
            print(f"\n{rule!r}: labelled {pair.label}, judged {verdict}", file=summary)
            print(f"  {pair.premise!r}\n  {pair.hypothesis!r}", file=summary)
    if set(results["labels"]) == {"entailment", "neutral"} and not args.two_class:
        print('\nIf "neutral" means "not entailed" here, add --two-class.', file=sys.stderr)
    say_how_many_were_windowed(judge.windowed)
    if args.keep:
        print(f"\nKept {kept:,} of {results['n']:,} pairs.", file=sys.stderr)


def _table(results: dict[str, Any]) -> str:
    labels = list(results["labels"])
    rows = [
        [name, *map(_cell, [row, *map(row["labels"].get, labels)])]
        for name, row in [*results["rules"].items(), ("all", results)]
    ]
    return text_table([["rule", "all labels", *labels], *rows])


def _cell(figures: dict[str, Any] | None) -> str:
    if figures is None:
        return ""
    low, high = (round(100 * bound) for bound in figures["interval"])
    return f"{figures['agreement']:.0%} ({low}-{high}) of {figures['n']:,}"
