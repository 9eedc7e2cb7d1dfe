"""Writes docs/reference.md from the code's parsers, docstrings and tables.

python scripts/reference.py
"""

import argparse
import csv
import inspect
import pkgutil
import re
from collections.abc import Iterable, Iterator
from enum import Enum
from functools import cached_property
from importlib import import_module
from itertools import takewhile
from pathlib import Path

from allennlp.common import Registrable

import adventure_allennlp.plugin  # noqa: F401
from adventure_allennlp import Augmenter, commands
from adventure_allennlp.dataset_readers.augmenters import RuleSource
from adventure_allennlp.generation.documents.editing import KINDS
from adventure_allennlp.generation.rules import choose_rules
from adventure_allennlp.pairs.labels import _SPELLINGS
from adventure_allennlp.pairs.logs import LOG_NAMES
from adventure_allennlp.pairs.records import USUAL_NAMES
from adventure_allennlp.public_data.catalogue import DATASETS, files_of

ROOT = Path(__file__).parents[1]
PAGE = ROOT / "docs/reference.md"
PACKAGE = "adventure_allennlp"

# The public names, by the module that they are imported from.
PUBLIC = {
    "api": "check Checker attack AttackStopped harden report explain load_classifier",
    "": "Pair Label read_pairs write_pairs Augmenter load_predictor",
    "errors": "InputError",
    "pairs": "as_pairs",
    "generation.documents": "read_documents claims_about",
    "generation.rules": "Rule build_rules",
    "generation.edits": "Edit substitute replace",
    "knowledge.relation": "Relation",
    "language.quantities": "find_quantities relate variants",
    "dataset_readers.augmenters": "RuleSource",
    "models.pair_classifier": "PairClassifier",
}
# What those return. A class's public members are the ones that are named here.
RESULTS = {
    "check.result.CheckResult": "answers summary passed to_html to_json",
    "check.verdicts.CheckedAnswer": "id supported score spans claims",
    "check.verdicts.CheckedClaim": "start end verdict score evidence reason",
    "attack.result.AttackResult": "failures summary stopped write to_pandas to_html to_json",
    "harden.result.HardenResult": "folder summary passed to_pandas",
    "report.result.Report": "scores checks passed to_pandas to_html to_json to_junit",
    "report.gate.Check": "model set kind status message",
    "generation.explanations.Explanations": "answered agreed disagreements to_pandas",
    "logic.explaining.Explanation": "pair label steps why",
    "pairs.Step": "old new words operators sentences reason rests_on",
    "classifiers.Classifier": "labels revision windowed probabilities fits",
    "predictors.nli.NliPredictor": "labels predict probabilities",
}
MEMBERS = {
    "Checker": "threshold __call__",
    "Pair": "right_labels",
    "Augmenter": "__call__ stream prepare draw",
    "Rule": "name family example composes edits",
    "RuleSource": "rules",
    "PairClassifier": "num_labels logits",
}
BLOCKS = {
    "A generator": "training.generator.GeneratorOptions",
    "The label check": "training.label_check.CheckOptions",
    "An experiment": "experiments.spec.Spec",
}
# Arguments that come from AllenNLP or from our own code, and never from a user.
SUPPLIED = {"self", "kwargs", "vocab", "serialization_dir", "model_parameters", "optimizer"}
SUPPLIED |= {"reader", "data_path", "sources"}
SHARED_GROUPS = ("reading pair files", "running a model")


def find(name: str):
    module, _, member = f"{PACKAGE}.{name}".rpartition(".")
    return getattr(import_module(module.rstrip(".")), member)


def table(header: str, rows: Iterable[Iterable[object]]) -> str:
    names = header.split(", ")
    lines = [names, ["---"] * len(names), *rows]
    cells = ([str(cell).replace("|", r"\|") for cell in line] for line in lines)
    return "\n".join(f"| {' | '.join(line)} |" for line in cells)


def code(names: Iterable[object]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def prose(thing: object) -> str:
    """Its own docstring, on one line."""
    return " ".join((thing.__doc__ or "").split())


def defaults(thing) -> dict[str, str]:
    """Each argument of a function, a constructor or a block of options, with any default."""
    shown = {}
    for name, each in inspect.signature(thing).parameters.items():
        value = each.default
        is_plain = isinstance(value, str | int | float | None) or value in ((), [], {})
        text = repr(value) if is_plain else "..."
        shown[name] = name if value is inspect.Parameter.empty else f"{name}={text}"
    return shown


def signature(name: str, thing) -> str:
    parts, starred = [], False
    shown = defaults(thing)
    for key, each in inspect.signature(thing).parameters.items():
        if each.kind is each.VAR_KEYWORD:
            parts.append(f"**{key}")
        elif key != "self":
            if each.kind is each.KEYWORD_ONLY and not starred:
                parts, starred = [*parts, "*"], True
            parts.append(f"*{key}" if each.kind is each.VAR_POSITIONAL else shown.get(key, key))
    return f"`{name}({', '.join(parts)})`"


def option_rows(actions: Iterable[argparse.Action]) -> Iterator[list[str]]:
    for action in actions:
        if action.help and action.dest != "help":
            value = action.metavar or "|".join(action.choices or ()) or action.dest.upper()
            value = "" if action.nargs == 0 else value + "..." * (action.nargs in ("+", "*"))
            usage = f"{', '.join(action.option_strings)} {value}".strip()
            yield [f"`{usage}`", action.help % vars(action)]


def command_line() -> Iterator[str]:
    shared = {}
    for module in pkgutil.iter_modules(commands.__path__):
        if module.name.startswith("_"):
            continue
        command, parser = (
            import_module(f"{commands.__name__}.{module.name}"),
            argparse.ArgumentParser(),
        )
        command.add_arguments(parser)
        groups = {group.title: group._group_actions for group in parser._action_groups}
        common = {title: groups.pop(title) for title in SHARED_GROUPS if title in groups}
        shared |= common
        yield f"### `adventure {module.name.replace('_', '-')}`"
        for text in command.__doc__.strip().split("\n\n"):
            yield f"```text\n{text}\n```" if text.startswith(" ") else text
        if rows := [row for actions in groups.values() for row in option_rows(actions)]:
            yield table("Argument, Meaning", rows)
        if common:
            links = (f"[{title}](#{title.replace(' ', '-')})" for title in common)
            yield f"It also takes the options for {' and '.join(links)}."
    for title, actions in shared.items():
        yield f"### {title.capitalize()}"
        yield table("Option, Meaning", option_rows(actions))


def rules() -> Iterator[str]:
    rows = []
    for rule in choose_rules():
        pair = Augmenter([rule])(rule.example)[0]
        example = f"{pair.premise} → {pair.hypothesis}"
        rows.append([f"`{rule.name}`", rule.family, prose(rule), example, pair.label])
    yield table("Rule, Family, What it does, Example, Label", rows)
    for title, wrong in (("Supported claims", False), ("Mistakes", True)):
        yield f"### {title} from documents"
        kinds = [(name, kind) for name, kind in KINDS.items() if ("weight" in kind) == wrong]
        yield table("Kind, Is", ([f"`{name}`", kind["says"]] for name, kind in kinds))


def registered() -> Iterator[str]:
    ours = [
        (base.__name__, name, cls)
        for base, registry in Registrable._registry.items()
        for name, (cls, _) in registry.items()
        if cls.__module__.startswith(f"{PACKAGE}.") and base is not RuleSource
    ]
    entries = {}
    for base, name, cls in sorted(ours, key=lambda each: each[:2]):
        kind = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", base).capitalize()
        # A constructor hands its other keywords to the class that it derives from.
        inherits = "kwargs" in defaults(cls.__init__)
        line = [c for c in cls.__mro__ if c.__module__.startswith(PACKAGE)] if inherits else [cls]
        options = {key: text for c in line for key, text in defaults(c.__init__).items()}
        hidden = {*SUPPLIED, "args", "device"}
        if base == "Predictor":
            hidden |= set(options)
        entries[f"{kind} `{name}`"] = cls, [options[key] for key in options if key not in hidden]
    for title, name in BLOCKS.items():
        entries[title] = find(name), list(defaults(find(name)).values())
    for title, (cls, options) in entries.items():
        yield f"### {title}"
        yield prose(cls)
        if options:
            yield f"Options: {code(options)}."


def configs() -> Iterator[str]:
    folder, rows = ROOT / "training_configs", []
    for path in sorted(folder.rglob("*.jsonnet"), key=lambda path: (path.parent, path.name)):
        comment = takewhile(lambda line: line.startswith("//"), path.read_text().splitlines())
        rows.append([f"`{path.relative_to(folder)}`", " ".join(line[3:] for line in comment)])
    yield table("In `training_configs/`, Is", rows)


def members(cls: type, names: str) -> str:
    lines, fields = [], []
    for name in names.split():
        member = inspect.getattr_static(cls, name, None)
        if inspect.isfunction(member):
            lines.append(f"- {signature(name, member)} {prose(member)}".rstrip())
        elif isinstance(member, property | cached_property) and prose(member):
            lines.append(f"- `{name}` {prose(member)}")
        else:
            source = "".join(inspect.getsource(c) for c in cls.__mro__ if PACKAGE in c.__module__)
            assert re.search(rf"\b{name}\b", source), f"{cls.__name__} has no {name}"
            fields.append(name)
    return "\n".join(([f"- {code(fields)}"] if fields else []) + lines)


def python() -> Iterator[str]:
    yield prose(import_module(f"{PACKAGE}.api"))
    for module, names in PUBLIC.items():
        yield f"### `{f'{PACKAGE}.{module}'.rstrip('.')}`"
        for name in names.split():
            thing = find(f"{module}.{name}")
            if isinstance(thing, type) and issubclass(thing, Enum):
                notes = dict(re.findall(r"(\w+) = .*# (.*)", inspect.getsource(thing)))
                yield f"**`{name}`**" + (f" {prose(thing)}" if notes else "")
                yield "\n".join(
                    f"- `{each.name}` {notes.get(each.name, '')}".rstrip() for each in thing
                )
                continue
            is_base = name in ("Rule", "RuleSource", "PairClassifier") or name.endswith("Error")
            title = f"`{name}`" if is_base or name == "AttackStopped" else signature(name, thing)
            yield f"**{title}**\n{prose(thing)}"
            if module == "api" and name in ("check", "attack", "harden", "report"):
                keywords = defaults(find(f"{name}.settings.Settings")).values()
                yield f"`Settings`, as in [the command](#adventure-{name}): {code(keywords)}."
            if name in MEMBERS:
                yield members(thing, MEMBERS[name])
    yield "### Results"
    for name, names in RESULTS.items():
        cls = find(name)
        # A dataclass with no docstring is given its signature as one.
        text = "" if prose(cls).startswith(f"{cls.__name__}(") else prose(cls)
        yield f"**`{cls.__name__}`** {text}".rstrip()
        yield members(cls, names)


def columns_and_labels() -> Iterator[str]:
    rows = [[f"`{f}`", code(names), code(LOG_NAMES.get(f, ()))] for f, names in USUAL_NAMES.items()]
    yield table("Field, Columns (the first that a file has wins), Or in a log", rows)
    rows = [[f"`{label}`", code(names.split())] for label, names in _SPELLINGS.items()]
    yield table("Label, Spellings (without regard to case or spaces)", rows)


def public_data() -> Iterator[str]:
    rows = []
    for name, each in DATASETS.items():
        checked = "yes" if all("checksum" in part for part in each["downloads"]) else "no"
        rows.append([f"`{name}`", each["credit"], each["licence"], code(files_of(each)), checked])
    yield table("For `adventure fetch`, Is, Licence, Files in `data/`, Checksum", rows)
    yield "### The known sets"
    with (ROOT / PACKAGE / "report/known_sets.tsv").open() as file:
        sets = list(csv.DictReader(file, delimiter="\t"))
    rows = [[f"`{each['name']}`", f"`{each['path']}`", each["description"]] for each in sets]
    yield table("In a report without `--data`, File, Is", rows)


SECTIONS = {
    "Commands": command_line,
    "Rules": rules,
    "Registered names": registered,
    "Configs": configs,
    "Python": python,
    "Columns and labels": columns_and_labels,
    "Public data": public_data,
}


def reference() -> str:
    parts = [
        "# Reference",
        "`python scripts/reference.py` writes this page from the code. Do not edit it by hand.",
        " · ".join(f"[{title}](#{title.lower().replace(' ', '-')})" for title in SECTIONS),
    ]
    for title, section in SECTIONS.items():
        parts += [f"## {title}", *section()]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8")
