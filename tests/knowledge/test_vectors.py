import io
import os

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adventure_allennlp.errors import InputError
from adventure_allennlp.knowledge.vectors import read_vectors, write_vectors
from adventure_allennlp.resources import load_spacy


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "vectors.txt").write_bytes(text.encode())
        words, vectors = read_vectors(str(tmp_path / "vectors.txt"), **options)
        return dict(zip(words, vectors.tolist(), strict=True))

    return read


@pytest.mark.parametrize(
    "text",
    [
        "cup 1 2\nmug 3 4\n",
        "\ufeffcup 1 2 \r\n\r\nmug  3 4",
        "2 2\ncup 1 2\nmug 3 4\n",
        "cup\t1\t2\nmug\t3\t4\n",
    ],
)
def test_usual_layouts(read, text):
    assert read(text) == {"cup": [1, 2], "mug": [3, 4]}


@pytest.mark.parametrize("token", [".\xa0.\xa0.", ". . ."])
def test_a_token_with_spaces_does_not_shift_the_next_word(read, token):
    assert read(f"a 1 2\n{token} 3 4\nb 5 6\n") == {"a": [1, 2], token: [3, 4], "b": [5, 6]}


def test_a_pipe_is_read_once():
    reader, writer = os.pipe()
    os.write(writer, b"a 1\nb 2\n")
    os.close(writer)
    assert read_vectors(f"/dev/fd/{reader}")[0] == ["a", "b"]
    os.close(reader)


def test_lower_case_wins_and_capitals_fill_in(read):
    assert read("Cup 1\ncup 2\nParis 3\nPARIS 4\ncup 5\n") == {"cup": [2], "paris": [3]}


def test_the_limit_counts_only_words_that_were_not_asked_for(read):
    assert list(read("a 1\nb 2\nc 3\nd 4\n", wanted={"a", "d", "z"}, limit=1)) == ["a", "b", "d"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no vectors"),
        ("cup,1,2\n", "line 1: 'cup,1,2' is not a vector"),
        ("a 1 2\nb 3\n", "line 2: 'b' has 1 numbers, but the first word has 2"),
        ("a 1 2\nb 3 4 5\n", "line 2: 'b' has 3 numbers"),
        ("a 1 2\nb 3 x\n", "line 2: could not convert"),
        ("a 1 2\nb 3 nan\n", "line 2: not a finite number"),
    ],
)
def test_a_fault_is_named_with_its_place(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@settings(derandomize=True, database=None, deadline=None, max_examples=50)
@given(
    table=st.dictionaries(
        st.text("ab1.é\xa0\x1d", min_size=1, max_size=4),
        st.lists(st.floats(-1e6, 1e6, width=32), min_size=3, max_size=3),
        min_size=1,
    )
)
def test_written_vectors_read_back(tmp_path_factory, table):
    path, text = tmp_path_factory.getbasetemp() / "written-vectors.txt", io.StringIO()
    write_vectors(table, np.array(list(table.values())), text)
    path.write_bytes(text.getvalue().encode())
    words, vectors = read_vectors(str(path))
    assert words == list(table)
    np.testing.assert_allclose(vectors, list(table.values()), rtol=1e-4, atol=1e-30)


def test_spacy_gives_its_own_vectors_most_frequent_first():
    words, vectors = read_vectors("spacy:en_core_web_lg", wanted={"poodle"}, limit=100)
    assert {"the", "and", "of"} < set(words)
    assert len(words) == 101
    components = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer", "ner"]
    vocab = load_spacy("en_core_web_lg", exclude=components).vocab
    np.testing.assert_array_equal(vectors[words.index("poodle")], vocab["poodle"].vector)


@pytest.mark.parametrize(
    ("model", "message"), [("en_core_web_sm", "no word vectors"), ("absent", "is not installed")]
)
def test_a_spacy_model_without_vectors(model, message):
    with pytest.raises(InputError, match=message):
        read_vectors(f"spacy:{model}")


def test_an_accent_saved_apart_joins_its_letter(read):
    assert read("cafe\u0301 1 2\n") == {"café": [1, 2]}
