import json
import shutil

import pytest
import torch
from allennlp.common import Params
from allennlp.data import DatasetReader, Vocabulary
from allennlp.models import Model, archive_model
from allennlp.predictors import Predictor
from transformers import BertConfig, BertModel, BertTokenizer

from adventure_allennlp.errors import InputError
from adventure_allennlp.srl.tagger import MAX_WORDS, Tagger


@pytest.fixture(scope="module")
def tagger(tagger_archive):
    return Tagger(tagger_archive, batch_size=3)


@pytest.fixture
def bert_archive(tmp_path, conll):
    """An untrained `srl_bert`, whose word pieces are letters."""
    letters = "abcdefghijklmnopqrstuvwxyz."
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters)]
    bert, run = tmp_path / "bert-uncased", tmp_path / "run"
    torch.manual_seed(0)
    sizes = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
    BertModel(BertConfig(len(pieces), intermediate_size=8, **sizes)).save_pretrained(bert)
    (bert / "vocab.txt").write_text("\n".join(pieces))
    BertTokenizer(bert / "vocab.txt").save_pretrained(bert)
    config = {
        "dataset_reader": {"type": "srl", "bert_model_name": str(bert)},
        "model": {"type": "srl_bert", "bert_model": str(bert)},
    }
    vocab = Vocabulary.from_instances(DatasetReader.by_name("srl_conll")().read(str(conll)))
    vocab.save_to_files(run / "vocabulary")
    (run / "config.json").write_text(json.dumps(config))
    model = Model.from_params(Params(config["model"]), vocab=vocab)
    torch.save(model.state_dict(), run / "best.th")
    return archive_model(run)


@pytest.mark.skipif(not shutil.which("perl"), reason="the span scorer needs Perl")
def test_the_config_reports_span_f1(tagger_archive):
    metrics = json.loads((tagger_archive.parent / "metrics.json").read_text())
    assert metrics["test_f1-measure-overall"] == pytest.approx(1)


def test_frames_and_roles(tagger):
    expected = {
        "A man wearing a hat rides a horse.": f"B-ARG0 {'I-ARG0 ' * 4}B-V B-ARG1 I-ARG1 O",
        "The girl is  holding\na kite.": "B-ARG0 I-ARG0 O B-V B-ARG1 I-ARG1 O",
        "The soup is cold.": "B-ARG1 I-ARG1 B-V B-ARG2 O",
        "A red ball.": "O O O O",
        "": "",
    }
    tagged = tagger.tag(list(expected))
    assert {text: " ".join(sentence.roles) for text, sentence in tagged.items()} == expected
    assert [len(sentence.frames) for sentence in tagged.values()] == [2, 1, 1, 0, 0]


@pytest.mark.parametrize("kind", ["tagger_archive", "bert_archive"])
def test_frames_equal_those_of_the_stock_predictor(kind, request):
    archive = request.getfixturevalue(kind)
    sentences = ["A horse wearing a kite eats the soup.", "Unknown people sang.", "It is a hat."]
    stock = Predictor.from_path(archive, "semantic_role_labeling")
    for text, sentence in Tagger(archive).tag(sentences).items():
        assert sentence.frames
        assert sentence.frames == [verb["tags"] for verb in stock.predict(text)["verbs"]]


def test_only_the_start_of_a_huge_sentence_gets_roles(tagger):
    (sentence,) = tagger.tag(["The girl is holding a kite and " * 100]).values()
    assert len(sentence.roles) == len(sentence.words) == 700
    assert "B-V" in sentence.roles
    assert set(sentence.roles[MAX_WORDS:]) == {"O"}


def test_loading_leaves_the_random_state_alone(tagger_archive):
    before = torch.get_rng_state()
    Tagger(tagger_archive).tag(["The soup is cold."])
    assert torch.equal(before, torch.get_rng_state())


def test_an_entailment_model_is_no_tagger(tiny_archive):
    with pytest.raises(InputError, match="is not an SRL tagger"):
        Tagger(tiny_archive).tag(["The soup is cold."])
