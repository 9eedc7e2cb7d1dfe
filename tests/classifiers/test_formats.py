import json
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from safetensors.torch import save_file
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from adventure_allennlp import Label, Pair
from adventure_allennlp.classifiers import load_classifier
from adventure_allennlp.errors import InputError

PAIRS = [Pair("a dog runs " * n, h) for n in (1, 9, 10) for h in ("a dog {runs}", "a cat")]
HHEM = (
    "<pad> Determine if the hypothesis is true given the premise?\n\nPremise: %s\n\nHypothesis: %s"
)
ASKED = "Premise: %s\nHypothesis: %s\nDoes the premise entail the hypothesis? Answer yes or no."
WORDS = "<pad> </s> <unk> 4 no yes 0 1 a dog cat runs predict premise hypothesis Premise : < >"


def save_t5(folder, kind="T5ForConditionalGeneration"):
    backend = Tokenizer(models.WordLevel({w: i for i, w in enumerate(WORDS.split())}, "<unk>"))
    backend.pre_tokenizer = pre_tokenizers.Whitespace()
    backend.post_processor = processors.TemplateProcessing("$A </s>", None, [("</s>", 1)])
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=backend,
        model_input_names=["input_ids", "attention_mask"],
        **{"pad_token": "<pad>", "eos_token": "</s>", "unk_token": "<unk>"},
    )
    torch.manual_seed(0)
    config = transformers.T5Config(
        vocab_size=210, d_model=8, d_kv=4, d_ff=8, num_layers=1, num_heads=2
    )
    model = getattr(transformers, kind)(config).eval()
    for part in (model, tokenizer):
        part.save_pretrained(folder)
    return model, tokenizer


def assert_reads(folder, template, logits, backend="torch"):
    """`logits` gives the no and the yes for one prompt, as the checker's own code would."""
    with torch.no_grad():
        rows = [logits(template % (pair.premise, pair.hypothesis)).softmax(-1) for pair in PAIRS]
    assert np.std(rows, 0).max() > 1e-3
    classifier = load_classifier(folder, backend=backend)
    assert classifier.labels == [Label.NOT_ENTAILMENT, Label.ENTAILMENT]
    np.testing.assert_allclose(classifier.probabilities(PAIRS), rows, atol=1e-5)


@pytest.mark.parametrize(
    ("name", "template", "columns", "backend"),
    [
        ("MiniCheck-Flan-T5-Large", "predict: %s</s>%s", [3, 209], "torch"),
        ("t5_xxl_true_nli_mixture", "premise: %s hypothesis: %s", [6, 7], "onnx"),
        ("flan-t5", ASKED, [4, 5], "torch"),
    ],
)
@pytest.mark.usefixtures("tiny_transformer")  # It keeps exports out of the user's cache.
def test_a_seq2seq_model_answers_in_one_step(tmp_path, name, template, columns, backend):
    model, tokenizer = save_t5(tmp_path / name)

    def logits(prompt):
        inputs = tokenizer(prompt, return_tensors="pt")
        return model(**inputs, decoder_input_ids=torch.tensor([[0]])).logits[0, 0, columns]

    assert_reads(tmp_path / name, template, logits, backend)


def test_a_t5_that_says_something_else_is_refused(tmp_path):
    model, _ = save_t5(tmp_path / "t5")
    model.decoder.final_layer_norm.weight.data *= 50
    model.save_pretrained(tmp_path / "t5")
    with pytest.raises(InputError, match="does not answer a question with yes or no"):
        load_classifier(tmp_path / "t5")


def test_minichecks_encoders_read_one_text(tiny_transformer):
    folder = tiny_transformer("roberta", labels=("0", "1"), name="MiniCheck-RoBERTa-Large")
    model = transformers.AutoModelForSequenceClassification.from_pretrained(folder)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    assert_reads(
        folder, "%s[SEP]%s", lambda p: model(**tokenizer(p, return_tensors="pt")).logits[0]
    )


def test_hhem_runs_as_a_stock_t5(tmp_path):
    model, tokenizer = save_t5(tmp_path / "foundation", "T5ForTokenClassification")
    (folder := tmp_path / "checker").mkdir()
    weights = {f"t5.{name}": value.data for name, value in model.named_parameters()}
    save_file(weights, folder / "model.safetensors", {"format": "pt"})
    config = {"model_type": "HHEMv2Config", "foundation": str(tmp_path / "foundation")}
    config["auto_map"] = {"AutoConfig": "own.A", "AutoModelForSequenceClassification": "own.B"}
    (folder / "config.json").write_text(json.dumps(config))
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert_reads(folder, HHEM, lambda p: model(**tokenizer(p, return_tensors="pt")).logits[0, 0])
    assert not Path(tmp_path, "ran").exists()


def test_only_the_prompts_own_special_tokens_count(tmp_path):
    save_t5(tmp_path / "minicheck")
    classifier = load_classifier(tmp_path / "minicheck")
    (ids,) = classifier.checkpoint.encode([Pair("a</s>cat <pad>", "dog </s>")])["input_ids"]
    assert (ids.count(1), ids.count(0)) == (2, 0)
    # Four of the 512 tokens are the prompt's.
    assert classifier.fits(Pair("a " * 507, "cat")) and not classifier.fits(Pair("a " * 508, "cat"))
