import torch
from allennlp.data import Vocabulary
from allennlp.modules.seq2seq_encoders import LstmSeq2SeqEncoder
from allennlp.modules.text_field_embedders import BasicTextFieldEmbedder
from allennlp.modules.token_embedders import Embedding

from adventure_allennlp.models.bilstm import BiLstmPair
from adventure_allennlp.models.bilstm_encoder import PaddedBiLstm


def test_the_encoder_equals_the_stock_one():
    torch.manual_seed(0)
    ours = PaddedBiLstm(5, 4, num_layers=2)
    stock = LstmSeq2SeqEncoder(5, 4, num_layers=2, bidirectional=True)
    stock._module.load_state_dict(
        {
            name.replace("_l0", f"_l{depth}") + suffix: weights
            for suffix, layers in [("", ours.forwards), ("_reverse", ours.backwards)]
            for depth, layer in enumerate(layers)
            for name, weights in layer.state_dict().items()
        }
    )
    inputs = torch.randn(3, 6, 5)
    mask = torch.arange(6) < torch.tensor([[3], [6], [1]])
    torch.testing.assert_close(ours(inputs, mask), stock(inputs, mask))


def test_padding_does_not_change_the_scores_but_order_does():
    torch.manual_seed(0)
    vocab = Vocabulary(tokens_to_add={"labels": ["entailment", "neutral"]})
    embedder = BasicTextFieldEmbedder({"tokens": Embedding(8, num_embeddings=5)})
    model = BiLstmPair(vocab, embedder, hidden_dim=4)

    def logits(*sides):
        return model.logits(*({"tokens": {"tokens": torch.tensor([ids])}} for ids in sides))

    torch.testing.assert_close(logits([2, 3], [4]), logits([2, 3, 0], [4, 0, 0]))
    assert not torch.allclose(logits([2, 3], [4]), logits([4], [2, 3]))
