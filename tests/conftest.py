import json
import logging
import os
import signal
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent

# Tiny models gain nothing from threads, which wait on each other when the machine is busy.
os.environ["OMP_NUM_THREADS"] = "1"


def _train(folder, overrides=None, config="fixtures/tiny.jsonnet", **options):
    from allennlp.commands.train import train_model_from_file

    import adventure_allennlp.plugin  # noqa: F401

    # AllenNLP takes over the process's logging and signals, and never gives them back.
    root = logging.getLogger()
    before = root.handlers[:], root.level, sys.excepthook, signal.getsignal(signal.SIGTERM)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(ROOT)
        try:
            text = json.dumps(overrides or {}, default=os.fspath)
            train_model_from_file(config, folder, overrides=text, **options)
        finally:
            root.handlers[:], level, sys.excepthook, on_terminate = before
            root.setLevel(level)
            signal.signal(signal.SIGTERM, on_terminate)
    return folder


@pytest.fixture
def train_tiny(tmp_path):
    """Trains fixtures/tiny.jsonnet, or another `config`, and returns the run's folder."""
    return lambda overrides=None, name="run", **options: _train(
        tmp_path / name, overrides, **options
    )


@pytest.fixture(scope="session")
def tiny_run(tmp_path_factory):
    return _train(tmp_path_factory.mktemp("tiny") / "run")


@pytest.fixture(scope="session")
def tiny_archive(tiny_run):
    return tiny_run / "model.tar.gz"


@pytest.fixture
def pair_file(tmp_path):
    """Writes (premise, hypothesis, label) rows as JSON Lines."""

    def write(rows, name="pairs.jsonl"):
        keys = ("sentence1", "sentence2", "gold_label")
        lines = (json.dumps(dict(zip(keys, row, strict=False))) + "\n" for row in rows)
        (tmp_path / name).write_text("".join(lines))
        return str(tmp_path / name)

    return write


@pytest.fixture
def tiny_transformer(tmp_path, monkeypatch):
    """Saves a Hugging Face classifier with random weights, and returns its folder."""
    import torch
    import transformers
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

    monkeypatch.setattr("huggingface_hub.file_download.constants.HF_HUB_OFFLINE", True)
    monkeypatch.setattr("huggingface_hub.utils._cache_assets.HF_ASSETS_CACHE", tmp_path / "assets")
    words = "[CLS] [PAD] [SEP] [UNK] . a the dog cat man is not runs sleeps moves it".split()  # noqa: SIM905

    def save(kind="bert", labels=("entailment", "neutral", "contradiction"), name=None, **config):
        tokenizer = Tokenizer(models.WordLevel({w: i for i, w in enumerate(words)}, "[UNK]"))
        tokenizer.normalizer = normalizers.Lowercase()
        tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
        tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 0))
        special = {"cls_token": "[CLS]", "sep_token": "[SEP]", "unk_token": "[UNK]"}
        inputs = ["input_ids", "attention_mask"]
        if kind != "gpt2":
            special["pad_token"], config["pad_token_id"] = "[PAD]", 1
        if kind in ("bert", "deberta-v2"):
            inputs.append("token_type_ids")
        sizes = {
            "vocab_size": len(words),
            "hidden_size": 16,
            "num_hidden_layers": 2,
            "num_attention_heads": 2,
            "intermediate_size": 16,
            "max_position_embeddings": 128,
            "initializer_range": 0.3,  # Wide enough for answers to differ.
        }
        torch.manual_seed(0)
        model = transformers.AutoModelForSequenceClassification.from_config(
            transformers.AutoConfig.for_model(
                kind, id2label=dict(enumerate(labels)), **sizes | config
            )
        )
        folder = tmp_path / (name or kind)
        model.save_pretrained(folder)
        transformers.PreTrainedTokenizerFast(
            tokenizer_object=tokenizer, model_input_names=inputs, **special
        ).save_pretrained(folder)
        return str(folder)

    return save


@pytest.fixture
def tiny_deberta(tiny_transformer):
    """With DeBERTa-v3's kind of attention, and no embedding for token types."""
    return tiny_transformer(
        "deberta-v2",
        relative_attention=True,
        position_buckets=16,
        share_att_key=True,
        norm_rel_ebd="layer_norm",
        pos_att_type=["p2c", "c2p"],
        position_biased_input=False,
        pooler_hidden_size=16,
    )
