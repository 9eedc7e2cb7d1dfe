"""Train a model: `allennlp train`, with the plugin loaded."""

import argparse
import shutil
from pathlib import Path

from adventure_allennlp.commands import _allennlp
from adventure_allennlp.errors import InputError

add_arguments = _allennlp.take_all_arguments


def run(args: argparse.Namespace) -> None:
    options = _allennlp.parse("train", args.arguments)
    _allennlp.require_file(options.param_path)
    folder = Path(options.serialization_dir)
    is_new = not folder.exists()
    if folder.is_dir() and any(folder.iterdir()):
        _check_reuse(folder, options)
    try:
        with _allennlp.mistakes_as_input_errors():
            options.func(options)
    except InputError:
        # AllenNLP would refuse the corrected command, because the folder is not empty.
        if is_new and not any(folder.glob("*.th")):
            shutil.rmtree(folder, ignore_errors=True)
        raise


def _check_reuse(folder: Path, options: argparse.Namespace) -> None:
    """AllenNLP's --force deletes whatever folder it is given."""
    if not all((folder / name).exists() for name in ("config.json", "meta.json")):
        raise InputError(f"{folder} holds files, and is not a training run. Name a new folder.")
    if not options.force and not options.recover:
        raise InputError(
            f"{folder} already holds a run. Name a new folder, or add --recover to continue the "
            "run or --force to delete it."
        )
    if options.force and Path(options.param_path).resolve().is_relative_to(folder.resolve()):
        raise InputError(f"--force would delete {options.param_path}. Copy it elsewhere first.")
