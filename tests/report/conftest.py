from pathlib import Path

import pytest

from adventure_allennlp.commands import main

MODELS = """
LABELS = ("entailment", "neutral", "contradiction")

def echo(pairs, labels=LABELS):
    "Gives the label that starts the hypothesis, or else entailment, with probability 0.8."
    said = [hypothesis.split()[0] for _, hypothesis in pairs]
    said = [each if each in labels else "entailment" for each in said]
    rest = 0.2 / (len(labels) - 1)
    return [{label: 0.8 if label == each else rest for label in labels} for each in said]

def binary(pairs):
    return echo([(p, h.replace("contradiction", "neutral")) for p, h in pairs], LABELS[:2])

def allow(pairs):
    return echo([(premise, "entailment") for premise, _ in pairs])

def block(pairs):
    return echo([(premise, "contradiction") for premise, _ in pairs])
"""


@pytest.fixture
def models():
    """The functions above, by name."""
    exec(MODELS, found := {})
    return found


@pytest.fixture
def adventure(tmp_path, monkeypatch, capsys):
    """Runs a command line beside m.py, which holds them. Gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    Path("m.py").write_text(MODELS)
    return lambda line: (main(line.split()), *capsys.readouterr())
