"""Train a model: `allennlp train`, with the plugin loaded."""

import argparse
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from adventure_allennlp.commands import _allennlp
from adventure_allennlp.errors import InputError
from adventure_allennlp.files import full_disk, missing_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Leave every option, --help too, for `run`: only AllenNLP, slow to import, knows them."""
    parser.prefix_chars = "\0"
    parser.add_argument("arguments", nargs="*")


def run(args: argparse.Namespace) -> None:
    from allennlp.commands import ArgumentParserWithDefaults, train
    from allennlp.common.plugins import import_plugins

    subparsers = ArgumentParserWithDefaults(prog="adventure").add_subparsers()
    parser = train.Train().add_subparser(subparsers)
    _allennlp.add_package_option(parser)
    options = parser.parse_args(args.arguments)
    # Spawned workers import only what this lists.
    options.include_package.insert(0, "adventure_allennlp.plugin")
    import_plugins()
    _allennlp.include_packages(options.include_package)
    if "://" not in options.param_path and not Path(options.param_path).expanduser().exists():
        raise missing_file(options.param_path)
    folder = Path(options.serialization_dir)
    with _allennlp.mistakes_as_input_errors():
        if folder.is_dir() and any(folder.iterdir()):
            _check_reuse(folder, options)
        if options.force and not options.recover:
            options.force = False  # AllenNLP would delete the old run before it reads anything.
        with _undone_on_failure(folder.resolve(), options.recover):
            try:
                options.func(options)
            except Exception as error:
                if full := full_disk(error):
                    full.filename = full.filename or str(folder)
                raise


@contextmanager
def _undone_on_failure(folder: Path, recovering: bool) -> Iterator[None]:
    """Set an old run aside. If the new one ends before it has weights, leave all as it was."""
    existed, old = folder.exists(), None
    if existed and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder for the run.")
    if existed and any(folder.iterdir()):
        if recovering:
            yield
            return
        old = folder.rename(folder.with_name(f"{folder.name}.old-{secrets.token_hex(3)}"))
    finished = False
    try:
        yield
        finished = True
    finally:
        if finished or any(folder.glob("*.th")):
            if old:
                shutil.rmtree(old)
        else:
            # AllenNLP would refuse the corrected command, too, if the folder were not empty.
            _empty(folder)
            if folder.exists() and (old or not existed):
                folder.rmdir()
            if old:
                old.rename(folder)


def _empty(folder: Path) -> None:
    for path in folder.glob("*"):
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()


def _check_reuse(folder: Path, options: argparse.Namespace) -> None:
    """AllenNLP's --force deletes whatever folder it is given, with whatever is kept there."""
    if not all((folder / name).exists() for name in ("config.json", "meta.json")):
        raise InputError(f"{folder} holds files, and is not a training run. Name a new folder.")
    if not options.force and not options.recover:
        raise InputError(
            f"{folder} already holds a run. Name a new folder, or add --recover to continue the "
            "run or --force to delete it."
        )
    if not options.force:
        return
    from allennlp.common import Params

    config = Params.from_file(options.param_path, options.overrides).as_dict(quiet=True)
    if Path.cwd().is_relative_to(folder.resolve()):
        raise InputError(f"--force would delete the current folder. Run it from outside {folder}.")
    for path in (options.param_path, *_strings(config)):
        if _is_inside(os.path.expanduser(path), folder):
            raise InputError(
                f"--force would delete {path}, which this run needs. Move it out of {folder} first."
            )


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)


def _is_inside(path: str, folder: Path) -> bool:
    """Whether `path` exists in the folder, as a file, through a link, or as a link."""
    places = (Path(path), *Path(path).parents) if os.path.exists(path) else ()
    return any(place.resolve().is_relative_to(folder.resolve()) for place in places)
