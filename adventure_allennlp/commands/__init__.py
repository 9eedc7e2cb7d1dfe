"""Knowledge-guided adversarial training for entailment models."""

# Each public module here is a subcommand. Its docstring is the help, `add_arguments(parser)`
# declares its options, and `run(args)` does the work and imports whatever is slow to import.
# It may return an exit status.

import argparse
import io
import os
import pkgutil
import signal
import sys
import tempfile
import warnings
from collections.abc import Sequence
from importlib import import_module, metadata
from importlib.util import find_spec

from adventure_allennlp.commands._allennlp import mistakes_as_input_errors
from adventure_allennlp.commands._start_up import start_quickly
from adventure_allennlp.errors import InputError
from adventure_allennlp.files import full_disk

GATE_FAILED = 3

_NEED_NO_MODEL = ("augment", "explain", "rules")
_NEED_ALLENNLP = ("experiment", "srl-tag", "train")


def main(argv: Sequence[str] | None = None) -> int:
    """Run `adventure`, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    # AllenNLP's imports use deprecated parts of libraries, which a user can do nothing about.
    warnings.filterwarnings("ignore", category=FutureWarning, module="allennlp|fairscale|torch")
    warnings.filterwarnings("ignore", message="pkg_resources is deprecated")
    _unwind_on_signals()
    argv = sys.argv[1:] if argv is None else list(argv)
    try:
        args = _parse(argv)
        if argv[0] in _NEED_NO_MODEL:
            start_quickly(hide_torch=not getattr(args, "include_package", None))
        elif argv[0] in _NEED_ALLENNLP and not find_spec("allennlp"):
            raise ModuleNotFoundError(name="allennlp")
        with mistakes_as_input_errors():
            status = _run(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        _give_up_on_output()
        return 141
    except (InputError, OSError, RuntimeError) as error:
        # torch turns a failed write into a RuntimeError.
        if full := full_disk(error):
            return _fail(_no_room(full))
        if isinstance(error, RuntimeError):
            raise
        return _fail(error)
    except ModuleNotFoundError as error:
        from adventure_allennlp.installation.packages import what_to_install

        if not (advice := what_to_install(error.name)):
            raise
        return _fail(advice)
    return status or 0


def _run(args: argparse.Namespace) -> int | None:
    try:
        return args.run(args)
    except SystemExit as stop:
        # Only `train` may leave early, with AllenNLP's --help. Any other would pass a gate.
        if stop.code or "arguments" in args:
            raise
        raise InputError("A package or rule of yours called sys.exit(). It must return.") from None


def _parse(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="adventure", description=__doc__)
    parser.add_argument(
        "--version", action="version", version=metadata.version("adventure-allennlp")
    )
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    modules = [m.name for m in pkgutil.iter_modules(__path__) if not m.name.startswith("_")]
    names = [module.replace("_", "-") for module in modules]
    for name in argv[:1] if argv and argv[0] in names else names:
        command = import_module(f"{__name__}.{name.replace('-', '_')}")
        description = command.__doc__ or ""
        subparser = subparsers.add_parser(
            name,
            help=description.partition("\n")[0],
            description=description,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        command.add_arguments(subparser)
        subparser.set_defaults(run=command.run)
    return parser.parse_args(argv)


def _unwind_on_signals() -> None:
    """As on Ctrl-C, which removes a half-written file. One that `nohup` ignores stays ignored."""
    for name in ("SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)  # Windows has no SIGHUP.
        if number and signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, lambda number, _: sys.exit(128 + number))


def _give_up_on_output() -> None:
    """Python flushes standard output once more as it exits, and would complain again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _no_room(error: OSError) -> str:
    try:
        sys.stdout.flush()
    except OSError:
        _give_up_on_output()
    # What has no name is a temporary file, or a stream.
    place = error.filename or f"standard output or {tempfile.tempdir or 'a temporary file'}"
    return f"{place}: cannot be written: {error.strerror}. Make room, and try again."


def _fail(error: Exception | str) -> int:
    print(f"adventure: error: {error}", file=sys.stderr)
    return 1
