"""Fine-tune a Hugging Face model on generated pairs that it gets wrong, without forgetting.

DIR gets a model that `transformers` loads, a model card and a before-and-after report. If every
round of training forgets too much, it gets no model, and the exit status is 3.
"""

import argparse
import sys
from pathlib import Path

from adventure_allennlp.commands import GATE_FAILED
from adventure_allennlp.commands._options import (
    _label_names,
    add_reading_options,
    positive_integer,
    reading_options,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", help="a Hugging Face NAME[@REVISION] or folder; it is only read")
    add(
        "--train",
        nargs="+",
        action="extend",
        required=True,
        metavar="FILE",
        help="pairs, labelled or not",
    )
    add("--sentences", action="store_true", help="the --train files have one sentence a line")
    add("--dev", metavar="FILE", help="pairs to check forgetting on (default: a part of --train)")
    add("-o", "--output", required=True, metavar="DIR", help="a new folder for the model")
    add(
        "--pairs",
        type=positive_integer,
        metavar="N",
        help="how many to train on, half of them generated (default: 10000; less for small data)",
    )
    add(
        "--max-drop",
        type=float,
        default=0.01,
        metavar="D",
        help="the most accuracy that may be lost, as a fraction (default: 0.01)",
    )
    add(
        "--min-agreement",
        type=float,
        default=0.9,
        metavar="A",
        help="with no labels, the least agreement with MODEL (default: 0.9)",
    )
    add("--rules", metavar="A,B", help="such as hypernym,negate (default: all)")
    add(
        "--lexicon",
        action="append",
        default=[],
        metavar="FILE",
        help="add your own table, with the columns source, target and relation; may be repeated",
    )
    add("--attack", type=int, default=50, metavar="N", help="inputs to attack in the report (50)")
    add("--onnx", action="store_true", help="also write model.onnx")
    add("--recover", action="store_true", help="go on with the run in DIR")
    add("--seed", type=int, default=13, metavar="N", help="(default: 13)")
    add = parser.add_argument_group("running the model").add_argument
    add(
        "--model-labels",
        type=_label_names,
        metavar="A,B,C",
        help="the model's classes in order, if it does not name them",
    )
    add("--device", default="cpu", help="such as cuda:0 (default: cpu)")
    add(
        "--workers",
        type=positive_integer,
        default=1,
        metavar="N",
        help="processes that train; on GPUs, one each from --device on (default: 1)",
    )
    add(
        "--overrides",
        default="",
        metavar="JSON",
        help="""changes to harden.jsonnet, such as '{"trainer.optimizer.lr": 2e-5}'""",
    )
    add_reading_options(parser)


def run(args: argparse.Namespace) -> int:
    from adventure_allennlp.harden.hardening import harden

    try:
        result = harden(
            args.model,
            list(map(Path, args.train)),
            args.output,
            sentences=args.sentences,
            dev=args.dev,
            pairs=args.pairs,
            max_drop=args.max_drop,
            min_agreement=args.min_agreement,
            rules=args.rules,
            lexicon=args.lexicon,
            attack=args.attack,
            onnx=args.onnx,
            recover=args.recover,
            seed=args.seed,
            workers=args.workers,
            overrides=args.overrides,
            labels=args.model_labels,
            device=args.device,
            progress=True,
            **reading_options(args),
        )
    except KeyboardInterrupt:
        print("Stopped. To go on, repeat the command with --recover.", file=sys.stderr)
        raise
    print(result)
    return 0 if result.passed else GATE_FAILED
