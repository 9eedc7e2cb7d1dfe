"""A learning-rate scheduler of AllenNLP's that no longer runs on today's torch."""

from typing import List, Optional, Union

import torch
from allennlp.training.learning_rate_schedulers import LearningRateScheduler
from allennlp.training.learning_rate_schedulers.learning_rate_scheduler import (
    _PyTorchLearningRateSchedulerWithMetricsWrapper,
)
from allennlp.training.optimizers import Optimizer


@LearningRateScheduler.register("reduce_on_plateau", exist_ok=True)
class ReduceOnPlateau(_PyTorchLearningRateSchedulerWithMetricsWrapper):
    """Takes the place and the options of AllenNLP's `reduce_on_plateau`.

    `verbose`, which torch has dropped, does nothing. Nor does `mode`: the trainer has already
    given the metric the sign that makes higher better.
    """

    def __init__(
        self,
        optimizer: Optimizer,
        mode: str = "max",
        factor: float = 0.1,
        patience: int = 10,
        verbose: bool = False,
        threshold_mode: str = "rel",
        threshold: float = 1e-4,
        cooldown: int = 0,
        min_lr: Union[float, List[float]] = 0,
        eps: float = 1e-8,
    ) -> None:
        super().__init__(
            torch.optim.lr_scheduler.ReduceLROnPlateau(
                optimizer, "max", factor, patience, threshold, threshold_mode, cooldown, min_lr, eps
            )
        )

    def step(self, metric: Optional[float] = None) -> None:
        if metric is not None:  # An epoch of pretraining is not validated.
            super().step(metric)
