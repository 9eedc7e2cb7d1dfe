"""Run a grid of configs, data sizes and seeds, and tabulate it.

Only what is not yet done is run, so after an interruption give the same command again. Specs that
share a folder reuse each other's runs, and several commands may work in one folder at once.
"""

import argparse
from functools import partial
from pathlib import Path

from adventure_allennlp.commands._options import name_list, option
from adventure_allennlp.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "spec", metavar="SPEC", help="such as those in training_configs/experiments"
    )
    folder = "the folder for the runs, the tables and the plot"
    option(parser, "-s --serialization-dir DIR", folder, type=Path, required=True)
    for part in ("rows", "sizes", "seeds"):
        option(parser, f"--{part} A,B", f"run only these {part}", type=name_list)
    option(parser, "--tables-only", "run nothing")


def run(args: argparse.Namespace) -> None:
    from adventure_allennlp.experiments.runner import complete
    from adventure_allennlp.experiments.spec import Spec, read_jsonnet, select
    from adventure_allennlp.experiments.tables import write_tables

    spec = Spec.read(read_jsonnet(args.spec), args.spec)
    runs = spec.runs(args.serialization_dir)
    chosen = select(runs, row=args.rows, size=args.sizes, seed=args.seeds)
    write = partial(write_tables, args.spec, spec, runs)
    undone = [] if args.tables_only else complete(chosen, after_each=partial(write, plot=False))
    print(write(), end="")
    if undone:
        raise InputError(
            f"{len(undone)} of {len(chosen)} runs could not be done, for the reasons above. "
            "Mend those and give the same command again; finished runs are kept."
        )
