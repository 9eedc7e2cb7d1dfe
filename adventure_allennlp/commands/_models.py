"""Options for the commands that take a MODEL."""

import argparse
import sys
from typing import Any

from adventure_allennlp.classifiers import Classifier
from adventure_allennlp.classifiers.loading import BACKENDS, load_classifier
from adventure_allennlp.commands import _allennlp
from adventure_allennlp.commands._options import _label_names, add_reading_options, option

MODEL_HELP = (
    "an archive or a run's folder, a Hugging Face NAME[@REVISION] or folder, an ONNX folder, "
    "module:function, or openai:NAME"
)


def add_model_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("running a model")
    option(group, "--model-labels A,B,C", "its classes in order, if unnamed", type=_label_names)
    option(group, "--device DEVICE", "such as cuda:0", "cpu")
    option(group, "--backend torch|onnx", "onnx exports a model once", "torch", choices=BACKENDS)


def model_options(args: argparse.Namespace) -> dict[str, Any]:
    """The keyword arguments for `load_classifier`."""
    return {"labels": args.model_labels, "device": args.device, "backend": args.backend}


def add_scoring_arguments(parser: argparse.ArgumentParser) -> None:
    """What `predict` and `evaluate` share."""
    parser.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    option(parser, "--overrides JSON", "changes to an archive's config", "")
    _allennlp.add_package_option(parser)
    add_model_options(parser)
    add_reading_options(parser)


def load_model(args: argparse.Namespace) -> Classifier:
    """The model that `add_scoring_arguments` describes."""
    _allennlp.include_packages(args.include_package)
    return load_classifier(args.model, overrides=args.overrides, **model_options(args))


def say_how_many_were_windowed(count: int) -> None:
    if count:
        pairs = "1 pair was" if count == 1 else f"{count:,} pairs were"
        print(f"{pairs} too long for the model, and scored claim by claim.", file=sys.stderr)
