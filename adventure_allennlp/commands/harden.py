"""Fine-tune a Hugging Face model on documents or on sentence pairs, without forgetting.

DIR gets a model that `transformers` loads, its card and its figures. DIR.private gets all that
quotes your text. If no model is within the limits, none is written, and the exit status is 3.
"""

import argparse
import sys
from pathlib import Path
from typing import Any

from adventure_allennlp.commands import GATE_FAILED
from adventure_allennlp.commands._options import _label_names, add_reading_options, option
from adventure_allennlp.harden.hardening import harden
from adventure_allennlp.harden.settings import Settings, option_for


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", help="a Hugging Face NAME[@REVISION] or folder; it is only read")
    several: dict[str, Any] = {"nargs": "+", "action": "extend", "type": Path}
    option(parser, "--documents PATH", "text, Markdown or HTML files, folders or logs", **several)
    option(
        parser,
        "--train FILE",
        "labelled answers, or sentence pairs with or without labels",
        **several,
    )
    add("-o", "--output", required=True, metavar="DIR", help="a new folder for the model")
    for name, field in Settings.model_fields.items():
        if field.title:
            meaning = f"{field.description}{' (default: %(default)s)' if field.default else ''}"
            add(option_for(name), default=field.default, metavar=field.title, help=meaning)
        elif field.description:
            add(option_for(name), action="store_true", help=field.description)
    add("--lexicon", action="append", metavar="FILE", help="your own table; may be repeated")
    add(
        "--model-labels",
        dest="labels",
        type=_label_names,
        metavar="A,B,C",
        help="the model's classes in order, if it does not name them",
    )
    add_reading_options(parser)


def run(args: argparse.Namespace) -> int:
    options = {name: value for name, value in vars(args).items() if name in Settings.model_fields}
    try:
        result = harden(args.model, args.train, args.output, progress=True, **options)
    except KeyboardInterrupt:
        print("Stopped. To go on, repeat the command with --recover.", file=sys.stderr)
        raise
    print(result)
    return 0 if result.passed else GATE_FAILED
