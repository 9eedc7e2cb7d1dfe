from dataclasses import replace

import pytest
import torch

from adventure_allennlp.dataset_readers.batching import collate
from adventure_allennlp.dataset_readers.nli import NliReader
from adventure_allennlp.errors import InputError

READER = NliReader(word_relations=True, logic_features=True)


def label_of(model, premise, hypothesis):
    batch = collate([READER.text_to_instance(premise, hypothesis)], model.vocab)
    return model.vocab.get_token_from_index(int(model(**batch)["probs"].argmax()), "labels")


def test_the_verdict_moves_a_prediction_by_its_weight(build):
    instances = [READER.text_to_instance("The bank DIDN'T approve it.", "The bank approved it.")]
    alone, advised = (build("logic_attention", verdict_weight=weight)[0] for weight in (0, 2))
    batch = collate(instances, alone.vocab)
    expected = torch.zeros(1, 3)
    expected[0, alone.vocab.get_token_index("contradiction", "labels")] = 2
    torch.testing.assert_close(advised.logits(**batch) - alone.logits(**batch), expected)


@pytest.mark.parametrize("text", ["Rates rose, yeah, um, I guess", "Who knows?", "No way."])
def test_even_an_untrained_model_has_a_text_entail_itself(build, text):
    assert label_of(build("logic_attention")[0], text, text) == "entailment"


@pytest.mark.parametrize(("origin", "learns"), [({}, True), ({"rule": "time", "order": 2}, False)])
def test_the_tally_learns_from_original_pairs_alone(build, origin, learns):
    model, instances = build("logic_attention")
    pairs = [replace(instance.pair, **origin) for instance in instances]
    model.train()(**collate(READER.to_training_instances(pairs), model.vocab))["loss"].backward()
    assert any(p.grad.any() for p in model.tally.parameters()) == learns
    assert all(p.grad.any() for p in model.aligners.parameters())


def test_says_that_it_needs_the_features(build):
    model, instances = build("logic_attention")
    plain = NliReader(word_relations=True).to_instances([instances[0].pair])
    with pytest.raises(InputError, match="logic_features"):
        model(**collate(plain, model.vocab))


def test_another_model_can_take_its_place_in_a_config(build):
    model, instances = build("relation_attention")
    batch = collate(READER.to_instances([each.pair for each in instances]), model.vocab)
    assert model(**batch)["probs"].shape == (len(instances), 3)
