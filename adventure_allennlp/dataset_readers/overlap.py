"""Keeping training pairs out of validation, where they would favour the epoch that memorises."""

import logging
import re
from typing import Any

from adventure_allennlp.dataset_readers.loader import AugmentingLoader
from adventure_allennlp.dataset_readers.nli import NliReader
from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Pair

logger = logging.getLogger(__name__)

# Public sets, such as SICK, repeat a few pairs across their files. More is a mistake.
_MOST_SHARED = 0.1


def keep_apart(training: Any, validation: Any, *, recovering: bool) -> None:
    """Takes a run's data loaders. A run that is `recovering` is past being stopped."""
    if not all(isinstance(getattr(x, "reader", None), NliReader) for x in (training, validation)):
        return
    seen, pairs = set(map(_words, _pairs(training))), _pairs(validation)
    shared = [pair for pair in pairs if _words(pair) in seen]
    if not shared or (recovering and len(shared) == len(pairs)):
        return
    counted = f"{len(shared):,} of {len(pairs):,} validation pairs are training pairs too"
    if len(shared) > _MOST_SHARED * len(pairs) and not recovering:
        raise InputError(
            f"{counted}, the first on line {shared[0].line}, so validation would reward "
            "memorising. Take them out of one file, or set `validation_data_path` to null."
        )
    logger.warning("%s, and are left out of validation.", counted)
    if isinstance(validation, AugmentingLoader):
        validation.pairs = [pair for pair in pairs if _words(pair) not in seen]
    else:  # AllenNLP's own loader, which then holds its instances in memory.
        kept = [each for each in validation.iter_instances() if _words(each.pair) not in seen]
        validation._instances, validation.max_instances_in_memory = kept, None


def _pairs(loader: Any) -> list[Pair]:
    if isinstance(loader, AugmentingLoader):
        return loader.pairs
    return [instance.pair for instance in loader.iter_instances()]


def _words(pair: Pair) -> tuple[str, ...]:
    """Alike for pairs that differ only in label, case, spacing or punctuation."""
    texts = (pair.premise, pair.hypothesis)
    return tuple(" ".join(re.findall(r"\w+", text.casefold())) for text in texts)
