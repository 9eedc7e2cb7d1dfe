import json

import pytest
import torch
from allennlp.common import Params
from allennlp.training.learning_rate_schedulers import LearningRateScheduler

import adventure_allennlp.plugin  # noqa: F401
from adventure_allennlp.errors import InputError

PLAIN = {"trainer.callbacks.0": {"type": "adventure"}, "dataset_reader.augmenters": {}}


def test_a_key_that_nothing_reads_is_refused(train_tiny):
    with pytest.raises(InputError, match="Did you mean `patience`"):
        train_tiny(PLAIN | {"trainer.patiense": 2})


def test_a_schedule_ends_where_training_does_and_no_bar_is_drawn_in_a_log(train_tiny, capsys):
    scheduler = {"trainer.learning_rate_scheduler": {"type": "polynomial_decay"}}
    run = train_tiny(PLAIN | scheduler | {"dataset_reader.fraction": 0.3})
    assert "it/s" not in capsys.readouterr().err
    [state] = [torch.load(path) for path in run.glob("training_state_*.th")]
    schedule = state["learning_rate_scheduler"]
    assert schedule["steps"] == schedule["total_steps"] == 3
    assert state["optimizer"]["param_groups"][0]["lr"] == 0


def test_reduce_on_plateau_trains_if_there_is_validation(train_tiny):
    overrides = PLAIN | {
        "trainer.callbacks.0": {"type": "adventure", "pretraining_epochs": 1},
        "trainer.learning_rate_scheduler": {"type": "reduce_on_plateau"},
    }
    with pytest.raises(InputError, match="validation_data_path"):
        train_tiny(overrides | {"validation_data_path": None}, name="other")
    run = train_tiny(overrides)
    assert json.loads((run / "metrics.json").read_text())["epoch"] == 2


def test_a_plateau_is_one_of_validated_epochs():
    optimizer = torch.optim.SGD([torch.zeros(1)], lr=1)
    options = {"type": "reduce_on_plateau", "mode": "min", "patience": 0, "verbose": True}
    scheduler = LearningRateScheduler.from_params(Params(options), optimizer=optimizer)
    rates = []
    for minus_loss in (None, None, -0.9, -0.8, -0.85):
        scheduler.step(minus_loss)
        rates.append(optimizer.param_groups[0]["lr"])
    assert rates == [1, 1, 1, 1, 0.1]
