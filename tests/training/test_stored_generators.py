"""What a run keeps of its generators. Add checkpoints to the fixtures; never change or drop one."""

import tarfile
from copy import deepcopy
from pathlib import Path

import pytest
import torch

from adventure_allennlp import read_pairs
from adventure_allennlp.errors import InputError
from adventure_allennlp.training.adversary import Adversary
from adventure_allennlp.training.callback import AdventureCallback

ARCHIVES = Path(__file__).parents[2] / "fixtures/archives"
NAME = "seq2seq_neutral"


def stored(run, epochs):
    return torch.load(run / f"training_state_e{epochs}_b0.th")["callbacks"][0]


def assert_holds(stored_weights, weights):
    assert "write.weight" in weights
    assert all(torch.equal(stored_weights[name], weight) for name, weight in weights.items())


@pytest.mark.parametrize("kind", ["reinforced", "frozen"])
def test_a_checkpoint_of_format_1_recovers_with_its_generators(
    train_tiny, tmp_path, monkeypatch, kind
):
    """Each fixture is a run of 0.1.0 that was stopped after two of its three epochs."""
    run = tmp_path / "run"
    with tarfile.open(ARCHIVES / f"0.1.0-checkpoint-{kind}.tar.gz") as archive:
        archive.extractall(run, filter="data")
    before = stored(run, 2)
    assert before["version"] == 1
    old = before["adversary"][NAME]
    has_moved = not torch.equal(old["network"]["write.weight"], old["pretrained"]["write.weight"])
    assert has_moved == (kind == "reinforced")

    seen, play = [], Adversary.play

    def watched(self, *arguments):
        seen.extend(deepcopy(each.state_dict()) for each in self.generators.values())
        return play(self, *arguments)

    monkeypatch.setattr(Adversary, "play", watched)
    train_tiny(config=run / "config.json", recover=True)

    assert (run / "model.tar.gz").exists()
    assert_holds(old["network"], seen[0]["network"])
    assert_holds(old["pretrained"], torch.load(run / "generators_pretrained.th")[NAME])
    after = stored(run, 3)["adversary"]
    if has_moved:
        torch.testing.assert_close(seen[0]["optimizer"]["state"], old["optimizer"]["state"])
        assert set(after[NAME]) == {"network", "optimizer"}
    else:
        assert NAME not in after


def stop_after_pretraining(train_tiny, overrides=None):
    on_epoch = AdventureCallback.on_epoch

    def interrupt(self, trainer, metrics, epoch, **options):
        if epoch == 1:
            raise KeyboardInterrupt
        on_epoch(self, trainer, metrics, epoch, **options)

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(AdventureCallback, "on_epoch", interrupt)
        train_tiny(overrides)


def test_a_stock_serves_every_epoch_and_is_the_same_after_a_recovery(train_tiny):
    generator = {"hidden_dim": 8, "temperature": 1.0, "stock": 4}
    callback = {"type": "adventure", "pretraining_epochs": 1, "generators": {"neutral": generator}}
    overrides = {"trainer.callbacks": [callback], "dataset_reader.augmenters": {}}
    stop_after_pretraining(train_tiny, overrides)
    recovered, unbroken = (
        [pair for n in (1, 2) for pair in read_pairs(run / f"generated_epoch_{n}.jsonl")]
        for run in (train_tiny(overrides, recover=True), train_tiny(overrides, "unbroken"))
    )
    assert recovered == unbroken
    assert 1 < len(set(unbroken)) <= 4 < len(unbroken)


def test_recovery_names_the_file_of_pretrained_generators_that_it_lacks(train_tiny, tmp_path):
    stop_after_pretraining(train_tiny)
    (tmp_path / "run/generators_pretrained.th").write_bytes(b"cut short")
    with pytest.raises(InputError, match=r"generators_pretrained\.th is missing or damaged"):
        train_tiny(recover=True)


def test_a_checkpoint_of_a_later_format_is_refused(tmp_path):
    with pytest.raises(InputError, match="format 3, from a later"):
        AdventureCallback(str(tmp_path)).load_state_dict({"version": 3})
