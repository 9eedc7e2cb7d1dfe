"""Write generated pairs, for training elsewhere.

Each pair says which rule made it, what changed, and from which line. The output is JSON Lines, or
a table if OUT ends in .csv, .tsv, .parquet or .xlsx. The same seed gives the same bytes.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING
from unicodedata import normalize

from adventure_allennlp.commands._options import (
    add_reading_options,
    add_rule_packages,
    positive_integer,
    reading_options,
)
from adventure_allennlp.display import text_table
from adventure_allennlp.errors import InputError
from adventure_allennlp.files import read_lines
from adventure_allennlp.pairs import Label, Pair, read_pairs, write_pairs

if TYPE_CHECKING:
    from adventure_allennlp.generation.augmenter import Augmenter
    from adventure_allennlp.generation.rules import Rule

_FILE_RULES = {
    "lexicon": "your own table, with the columns source, target and relation",
    "ppdb": "PPDB 1.0 or 2.0",
    "sick": "the SICK rules",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="pairs, labelled or not")
    parser.add_argument("--sentences", action="store_true", help="FILE has one sentence a line")
    parser.add_argument("-o", "--output", metavar="OUT", help="(default: standard output)")
    parser.add_argument(
        "--rules", metavar="A,B", help="such as wordnet,negate (default: all that the mode has)"
    )
    parser.add_argument(
        "--mode",
        choices=("sound", "paper"),
        default="sound",
        help="sound makes no pair when unsure; paper is Kang et al. as written (default: sound)",
    )
    amount = parser.add_mutually_exclusive_group()
    amount.add_argument(
        "--alpha",
        type=float,
        default=1.0,
        metavar="A",
        help="pairs to write for each input, balanced by label and rule (default: 1)",
    )
    amount.add_argument("--all", action="store_true", help="write every pair, unbalanced")
    amount.add_argument(
        "--per-sentence",
        type=positive_integer,
        metavar="N",
        help="write up to N rewrites of each sentence, unbalanced",
    )
    for name, what in _FILE_RULES.items():
        parser.add_argument(
            f"--{name}",
            action="append",
            default=[],
            metavar="FILE",
            help=f"add the rule `{name}`, from {what}; may be repeated",
        )
    add_rule_packages(parser)
    parser.add_argument("--seed", type=int, default=13, metavar="N", help="(default: 13)")
    parser.add_argument(
        "--workers", type=positive_integer, default=1, metavar="N", help="processes (default: 1)"
    )
    add_reading_options(parser)


def run(args: argparse.Namespace) -> None:
    from adventure_allennlp.generation.augmenter import Augmenter

    augmenter = Augmenter(_rules(args), mode=args.mode, alpha=args.alpha, seed=args.seed)
    pairs = augmenter.stream(
        _sentences(args) if args.sentences else _pairs(args),
        balanced=not (args.all or args.per_sentence),
        limit=args.per_sentence,
        workers=args.workers,
        progress=True,
    )
    counts: dict[str, Counter[Label | None]] = {rule.name: Counter() for rule in augmenter.rules}

    def counted(pairs: Iterable[Pair]) -> Iterator[Pair]:
        for pair in pairs:
            counts[str(pair.rule)][pair.label] += 1
            yield pair

    inputs = [args.file, *(path for name in _FILE_RULES for path in getattr(args, name))]
    write_pairs(counted(pairs), args.output, inputs=inputs)
    if table := _row_table(augmenter):
        print(table, end="\n\n", file=sys.stderr)
    print(_count_table(counts), file=sys.stderr)


def _rules(args: argparse.Namespace) -> list["Rule"]:
    from adventure_allennlp.generation.rules import build_rules, default_rule_names
    from adventure_allennlp.generation.rules.packages import rules_in

    own = {rule.name: rule for rule in rules_in(args.include_package)}
    given = [name for name in _FILE_RULES if getattr(args, name)]
    if args.rules is None:
        names = [*default_rule_names(args.mode), *own]
    else:
        names = [name.strip() for name in args.rules.split(",")]
    return [
        rule
        for name in dict.fromkeys(names + given)
        for path in (getattr(args, name) if name in given else [None])
        for rule in ([own[name]] if name in own else build_rules(name, args.mode, path))
    ]


def _pairs(args: argparse.Namespace) -> Iterator[Pair]:
    return read_pairs(args.file, labelled=False, **reading_options(args))


def _sentences(args: argparse.Namespace) -> Iterator[str]:
    empty = True
    for _, line in read_lines(args.file, args.encoding):
        empty = empty and not line.strip()
        # Blank lines too, so that the others keep their numbers.
        yield normalize("NFC", line.strip())
    if empty:
        raise InputError(f"{args.file} holds no sentences. Check that it is the right file.")


def _count_table(counts: dict[str, Counter[Label | None]]) -> str:
    total = sum(counts.values(), Counter())
    if not total:
        return "No rule applied to these sentences, so no pairs were written."
    labels = [label for label in Label if total[label]]
    rows = [["rule", *labels, "total"]] + [
        [name, *(f"{count[label]:,}" for label in labels), f"{count.total():,}"]
        for name, count in [*counts.items(), ("total", total)]
    ]
    return text_table(rows)


def _row_table(augmenter: "Augmenter") -> str:
    """How often each row of the lexicons gave an edit, and the commonest cause where none did."""
    from adventure_allennlp.generation.rules.rule import FIRED
    from adventure_allennlp.generation.rules.tables import TableRule

    causes = {entry: note for (entry, note), _ in reversed(augmenter.notes.most_common())}
    rows = [["lexicon row", "why it never fired", "edits"]]
    for rule in augmenter.rules:
        for entry in rule.rows if isinstance(rule, TableRule) else ():
            count = augmenter.notes[entry, FIRED]
            same = entry.source.lower() == entry.target.lower()
            absent = "the source is the target" if same else "the source is in no sentence"
            why = "" if count else causes.get(entry, absent)
            rows.append([f"{entry.source} -> {entry.target}", why, f"{count:,}"])
    return text_table(rows, left=2) if len(rows) > 1 else ""
