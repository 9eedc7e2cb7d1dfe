"""Train a model: `allennlp train`, with the plugin loaded."""

import argparse
from pathlib import Path

from adventure_allennlp.commands import _allennlp
from adventure_allennlp.files import full_disk, missing_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Leave every option, --help too, for `run`: only AllenNLP, slow to import, knows them."""
    parser.prefix_chars = "\0"
    parser.add_argument("arguments", nargs="*")


def run(args: argparse.Namespace) -> None:
    from allennlp.commands import ArgumentParserWithDefaults, train
    from allennlp.common.plugins import import_plugins

    from adventure_allennlp.repairs.run_folders import require_outside

    subparsers = ArgumentParserWithDefaults(prog="adventure").add_subparsers()
    parser = train.Train().add_subparser(subparsers)
    _allennlp.add_package_option(parser)
    options = parser.parse_args(args.arguments)
    # Spawned workers import only what this lists.
    options.include_package.insert(0, "adventure_allennlp.plugin")
    import_plugins()
    _allennlp.include_packages(options.include_package)
    config = Path(options.param_path).expanduser()
    if "://" not in options.param_path and not config.exists():
        raise missing_file(options.param_path)
    if options.force:
        require_outside(Path(options.serialization_dir), [config])
    try:
        options.func(options)
    except Exception as error:
        if full := full_disk(error):
            full.filename = full.filename or options.serialization_dir
        raise
