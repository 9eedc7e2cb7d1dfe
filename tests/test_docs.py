"""The manual's quick examples run as written, and its links and option tables are true."""

import inspect
import json
import logging
import re
import shlex
import sys
from pathlib import Path

import pytest
from allennlp.common import Registrable

import adventure_allennlp.plugin  # noqa: F401
from adventure_allennlp.commands import main
from adventure_allennlp.training.generator import GeneratorOptions
from adventure_allennlp.training.label_check import CheckOptions
from adventure_allennlp.training.rule_policy import RulePolicy

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def test_training_on_your_own_data(tmp_path, monkeypatch, capsys):
    for folder in ("fixtures", "training_configs"):
        (tmp_path / folder).symlink_to(ROOT / folder)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(logging.getLogger(), "handlers", [])
    monkeypatch.setattr(logging.getLogger(), "level", logging.getLogger().level)
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    for command in re.split(r"^adventure ", blocks("docs/training.md", "sh")[0], flags=re.M)[1:]:
        assert main(shlex.split(command)) == 0
    lines = (tmp_path / "runs/mine/predictions.jsonl").read_text().splitlines()
    predictions = [json.loads(line) for line in lines]
    assert len(predictions) == 45
    assert sum(p["label"] == p["gold_label"] for p in predictions) > 20  # Chance gets 15.

    capsys.readouterr()
    exec(blocks("docs/training.md", "python")[0], {})
    assert "'probs'" in capsys.readouterr().out


def test_adding_a_model(train_tiny):
    exec(blocks("docs/architecture.md", "python")[0], {"__name__": "example"})
    words = {"tokens": {"type": "pretrained_words", "embedding_dim": 4}}
    model = {"type": "bag_of_words", "text_field_embedder": {"token_embedders": words}}
    assert (train_tiny({"model": model}) / "model.tar.gz").exists()


def test_every_registered_name_and_option_is_in_the_manual():
    manual = "".join(page.read_text() for page in PAGES)
    supplied = {"self", "kwargs", "vocab", "serialization_dir", "model_parameters", "reader"}
    supplied |= {"data_path", "dataset_reader", "frozen"}
    supplied |= {"device", "sources", "args"}
    ours = [("rule_policy", RulePolicy)] + [
        (name, cls)
        for registry in Registrable._registry.values()
        for name, (cls, _) in registry.items()
        if cls.__module__.startswith("adventure_allennlp")
    ]
    words = {name for name, _ in ours} | CheckOptions.model_fields.keys()
    words |= GeneratorOptions().model_dump(by_alias=True).keys()
    words.update(*(inspect.signature(cls.__init__).parameters for _, cls in ours))
    assert not {word for word in words - supplied if not re.search(rf"`{word}\b|{word}:", manual)}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
