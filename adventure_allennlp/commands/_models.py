"""Options for the commands that take a MODEL."""

import argparse
import sys
from typing import Any

from adventure_allennlp.commands._options import _label_names

MODEL_HELP = (
    "an archive or a run's folder, a Hugging Face NAME[@REVISION] or folder, an ONNX folder, or "
    "module:function"
)


def add_model_options(parser: argparse.ArgumentParser, *label_aliases: str) -> None:
    group = parser.add_argument_group("running a model")
    group.add_argument(
        "--model-labels",
        *label_aliases,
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
    """The keyword arguments for `load_classifier`. AllenNLP's --cuda-device names a device too."""
    number = getattr(args, "cuda_device", -1)
    device = f"cuda:{number}" if number >= 0 and args.device == "cpu" else args.device
    return {"labels": args.model_labels, "device": device, "backend": args.backend}


def say_how_many_were_windowed(count: int) -> None:
    if count:
        pairs = "1 pair was" if count == 1 else f"{count:,} pairs were"
        print(f"{pairs} too long for the model, and scored in windows.", file=sys.stderr)
