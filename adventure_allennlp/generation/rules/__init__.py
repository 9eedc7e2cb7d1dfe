"""The rules, by name. A mode is a choice of what stands behind each name.

Every rule that a file of this folder defines is a sound rule: there is no list to add it to.
"""

import os
import sys
from collections.abc import Callable, Iterable
from functools import partial

from more_itertools import always_iterable

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath
from adventure_allennlp.generation.rules.checked import (
    CheckedTableRule,
    if_confirmed,
    unless_doubtful,
)
from adventure_allennlp.generation.rules.negate import Negate
from adventure_allennlp.generation.rules.packages import defined_in
from adventure_allennlp.generation.rules.paper import AnySense
from adventure_allennlp.generation.rules.rule import Rule
from adventure_allennlp.generation.rules.tables import TableRule
from adventure_allennlp.knowledge.lexicon import read_lexicon, read_ppdb, read_sick_rules
from adventure_allennlp.knowledge.relation import Relation

__all__ = ["RULE_NAMES", "Rule", "build_rules", "choose_rules", "default_rule_names"]

Paths = StrPath | Iterable[StrPath]

_WORDNET = ("synonym", "hypernym", "antonym")


def _paper_ppdb(path: StrPath) -> Rule:
    # Table 2 labels every PPDB rule "entails", so leave out those that PPDB 2.0 says do not.
    entailing = (Relation.EQUIVALENT, Relation.ENTAILED)
    return TableRule("ppdb", [entry for entry in read_ppdb(path) if entry.relation in entailing])


_SOUND = sorted(defined_in(__name__), key=lambda rule: (rule.family, rule.name))
_BUILT_IN: dict[str, dict[str, Rule | Callable[[], Rule]]] = {
    "paper": {**{name: partial(AnySense, name) for name in _WORDNET}, "negate": Negate},
    "sound": {rule.name: rule for rule in _SOUND if rule is not Negate},
}
_FROM_FILE: dict[str, dict[str, Callable[[StrPath], Rule]]] = {
    "paper": {
        "ppdb": _paper_ppdb,
        "sick": lambda path: TableRule("sick", read_sick_rules(path)),
        "lexicon": lambda path: TableRule("lexicon", read_lexicon(path), lemmas=True),
    },
    "sound": {
        "ppdb": lambda path: CheckedTableRule("ppdb", read_ppdb(path), if_confirmed),
        "sick": lambda path: CheckedTableRule("sick", read_sick_rules(path), if_confirmed),
        "lexicon": lambda path: CheckedTableRule(
            "lexicon", read_lexicon(path), unless_doubtful, lemmas=True
        ),
    },
}

RULE_NAMES = ("wordnet", *_BUILT_IN["sound"], *_FROM_FILE["sound"])


def choose_rules(
    rules: str | Iterable[str | Rule] | None = None,
    *,
    mode: str = "sound",
    include_package: str | Iterable[str] = (),
    **files: Paths | None,
) -> list[Rule]:
    """The rules that options name: by default the mode's, and all that the packages define.

    `files` are `lexicon`, `ppdb` and `sick`. Each file adds a rule, named in `rules` or not.
    """
    defaults = default_rule_names(mode)
    own: dict[str | Rule, Rule] = {}
    for package in dict.fromkeys(always_iterable(include_package)):
        if os.getcwd() not in sys.path:
            sys.path.append(os.getcwd())  # It stays, for the workers.
        for rule in map(_made, defined_in(package)):
            if rule.name in own or rule.name in RULE_NAMES:
                raise InputError(
                    f"--include-package {package}: there is already a rule called {rule.name!r}. "
                    "Give yours another name."
                )
            own[rule.name] = rule
    if isinstance(rules, str):
        rules = [name.strip() for name in rules.split(",")]
    paths = {name: [*always_iterable(f, (str, os.PathLike))] for name, f in files.items() if f}
    chosen: list[Rule] = []
    for each in dict.fromkeys([*([*defaults, *own] if rules is None else rules), *paths]):
        if isinstance(each := own.get(each, each), str):
            chosen += [r for path in paths.get(each, [None]) for r in build_rules(each, mode, path)]
        else:
            chosen.append(each)
    return chosen


def default_rule_names(mode: str) -> tuple[str, ...]:
    """The rules of a mode that need no file."""
    if mode not in _BUILT_IN:
        raise InputError(f"{mode!r} is not a mode. Use {' or '.join(_BUILT_IN)}.")
    return ("wordnet", "negate") if mode == "paper" else tuple(_BUILT_IN[mode])


def build_rules(name: str, mode: str, path: StrPath | None = None) -> list[Rule]:
    """The rules that `name` stands for. `ppdb`, `sick` and `lexicon` are read from `path`."""
    default_rule_names(mode)
    if name not in RULE_NAMES:
        raise InputError(f"{name!r} is not a rule. Choose from {', '.join(RULE_NAMES)}.")
    if name in _FROM_FILE[mode]:
        if path is None:
            raise InputError(
                f"The rule {name!r} needs a file. Give it with --{name} FILE, as `path` in a "
                f"config, or in Python with build_rules({name!r}, {mode!r}, FILE)."
            )
        return [_FROM_FILE[mode][name](path)]
    if path is not None:
        raise InputError(f"The rule {name!r} reads no file, but was given {path}. Leave it out.")
    if name != "wordnet" and name not in _BUILT_IN[mode]:
        raise InputError(f"The rule {name!r} is not in {mode} mode. Use sound mode.")
    return [_made(_BUILT_IN[mode][each]) for each in (_WORDNET if name == "wordnet" else [name])]


def _made(rule: Rule | Callable[[], Rule]) -> Rule:
    return rule if isinstance(rule, Rule) else rule()
