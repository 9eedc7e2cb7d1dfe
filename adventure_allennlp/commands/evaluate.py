"""Score any model on a labelled file.

Prints its accuracy and loss as JSON. An archive takes the options of `allennlp evaluate`.
"""

import argparse
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from more_itertools import consume, spy

from adventure_allennlp.commands import _allennlp, _scoring
from adventure_allennlp.commands._models import say_how_many_were_windowed
from adventure_allennlp.commands._options import reading_options
from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath, format_suffix, safe_output, summary_stream
from adventure_allennlp.pairs import read_pairs
from adventure_allennlp.pairs.writing import TABLES

add_arguments = _allennlp.take_all_arguments

_FOR_ARCHIVES = {
    "--batch-weight-key": "a metric that weights each batch's loss",
    "--extend-vocab": "add the file's words to the vocabulary",
    "--embedding-sources-mapping": "where their vectors are, as JSON",
    "--auto-names": "NONE, METRICS, PREDS or ALL",
}
_OUTPUTS = ("output_file", "predictions_output_file")


def run(args: argparse.Namespace) -> None:
    from adventure_allennlp.classifiers import local_files

    options = _scoring.parse(
        "evaluate", __doc__, args.arguments, _add_options, _FOR_ARCHIVES, ["--extend-vocab"]
    )
    files = options.input_file.split(",")
    for file in files:
        _allennlp.require_file(file)
    inputs = [*files, *local_files(options.archive_file), *filter(None, [options.weights_file])]
    written: list[str] = []
    with _allennlp.mistakes_as_input_errors(), ExitStack() as stack:
        for option in _OUTPUTS:
            if outputs := getattr(options, option):
                if outputs.count(",") + 1 != len(files):
                    raise InputError(
                        f"{outputs}: name one output for each of {options.input_file}."
                    )
                written += outputs.split(",")
                drafts = [stack.enter_context(_draft(out, inputs)) for out in outputs.split(",")]
                setattr(options, option, ",".join(map(str, drafts)))
        metrics = _with_archive(options) if options.is_archive else _with_classifier(options, files)
    print(json.dumps(metrics, indent=2), file=summary_stream(*written))


def _add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input_file", metavar="FILE[,FILE]", help="labelled pairs")
    parser.add_argument("--output-file", metavar="OUT[,OUT]", help="the metrics, as JSON")
    parser.add_argument(
        "--predictions-output-file", metavar="OUT[,OUT]", help="the predictions, as JSON Lines"
    )


@contextmanager
def _draft(path: str, inputs: list[StrPath]) -> Iterator[Path]:
    """AllenNLP wants the name of a plain file to write. Its text goes to `path` afterwards."""
    with safe_output(path, inputs) as output, TemporaryDirectory() as folder:
        if (suffix := format_suffix(path)) in TABLES:
            raise InputError(f"{path}: this output cannot be written as {suffix}. It is JSON.")
        (draft := Path(folder, "draft")).touch()
        yield draft
        with open(draft, encoding="utf-8", newline="") as text:
            shutil.copyfileobj(text, output)


def _with_classifier(options: argparse.Namespace, files: list[str]) -> dict[str, float]:
    from adventure_allennlp.classifiers.predictions import Predictions

    # A bad file should fail before any download.
    sets = [spy(read_pairs(os.path.expanduser(f), **reading_options(options)))[1] for f in files]
    classifier = _scoring.load(options)
    found: dict[str, float] = {}
    for i, (file, pairs) in enumerate(zip(files, sets, strict=True)):
        pairs = _scoring.with_progress(pairs, options)
        predictions = Predictions(classifier, pairs, file, options.batch_size)
        if options.predictions_output_file:
            _scoring.write_predictions(
                predictions, options.predictions_output_file.split(",")[i], []
            )
        else:
            consume(predictions)
        metrics = predictions.metrics()
        if options.output_file:
            Path(options.output_file.split(",")[i]).write_text(json.dumps(metrics, indent=2))
        stems = [Path(other).stem for other in files]
        name = stems[i] if stems.count(stems[i]) == 1 else file
        found |= {f"{name}_{key}" if len(files) > 1 else key: v for key, v in metrics.items()}
    say_how_many_were_windowed(classifier.windowed)
    return found


def _with_archive(options: argparse.Namespace) -> dict[str, Any]:
    from unittest.mock import patch

    from allennlp.commands import evaluate
    from allennlp.models import load_archive

    from adventure_allennlp.predictors.nli import NliPredictor

    predictors = []

    def load_with_windows(*args: Any, **kwargs: Any) -> Any:
        """A predictor has the reader window long premises, so that `predict` agrees with this."""
        archive = load_archive(*args, **kwargs)
        parts = archive.model, archive.validation_dataset_reader
        if NliPredictor.suits(*parts):
            predictors.append(NliPredictor(*parts))
        return archive

    _allennlp.pass_reading_options(options)
    with patch.object(evaluate, "load_archive", load_with_windows):
        metrics = options.func(options)
    if not any(name.endswith("loss") for name in metrics):
        raise InputError(f"{options.input_file} has no labels. Use `adventure predict` for it.")
    say_how_many_were_windowed(sum(predictor.windowed for predictor in predictors))
    return metrics
