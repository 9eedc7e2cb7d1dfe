import pytest
import torch
from allennlp.nn.util import masked_softmax

from adventure_allennlp.dataset_readers.batching import collate
from adventure_allennlp.errors import InputError
from adventure_allennlp.models.modules.layers import ByteDropout
from adventure_allennlp.models.modules.packing import Packing
from adventure_allennlp.models.modules.word_order import crossings, windows
from adventure_allennlp.models.pair_classifier import pair_losses

MODELS = [
    ("intra_decomposable_attention", {"intra_attention": True}),
    ("intra_decomposable_attention", {"intra_attention": False}),
    ("relation_attention", {}),
]


def gradients(model, loss):
    return torch.autograd.grad(loss, [p for p in model.parameters() if p.requires_grad])


@pytest.mark.parametrize(("kind", "options"), [*MODELS, ("logic_attention", {})])
def test_padding_and_neighbours_change_neither_predictions_nor_gradients(build, kind, options):
    model, instances = build(kind, **options)
    together = model(**collate(instances, model.vocab))
    alone = [model(**collate([instance], model.vocab)) for instance in instances]
    assert together["probs"].std(0).min() > 1e-4
    torch.testing.assert_close(together["probs"], torch.cat([each["probs"] for each in alone]))
    torch.testing.assert_close(
        gradients(model, together["loss"]),
        gradients(model, sum(each["loss"] for each in alone) / len(alone)),
        rtol=1e-3,
        atol=1e-4,
    )


def padded_logits(model, premise, hypothesis):
    """Parikh et al.'s equations, on padded tensors."""

    def encode(field):
        ids = field["tokens"]["tokens"]
        words = torch.cat(
            [model.null.expand(len(ids), 1, -1), model.project(model.embedder(field))], 1
        )
        mask = torch.cat([torch.ones(len(ids), 1, dtype=torch.bool), ids != 0], 1)
        if model.intra is None:
            return words, mask
        places = range(words.size(1))
        buckets = [[i - j + 10 if abs(i - j) <= 10 else 21 for j in places] for i in places]
        scores = (
            model.intra(words) @ model.intra(words).mT + model.distance_bias[torch.tensor(buckets)]
        )
        return torch.cat([words, attend(scores, mask) @ words], 2), mask

    def attend(scores, mask):
        return masked_softmax(scores, mask, memory_efficient=True)

    (a, a_mask), (b, b_mask) = encode(premise), encode(hypothesis)
    scores = model.attend(a) @ model.attend(b).mT
    v1 = model.compare(torch.cat([a, attend(scores, b_mask) @ b], 2)) * a_mask.unsqueeze(2)
    v2 = model.compare(torch.cat([b, attend(scores.mT, a_mask) @ a], 2)) * b_mask.unsqueeze(2)
    return model.classify(model.aggregate(torch.cat([v1.sum(1), v2.sum(1)], 1)))


@pytest.mark.parametrize("intra", [True, False])
def test_the_fast_path_equals_a_plain_padded_computation(build, intra):
    model, instances = build("intra_decomposable_attention", intra_attention=intra)
    batch = collate(instances, model.vocab, without=["label"])
    assert batch["premise"]["tokens"]["tokens"].size(1) > 11
    fast, plain = model.logits(**batch), padded_logits(model, **batch)
    torch.testing.assert_close(fast, plain)
    torch.testing.assert_close(
        gradients(model, fast.square().mean()),
        gradients(model, plain.square().mean()),
        rtol=1e-3,
        atol=1e-4,
    )


@pytest.mark.parametrize(("kind", "options"), MODELS)
def test_only_the_model_without_intra_attention_is_blind_to_order(build, kind, options):
    from adventure_allennlp.dataset_readers.nli import NliReader

    model, instances = build(kind, **options)
    reader = NliReader(word_relations=kind == "relation_attention")
    text = " ".join(token.text for token in instances[0]["premise"])
    both = [reader.text_to_instance(text, h) for h in (text, " ".join(reversed(text.split())))]
    same, backwards = model.logits(**collate(both, model.vocab))
    assert torch.allclose(same, backwards, atol=1e-5) == (options.get("intra_attention") is False)


def test_relation_attention_says_that_it_needs_relations(build):
    model, instances = build("relation_attention")
    with pytest.raises(InputError, match="word_relations"):
        model(**collate(instances, model.vocab, without=["relations"]))


def test_crossings_mark_the_words_that_changed_places():
    # Premise words 0 and 1 change places, and word 2 stays last.
    matches = torch.tensor([[[0.0, 1, 0], [1, 0, 0], [0, 0, 1]]])
    assert crossings(matches).tolist() == [[[0, 1, 0], [1, 0, 0], [0, 0, 0]]]


def test_windows_stop_at_sentence_ends():
    left, right = Packing(torch.tensor([[True, True]])), Packing(torch.tensor([[True]]))
    found = windows(torch.tensor([[1.0], [2], [3]]), left, right)
    assert found.tolist() == [[0, 1, 2], [1, 2, 0], [0, 3, 0]]


def test_byte_dropout_drops_at_its_rate_and_keeps_the_mean():
    torch.manual_seed(0)
    dropped = ByteDropout(0.25)(torch.ones(50_000, 8))
    torch.testing.assert_close(
        (dropped == 0).float().mean(0), torch.full([8], 0.25), atol=0.01, rtol=0
    )
    assert dropped.mean() == pytest.approx(1, abs=0.01)
    assert ByteDropout(0.25).eval()(torch.ones(9)).tolist() == [1] * 9


@pytest.mark.parametrize("kind", ["relation_attention", "logic_attention"])
def test_a_second_right_label_is_neither_punished_nor_counted_wrong(build, kind):
    model, instances = build(kind, dropout=0)
    batch = collate(instances, model.vocab)
    right = torch.eye(3)[batch["label"]].bool()
    plain = model(**batch)
    assert model.get_metrics(reset=True)["accuracy"] < 1
    right[range(len(right)), plain["probs"].argmax(1)] = True
    lenient = model(**batch, right=right)
    assert model.get_metrics()["accuracy"] == 1
    torch.testing.assert_close(lenient["losses"], -(plain["probs"] * right).sum(1).log())
    assert abs(model.train()(**batch, right=torch.ones_like(right))["loss"]) < 1e-6


def test_with_one_right_label_the_loss_is_torchs():
    logits, label = torch.randn(5, 3), torch.tensor([0, 1, 2, 1, 0])
    expected = torch.nn.CrossEntropyLoss(reduction="none", label_smoothing=0.2)(logits, label)
    torch.testing.assert_close(pair_losses(logits, label, None, 0.2), expected)
