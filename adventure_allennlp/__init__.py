"""Knowledge-guided adversarial training for entailment models, as an AllenNLP plugin.

Importing this package is quick. `adventure_allennlp.plugin` registers everything with AllenNLP.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from adventure_allennlp.pairs import Label, Pair, read_pairs, write_pairs
from adventure_allennlp.repairs import _allennlp_import_hook  # noqa: F401

if TYPE_CHECKING:
    from adventure_allennlp.generation.augmenter import Augmenter
    from adventure_allennlp.predictors.nli import load_predictor

__all__ = ["Augmenter", "Label", "Pair", "load_predictor", "read_pairs", "write_pairs"]

_SLOW_TO_IMPORT = {"Augmenter": "generation.augmenter", "load_predictor": "predictors.nli"}


def __getattr__(name: str) -> Any:
    if name not in _SLOW_TO_IMPORT:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_SLOW_TO_IMPORT[name]}"), name)
