import gzip

import pytest

from adventure_allennlp.errors import InputError
from adventure_allennlp.srl.conll_reader import ConllSrlReader


def read(path):
    instances = ConllSrlReader().read(str(path))
    return [(" ".join(i["metadata"]["words"]), " ".join(i["tags"].labels)) for i in instances]


def test_one_instance_for_each_predicate(conll):
    frames = read(conll)
    assert len(frames) == 9
    assert frames[0] == ("A dog chases a cat .", "B-ARG0 I-ARG0 B-V B-ARG1 I-ARG1 O")
    assert frames[-1] == ("A red ball :)", "O O O O")


def test_gzip_and_folders_read_alike(conll, tmp_path):
    zipped = tmp_path / "tiny.gold_conll.gz"
    zipped.write_bytes(gzip.compress(conll.read_bytes().replace(b"\n", b"\r\n")))
    assert read(zipped) == read(conll.parent) == read(conll)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("chase 01 ", "", "line 4: expected 13 columns, found 11"),
        ("tiny 0 0 A", "tiny x 0 A", "line 2: the sentence that starts here"),
    ],
)
def test_a_bad_line_is_named(conll, tmp_path, old, new, message):
    path = tmp_path / "bad.conll"
    path.write_text(conll.read_text().replace(old, new, 1))
    with pytest.raises(InputError, match=message):
        read(path)


def test_a_missing_file_is_an_error(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read(tmp_path / "absent")
