"""The trainer refuses what it would ignore, schedules by the real epoch, and keeps logs quiet."""

import inspect
import io
import sys
import warnings
from contextlib import nullcontext, redirect_stderr
from difflib import get_close_matches
from functools import wraps
from pathlib import Path
from typing import Any, Optional

from allennlp.common import logging as allennlp_logging
from allennlp.common.tqdm import TqdmToLogsWriter
from allennlp.training import GradientDescentTrainer
from allennlp.training.learning_rate_schedulers import (
    LearningRateScheduler,
    ReduceOnPlateauLearningRateScheduler,
)
from allennlp.training.optimizers import Optimizer
from torch.optim.lr_scheduler import ReduceLROnPlateau

from adventure_allennlp.dataset_readers.loader import AugmentingLoader
from adventure_allennlp.dataset_readers.overlap import keep_apart
from adventure_allennlp.errors import InputError

_stock_build = GradientDescentTrainer.from_partial_objects.__func__
_stock_write_progress = TqdmToLogsWriter.write
_KEYS = {*inspect.signature(_stock_build).parameters, "run_sanity_checks"} - {"cls", "kwargs"}


@LearningRateScheduler.register("reduce_on_plateau", exist_ok=True)
class ReduceOnPlateau(ReduceOnPlateauLearningRateScheduler):
    """AllenNLP's passes `verbose`, which torch has dropped. `mode` does nothing either: the
    trainer has already given the metric the sign that makes higher better.
    """

    def __init__(self, optimizer: Optimizer, **kwargs: Any) -> None:
        kwargs.pop("verbose", None)
        self.lr_scheduler = ReduceLROnPlateau(optimizer, **kwargs | {"mode": "max"})

    def step(self, metric: Optional[float] = None) -> None:
        if metric is not None:  # An epoch of pretraining is not validated.
            super().step(metric)


@wraps(_stock_build)
def _build(cls: type, *args: Any, **options: Any) -> GradientDescentTrainer:
    # AllenNLP takes any key without a word. A subclass may have keys of its own.
    if cls is GradientDescentTrainer and (unknown := sorted(options.keys() - _KEYS)):
        close = get_close_matches(unknown[0], _KEYS, n=1)
        advice = f"Did you mean `{close[0]}`?" if close else "Remove it."
        raise InputError(f"`trainer` has the key `{unknown[0]}`, which nothing reads. {advice}")
    loader = options.get("data_loader")
    if isinstance(loader, AugmentingLoader) and loader.reader.has_callback:
        # A scheduler is told the length of an epoch now, before the callback starts training.
        loader.plan_training(options.get("world_size", 1))
    recovering = any(Path(options.get("serialization_dir") or "").glob("training_state_*.th"))
    keep_apart(loader, options.get("validation_data_loader"), recovering=recovering)
    trainer = _stock_build(cls, *args, **options)
    needs_validation = isinstance(trainer._learning_rate_scheduler, ReduceOnPlateau)
    if needs_validation and trainer._validation_data_loader is None:
        raise InputError("`reduce_on_plateau` follows validation. Give a `validation_data_path`.")
    return trainer


def _write_progress(self: TqdmToLogsWriter, message: str) -> None:
    """AllenNLP redraws its bars into a log too. A run's out.log still gets a line now and then."""
    wanted = sys.stderr.isatty() or allennlp_logging.FILE_FRIENDLY_LOGGING
    with nullcontext() if wanted else redirect_stderr(io.StringIO()):
        _stock_write_progress(self, message)


GradientDescentTrainer.from_partial_objects = classmethod(_build)
TqdmToLogsWriter.write = _write_progress
# The trainer calls this at every step, and users can do nothing about it.
warnings.filterwarnings("ignore", "`torch.cuda.amp.autocast", FutureWarning)
