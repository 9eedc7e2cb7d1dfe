"""The logic's check on what the generators write."""

import json
import random

import pytest
import torch

from adventure_allennlp import Augmenter, Label, Pair, read_pairs
from adventure_allennlp.harden.sampler import Verdict
from adventure_allennlp.training.adversary import Adversary
from adventure_allennlp.training.generator import Generator, GeneratorOptions
from adventure_allennlp.training.label_check import CheckOptions, LabelCheck, Outcome
from adventure_allennlp.training.reinforce import PerExampleReinforce
from adventure_allennlp.training.seq2seq import GeneratorVocabulary

THREE = {Label.ENTAILMENT, Label.NEUTRAL, Label.CONTRADICTION}
PREMISE = "A brown dog is sleeping."
PROVED, DENIED = "A dog is sleeping.", "A brown dog is not sleeping."
OPEN = "Somebody's friend has had a long day."


def sure_of_all(pairs):
    return [Verdict(0.1, False)] * len(pairs)


@pytest.mark.parametrize(
    ("hypothesis", "label", "labels", "confidence", "outcome"),
    [
        (PROVED, Label.ENTAILMENT, THREE, None, Outcome.CONFIRMED),
        (DENIED, Label.CONTRADICTION, THREE, None, Outcome.CONFIRMED),
        (PROVED, Label.NEUTRAL, THREE, 0.5, Outcome.REFUTED),
        (DENIED, Label.NEUTRAL, THREE, 0.5, Outcome.REFUTED),
        (DENIED, Label.NEUTRAL, THREE - {Label.CONTRADICTION}, None, Outcome.CONFIRMED),
        (OPEN, Label.NEUTRAL, THREE, None, Outcome.UNPROVED),
        (OPEN, Label.NEUTRAL, THREE, 0.85, Outcome.SECONDED),
        (OPEN, Label.NEUTRAL, THREE, 0.95, Outcome.UNPROVED),
    ],
)
def test_the_logic_decides_and_the_discriminator_speaks_only_where_it_abstains(
    hypothesis, label, labels, confidence, outcome
):
    check = LabelCheck(labels, sure_of_all, CheckOptions(confidence=confidence))
    [pair], [found] = check.judge([Pair(PREMISE, hypothesis, label)])
    assert found == outcome
    assert bool(pair.steps) == (outcome == Outcome.CONFIRMED)


def test_only_a_confirmed_pair_is_paid_and_a_refuted_one_is_charged():
    outcomes = [Outcome.CONFIRMED, Outcome.REFUTED, Outcome.SECONDED, Outcome.UNPROVED, None]
    rewards = LabelCheck(THREE, sure_of_all, CheckOptions(penalty=2)).settle(
        torch.full([5], 0.75), outcomes
    )
    assert rewards.tolist() == [0.75, -2, 0, 0, 0]


@pytest.mark.parametrize("is_checked", [True, False])
def test_a_generator_learns_to_write_wrong_labels_unless_it_is_checked(is_checked):
    pairs = [Pair(PREMISE, hypothesis, Label.ENTAILMENT) for hypothesis in (PROVED, DENIED)] * 4
    torch.manual_seed(0)
    options = {"hidden_dim": 16, "learning_rate": 0.03, "passes": 60, "temperature": 1.0}
    vocabulary, cpu = GeneratorVocabulary(pairs), torch.device("cpu")
    generator = Generator(
        Label.ENTAILMENT, pairs, vocabulary, cpu, GeneratorOptions(dropout=0, **options)
    )
    generator.pretrain(random.Random(0))

    def wrong_share():
        written = generator.write(pairs * 25).pairs
        return sum(bool(pair) and "not" in pair.hypothesis for pair in written) / len(written)

    assert 0.3 < wrong_share() < 0.7
    reinforce = PerExampleReinforce(0.01, likelihood_weight=0, drift_weight=0)
    check = LabelCheck(THREE, sure_of_all, CheckOptions()) if is_checked else None
    generators = {Label.ENTAILMENT: generator}
    adversary = Adversary(Augmenter([]), THREE, generators, reinforce, None, None, check=check)
    rng, trained_on = random.Random(0), set()
    for _ in range(60):
        move = adversary.play(pairs, rng)
        trained_on.update(pair.hypothesis for pair in move.generated)
        losses = [0.9 if "not" in p.hypothesis else 0.1 for p in move.originals + move.generated]
        adversary.learn(move, torch.tensor(losses))
    assert (DENIED in trained_on) != is_checked
    assert wrong_share() < 0.15 if is_checked else wrong_share() > 0.85


def test_a_run_counts_the_outcomes_and_trains_on_the_pairs_that_pass(train_tiny):
    run = train_tiny({"trainer.callbacks.0.check": {"confidence": 0.33}, "trainer.num_epochs": 2})
    metrics = json.loads((run / "metrics.json").read_text())
    counts = {outcome: metrics[f"training_{outcome}_seq2seq"] for outcome in Outcome}
    used = [p for p in read_pairs(run / "generated_epoch_1.jsonl") if p.rule.startswith("seq2seq")]
    assert counts[Outcome.UNPROVED] > 0
    assert 0 < len(used) <= counts[Outcome.CONFIRMED] + counts[Outcome.SECONDED]
    assert len(used) == metrics["training_generated_seq2seq"]
