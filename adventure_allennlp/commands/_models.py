"""Options for the commands that take a MODEL."""

import argparse
import sys
from typing import TYPE_CHECKING, Any

from adventure_allennlp.commands import _allennlp
from adventure_allennlp.commands._options import _label_names, add_reading_options

if TYPE_CHECKING:
    from adventure_allennlp.classifiers import Classifier

MODEL_HELP = (
    "an archive or a run's folder, a Hugging Face NAME[@REVISION] or folder, an ONNX folder, "
    "module:function, or openai:NAME"
)


def add_model_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("running a model")
    group.add_argument(
        "--model-labels",
        type=_label_names,
        metavar="A,B,C",
        help="the model's classes in order, if it does not name them",
    )
    group.add_argument("--device", default="cpu", help="such as cuda:0 (default: cpu)")
    group.add_argument(
        "--backend",
        choices=("torch", "onnx"),
        default="torch",
        help="onnx exports a Hugging Face model once, for ONNX Runtime (default: torch)",
    )


def model_options(args: argparse.Namespace) -> dict[str, Any]:
    """The keyword arguments for `load_classifier`."""
    return {"labels": args.model_labels, "device": args.device, "backend": args.backend}


def add_scoring_arguments(parser: argparse.ArgumentParser) -> None:
    """What `predict` and `evaluate` share."""
    parser.add_argument("model", metavar="MODEL", help=MODEL_HELP)
    parser.add_argument("--overrides", default="", help="changes to an archive's config, as JSON")
    _allennlp.add_package_option(parser)
    add_model_options(parser)
    add_reading_options(parser)


def load_model(args: argparse.Namespace) -> "Classifier":
    """The model that `add_scoring_arguments` describes."""
    from adventure_allennlp.classifiers import load_classifier

    with _allennlp.mistakes_as_input_errors():
        _allennlp.include_packages(args.include_package)
        return load_classifier(args.model, overrides=args.overrides, **model_options(args))


def say_how_many_were_windowed(count: int) -> None:
    if count:
        pairs = "1 pair was" if count == 1 else f"{count:,} pairs were"
        print(f"{pairs} too long for the model, and scored claim by claim.", file=sys.stderr)
