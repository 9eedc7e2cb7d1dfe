"""The manual's examples run as written, its links lead somewhere, and its reference is current."""

import json
import logging
import re
import runpy
import shlex
import signal
import sys
from pathlib import Path

import allennlp.commands
import pytest

import adventure_allennlp.plugin  # noqa: F401
from adventure_allennlp.commands import GATE_FAILED, main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
MODEL = "cross-encoder/nli-deberta-v3-xsmall"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def commands(page, replacements):
    """The words of each command in a page's `sh` blocks. One may go on, on indented lines."""
    text = "".join(blocks(page, "sh"))
    for old, new in replacements.items():
        text = text.replace(old, new)
    return [shlex.split(line, comments=True) for line in re.split(r"\n(?! )", text.strip())]


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs a command in an empty folder, and returns its exit status."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(logging.getLogger(), "handlers", [])
    monkeypatch.setattr(logging.getLogger(), "level", logging.getLogger().level)
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    monkeypatch.setattr(sys, "path", sys.path[:])
    on_terminate = signal.getsignal(signal.SIGTERM)

    def run(words):
        if words[0] == "adventure":
            return main(words[1:])
        if words[0] == "allennlp":
            monkeypatch.setattr(sys, "argv", words)
            allennlp.commands.main()
        elif words[0] == "cd":
            monkeypatch.chdir(words[1])
        else:
            assert words[0].startswith("MODEL="), words
        return 0

    yield run
    signal.signal(signal.SIGTERM, on_terminate)


@pytest.fixture
def checkout(tmp_path):
    for name in ("fixtures", "training_configs", ".allennlp_plugins"):
        (tmp_path / name).symlink_to(ROOT / name)


def run_tutorial(run, model, leave_out):
    """A model with random weights may pass a gate or fail it."""
    for words in commands("docs/tutorial.md", {"$MODEL": model, "--pairs 600": "--pairs 32"}):
        if not leave_out(words):
            is_gate = {"--max-missed", "--fail-under"} & set(words)
            assert run(words) in ((0, GATE_FAILED) if is_gate else (0,)), words


def test_the_tutorial_checks_attacks_and_gates(run, tiny_transformer, capsys):
    run_tutorial(run, tiny_transformer(), leave_out=lambda words: "hardened" in words)
    assert len(Path("checked.jsonl").read_text().splitlines()) == 30
    assert Path("checked.html").exists() and Path("attack.html").exists()
    printed = capsys.readouterr().out
    assert "Errors that it let through" in printed and "of the bad answers pass" in printed


def test_the_tutorial_hardens_and_gates(run, tiny_transformer):
    model = tiny_transformer()
    run_tutorial(run, model, leave_out=lambda words: model in words and "harden" not in words)
    assert Path("hardened/model.safetensors").exists()


def test_the_plugins_three_uses(run, checkout):
    for words in commands("README.md", {"training_configs/demo.jsonnet": "fixtures/tiny.jsonnet"}):
        assert words[0] == "make" or run(words) == 0, words
    assert "probs" in json.loads(Path("runs/swapped.jsonl").read_text().splitlines()[0])
    full, ablated = (
        json.loads(Path(f"runs/{name}/metrics.json").read_text())
        for name in ("plugin", "no_negate")
    )
    assert full["training_generated_negate"] and "training_generated_negate" not in ablated


@pytest.mark.parametrize("page", ["attack.md", "rules.md"])
def test_commands_run(page, run, checkout, tiny_transformer):
    for words in commands(f"docs/{page}", {MODEL: tiny_transformer()}):
        assert run(words) == 0, words


@pytest.mark.parametrize(("page", "number"), [("rules.md", 0), ("rules.md", 1), ("check.md", 0)])
def test_python_prints_what_its_comments_say(page, number, tiny_transformer, capsys):
    code = blocks(f"docs/{page}", "python")[number]
    exec(code.replace(MODEL, tiny_transformer()), {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^# (.*)", code, re.MULTILINE)


def test_training_on_your_own_data(run, checkout, tmp_path, capsys):
    for words in commands("docs/training.md", {}):
        assert run(words) == 0, words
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


def test_the_reference_is_current():
    script = runpy.run_path(str(ROOT / "scripts/reference.py"))
    is_current = script["reference"]() == script["PAGE"].read_text(encoding="utf-8")
    assert is_current, "Run: python scripts/reference.py"


def test_the_code_names_no_missing_page():
    folders = ("adventure_allennlp", "benchmarks", "scripts", "training_configs")
    kinds = (".py", ".toml", ".sh", ".md", ".html", ".jsonnet", ".libsonnet")
    files = [file for name in folders for file in (ROOT / name).rglob("*") if file.suffix in kinds]
    named = {page for file in files for page in re.findall(r"\bdocs/\w+\.md", file.read_text())}
    assert not [page for page in named if not (ROOT / page).exists()]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
