"""What the callback must do to AllenNLP's trainer, which has no public way to ask for it."""

from pathlib import Path

from allennlp.training import GradientDescentTrainer


def resume_point(trainer: GradientDescentTrainer) -> tuple[int, int]:
    """The epoch and the loader's batch at which training goes on."""
    steps = trainer._start_after_batches_in_epoch_completed
    return trainer._start_after_epochs_completed, steps * trainer._num_gradient_accumulation_steps


def planned_epochs(trainer: GradientDescentTrainer) -> int:
    return trainer._num_epochs


def count_epoch(trainer: GradientDescentTrainer, epoch: int, counts: bool) -> None:
    """An epoch that does not count is not validated, cannot be the best, and uses no patience."""
    trainer._should_validate_this_epoch = counts
    trainer._metric_tracker._epoch_number = epoch


def finish_checkpointed_epoch(trainer: GradientDescentTrainer, is_primary: bool) -> None:
    """Redo what follows an epoch's checkpoint, since a kill may have come between the two."""
    best = Path(trainer._serialization_dir, "best.th")
    trainer._best_model_filename = str(best)
    tracker, average = trainer._metric_tracker, trainer._moving_average
    if is_primary and tracker.is_best_so_far():
        if average:
            average.assign_average_value()
        trainer._save_model_state(str(best))
        if average:
            average.restore()
    if tracker.should_stop_early():
        trainer._num_epochs = trainer._start_after_epochs_completed


def withhold_archive(trainer: GradientDescentTrainer) -> None:
    """AllenNLP archives an interrupted run, which then passes for a finished one."""
    trainer._best_model_filename = None
