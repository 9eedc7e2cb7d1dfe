"""Run a grid of configs, data sizes and seeds, and tabulate it.

Only what is not yet done is run, so after an interruption give the same command again. Specs that
share a folder reuse each other's runs, and several commands may work in one folder at once.
"""

import argparse
from functools import partial
from pathlib import Path

from adventure_allennlp.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "spec", metavar="SPEC", help="such as those in training_configs/experiments"
    )
    parser.add_argument(
        "-s",
        "--serialization-dir",
        type=Path,
        required=True,
        metavar="DIR",
        help="the folder for the runs, the tables and the plot",
    )
    for part in ("rows", "sizes", "seeds"):
        parser.add_argument(f"--{part}", type=_names, metavar="A,B", help=f"run only these {part}")
    parser.add_argument("--tables-only", action="store_true", help="run nothing")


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


def _names(text: str) -> list[str]:
    return [name.strip() for name in text.split(",")]
