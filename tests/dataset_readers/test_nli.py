from pathlib import Path

import pytest
import torch
from allennlp.data import Vocabulary
from allennlp.data.batch import Batch

from adventure_allennlp import Label, Pair
from adventure_allennlp.dataset_readers.augmenters import RuleSource
from adventure_allennlp.dataset_readers.batching import collate
from adventure_allennlp.dataset_readers.nli import NliReader
from adventure_allennlp.errors import InputError
from adventure_allennlp.generation.rules import build_rules

DEMO = Path(__file__).parents[2] / "fixtures/demo"


def words(field):
    return [token.text for token in field]


def test_skips_and_reports_rows_without_a_label(pair_file, caplog):
    path = pair_file([("A b.", "C.", label) for label in ("entailment", "-", "-1", "neutral")])
    instances = list(NliReader().read(path))
    assert len(instances) == 2
    assert "skipped 2 of 4" in caplog.text
    assert Vocabulary.from_instances(instances).get_vocab_size("labels") == 2


def test_reads_a_file_with_no_labels_for_prediction(pair_file):
    (instance,) = NliReader().read(pair_file([("A dog isn’t  here.", "It left.")]))
    assert words(instance["premise"]) == ["A", "dog", "is", "n't", "here", "."]
    assert "label" not in instance


def test_read_never_augments_or_samples():
    reader = NliReader(augmenters={"negate": {}}, fraction=0.1)
    assert len(list(reader.read(DEMO / "dev.jsonl"))) == 45


def test_fractions_are_seeded_and_nested():
    pairs = NliReader().labelled_pairs(DEMO / "dev.jsonl")
    fifth = NliReader(fraction=0.2).training_sample(pairs)
    assert len(fifth) == 9
    assert fifth == NliReader(fraction=0.2).training_sample(pairs)
    assert fifth != NliReader(fraction=0.2, fraction_seed=1).training_sample(pairs)
    assert set(fifth) < set(NliReader(fraction=0.6).training_sample(pairs))


@pytest.mark.parametrize("fraction", [0, -1, 10])
def test_refuses_an_impossible_fraction(fraction):
    with pytest.raises(InputError, match="fraction"):
        NliReader(fraction=fraction)


def test_a_pair_fits_if_both_sentences_do():
    reader, full, over = NliReader(), "word " * 250, "word " * 251
    assert reader.fits(Pair(full, full))
    assert not reader.fits(Pair(over, "b")) and not reader.fits(Pair("a", over))
    assert len(reader.to_instances([Pair(over, "b")])[0]["premise"]) == 250


def test_collate_equals_allennlps_batch():
    instances = list(NliReader(word_relations=True).read(DEMO / "dev.jsonl"))
    vocab = Vocabulary.from_instances(instances[:20])
    ours = collate(instances, vocab)
    batch = Batch(instances)
    batch.index_instances(vocab)
    torch.testing.assert_close(ours, batch.as_tensor_dict())


def test_augmenters_are_keyed_by_name_and_null_turns_one_off(tmp_path):
    (tmp_path / "mine.tsv").write_text("source\ttarget\trelation\nsofa\tcouch\tsynonym\n")
    mine = {"type": "lexicon", "path": str(tmp_path / "mine.tsv")}
    reader = NliReader(augmenters={"mine": mine, "negate": {}, "wordnet": None}, mode="paper")
    assert reader.augmenter.sources == ("lexicon", "negate")


def test_a_users_registered_rules_are_applied():
    @RuleSource.register("only_negation", exist_ok=True)
    class OnlyNegation(RuleSource):
        def rules(self, mode):
            return build_rules("negate", mode)

    pairs = NliReader(augmenters={"only_negation": {}}).augmenter("The dog is sleeping.")
    assert Pair("The dog is sleeping.", "The dog is not sleeping.", Label.CONTRADICTION) in pairs


def test_a_very_long_stretch_without_a_space_stays_one_token():
    instance = NliReader().text_to_instance("Stop! " + "!" * 50_000, "H")
    assert [len(token.text) for token in instance["premise"]] == [4, 1, 50_000]
