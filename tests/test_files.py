import gzip
import stat
import subprocess
import sys

import pytest

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import missing_file, read_lines, safe_output


def test_only_line_endings_end_a_line(tmp_path):
    (tmp_path / "text").write_bytes("\ufeffa\x1db\r\nc\u2028d\n\ne".encode())
    assert list(read_lines(tmp_path / "text")) == [
        (1, "a\x1db"),
        (2, "c\u2028d"),
        (3, ""),
        (4, "e"),
    ]


def test_bad_bytes_are_placed_on_their_own_line(tmp_path):
    (tmp_path / "text").write_bytes(b"fine\n" * 5000 + b"caf\xe9\n")
    with pytest.raises(InputError, match="line 5001: this is not utf-8"):
        list(read_lines(tmp_path / "text"))


def test_a_folder_is_not_read(tmp_path):
    with pytest.raises(InputError, match="cannot be read"):
        list(read_lines(tmp_path))


@pytest.mark.parametrize(
    ("path", "advice"),
    [
        ("data/snli/train_1pct.jsonl.gz", "Run `adventure fetch snli`."),
        (
            "../data/lexicons/sick-rules-train.tsv",
            "`adventure fetch sick-rules --data-dir ../data`",
        ),
        ("runs/retrofitted.txt", "Run `adventure retrofit`."),
        ("mine/snli/dev.jsonl.gz", "Check the path"),
        ("dev.jsonl", "Check the path"),
    ],
)
def test_a_missing_file_names_the_command_that_makes_it(path, advice):
    assert advice in str(missing_file(path))


@pytest.mark.parametrize("failure", [KeyboardInterrupt, InputError])
def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path, failure):
    (tmp_path / "out").write_text("old")
    with pytest.raises(failure), safe_output(tmp_path / "out") as file:
        file.write("new")
        file.flush()
        raise failure
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out": "old"}


@pytest.mark.parametrize("link", ["symlink_to", "hardlink_to"])
def test_an_input_is_never_overwritten_under_another_name(tmp_path, link):
    source = tmp_path / "in"
    source.write_text("precious")
    getattr(tmp_path / "out", link)(source)
    with pytest.raises(InputError, match="also an input"), safe_output(tmp_path / "out", [source]):
        pass
    assert source.read_text() == "precious"


@pytest.mark.parametrize(
    ("stream", "arguments"), [("stdin", "sys.argv[1]"), ("stdout", "None, [sys.argv[1]]")]
)
def test_a_redirected_stream_is_known_for_the_same_file(tmp_path, stream, arguments):
    (source := tmp_path / "in").write_text("precious")
    code = "import sys; from adventure_allennlp.files import safe_output\n"
    code += f"with safe_output({arguments}) as file: file.write('new')"
    with open(source, "a+") as file:
        streams = {stream: file, "stderr": subprocess.PIPE}
        done = subprocess.run([sys.executable, "-c", code, source], **streams)
    assert b"also an input" in done.stderr and source.read_text() == "precious"


def test_an_input_is_known_behind_a_folder_that_does_not_exist(tmp_path):
    (source := tmp_path / "in").write_text("precious")
    with (
        pytest.raises(InputError, match="also an input"),
        safe_output(tmp_path / "no/../in", [source]),
    ):
        pass
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"in": "precious"}


@pytest.mark.parametrize("name", ["o.xlsx", "o.parquet.gz", "o.jsonl.zip", "o.csv.bz2"])
def test_text_is_not_written_under_a_name_that_promises_another_format(tmp_path, name):
    with pytest.raises(InputError, match="cannot be written as"), safe_output(tmp_path / name):
        pass


def test_replacing_a_file_keeps_its_link_and_its_permissions(tmp_path):
    (tmp_path / "real").touch(mode=0o600)
    (tmp_path / "link").symlink_to("real")
    with safe_output(tmp_path / "link") as file:
        file.write("new")
    assert (tmp_path / "real").read_text() == "new"
    assert stat.S_IMODE((tmp_path / "real").stat().st_mode) == 0o600


def test_gzipped_output_depends_on_its_content_alone(tmp_path):
    for name in ("a.gz", "new/b.gz"):
        with safe_output(tmp_path / name) as file:
            file.write("café")
    assert (tmp_path / "a.gz").read_bytes() == (tmp_path / "new/b.gz").read_bytes()
    assert gzip.decompress((tmp_path / "a.gz").read_bytes()) == "café".encode()


def test_a_dash_is_standard_output(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with safe_output("-") as file:
        file.write("text")
    assert capsys.readouterr().out == "text"
    assert not list(tmp_path.iterdir())
