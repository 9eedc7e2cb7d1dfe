import json

import pytest
import torch

from adventure_allennlp import Label, read_pairs
from adventure_allennlp.errors import InputError
from adventure_allennlp.models.pair_classifier import PairClassifier
from adventure_allennlp.training.callback import AdventureCallback

CALLBACK = "trainer.callbacks.0."


def metrics(run, epoch=None):
    name = "metrics.json" if epoch is None else f"metrics_epoch_{epoch}.json"
    return json.loads((run / name).read_text())


def test_each_epochs_file_has_that_epochs_figures(tiny_run):
    pretraining, first = metrics(tiny_run, 0), metrics(tiny_run, 1)
    assert pretraining["pretraining"]
    assert pretraining["training_generated_pairs"] == 0
    assert not first["pretraining"]
    assert first["training_original_pairs"] == 45
    generated = first["training_generated_pairs"]
    assert generated + first["training_dropped_seq2seq"] == 45
    for names in (["wordnet", "negate", "seq2seq"], ["entailment", "neutral", "contradiction"]):
        counts = [first[f"training_generated_{name}"] for name in names]
        assert min(counts) > 0
        assert sum(counts) == generated
    for name in ("original_loss", "generated_loss", "reward", "reward_neutral"):
        assert first[f"training_{name}"] > 0
    assert first["training_share_wordnet"] + first["training_share_negate"] == pytest.approx(1)


def test_samples_and_tensorboard_are_written(tiny_run):
    first, second = (set(read_pairs(tiny_run / f"generated_epoch_{n}.jsonl")) for n in (1, 2))
    assert first != second
    for name in ("pretrained", "trained"):
        rules = {pair.rule for pair in read_pairs(tiny_run / f"generators_{name}.jsonl")}
        assert rules == {"seq2seq_entailment", "seq2seq_neutral", "seq2seq_contradiction"}
    events = b"".join(path.read_bytes() for path in (tiny_run / "log/train").iterdir())
    assert b"share_negate" in events
    assert b"reward_neutral" in events


def test_pretraining_is_never_the_best_epoch_and_uses_no_patience(train_tiny, monkeypatch):
    # Every epoch scores worse than the last.
    falling = iter(range(1000, 0, -1))
    monkeypatch.setattr(PairClassifier, "get_metrics", lambda *_, **__: {"accuracy": next(falling)})
    run = train_tiny(
        {
            "trainer.callbacks": [{"type": "adventure", "pretraining_epochs": 3}],
            "trainer.num_epochs": 9,
            "trainer.patience": 2,
            "trainer.checkpointer.keep_most_recent_by_count": 9,
        }
    )
    assert (metrics(run)["best_epoch"], metrics(run)["epoch"]) == (3, 5)
    after_four_epochs = torch.load(run / "model_state_e4_b0.th")
    torch.testing.assert_close(torch.load(run / "best.th"), after_four_epochs, rtol=0, atol=0)


@pytest.mark.parametrize("reinforce", [None, {"type": "batch"}, {"type": "per_example"}])
def test_generators_move_after_pretraining_only_under_reinforce(train_tiny, tiny_run, reinforce):
    is_tiny = reinforce == {"type": "per_example"}
    run = tiny_run if is_tiny else train_tiny({CALLBACK + "reinforce": reinforce})
    before = torch.load(run / "generators_pretrained.th")
    after = torch.load(run / "training_state_e3_b0.th")["callbacks"][0]["adversary"]
    assert len(before) == 3
    for name, weights in before.items():
        if reinforce:
            assert not torch.equal(weights["write.weight"], after[name]["network"]["write.weight"])
        else:
            assert name not in after
    written = [(run / f"generators_{n}.jsonl").read_text() for n in ("pretrained", "trained")]
    assert reinforce or written[0] == written[1]


def test_ablations_are_overrides_and_touch_only_training_data(train_tiny, monkeypatch):
    evaluated = []
    forward = PairClassifier.forward

    def counting(self, label, **fields):
        evaluated.extend([] if self.training else label)
        return forward(self, label, **fields)

    monkeypatch.setattr(PairClassifier, "forward", counting)
    run = train_tiny(
        {
            "dataset_reader.fraction": 0.6,
            "test_data_path": "fixtures/demo/dev.jsonl",
            "evaluate_on_test": True,
            "dataset_reader.augmenters.negate": None,
            "dataset_reader.alpha": 0.4,
            CALLBACK + "generators.neutral": None,
        }
    )
    assert metrics(run)["training_original_pairs"] == 27
    assert len(evaluated) == 2 * 45 + 45
    assert metrics(run)["training_generated_pairs"] + metrics(run)["training_dropped_seq2seq"] <= 11
    rules = {p.rule for n in (1, 2) for p in read_pairs(run / f"generated_epoch_{n}.jsonl")}
    assert "seq2seq_entailment" in rules and not rules & {"negate", "seq2seq_neutral"}


def test_two_class_data_gets_no_contradictions(train_tiny, pair_file):
    path = pair_file(
        [
            ("The sun is a star.", "The sun shines.", "entails"),
            ("A plant needs water.", "A plant drinks.", "entailment"),
            ("The moon is a rock.", "The moon is cold.", "neutral"),
        ]
        * 4
    )
    run = train_tiny({"train_data_path": path, "validation_data_path": None})
    generated = list(read_pairs(run / "generated_epoch_1.jsonl"))
    assert {pair.label for pair in generated} == {Label.ENTAILMENT, Label.NEUTRAL}
    assert "negate" in {pair.rule for pair in generated}


def test_an_interrupted_run_leaves_no_archive(train_tiny, monkeypatch, tmp_path):
    on_epoch = AdventureCallback.on_epoch

    def interrupt(self, trainer, metrics, epoch, **options):
        if epoch == 2:
            raise KeyboardInterrupt
        on_epoch(self, trainer, metrics, epoch, **options)

    monkeypatch.setattr(AdventureCallback, "on_epoch", interrupt)
    with pytest.raises(KeyboardInterrupt):
        train_tiny({"trainer.callbacks": ["adventure"]})
    assert (tmp_path / "run/best.th").exists()
    assert not (tmp_path / "run/model.tar.gz").exists()


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"trainer.callbacks": []}, "do nothing without their callback"),
        ({"data_loader": {"batch_size": 8}}, '"type": "augmenting"'),
        ({"trainer.num_epochs": 1}, "must leave at least one epoch"),
        ({CALLBACK + "pretraining_epochs": 0}, "Generators need pretraining"),
        ({CALLBACK + "generators.positive": {}}, "'positive'. Its keys are labels"),
        ({CALLBACK + "check": {"confidence": 80}}, "`confidence` is 80"),
        ({CALLBACK + "generators.neutral.stock": 5}, "cannot learn from rewards"),
        ({CALLBACK + "check": {"penalty": -1}}, "`penalty` is -1"),
        ({CALLBACK + "generators.neutral.model_name": "fixtures"}, "fixtures, cannot be loaded"),
        ({"dataset_reader.augmenters.ppdb": {"path": "gone.gz"}}, "gone.gz: no such file"),
        ({"validation_data_path": "fixtures/demo/dev.jsonl"}, "45 of 45 validation pairs"),
        ({"test_data_path": "gone.jsonl"}, "gone.jsonl: no such file"),
    ],
)
def test_a_mistake_stops_the_run_before_training(train_tiny, tmp_path, overrides, message):
    with pytest.raises(InputError, match=message):
        train_tiny(overrides)
    assert not list(tmp_path.glob("run/metrics*"))
