"""What must happen as AllenNLP builds its trainer, before any callback can act."""

import inspect
from difflib import get_close_matches
from functools import wraps
from typing import Any

from allennlp.training import GradientDescentTrainer

from adventure_allennlp.dataset_readers.loader import AugmentingLoader
from adventure_allennlp.dataset_readers.nli import has_callback, run_config
from adventure_allennlp.errors import InputError
from adventure_allennlp.training.scheduler import ReduceOnPlateau

_stock_build = GradientDescentTrainer.from_partial_objects.__func__
_KEYS = {*inspect.signature(_stock_build).parameters, "run_sanity_checks"} - {"cls", "kwargs"}


@wraps(_stock_build)
def _build(cls: type, *args: Any, **options: Any) -> GradientDescentTrainer:
    # AllenNLP takes any key without a word. A subclass may have keys of its own.
    if cls is GradientDescentTrainer and (unknown := sorted(options.keys() - _KEYS)):
        close = get_close_matches(unknown[0], _KEYS, n=1)
        advice = f"Did you mean `{close[0]}`?" if close else "Remove it."
        raise InputError(f"`trainer` has the key `{unknown[0]}`, which nothing reads. {advice}")
    loader = options.get("data_loader")
    if isinstance(loader, AugmentingLoader) and has_callback(
        run_config(options.get("serialization_dir"))
    ):
        # A scheduler is told the length of an epoch now, before the callback starts training.
        loader.plan_training(options.get("world_size", 1))
    try:
        trainer = _stock_build(cls, *args, **options)
    except ValueError as error:
        if not str(error).startswith("Using AMP requires"):
            raise
        raise InputError(
            "`trainer.use_amp` needs a GPU, and this run is on the CPU. Set it to false."
        ) from None
    needs_validation = isinstance(trainer._learning_rate_scheduler, ReduceOnPlateau)
    if needs_validation and trainer._validation_data_loader is None:
        raise InputError("`reduce_on_plateau` follows validation. Give a `validation_data_path`.")
    return trainer


GradientDescentTrainer.from_partial_objects = classmethod(_build)
