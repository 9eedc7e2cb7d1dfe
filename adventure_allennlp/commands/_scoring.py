"""What `predict` and `evaluate` share. An archive goes to AllenNLP's command, with all its options.

Any other model is scored without importing AllenNLP, so the options are declared here too.
"""

import argparse
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

from adventure_allennlp.commands import _allennlp
from adventure_allennlp.commands._models import MODEL_HELP, add_model_options, model_options
from adventure_allennlp.commands._options import add_reading_options, positive_integer
from adventure_allennlp.display import progress_bar
from adventure_allennlp.errors import InputError
from adventure_allennlp.files import format_suffix
from adventure_allennlp.pairs import Pair
from adventure_allennlp.pairs.writing import TABLES, write_records

if TYPE_CHECKING:
    from adventure_allennlp.classifiers import Classifier

_FOR_ANY_ARCHIVE = {
    "--weights-file": "other weights to use",
    "--overrides": "changes to the config, as JSON",
}


def parse(
    command: str,
    description: str | None,
    arguments: list[str],
    add_options: Callable[[argparse.ArgumentParser], None],
    for_archives: Mapping[str, str],
    switches: Iterable[str] = (),
) -> argparse.Namespace:
    """The options, with `is_archive`. Of those `for_archives`, the `switches` take no value."""
    from adventure_allennlp.classifiers.loading import cuda_device_of
    from adventure_allennlp.classifiers.naming import Kind, kind_of

    parser = argparse.ArgumentParser(prog=f"adventure {command}", description=description)
    parser.add_argument("archive_file", metavar="MODEL", help=MODEL_HELP)
    add_options(parser)
    parser.add_argument(
        "--batch-size", type=positive_integer, metavar="N", help="the most pairs at once"
    )
    parser.add_argument("--cuda-device", type=int, default=-1, metavar="N", help="--device cuda:N")
    _allennlp.add_package_option(parser)
    parser.add_argument("--file-friendly-logging", action="store_true", help="fewer progress bars")
    _add_our_options(parser)
    group = parser.add_argument_group(f"for archives only, as in `allennlp {command}`")
    archives_only = [
        group.add_argument(
            *(["-o", flag] if flag == "--overrides" else [flag]),
            action="store_true" if flag in switches else "store",
            help=text,
        )
        for flag, text in (_FOR_ANY_ARCHIVE | dict(for_archives)).items()
    ]
    options = parser.parse_args(arguments)

    if kind_of(options.archive_file) is not Kind.ARCHIVE:
        for action in archives_only:
            if getattr(options, action.dest):
                raise InputError(
                    f"{' or '.join(action.option_strings)} is for archives, and "
                    f"{options.archive_file} is not one. To write to a file, use --output-file."
                )
        options.is_archive = False
        return options
    _allennlp.require_archive(options.archive_file)
    if options.model_labels or options.backend != "torch":
        print("An archive names its own labels, and runs on torch.", file=sys.stderr)
    options = _allennlp.parse(command, arguments, _add_our_options)
    options.cuda_device = cuda_device_of(model_options(options)["device"])
    options.is_archive = True
    return options


def load(options: argparse.Namespace) -> "Classifier":
    from adventure_allennlp.classifiers import load_classifier

    _allennlp.include_packages(options.include_package)
    return load_classifier(options.archive_file, **model_options(options))


def write_predictions(
    records: Iterable[dict[str, Any]], path: str | None, inputs: Iterable[Any]
) -> None:
    """JSON Lines, or a table with a column for each probability."""
    if path and format_suffix(path) in TABLES:
        records = map(_flat, records)
    write_records(records, path, inputs=inputs)


def with_progress(pairs: Iterable[Pair], options: argparse.Namespace) -> Iterator[Pair]:
    return iter(progress_bar(pairs, unit="pairs", show=not options.file_friendly_logging))


def _flat(record: dict[str, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in record.items():
        is_ours = key == "probs" and isinstance(value, dict)
        flat |= {f"prob_{label}": p for label, p in value.items()} if is_ours else {key: value}
    return flat


def _add_our_options(parser: argparse.ArgumentParser) -> None:
    add_model_options(parser)
    add_reading_options(parser)
