import pytest
import torch
from allennlp.data import Vocabulary

from adventure_allennlp.errors import InputError
from adventure_allennlp.models.modules.pretrained_words import PretrainedWords


@pytest.fixture
def glove(tmp_path):
    (tmp_path / "glove.txt").write_text("the 1 2\nheron 3 4\nrare 5 6\ndog 7 8\n")
    return str(tmp_path / "glove.txt")


@pytest.fixture
def vocab():
    return Vocabulary(tokens_to_add={"tokens": ["dog", "qzx"]})


def ids(vocab, *words):
    return torch.tensor([vocab.get_token_index(word) for word in words])


def test_words_that_training_never_saw_keep_their_vectors(vocab, glove):
    embedder = PretrainedWords(vocab, 2, glove, frozen_words=2)
    assert embedder(ids(vocab, "dog", "heron")).tolist() == [[7, 8], [3, 4]]
    assert vocab.get_token_index("rare") == vocab.get_token_index("@@UNKNOWN@@")
    assert not torch.equal(*embedder(ids(vocab, "qzx", "rare")))


def test_only_training_words_learn(vocab, glove):
    embedder = PretrainedWords(vocab, 2, glove)
    embedder(ids(vocab, "dog", "heron")).sum().backward()
    torch.optim.SGD([embedder.offsets], lr=1).step()
    assert embedder(ids(vocab, "dog", "heron")).tolist() == [[6, 7], [3, 4]]


def test_is_rebuilt_alike_from_the_saved_vocabulary(vocab, glove):
    first = PretrainedWords(vocab, 2, glove, frozen_words=1)
    again = PretrainedWords(vocab, 2, glove, frozen_words=1)
    torch.testing.assert_close(again.state_dict(), first.state_dict())
    PretrainedWords(vocab, 2).load_state_dict(first.state_dict())


def test_a_wrong_dimension_names_both_sides(vocab, glove):
    with pytest.raises(InputError, match=r"have 2 dimensions, but `embedding_dim` is 300"):
        PretrainedWords(vocab, 300, glove)
