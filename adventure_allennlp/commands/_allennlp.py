"""What `train`, `predict` and `evaluate` share: running one of AllenNLP's own commands."""

import argparse
import os
import re
import tarfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import missing_file

_PLUGIN = "adventure_allennlp.plugin"
# A spawned worker's exception reaches us only as the text of its traceback.
_WORKERS_MISTAKE = re.compile(r"^[\w.]*\b(?:InputError|ConfigurationError): ", re.MULTILINE)
_JSONNET_ERROR = re.compile("(STATIC|RUNTIME) ERROR: ")


def parse(
    command: str,
    arguments: list[str],
    add_options: Callable[[argparse.ArgumentParser], None] | None = None,
) -> argparse.Namespace:
    """Parse the options of `allennlp COMMAND`, and load our plugin with any others."""
    from allennlp.commands import ArgumentParserWithDefaults, Subcommand
    from allennlp.common.plugins import import_plugins
    from allennlp.common.util import import_module_and_submodules

    subparsers = ArgumentParserWithDefaults(prog="adventure").add_subparsers()
    parser = Subcommand.by_name(command)().add_subparser(subparsers)
    parser.add_argument(
        "--include-package", action="append", default=[], help="additional packages to include"
    )
    if add_options:
        add_options(parser)
    options = parser.parse_args(arguments)

    # Spawned workers import only what this lists.
    options.include_package.insert(0, _PLUGIN)
    import_plugins()
    for package in options.include_package:
        try:
            import_module_and_submodules(package)
        except ModuleNotFoundError as error:
            if error.name != package:
                raise
            raise InputError(f"--include-package {package}: there is no such package.") from None
    return options


def require_file(path: str) -> None:
    """Fail early, with our message, for a missing local file. AllenNLP also takes addresses."""
    if "://" not in path and not os.path.exists(os.path.expanduser(path)):
        raise missing_file(path)


@contextmanager
def mistakes_as_input_errors() -> Iterator[None]:
    """Turn the exceptions that stand for a user's mistake in AllenNLP into ours."""
    from allennlp.common.checks import ConfigurationError

    try:
        yield
    except ConfigurationError as error:
        raise InputError(str(error).strip()) from None
    except tarfile.TarError as error:
        raise InputError(f"not a model archive ({error}). Give a run's model.tar.gz.") from None
    except Exception as error:
        message = str(error).strip()
        if _JSONNET_ERROR.match(message):
            raise InputError(
                f"the config or its overrides are not valid Jsonnet: {message}"
            ) from None
        if found := list(_WORKERS_MISTAKE.finditer(message)):
            raise InputError(message[found[-1].end() :]) from None
        raise
