"""List every rule, with an example.

Each example is made on the spot, by the rule itself.
"""

import argparse
from typing import TYPE_CHECKING

from adventure_allennlp.commands._options import add_rule_packages

if TYPE_CHECKING:
    from adventure_allennlp.generation.rules import Rule


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_rule_packages(parser)


def run(args: argparse.Namespace) -> None:
    from more_itertools import map_reduce

    from adventure_allennlp.generation.augmenter import Augmenter
    from adventure_allennlp.generation.rules import RULE_NAMES
    from adventure_allennlp.generation.rules.packages import rules_in

    rules = [*Augmenter().rules, *rules_in(args.include_package)]
    for family, members in map_reduce(rules, lambda rule: rule.family).items():
        print(family.upper())
        for rule in members:
            print(f"  {rule.name}", *_example(rule), sep="\n    ")
        print()
    others = [name for name in RULE_NAMES if name not in {rule.name for rule in rules}]
    print(f"Only when asked for: {', '.join(others)}. docs/rules.md describes them.")


def _example(rule: "Rule") -> list[str]:
    from adventure_allennlp.generation.augmenter import Augmenter

    pairs = Augmenter([rule])(rule.example)
    if not pairs:
        return ["(no example: set the rule's `example` to a sentence that it edits)"]
    return [
        f"{'premise:':<15}{pairs[0].premise}",
        f"{f'{pairs[0].label}:':<15}{pairs[0].hypothesis}",
    ]
