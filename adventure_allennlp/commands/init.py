"""Write the training configs and the demo corpus to a folder, to work in without a checkout.

Files that are already there are kept.
"""

import argparse
import sys
from collections.abc import Iterator
from importlib import resources
from pathlib import Path

from adventure_allennlp.files import safe_binary_output

# setup.py puts these folders in the package.
_BUNDLED = {"training_configs": "_training_configs", "fixtures/demo": "_demo_corpus"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="made if it does not exist")


def run(args: argparse.Namespace) -> None:
    written = 0
    for name, content in _files():
        target = args.folder / name
        if not target.exists():
            with safe_binary_output(target) as file:
                file.write(content)
            written += 1
        elif target.read_bytes() != content:
            print(f"Kept {target}, which differs from this version's.", file=sys.stderr)
    print(
        f"Files written to {args.folder}: {written}. The tutorial's are in fixtures/demo/bikes.\n"
        "With the full install, this trains the paper's system there:\n"
        "  adventure train training_configs/demo.jsonnet -s runs/demo",
        file=sys.stderr,
    )


def _files() -> Iterator[tuple[Path, bytes]]:
    yield Path(".allennlp_plugins"), b"adventure_allennlp.plugin\n"
    for folder, package in _BUNDLED.items():
        root = Path(str(resources.files(f"adventure_allennlp.{package}")))
        for path in sorted(root.rglob("*")):
            if path.is_file() and path.suffix not in (".py", ".pyc"):
                yield folder / path.relative_to(root), path.read_bytes()
