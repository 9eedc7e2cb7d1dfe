"""Importing and running the function that a user names, so that it upsets nothing around it."""

import os
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from importlib import import_module
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from threading import RLock
from types import ModuleType
from typing import Any

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import missing_file

# `sys.path`, `sys.modules` and standard output belong to the whole process.
_RUNNING = RLock()
# Our own handlers of SIGHUP and SIGTERM exit with these.
_SIGNALLED = (129, 143)


class NamedFunction:
    """The function that `module:function` or `path/file.py:function` names.

    What it prints goes to standard error. The modules in its folder are its own, so that two
    versions of a model can each have a model.py, and a helpers.py beside it.
    """

    def __init__(self, name: str) -> None:
        source, _, attribute = os.path.expanduser(name).rpartition(":")
        is_file = source.endswith(".py")
        if is_file and not Path(source).exists():
            raise missing_file(source)
        self._folder = Path(source).absolute().parent if is_file else Path.cwd()
        self._modules: dict[str, ModuleType] = {}
        self._path = [str(self._folder)]
        with self._at_home(), failures_named(f"{name}: importing {source}"):
            if not is_file and not find_spec(source.partition(".")[0]):
                raise InputError(
                    f"{name}: there is no module {source} in {self._folder} or among the "
                    "installed packages."
                )
            self._function: Any = _run_file(Path(source)) if is_file else import_module(source)
        for part in attribute.split("."):
            self._function = getattr(self._function, part, None)
        if not callable(self._function):
            raise InputError(f"{name}: {source} has no function {attribute}.")

    def __call__(self, pairs: list[tuple[str, str]]) -> Any:
        with self._at_home():
            answers = self._function(pairs)
            return list(answers) if isinstance(answers, Iterator) else answers

    @contextmanager
    def _at_home(self) -> Iterator[None]:
        with _RUNNING, _printing_to_standard_error():
            before, path = set(sys.modules), sys.path[:]
            sys.modules.update(self._modules)
            sys.path[:0] = self._path
            try:
                yield
            finally:
                # A folder that it adds is its own too, unless an installed library added it.
                added = [p for p in sys.path if p not in path and "-packages" not in str(p)]
                self._path = list(dict.fromkeys([*added, *self._path]))
                new = sys.modules.keys() - before
                own = {name for name in new if self._holds(sys.modules[name])}
                self._modules = {n: sys.modules.pop(n) for n in new if n.partition(".")[0] in own}
                sys.path[:] = [*path, *(p for p in sys.path if p not in (*path, *self._path))]

    def _holds(self, module: ModuleType) -> bool:
        spec = getattr(module, "__spec__", None)
        places = (spec.submodule_search_locations or [spec.origin]) if spec else []
        homes = set(map(os.path.abspath, self._path))
        return any(place and os.path.dirname(os.path.abspath(place)) in homes for place in places)


@contextmanager
def failures_named(what: str) -> Iterator[None]:
    """Turn a failure of the user's code into our error. `sys.exit()` would pass any gate."""
    try:
        yield
    except (Exception, SystemExit) as error:
        if isinstance(error, InputError) or getattr(error, "code", None) in _SIGNALLED:
            raise
        frame = traceback.extract_tb(error.__traceback__)[-1]
        is_ours = frame.filename.startswith((str(Path(__file__).parent), "<frozen"))
        place = "" if is_ours else f" ({frame.filename}, line {frame.lineno})"
        if isinstance(error, SystemExit):
            raise InputError(f"{what} called sys.exit(){place}. It must return.") from None
        raise InputError(f"{what} failed: {type(error).__name__}: {error}{place}") from error


def _run_file(path: Path) -> ModuleType:
    spec: Any = spec_from_file_location(path.stem, path.absolute())
    module = module_from_spec(spec)
    sys.modules.setdefault(path.stem, module)  # Dataclasses and pickle look it up there.
    spec.loader.exec_module(module)
    return module


@contextmanager
def _printing_to_standard_error() -> Iterator[None]:
    """The descriptor too, which is what a child process or a C library writes to."""
    sys.stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(saved, 1)
        os.close(saved)
