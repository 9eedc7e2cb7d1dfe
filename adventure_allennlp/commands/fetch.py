"""Download public data into data/, where the training configs look for it.

Files that are already there are kept. Each data set has its own licence, which is shown.
"""

import argparse
import sys
from pathlib import Path

from adventure_allennlp.commands._options import option
from adventure_allennlp.public_data.catalogue import DATASETS, files_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="+", choices=DATASETS, metavar="NAME", help="see below")
    option(parser, "--data-dir DIR", "where to put it", "data", type=Path)
    parser.epilog = "names:\n" + "\n".join(
        f"  {name:19}{dataset['credit']}" for name, dataset in DATASETS.items()
    )


def run(args: argparse.Namespace) -> None:
    from adventure_allennlp.installation.fetching import fetch

    for name in args.names:
        dataset = DATASETS[name]
        print(f"{dataset['credit']}\n  Licence: {dataset['licence']}", file=sys.stderr)
        for file in files_of(dataset):
            if (args.data_dir / file).exists():
                print(f"  Kept {args.data_dir / file}", file=sys.stderr)
        for path in fetch(dataset, args.data_dir):
            print(f"  Wrote {path}", file=sys.stderr)
