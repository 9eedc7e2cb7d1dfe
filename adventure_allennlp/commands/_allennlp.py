"""What the commands that may use AllenNLP share: users' packages, and users' mistakes."""

import argparse
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from adventure_allennlp.commands._options import option
from adventure_allennlp.errors import InputError

# A spawned worker's exception reaches us only as the text of its traceback.
_WORKERS_MISTAKE = re.compile(r"^[\w.]*\b(?:InputError|ConfigurationError): ", re.MULTILINE)
# These come as plain built-in exceptions, so only their messages tell them from bugs.
_CONFIG_MISTAKES = {
    "(STATIC|RUNTIME) ERROR: ": "The config or its overrides are not valid Jsonnet.",
    "overrides (dict contains|for) ": "An override can add a key, but not the key's parent.",
    r"Expected \S+ to be ": "Correct that value in the config or its overrides.",
    r"\S+__init__\(\) got an unexpected": "Correct or remove that key in the config.",
    "Using AMP requires": "`trainer.use_amp` needs a GPU. Set it to false.",
}


def add_package_option(parser: argparse.ArgumentParser) -> None:
    option(parser, "--include-package NAME", "your own rules, or parts of an archive or config", [])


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
