"""Install the rest: torch, AllenNLP, the spaCy models and WordNet.

Everything goes into the current Python environment. What is already there is left alone, a CPU
build of torch too.
"""

import argparse
import sys

from adventure_allennlp.commands._options import option


def add_arguments(parser: argparse.ArgumentParser) -> None:
    option(parser, "--light", "only the parser and WordNet, which serve all but AllenNLP's part")


def run(args: argparse.Namespace) -> None:
    from adventure_allennlp.installation import language_data, packages

    if not args.light:
        packages.install_allennlp()
    packages.install_onnx_runtime()
    language_data.install_spacy_models(light=args.light)
    language_data.install_nltk_data(light=args.light)
    what = "The parser" if args.light else "AllenNLP, the spaCy models"
    print(f"{what} and WordNet are installed.", file=sys.stderr)
