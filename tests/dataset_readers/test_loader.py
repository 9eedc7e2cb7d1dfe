from pathlib import Path

import pytest
import torch
from allennlp.data import Vocabulary

from adventure_allennlp import Label, Pair
from adventure_allennlp.dataset_readers.loader import AugmentingLoader, Schedule
from adventure_allennlp.dataset_readers.nli import NliReader
from adventure_allennlp.errors import InputError

DEV = str(Path(__file__).parents[2] / "fixtures/demo/dev.jsonl")
LABELS = {Label.ENTAILMENT, Label.NEUTRAL, Label.CONTRADICTION}


def make_loader(path=DEV, batch_size=10, **options):
    reader = NliReader(augmenters={"wordnet": {}, "negate": {}}, mode="paper", **options)
    loader = AugmentingLoader(reader, path, batch_size)
    loader.index_with(Vocabulary.from_instances(loader.iter_instances()))
    return loader


def start(loader, seed=0, **schedule):
    """Switches training on, and returns the list that collects each batch's pairs."""
    seen = []

    def generate(originals, epoch, rng):
        generated = loader.reader.augmenter.draw(originals, rng, labels=LABELS).pairs
        seen.append((originals, generated))
        return generated

    loader.start_training(Schedule(seed, generate, **schedule))
    return seen


def sizes(loader):
    return [len(batch["label"]) for batch in loader]


def test_is_clean_and_whole_until_training_starts():
    assert sizes(make_loader(fraction=0.2)) == [10, 10, 10, 10, 5]


def test_training_gets_the_fraction_and_alpha_times_more():
    loader = make_loader(fraction=0.4, alpha=0.5)
    start(loader)
    assert sizes(loader) == [15, 12]


def test_each_epoch_draws_fresh_pairs_and_a_seed_repeats_them():
    def two_epochs(seed):
        loader = make_loader()
        seen = start(loader, seed)
        sizes(loader), sizes(loader)
        return [{pair for _, pairs in epoch for pair in pairs} for epoch in (seen[:5], seen[5:])]

    first, second = two_epochs(seed=0)
    assert len(first & second) < len(first) / 2
    assert two_epochs(seed=0) == [first, second]
    assert two_epochs(seed=1)[0] != first


def test_replacement_words_are_never_unknown():
    loader = make_loader(alpha=5)
    start(loader)
    for batch in [*loader, *loader]:
        for side in ("premise", "hypothesis"):
            assert not (batch[side]["tokens"]["tokens"] == 1).any()


def test_replayed_batches_generate_nothing_and_later_ones_are_unchanged():
    unbroken, recovered = make_loader(), make_loader()
    start(unbroken)
    seen = start(recovered, resume_at=(1, 2))
    assert list(recovered) == [{}] * 5
    assert not seen
    list(unbroken)
    torch.testing.assert_close(list(recovered)[2:], list(unbroken)[2:])


def test_uneven_shards_cover_every_pair_in_equally_many_batches():
    shards = []
    for worker in range(2):
        loader = make_loader(batch_size=11)
        seen = start(loader, worker=worker, workers=2)
        assert len(sizes(loader)) == len(loader) == 3
        shards.append({pair for originals, _ in seen for pair in originals})
    assert [len(shard) for shard in shards] == [23, 22]
    assert not shards[0] & shards[1]


def test_a_label_that_training_lacks_is_a_clear_error(pair_file):
    negative = pair_file([("A.", "B.", "contradiction"), ("A.", "C.", "neutral")])
    vocab = Vocabulary.from_instances(NliReader().read(negative))
    with pytest.raises(InputError, match=r"dev.jsonl, line \d+: the label is entailment"):
        AugmentingLoader(NliReader(), DEV).index_with(vocab)


def test_with_logic_features_a_batch_has_premises_of_like_length():
    loader = make_loader(word_relations=True, logic_features=True, alpha=0)
    seen = start(loader)
    assert sizes(loader) == [10, 10, 10, 10, 5]
    assert len({pair.line for originals, _ in seen for pair in originals}) == 45
    batches = sorted([len(pair.premise) for pair in originals] for originals, _ in seen[:-1])
    lengths = [length for batch in batches for length in batch]
    assert lengths == sorted(lengths)


def test_only_validation_in_a_run_is_sorted():
    training = make_loader()

    def lengths():
        other = AugmentingLoader(training.reader, DEV, 1)
        other.index_with(training._vocab)
        return [batch["premise"]["tokens"]["tokens"].size(1) for batch in other]

    in_file = lengths()
    start(training)
    assert sorted(lengths()) == sorted(in_file) and lengths() != in_file


@pytest.mark.parametrize(
    ("trained_on", "given", "right"),
    [
        ("entailment neutral contradiction", "entailment neutral contradiction", "100 010 001"),
        ("entailment neutral contradiction", "entailment neutral", "100 011"),
        ("entailment neutral contradiction", "entailment not_entailment", "100 011"),
        ("entailment neutral", "entailment neutral contradiction", "10 01 01"),
        ("entailment neutral contradiction not_entailment", "not_entailment", "011"),
    ],
)
def test_any_right_label_counts(pair_file, trained_on, given, right):
    def loader_of(labels):
        rows = [("A dog runs.", f"It {label}.", label) for label in labels.split()]
        return AugmentingLoader(NliReader(), pair_file(rows))

    vocab = Vocabulary.from_instances(loader_of(trained_on).iter_instances())
    loader = loader_of(given)
    loader.index_with(vocab)
    loader.reader.has_callback = True
    [batch] = loader
    mask = batch.get("right", torch.eye(vocab.get_vocab_size("labels"))[batch["label"]])
    assert ["".join(map(str, row)) for row in mask.int().tolist()] == right.split()


@pytest.mark.parametrize("field", [0, 1])
def test_a_pair_that_would_be_cut_is_left_out_and_counted(pair_file, caplog, field):
    short, long = ["A dog runs.", "It moves.", "entailment"], ["A.", "It opens.", "neutral"]
    long[field] = "It rains. " * 130 + "The shop opens."
    path = pair_file([short, long, short])
    loader = AugmentingLoader(NliReader(), path)
    assert ([pair.line for pair in loader.pairs], loader.too_long) == ([1, 3], 1)
    assert "1 of 3 pairs, the first on line 2" in caplog.text
    assert len(list(NliReader().read(path))) == 2
    assert len(list(NliReader(max_tokens=500).read(path))) == 3
    with pytest.raises(InputError, match=r"2 of 3 pairs.*max_tokens"):
        AugmentingLoader(NliReader(), pair_file([long, long, short]))


def test_a_generated_pair_that_an_edit_made_too_long_has_no_wrong_answer():
    loader = make_loader(batch_size=45, max_tokens=40)
    loader.reader.has_callback = True
    long = Pair("It rains. " * 20, "It is dry.", Label.CONTRADICTION, rule="mine")
    loader.start_training(Schedule(0, lambda *_: [long]))
    [batch] = loader
    assert batch["right"].sum(1).tolist() == [1] * 45 + [3]
