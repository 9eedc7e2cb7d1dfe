"""What `train`, `predict` and `evaluate` share: running one of AllenNLP's own commands."""

import argparse
import json
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from adventure_allennlp.commands._options import reading_options
from adventure_allennlp.errors import InputError
from adventure_allennlp.files import missing_file

_PLUGIN = "adventure_allennlp.plugin"
# A spawned worker's exception reaches us only as the text of its traceback.
_WORKERS_MISTAKE = re.compile(r"^[\w.]*\b(?:InputError|ConfigurationError): ", re.MULTILINE)
# These come as plain built-in exceptions, so only their messages tell them from bugs.
_CONFIG_MISTAKES = {
    "(STATIC|RUNTIME) ERROR: ": "The config or its overrides are not valid Jsonnet.",
    "overrides (dict contains|for) ": "An override can add a key, but not the key's parent.",
    r"Expected \S+ to be ": "Correct that value in the config or its overrides.",
    r"\S+__init__\(\) got an unexpected": "Correct or remove that key in the config.",
}


def take_all_arguments(parser: argparse.ArgumentParser) -> None:
    """Leave every option, --help too, for `parse`: only AllenNLP, slow to import, knows them."""
    parser.prefix_chars = "\0"
    parser.add_argument("arguments", nargs="*")


def parse(
    command: str,
    arguments: list[str],
    add_options: Callable[[argparse.ArgumentParser], None] | None = None,
) -> argparse.Namespace:
    """Parse the options of `allennlp COMMAND`, and load our plugin with any others."""
    from allennlp.commands import ArgumentParserWithDefaults, Subcommand
    from allennlp.common.plugins import import_plugins

    subparsers = ArgumentParserWithDefaults(prog="adventure").add_subparsers()
    parser = Subcommand.by_name(command)().add_subparser(subparsers)
    add_package_option(parser)
    if add_options:
        add_options(parser)
    options = parser.parse_args(arguments)

    # Spawned workers import only what this lists.
    options.include_package.insert(0, _PLUGIN)
    import_plugins()
    include_packages(options.include_package)
    return options


def add_package_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--include-package",
        action="append",
        default=[],
        metavar="NAME",
        help="a package of yours, with rules or with what an archive or config needs",
    )


def include_packages(packages: list[str]) -> None:
    """Import these as AllenNLP does. With none, AllenNLP is not imported either."""
    for package in packages:
        from allennlp.common.util import import_module_and_submodules

        try:
            import_module_and_submodules(package)
        except ModuleNotFoundError as error:
            if error.name != package:
                raise
            raise InputError(f"--include-package {package}: there is no such package.") from None


def require_file(path: str) -> None:
    """Fail early, with our message, for a missing local file. AllenNLP also takes addresses."""
    if "://" not in path and not os.path.exists(os.path.expanduser(path)):
        raise missing_file(path)


def require_archive(path: str) -> None:
    require_file(path)
    if os.path.isdir(path):
        for name in ("config.json", "vocabulary"):
            require_file(os.path.join(path, name))


def pass_reading_options(options: argparse.Namespace) -> None:
    """Hand --columns, --label-names and --encoding to the archive's readers, as overrides."""
    from allennlp.common.params import parse_overrides

    given = {k: v for k, v in reading_options(options).items() if v not in (None, "utf-8")}
    if given:
        config = _archived_config(options.archive_file)
        readers = [key for key in ("dataset_reader", "validation_dataset_reader") if key in config]
        ours = {f"{reader}.{key}": value for reader in readers for key, value in given.items()}
        options.overrides = json.dumps(parse_overrides(options.overrides) | ours)


def _archived_config(archive: str) -> dict[str, Any]:
    from allennlp.common.file_utils import cached_path
    from allennlp.models import archival

    path = cached_path(archive)
    with nullcontext(path) if os.path.isdir(path) else archival.extracted_archive(path) as folder:
        return json.loads(Path(folder, "config.json").read_bytes())


@contextmanager
def mistakes_as_input_errors() -> Iterator[None]:
    """Turn the exceptions that stand for a user's mistake in AllenNLP into ours."""
    try:
        yield
    except Exception as error:
        # Most models never import AllenNLP, and then this is none of its exceptions.
        if (checks := sys.modules.get("allennlp.common.checks")) is None:
            raise
        message = str(error).strip()
        if isinstance(error, checks.ConfigurationError):
            raise InputError(message) from None
        for start, advice in _CONFIG_MISTAKES.items():
            if re.match(start, message):
                raise InputError(f"{message}\n{advice}") from None
        if found := list(_WORKERS_MISTAKE.finditer(message)):
            raise InputError(message[found[-1].end() :]) from None
        raise
