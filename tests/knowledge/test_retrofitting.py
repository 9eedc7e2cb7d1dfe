import numpy as np
import pytest

from adventure_allennlp.commands import main
from adventure_allennlp.knowledge import retrofitting
from adventure_allennlp.knowledge.retrofitting import (
    file_entries,
    retrofit,
    word_graph,
    wordnet_entries,
)
from adventure_allennlp.knowledge.wordnet import named

# A chain a - b - c, and d on its own.
WORDS = ["a", "b", "c", "d"]
VECTORS = np.array([[0.0], [12.0], [48.0], [5.0]], dtype=np.float32)
CHAIN = [("b", ["a", "c"])]


def test_one_iteration():
    # a = (0 + 12) / 2, b = (12 + (0 + 48) / 2) / 2, c = (48 + 12) / 2
    assert retrofit(VECTORS, word_graph(WORDS, CHAIN), 1).ravel().tolist() == [6, 18, 30, 5]


def test_iterations_reach_the_solution_of_the_papers_equations():
    # 2a = 0 + b, 2c = 48 + b and 4b = 24 + a + c give b = 16.
    result = retrofit(VECTORS, word_graph(WORDS, CHAIN))
    assert result.ravel().tolist() == pytest.approx([8, 16, 32, 5], abs=0.02)


def test_repeats_case_loops_and_unknown_words_add_no_edge():
    noisy = [*CHAIN * 256, ("A", ["B", "a", "zebra"]), ("zebra", ["d"]), ("d", [])]
    assert word_graph(WORDS, noisy).toarray().tolist() == [
        [0, 1, 0, 0],
        [1, 0, 1, 0],
        [0, 1, 0, 0],
        [0, 0, 0, 0],
    ]


def test_wordnet_links_synonyms_and_hypernyms_but_not_antonyms(monkeypatch):
    senses = [named("sofa.n.01"), named("hot.a.01")]
    monkeypatch.setattr(retrofitting, "all_senses", lambda: senses)
    graph = word_graph(["sofa", "couch", "seat", "hot", "cold"], wordnet_entries()).toarray()
    assert graph[0].tolist() == [0, 1, 1, 0, 0]
    assert not graph[3].any()


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.txt").write_text("a 0\nb 12\nc 48\nd 5\n")
    (tmp_path / "one").write_text("b a\n")
    (tmp_path / "two").write_text("\nc b\n")
    (tmp_path / "commas").write_text("a,b\n")
    (tmp_path / "official").write_text("[NN] ||| a ||| b ||| x=1 ||| 0-0\n")
    return lambda options: main(["retrofit", "in.txt", *options.split()])


def test_the_command_joins_lexicons(command, tmp_path):
    assert command("--lexicons one,two --iterations 1") == 0
    assert (tmp_path / "runs/retrofitted.txt").read_text() == "a 6\nb 18\nc 30\nd 5\n"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("", "Run `adventure fetch retrofit-lexicons`"),
        ("--lexicons commas", "relates no two words"),
        ("--lexicons official", "official, line 1: this is PPDB's own format"),
        ("--lexicons one -o in.txt", "also an input"),
    ],
)
def test_the_command_refuses_and_writes_nothing(command, tmp_path, capsys, options, message):
    assert command(options) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "runs/retrofitted.txt").exists()


def test_an_accent_saved_apart_from_its_letter_is_joined_to_it(tmp_path):
    (tmp_path / "lexicon.txt").write_text("cafe\u0301 bar\n", encoding="utf-8")
    assert list(file_entries(tmp_path / "lexicon.txt")) == [("café", ["bar"])]
