"""Finding the rules that a package defines: ours, or those that `--include-package` names."""

import inspect
import pkgutil
from collections.abc import Iterator
from importlib import import_module
from types import ModuleType

from adventure_allennlp.errors import InputError
from adventure_allennlp.generation.rules.rule import Rule


def defined_in(package: str) -> list[Rule | type[Rule]]:
    """Its `Rule` objects at a module's top level, and its named subclasses that need no arguments.

    AllenNLP is imported only if the package imports it.
    """
    modules = list(_imported(package))
    values = [value for module in modules for value in vars(module).values()]
    rules = [value for value in values if isinstance(value, Rule)]
    names = {module.__name__ for module in modules}
    classes = [v for v in values if _is_rule_class(v, names) and v not in map(type, rules)]
    return list(dict.fromkeys([*rules, *classes]))


def _is_rule_class(value: object, modules: set[str]) -> bool:
    if not (inspect.isclass(value) and issubclass(value, Rule) and value.__module__ in modules):
        return False
    try:
        inspect.signature(value).bind()
    except TypeError:
        return False
    return hasattr(value, "name") and not inspect.isabstract(value)


def _imported(name: str) -> Iterator[ModuleType]:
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
