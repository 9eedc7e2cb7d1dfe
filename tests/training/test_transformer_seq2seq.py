"""A pretrained generator, for which a tiny random T5 stands in."""

import json
import random

import pytest
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from adventure_allennlp import Label, Pair
from adventure_allennlp.training.generator import Generator, GeneratorOptions
from adventure_allennlp.training.seq2seq import GeneratorVocabulary

PAIRS = [
    Pair("A dog runs", "The dog moves", Label.ENTAILMENT),
    Pair("A cat sleeps on it", "The cat is on it", Label.ENTAILMENT),
]


@pytest.fixture
def tiny_t5(tmp_path):
    words = ["<pad>", "</s>", "<unk>"]
    words += sorted({word for p in PAIRS for word in f"{p.premise} {p.hypothesis}".split()})
    tokenizer = Tokenizer(models.WordLevel({w: i for i, w in enumerate(words)}, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing("$A </s>", None, [("</s>", 1)])
    special = {"pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"}
    sizes = {"d_model": 32, "d_kv": 8, "d_ff": 32, "num_layers": 1, "num_heads": 2}
    torch.manual_seed(0)
    config = transformers.T5Config(len(words), decoder_start_token_id=0, **sizes)
    folder = tmp_path / "t5"
    transformers.T5ForConditionalGeneration(config).save_pretrained(folder)
    wrapped = transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, **special)
    wrapped.save_pretrained(folder)
    return str(folder)


def build(folder, **options):
    vocabulary, cpu = GeneratorVocabulary(PAIRS), torch.device("cpu")
    return Generator(
        Label.ENTAILMENT, PAIRS, vocabulary, cpu, GeneratorOptions(model_name=folder, **options)
    )


@pytest.mark.parametrize("bfloat16", [False, True])
def test_it_learns_its_pairs_and_is_restored_from_its_decoder_alone(tiny_t5, bfloat16):
    generator = build(tiny_t5, bfloat16=bfloat16, learning_rate=0.02, passes=40)
    assert generator.write(PAIRS).pairs != PAIRS
    generator.pretrain(random.Random(0))
    weights = generator.weights(generator.pretrained)
    assert all(name.startswith("model.decoder.") for name in weights)
    restored = build(tiny_t5, bfloat16=bfloat16)
    restored.load_pretrained(weights)
    assert restored.write(PAIRS).pairs == PAIRS


def test_a_sentence_is_drawn_as_often_as_its_likelihood_says(tiny_t5):
    generator = build(tiny_t5, temperature=0.7, learning_rate=0.02, passes=6)
    generator.pretrain(random.Random(0))
    writing = generator.write(PAIRS * 400)
    rows = writing.hypotheses[::2]
    commonest = max(rows[:40], key=lambda row: int((rows == row).all(1).sum()))
    same = (rows == commonest).all(1)
    likelihoods = generator.log_likelihoods(writing).detach()[::2][same].exp()
    assert 0.1 < same.float().mean() < 0.9
    assert float(likelihoods[0]) == pytest.approx(float(same.float().mean()), abs=0.08)


def test_a_config_names_it_and_reinforce_trains_it(train_tiny, tiny_t5):
    generators = {"entailment": {"model_name": tiny_t5, "temperature": 1.0}}
    run = train_tiny({"trainer.callbacks.0.generators": generators, "trainer.num_epochs": 2})
    assert json.loads((run / "metrics.json").read_text())["training_generated_seq2seq"] > 0
    before = torch.load(run / "generators_pretrained.th")["seq2seq_entailment"]
    state = torch.load(run / "training_state_e2_b0.th")["callbacks"][0]["adversary"]
    after = state["seq2seq_entailment"]["network"]
    assert set(before) == set(after)
    assert not all(torch.equal(before[name], after[name]) for name in before)
