"""The real catalogue's layout, with every address pointed at a local server."""

import gzip
import hashlib
import io
import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from adventure_allennlp import read_pairs
from adventure_allennlp.commands import main
from adventure_allennlp.files import read_lines
from adventure_allennlp.public_data.catalogue import DATASETS, files_of

PAIRS = "".join(
    json.dumps({"sentence1": f"P{n}", "sentence2": "H", "gold_label": label}) + "\n"
    for n, label in enumerate(["neutral"] * 200 + ["-"] * 10)
).encode()
PPDB = (
    b"[NN] ||| a ||| b |||  ||| 0-0 ||| Equivalence\n[NN] ||| a ||| c |||  ||| 0-0 ||| Exclusion\n"
)


class Handler(BaseHTTPRequestHandler):
    """Like some real servers, it refuses HEAD."""

    def do_GET(self):
        body = self.server.bodies.get(self.path)
        self.send_response(404 if body is None else 200)
        self.send_header("Content-Length", str(len(body or b"") + self.server.bytes_withheld))
        self.end_headers()
        self.wfile.write(body or b"")
        self.server.may_hang_up.wait()

    def log_message(self, *_):
        pass


def stand_in_for(download):
    if download["url"].endswith(".gz"):
        return gzip.compress(PPDB)
    if not download["url"].endswith(".zip"):
        return PAIRS
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for member in [*download["files"].values(), "../unwanted"]:
            archive.writestr(member, PAIRS)
    return content.getvalue()


@pytest.fixture(autouse=True)
def server(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.bodies, server.bytes_withheld = {}, 0
        server.may_hang_up = threading.Event()
        server.may_hang_up.set()

        def serve(download):
            path = "/" + download["url"].rpartition("/")[2]
            body = server.bodies[path] = stand_in_for(download)
            algorithm = download.get("checksum", "").partition(":")[0]
            checksum = algorithm and f"{algorithm}:{hashlib.new(algorithm, body).hexdigest()}"
            url = f"http://127.0.0.1:{server.server_port}{path}"
            return download | {"url": url, "checksum": checksum or None}

        for name, dataset in DATASETS.items():
            local = dataset | {"downloads": list(map(serve, dataset["downloads"]))}
            monkeypatch.setitem(DATASETS, name, local)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.may_hang_up.set()
        server.shutdown()


def files_here():
    return {path.as_posix() for path in Path().rglob("*") if path.is_file()}


def test_everything_arrives_with_its_licence_and_nothing_else(capsys):
    assert main(["fetch", *DATASETS]) == 0
    assert files_here() == {f"data/{file}" for d in DATASETS.values() for file in files_of(d)}
    assert gzip.decompress(Path("data/snli/dev.jsonl.gz").read_bytes()) == PAIRS
    assert Path("data/sick/SICK_trial.txt").read_bytes() == PAIRS
    [(_, line)] = read_lines("data/lexicons/ppdb-2.0-s-lexical-equivalence.gz")
    assert line.endswith("Equivalence")
    assert "Licence: CC BY-NC-SA 3.0 (non-commercial)" in capsys.readouterr().err


def test_samples_are_seeded_nested_and_labelled():
    assert main(["fetch", "snli"]) == main(["fetch", "snli", "--data-dir", "again"]) == 0
    one, ten, half, again = (
        [pair.premise for pair in read_pairs(f"{folder}/snli/train_{size}pct.jsonl.gz")]
        for folder, size in [("data", 1), ("data", 10), ("data", 50), ("again", 50)]
    )
    assert len(set(half)) == 100
    assert (one, ten, again) == (half[:2], half[:20], half)
    assert set(half) != {f"P{n}" for n in range(100)}


def test_files_that_are_there_are_kept_and_need_no_server(server):
    Path("data/snli").mkdir(parents=True)
    Path("data/snli/dev.jsonl.gz").write_text("mine")
    assert main(["fetch", "snli"]) == 0
    server.bodies.clear()
    Path("data/snli/train_1pct.jsonl.gz").unlink()
    assert main(["fetch", "snli"]) == 0
    assert Path("data/snli/dev.jsonl.gz").read_text() == "mine"
    assert Path("data/snli/train_1pct.jsonl.gz").exists()


@pytest.mark.parametrize(
    ("name", "path", "body", "message"),
    [
        ("snli", "/snli_1.0.zip", None, "404"),
        ("snli", "/snli_1.0.zip", b"changed", "SHA256 hash"),
        ("ppdb", "/ppdb-2.0-s-lexical.gz", None, "paraphrase.org"),
        ("ppdb", "/ppdb-2.0-s-lexical.gz", b"<html>", "cannot be read as an archive"),
        ("ppdb", "/ppdb-2.0-s-lexical.gz", gzip.compress(PPDB, mtime=0)[:-9], "ended before"),
    ],
)
def test_a_bad_download_leaves_nothing(server, capsys, name, path, body, message):
    server.bodies[path] = body
    assert main(["fetch", name]) == 1
    assert message in capsys.readouterr().err
    assert files_here() == set()


def test_a_dropped_connection_leaves_nothing(server, capsys):
    server.bytes_withheld = 10
    assert main(["fetch", "breaking-nli"]) == 1
    assert "could not be downloaded" in capsys.readouterr().err
    assert files_here() == set()


def test_a_server_that_stalls_is_given_up_on(server, capsys, monkeypatch):
    monkeypatch.setattr("adventure_allennlp.installation.fetching.TIMEOUT_SECONDS", 0.2)
    server.bytes_withheld = 10
    server.may_hang_up.clear()
    assert main(["fetch", "hans"]) == 1
    assert "timed out" in capsys.readouterr().err
    assert files_here() == set()


def test_a_file_got_another_way_is_taken_up(server):
    server.bodies.clear()
    Path("data/lexicons").mkdir(parents=True)
    Path("data/lexicons/ppdb-2.0-s-lexical.gz").write_bytes(gzip.compress(PPDB))
    assert main(["fetch", "ppdb"]) == 0
    assert "data/lexicons/ppdb-2.0-s-lexical-equivalence.gz" in files_here()
