import json
import os
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
import torch

from adventure_allennlp.generation.augmenter import Augmenter
from adventure_allennlp.harden.sampler import Verdict
from adventure_allennlp.pairs import read_pairs
from adventure_allennlp.training.adversary import Adversary
from adventure_allennlp.training.contextual_policy import ContextualPolicy

ROOT = Path(__file__).parents[2]
BATCH = list(read_pairs(ROOT / "fixtures/demo/dev.jsonl"))
CONFIG = {
    "dataset_reader.mode": "sound",
    "dataset_reader.augmenters": {"wordnet": {}, "negate": {}, "drop_modifier": {}},
    "trainer.callbacks.0.rule_policy": {"type": "contextual", "oversample": 3},
}


def adversary(is_weak_spot, **options):
    def screen(pairs):
        return [Verdict(3.0, True) if is_weak_spot(p) else Verdict(0.1, False) for p in pairs]

    augmenter = Augmenter()
    policy = ContextualPolicy(list(augmenter.sources), torch.device("cpu"), **options)
    return Adversary(augmenter, frozenset(p.label for p in BATCH), {}, None, policy, None, screen)


def test_it_leans_to_a_weak_spot_without_collapsing_onto_it():
    def is_weak_spot(pair):
        return pair.rule == "under_negation"

    player, rng = adversary(is_weak_spot), random.Random(0)
    rules = []
    for _ in range(20):
        move = player.play(BATCH, rng)
        losses = [verdict.loss for verdict in player.screen(BATCH + move.generated)]
        player.learn(move, torch.tensor(losses))
        rules.append(Counter(pair.rule for pair in move.generated))
        assert Counter(p.label for p in move.generated) == Counter(p.label for p in BATCH)
    early, late = sum(rules[:1], Counter()), sum(rules[-5:], Counter())
    assert early["under_negation"] < late["under_negation"] / 5 <= len(BATCH) * 0.3
    assert len(late) >= 8


@pytest.mark.parametrize(("share", "least", "most"), [(0, 0, 0), (0.4, 18, 18), (1, 30, 45)])
def test_oversampling_keeps_a_share_of_pairs_that_the_model_gets_wrong(share, least, most):
    def is_weak_spot(pair):
        return len(pair.hypothesis) % 3 == 0

    move = adversary(is_weak_spot, oversample=4, wrong_share=share).play(BATCH, random.Random(0))
    assert len(move.generated) == len(BATCH)
    assert len(move.choice.verdicts) == 4 * len(BATCH)
    assert least <= sum(map(is_weak_spot, move.generated)) <= most


def test_two_workers_keep_one_policy_though_one_has_nothing_to_edit(tmp_path, pair_file):
    rows = [
        ("The old dog is sleeping.", "The dog is resting.", "entailment"),
        ("Qzx wvu.", "Zzq the.", "neutral"),
        ("The cat is running.", "The cat is sitting.", "contradiction"),
        ("Vvx jjq.", "Qqv the.", "entailment"),
        ("The man is singing.", "The man is famous.", "neutral"),
    ]
    overrides = CONFIG | {
        "train_data_path": pair_file(rows),
        "distributed": {"cuda_devices": [-1, -1]},
        "data_loader.batch_size": 2,
        "trainer.callbacks.0.generators": {},
        "trainer.callbacks.1": {"type": "snapshot"},
    }
    run = tmp_path / "run"
    command = [sys.executable, "-m", "allennlp", "train", "fixtures/tiny.jsonnet", "-s", run]
    command += ["-o", json.dumps(overrides), "--include-package", "worker_snapshots"]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([".", "tests/harness"])}
    result = subprocess.run(
        command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=600
    )
    assert result.returncode == 0, result.stderr[-3000:]
    first, second = (torch.load(run / f"worker_{worker}.th") for worker in range(2))
    torch.testing.assert_close(first, second, rtol=0, atol=0)
    assert first["policy"]["weights"].abs().sum() > 0


def test_even_labels_ignore_the_shares_in_the_batch():
    entailments = [pair for pair in BATCH if pair.label == "entailment"]
    move = adversary(bool, even_labels=True).play(entailments, random.Random(0))
    assert list(Counter(pair.label for pair in move.generated).values()) == [5, 5, 5]


def test_oversampling_keeps_the_right_answers_that_were_least_sure():
    player = adversary(bool, oversample=4)
    player.screen = lambda pairs: [Verdict(len(pair.hypothesis), False) for pair in pairs]
    choice = player.play(BATCH, random.Random(0)).choice
    for draw in choice.draws:
        losses = {option.candidate: choice.verdicts[option.candidate].loss for option in draw}
        kept = [losses.pop(each) for each in choice.kept if each in losses]
        assert min(kept) >= max(losses.values())
