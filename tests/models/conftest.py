from pathlib import Path

import pytest
import torch
from allennlp.common import Params
from allennlp.data import Vocabulary
from allennlp.models import Model

import adventure_allennlp.plugin  # noqa: F401
from adventure_allennlp.dataset_readers.nli import NliReader

DEV = Path(__file__).parents[2] / "fixtures/demo/dev.jsonl"


@pytest.fixture
def build():
    """Returns a model with random weights everywhere, and some instances for it."""

    def build(kind, **options):
        reader = NliReader(
            word_relations=kind in ("relation_attention", "logic_attention"),
            logic_features=kind == "logic_attention",
        )
        instances = list(reader.read(DEV))[:12]
        instances.append(reader.text_to_instance("A dog and a cat run. " * 3, "Go.", "neutral"))
        embedder = {"tokens": {"type": "pretrained_words", "embedding_dim": 6}}
        params = {"type": kind, "text_field_embedder": {"token_embedders": embedder}, **options}
        vocab = Vocabulary.from_instances(instances)
        model = Model.from_params(Params({"hidden_dim": 7, **params}), vocab=vocab)
        torch.manual_seed(0)
        for parameter in model.parameters():
            if parameter.requires_grad:
                torch.nn.init.normal_(parameter, std=0.3)
        return model.eval(), instances

    return build
