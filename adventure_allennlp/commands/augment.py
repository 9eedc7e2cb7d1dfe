"""Write generated pairs, for training elsewhere.

With --documents, they are supported and unsupported claims, each with its evidence.
Each pair says which rule made it, what changed, and from which line. The output is JSON Lines, or
a table if OUT ends in .csv, .tsv, .parquet or .xlsx. The same seed gives the same bytes.
"""

import argparse
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from adventure_allennlp.commands._generating import add_generating_options
from adventure_allennlp.commands._options import name_list, option, reading_options
from adventure_allennlp.display import progress_bar, text_table
from adventure_allennlp.errors import InputError
from adventure_allennlp.generation.inputs import read_sentences
from adventure_allennlp.pairs import Label, Pair, read_pairs, write_pairs

if TYPE_CHECKING:
    from adventure_allennlp.generation.augmenter import Augmenter

_Counts = dict[str, Counter[Label | None]]
# Options that mean nothing for documents, with their defaults.
_FOR_SENTENCES = {"mode": "sound", "alpha": 1.0, "workers": 1} | dict.fromkeys(
    ("sentences", "per_sentence", "lexicon", "ppdb", "sick", "include_package", "keep_columns")
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_generating_options(parser)
    option(parser, "-o --output OUT", "(default: standard output)")
    mode = "sound makes no pair when unsure; paper is Kang et al. as written"
    option(parser, "--mode {sound,paper}", mode, "sound", choices=("sound", "paper"))
    amount = parser.add_mutually_exclusive_group()
    alpha = "pairs to write for each input, balanced by label and rule"
    option(amount, "--alpha A", alpha, 1, type=float)
    option(amount, "--all", "write every pair, unbalanced")
    option(amount, "--per-sentence N", "write up to N rewrites of each sentence, unbalanced")
    option(parser, "--ppdb FILE", "add PPDB 1.0 or 2.0", [])
    option(parser, "--sick FILE", "add the SICK rules", [])
    option(parser, "--workers N", "processes", 1)


def run(args: argparse.Namespace) -> None:
    if bool(args.file) == bool(args.documents):
        raise InputError("Give a FILE or --documents PATH, but not both.")
    counts = _from_documents(args) if args.documents else _from_sentences(args)
    print(_count_table(counts), file=sys.stderr)


def _from_documents(args: argparse.Namespace) -> _Counts:
    from adventure_allennlp.generation.documents.pairing import claims_about
    from adventure_allennlp.generation.documents.reading import files_in, read_documents

    for name, default in _FOR_SENTENCES.items():
        if (getattr(args, name) or default) != default:
            raise InputError(f"--{name.replace('_', '-')} is not for --documents. Leave it out.")
    kinds = args.rules and name_list(args.rules)
    documents = list(read_documents(args.documents, columns=args.columns, encoding=args.encoding))
    pairs = (
        pair
        for document in progress_bar(documents, unit="documents")
        for pair in claims_about(document, seed=args.seed, kinds=kinds)
    )
    counts: _Counts = defaultdict(Counter)
    write_pairs(_counted(pairs, counts), args.output, inputs=files_in(args.documents))
    return dict(sorted(counts.items()))


def _from_sentences(args: argparse.Namespace) -> _Counts:
    from adventure_allennlp.generation.augmenter import Augmenter
    from adventure_allennlp.generation.rules import choose_rules

    files = {"lexicon": args.lexicon, "ppdb": args.ppdb, "sick": args.sick}
    rules = choose_rules(args.rules, mode=args.mode, include_package=args.include_package, **files)
    augmenter = Augmenter(
        rules, mode=args.mode, alpha=args.alpha, seed=args.seed, keep_columns=args.keep_columns
    )
    pairs = augmenter.stream(
        read_sentences(args.file, args.encoding)
        if args.sentences
        else read_pairs(args.file, labelled=False, **reading_options(args)),
        balanced=not (args.all or args.per_sentence),
        limit=args.per_sentence,
        workers=args.workers,
        progress=True,
    )
    counts: _Counts = {rule.name: Counter() for rule in augmenter.rules}
    inputs = [args.file, *args.lexicon, *args.ppdb, *args.sick]
    write_pairs(_counted(pairs, counts), args.output, inputs=inputs)
    if table := _row_table(augmenter):
        print(table, end="\n\n", file=sys.stderr)
    return counts


def _counted(pairs: Iterable[Pair], counts: _Counts) -> Iterator[Pair]:
    for pair in pairs:
        counts[str(pair.rule)][pair.label] += 1
        yield pair


def _count_table(counts: _Counts) -> str:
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
