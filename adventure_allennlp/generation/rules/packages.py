"""A user's own rules, from the packages that `--include-package` names."""

import inspect
import pkgutil
import sys
from collections.abc import Iterable, Iterator
from importlib import import_module
from types import ModuleType

from adventure_allennlp.errors import InputError
from adventure_allennlp.generation.rules import RULE_NAMES, Rule


def rules_in(packages: Iterable[str]) -> list[Rule]:
    """Import these packages or modules, and return the rules that they define.

    A rule is a `Rule` object at a module's top level, or a named subclass that needs no arguments.
    The current folder is searched too. AllenNLP is imported only if a package imports it.
    """
    found: dict[str, Rule] = {}
    for package in dict.fromkeys(packages):
        modules = list(_imported(package))
        values = [value for module in modules for value in vars(module).values()]
        names = {module.__name__ for module in modules}
        rules = [value for value in values if isinstance(value, Rule)]
        made = set(map(type, rules))
        classes = dict.fromkeys(value for value in values if _is_rule_class(value, names))
        for rule in dict.fromkeys([*rules, *(each() for each in classes if each not in made)]):
            if rule.name in found or rule.name in RULE_NAMES:
                raise InputError(
                    f"--include-package {package}: there is already a rule called {rule.name!r}. "
                    "Give yours another name."
                )
            found[rule.name] = rule
    return list(found.values())


def _is_rule_class(value: object, modules: set[str]) -> bool:
    if not (inspect.isclass(value) and issubclass(value, Rule) and value.__module__ in modules):
        return False
    try:
        inspect.signature(value).bind()
    except TypeError:
        return False
    return hasattr(value, "name") and not inspect.isabstract(value)


def _imported(name: str) -> Iterator[ModuleType]:
    if "." not in sys.path:
        sys.path.append(".")  # It stays, for the workers.
    missing = InputError(
        f"--include-package {name}: there is no such package. Give a name that Python can import, "
        "such as my_rules for my_rules.py in this folder."
    )
    if not all(part.isidentifier() for part in name.split(".")) or name.endswith(".py"):
        raise missing
    try:
        module = import_module(name)
    except ModuleNotFoundError as error:
        if f"{name}.".startswith(f"{error.name}."):
            raise missing from None
        raise
    yield module
    for inner in pkgutil.iter_modules(getattr(module, "__path__", ())):
        if inner.name.isidentifier() and not inner.name.startswith("_"):
            yield from _imported(f"{name}.{inner.name}")
