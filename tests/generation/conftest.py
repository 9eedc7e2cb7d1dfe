import pytest

from adventure_allennlp import Augmenter
from adventure_allennlp.generation.rules import build_rules


@pytest.fixture
def with_lexicon(tmp_path):
    """An augmenter whose only rule is a lexicon of (source, target, relation) rows."""

    def build(*rows, mode="sound"):
        path = tmp_path / "lexicon.tsv"
        lines = ["\t".join(row) for row in [("source", "target", "relation"), *rows]]
        path.write_text("\n".join(lines), encoding="utf-8")
        return Augmenter(build_rules("lexicon", mode, path), mode=mode)

    return build


@pytest.fixture
def letters_as_sentences(monkeypatch):
    """For made-up rules, which edit texts such as "p"."""
    monkeypatch.setattr("adventure_allennlp.generation.analysis.is_editable", lambda _: True)


@pytest.fixture
def rewrites():
    """What an augmenter turns a sentence into, as {hypothesis: label}."""

    def run(augmenter, sentence):
        return {p.hypothesis: p.label for p in augmenter(sentence) if p.premise == sentence}

    return run
