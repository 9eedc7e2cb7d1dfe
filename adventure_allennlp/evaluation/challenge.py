"""Challenge sets that are built from another pair file."""

import re
from collections.abc import Sequence
from dataclasses import replace

from more_itertools import unique_everseen

from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Label, Pair

# The rule and the label of each set of Nie, Wang and Bansal (2019). Their own files differ.
_EDITS = {"soswap": ("swap", Label.CONTRADICTION), "addamod": ("move_adjective", Label.NEUTRAL)}
_NEGATION = re.compile(r"\b(?:not|no|never)\b|n['’]t\b", re.IGNORECASE)

CHALLENGES = ("nega", *_EDITS)
# The `category` that marks these pairs wherever they go.
REGENERATED = {name: f"{name}_regenerated" for name in _EDITS}


def build_challenge(name: str, pairs: Sequence[Pair], path: str) -> list[Pair]:
    """The challenge set that is made of `pairs`, which were read from `path`."""
    built = _regenerate(name, pairs) if name in REGENERATED else _negated(pairs)
    if not built:
        raise InputError(f"{path}: none of its pairs suits the {name} set. Use a larger file.")
    return built


def _negated(pairs: Sequence[Pair]) -> list[Pair]:
    """Kang et al. 2018, section 5.4."""
    return [pair for pair in pairs if _NEGATION.search(f"{pair.premise}\n{pair.hypothesis}")]


def _regenerate(name: str, pairs: Sequence[Pair]) -> list[Pair]:
    """At most one pair for each premise, so that no sentence outweighs the others."""
    from adventure_allennlp.generation.augmenter import Augmenter

    rule, label = _EDITS[name]
    premises = list(dict.fromkeys(pair.premise for pair in pairs))
    made = (pair for pair in Augmenter([rule], mode="sound")(premises) if pair.label == label)
    return [
        replace(pair, category=REGENERATED[name], line=None)
        for pair in unique_everseen(made, key=lambda pair: pair.line)
    ]
