"""List every rule, with an example.

Each example is made on the spot, by the rule itself.
"""

import argparse

from more_itertools import map_reduce

from adventure_allennlp.commands._options import add_rule_packages


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_rule_packages(parser)


def run(args: argparse.Namespace) -> None:
    from adventure_allennlp.generation.augmenter import Augmenter
    from adventure_allennlp.generation.rules import RULE_NAMES, choose_rules

    rules = choose_rules(include_package=args.include_package)
    for family, members in map_reduce(rules, lambda rule: rule.family).items():
        print(family.upper())
        for rule in members:
            lines = ["(no example: set the rule's `example` to a sentence that it edits)"]
            for pair in Augmenter([rule])(rule.example)[:1]:
                label = f"{pair.label}:"
                lines = [f"{'premise:':<15}{pair.premise}", f"{label:<15}{pair.hypothesis}"]
            print(f"  {rule.name}", *lines, sep="\n    ")
        print()
    others = [name for name in RULE_NAMES if name not in {rule.name for rule in rules}]
    print(f"Only when asked for: {', '.join(others)}. See `adventure augment --help`.")
