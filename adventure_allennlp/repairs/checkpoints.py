"""A run that is killed at any moment recovers. AllenNLP writes its files in place."""

from typing import Any

import torch
from allennlp.training import Checkpointer, GradientDescentTrainer
from allennlp.training.moving_average import MovingAverage

from adventure_allennlp.files import StrPath, safe_binary_output

_stock_save_checkpoint = Checkpointer.save_checkpoint


def save_whole(state: Any, path: StrPath) -> None:
    with safe_binary_output(path) as file:
        torch.save(state, file)


def _save_checkpoint(self: Checkpointer, trainer: GradientDescentTrainer) -> None:
    """AllenNLP takes a model file, even half of one, for a complete checkpoint.

    So that file comes last, and whole. The stock method then finds both files, and only prunes.
    """
    if (checkpoint := trainer.get_checkpoint_state()) is not None:
        weights, state = checkpoint
        moment = state["epochs_completed"], state["batches_in_epoch_completed"]
        save_whole(state, self._training_state_path(*moment))
        save_whole(weights, self._model_state_path(*moment))
    _stock_save_checkpoint(self, trainer)


def _save_best_weights(self: GradientDescentTrainer, path: str) -> None:
    save_whole((self._ddp_wrapped_model or self.model).state_dict(), path)


def _load_moving_average(self: MovingAverage, state: dict[str, Any]) -> None:
    """AllenNLP rebinds to copies of the parameters, so a recovered run would not average."""
    for name, shadow in self._shadows.items():
        shadow.copy_(state["shadows"][name])


Checkpointer.save_checkpoint = _save_checkpoint
GradientDescentTrainer._save_model_state = _save_best_weights
MovingAverage.load_state_dict = _load_moving_average
