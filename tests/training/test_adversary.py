"""The generators and the policy, against frozen discriminators whose weak spots are known."""

import random
from collections import Counter
from copy import deepcopy
from pathlib import Path

import pytest
import torch

from adventure_allennlp import Augmenter, Label, Pair, read_pairs
from adventure_allennlp.training.adversary import Adversary
from adventure_allennlp.training.generator import Generator, GeneratorOptions
from adventure_allennlp.training.reinforce import PerExampleReinforce, Reinforce
from adventure_allennlp.training.rule_policy import RulePolicy
from adventure_allennlp.training.seq2seq import GeneratorVocabulary

CPU = torch.device("cpu")
ANIMALS = ["dog", "cat", "goat", "duck", "horse", "sheep", "mouse", "frog"]
PAIRS = [
    Pair(f"A {animal} runs.", f"The {animal} is {state}.", Label.NEUTRAL)
    for animal in ANIMALS
    for state in ("happy", "late", "old", "wet")
]


def pretrained(**options):
    torch.manual_seed(0)
    options = {"hidden_dim": 24, "learning_rate": 0.02, "passes": 60, "dropout": 0, **options}
    generator = Generator(
        Label.NEUTRAL, PAIRS, GeneratorVocabulary(PAIRS), CPU, GeneratorOptions(**options)
    )
    generator.pretrain(random.Random(0))
    return generator


def play(adversary, batch, steps, loss_of):
    rng = random.Random(0)
    for _ in range(steps):
        move = adversary.play(batch, rng)
        losses = torch.tensor([loss_of(pair) for pair in move.originals + move.generated])
        yield move, adversary.learn(move, losses)


def test_the_reward_rises_and_each_guard_lets_it_rise_only_part_of_the_way():
    start = pretrained(copy=True, temperature=1.0)

    def rewards(learning_rate=0.002, likelihood_weight=0.0, drift_weight=0.0):
        torch.manual_seed(0)
        reinforce = PerExampleReinforce(learning_rate, 1.0, likelihood_weight, drift_weight)
        generators = {Label.NEUTRAL: deepcopy(start)}
        augmenter = Augmenter([], alpha=0.25)
        adversary = Adversary(augmenter, {Label.NEUTRAL}, generators, reinforce, None, None)
        steps = play(adversary, PAIRS, 60, lambda pair: 0.8 if "wet" in pair.hypothesis else 0.1)
        return torch.tensor([earned[Label.NEUTRAL] for _, earned in steps])

    frozen, free = rewards(learning_rate=0.0), rewards()
    assert abs(frozen[-15:].mean() - frozen[:15].mean()) < 0.12
    for held in (rewards(likelihood_weight=1.0), rewards(drift_weight=1.0)):
        assert frozen[-30:].mean() + 0.05 < held[-30:].mean() < free[-30:].mean() - 0.15


def test_the_reward_is_capped():
    losses = torch.tensor([0.0, 0.5, 1.0, 9.0])
    rewards = PerExampleReinforce(max_reward=1.0).rewards(losses, overall=1.0)
    assert rewards.tolist() == [0, 0.5, 1, 1]


def test_drift_is_measured_from_the_end_of_pretraining_also_after_a_recovery():
    generator = pretrained(passes=5, temperature=0.5)
    writing = generator.write(PAIRS)
    before = generator.log_likelihoods(writing).detach()
    Reinforce(0.01).update(generator, writing, torch.ones(len(PAIRS)), PAIRS)
    recovered = pretrained(passes=0, temperature=0.5)
    recovered.load_pretrained(generator.weights(generator.pretrained))
    recovered.load_state_dict(generator.state_dict())
    assert torch.allclose(recovered.log_likelihoods(writing, pretrained=True), before, atol=1e-4)
    assert not torch.allclose(recovered.log_likelihoods(writing), before, atol=0.01)


def test_the_papers_update_ascends_the_batchs_loss():
    generator, reinforce = pretrained(passes=10), Reinforce(learning_rate=0.001)
    generator.optimizer.state.clear()
    writing = generator.write(PAIRS)
    rewards = reinforce.rewards(torch.rand(len(PAIRS)), overall=0.75)
    assert set(rewards.tolist()) == {0.75}
    before = generator.log_likelihoods(writing).mean()
    reinforce.update(generator, writing, rewards, PAIRS)
    assert generator.log_likelihoods(writing).mean() > before


def test_each_sentence_gets_its_own_loss_and_dropped_ones_nothing():
    generators = {Label.NEUTRAL: pretrained(passes=8, temperature=1.0, drop_degenerate=True)}
    reinforce = PerExampleReinforce(0.0, max_reward=1000)
    adversary = Adversary(Augmenter(["negate"]), {Label.NEUTRAL}, generators, reinforce, None, None)
    dropped = 0
    for move, earned in play(adversary, PAIRS, 5, lambda pair: float(len(pair.hypothesis))):
        written = move.writings[Label.NEUTRAL].pairs
        assert earned[Label.NEUTRAL] == [len(pair.hypothesis) if pair else 0 for pair in written]
        dropped += written.count(None)
    assert dropped


def test_copying_writes_a_word_that_no_hypothesis_held():
    nouns = [f"thing{n}" for n in range(40)]
    pairs = [Pair(f"A {noun} runs.", f"The {noun} moves.", Label.ENTAILMENT) for noun in nouns]
    torch.manual_seed(0)
    vocabulary = GeneratorVocabulary(pairs)
    options = {"hidden_dim": 24, "copy": True, "learning_rate": 0.02, "passes": 40}
    generator = Generator(Label.ENTAILMENT, pairs[1:], vocabulary, CPU, GeneratorOptions(**options))
    generator.pretrain(random.Random(0))
    assert generator.write(pairs[:1]).pairs == pairs[:1]


def test_unfinished_output_is_degenerate():
    generator = pretrained(passes=0, drop_degenerate=True)
    ids = generator.network.ids("the cat is wet")
    assert generator._pair(PAIRS[0], ids) and not generator._pair(PAIRS[0], ids[:-1])


def test_more_attempts_fill_the_places_of_dropped_output():
    options = {"passes": 8, "temperature": 1.0, "drop_degenerate": True}
    once = pretrained(**options).write(PAIRS * 4)
    generator = pretrained(**options, attempts=6)
    often = generator.write(PAIRS * 4)
    assert often.pairs.count(None) < once.pairs.count(None) / 2
    # REINFORCE must reward the attempt that was kept.
    for pair, ids in zip(often.pairs, often.hypotheses.tolist(), strict=True):
        assert pair is None or pair.hypothesis == generator.network.text(ids)


def test_warming_up_learns_from_the_pairs_of_other_labels():
    nouns = [f"thing{n}" for n in range(40)]
    others = [Pair(f"A {noun} runs.", f"The {noun} moves.", Label.ENTAILMENT) for noun in nouns]
    own = [Pair(p.premise, p.hypothesis, Label.NEUTRAL) for p in others[:3]]
    pairs = others[3:] + own[1:]
    torch.manual_seed(0)
    options = {"hidden_dim": 24, "copy": True, "learning_rate": 0.02, "warm_up_passes": 40}
    generator = Generator(
        Label.NEUTRAL, pairs, GeneratorVocabulary(others), CPU, GeneratorOptions(**options)
    )
    generator.warm_up(random.Random(0))
    assert generator.write(own[:1]).pairs == own[:1]


@pytest.mark.parametrize("weak_spot", ["negate", "wordnet"])
def test_the_policy_moves_toward_the_rule_that_the_discriminator_fails(weak_spot):
    batch = list(read_pairs(Path(__file__).parents[2] / "fixtures/demo/dev.jsonl"))
    augmenter = Augmenter(["wordnet", "negate"], mode="paper", alpha=0.6)
    augmenter.prepare(batch)
    policy = RulePolicy(list(augmenter.sources), CPU, floor=0.4)
    adversary = Adversary(augmenter, {p.label for p in batch}, {}, None, policy, None)

    def loss_of(pair):
        return 2.0 if (pair.rule == "negate") == (weak_spot == "negate") else 0.1

    moves = [move for move, _ in play(adversary, batch, 80, loss_of)]
    assert 0.7 < policy.shares()[weak_spot] <= 0.8  # The other keeps its floor of 0.2.
    early, late = (
        sum(m.sources.count(weak_spot) for m in part) for part in (moves[:5], moves[-5:])
    )
    assert late > early
    assert Counter(pair.label for pair in moves[-1].generated) == dict.fromkeys(adversary.labels, 9)


def test_a_generator_neither_learns_from_nor_writes_for_a_premise_that_it_cannot_read_whole():
    generator, long = pretrained(passes=10), Pair("A dog runs. " * 20, "It is wet.", Label.NEUTRAL)
    assert generator.likelihood_loss([long]) is None
    writing = generator.write([long, PAIRS[0]])
    assert [bool(pair) for pair in writing.pairs] == [False, True] and writing.dropped == 1
