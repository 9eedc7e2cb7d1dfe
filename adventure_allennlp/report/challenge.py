"""Challenge sets that are built from another pair file."""

import re
from collections.abc import Sequence
from dataclasses import replace

from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Pair

# The rule behind each set of Nie, Wang and Bansal (2019). Their own files differ.
_RULES = {"soswap": "swap", "addamod": "move_adjective"}
_NEGATION = re.compile(r"\b(?:not|no|never)\b|n['’]t\b", re.IGNORECASE)

CHALLENGES = ("nega", *_RULES)
# The `category` that marks these pairs wherever they go.
REGENERATED = {name: f"{name}_regenerated" for name in _RULES}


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
    """At most one pair for each sentence, so that none outweighs the others."""
    from adventure_allennlp.generation.augmenter import Augmenter

    sentences = dict.fromkeys(text for pair in pairs for text in (pair.premise, pair.hypothesis))
    made = Augmenter([_RULES[name]], mode="sound")(list(sentences), limit=1)
    return [replace(pair, category=REGENERATED[name], line=None) for pair in made]
