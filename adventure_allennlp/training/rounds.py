"""What `adventure harden` needs to see of a run."""

from pathlib import Path
from typing import Any

from allennlp.training import GradientDescentTrainer, TrainerCallback
from safetensors.torch import save

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import safe_binary_output, safe_output
from adventure_allennlp.models.hugging_face import HuggingFaceClassifier
from adventure_allennlp.training import trainer_control


@TrainerCallback.register("keep_rounds")
class KeepRounds(TrainerCallback):
    """Saves the weights that are trained after each epoch, as `round_1.safetensors` and so on, and
    keeps the share of training that is done in the file `progress`. Registered as `keep_rounds`.
    """

    def on_start(self, trainer: GradientDescentTrainer, is_primary: bool = True, **_: Any) -> None:
        super().on_start(trainer, is_primary)
        if not isinstance(trainer.model, HuggingFaceClassifier):
            raise InputError("The `keep_rounds` callback needs the `hugging_face` model.")

    def on_batch(
        self,
        trainer: GradientDescentTrainer,
        batch_inputs: list,
        batch_outputs: list[dict[str, Any]],
        batch_metrics: dict[str, Any],
        epoch: int,
        batch_number: int,
        is_training: bool,
        is_primary: bool = True,
        **_: Any,
    ) -> None:
        if is_training and is_primary:
            epochs = epoch + batch_number * len(batch_inputs) / len(trainer.data_loader)
            with safe_output(Path(self.serialization_dir, "progress")) as file:
                file.write(f"{epochs / trainer_control.planned_epochs(trainer)}\n")

    def on_epoch(
        self,
        trainer: GradientDescentTrainer,
        metrics: dict[str, Any],
        epoch: int,
        is_primary: bool = True,
        **_: Any,
    ) -> None:
        if is_primary:
            path = Path(self.serialization_dir, f"round_{epoch + 1}.safetensors")
            with safe_binary_output(path) as file:
                file.write(save(trainer.model.trained_weights()))
