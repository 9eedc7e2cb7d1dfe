"""Install what pip cannot: AllenNLP without its caps, the spaCy models and WordNet.

Everything goes into the current Python environment. What is already there is left alone.
"""

import argparse
import sys

from adventure_allennlp.installation import install_missing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """There are no options."""


def run(args: argparse.Namespace) -> None:
    install_missing()
    print("AllenNLP, the spaCy models and WordNet are installed.", file=sys.stderr)
