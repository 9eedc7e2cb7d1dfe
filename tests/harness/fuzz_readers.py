"""Damage good files at random, and check that each reader gives its result or an `InputError`.

    python tests/harness/fuzz_readers.py [CASES [SEED]]

A case has a cap on CPU time, and the process one on memory. A failing file is kept, and named.
"""

import gzip
import io
import json
import logging
import random
import resource
import signal
import sys
import tempfile
import traceback
import zipfile
from collections import Counter
from pathlib import Path

from adventure_allennlp.errors import InputError
from adventure_allennlp.knowledge.vectors import read_vectors
from adventure_allennlp.pairs import Label, Pair, Step, read_pairs, write_pairs
from adventure_allennlp.pairs.tables import read_table
from adventure_allennlp.report.baseline import read_baseline

CPU_SECONDS, MEMORY = 10, 2 << 30
STEPS = (Step("dog", "animal", "forward", ("no",), "reverse", "A dog is an animal."),)
PAIRS = [
    Pair('A "café",\nopen.', "=It is.", Label.ENTAILMENT, 1, "a", "c", "r", 1, ("a", "b"), STEPS),
    Pair("A dog runs.", "It is late.", Label.NEUTRAL, extras={"tags": [1.5, {"a": None}]}),
]
TOKENS = [
    *(bytes([mark]) for mark in b"\"',;\t\n\r[]{}:\\ -0\0\xff"),
    *(
        b'""',
        b"\xef\xbb\xbf",
        b"\\ud83d",
        b"\\udc00",
        b"\\u0000",
        b"NaN",
        b"null",
        b"true",
        b"1e999",
    ),
    *(b"-1", b'"data":[', b"premise", b"label", b'"steps":', b'"edit":', b'"line":', b"\xc2\xb2"),
]


class OutOfTime(BaseException):
    """Not an `Exception`, which a reader might take for damage."""


def read_and_write(path):
    pairs = list(read_pairs(path, labelled=False))
    assert all(pair.premise.strip() and pair.hypothesis.strip() for pair in pairs)
    for name in ("again.jsonl", "again.csv"):
        write_pairs(pairs, path.with_name(name))
        assert len(list(read_pairs(path.with_name(name), labelled=False))) == len(pairs)


def samples(folder):
    """A good file of each kind, with its reader."""
    files = {}
    for suffix in (".jsonl", ".csv", ".tsv", ".xlsx", ".parquet"):
        write_pairs(PAIRS, path := folder / f"pairs{suffix}")
        files[path.name] = path.read_bytes()
    records = list(map(json.loads, files["pairs.jsonl"].splitlines()))
    files["array.json"] = json.dumps(records).encode()
    files["wrapped.json"] = json.dumps({"data": records, "n": 2}, indent=1).encode()
    files["bare.txt"] = b'"P\tH\tneutral\nP\t"H"\tentails\n'
    files["r.tsv"] = b"Title\npremise\thypothesis\tlabel\n1\tP\tH\tneutral\n2\tP\tH\t-1\n"
    scores = Path(__file__).parents[2].joinpath("fixtures/baselines/9b59b5c.json").read_bytes()
    return [
        *((name, content, read_and_write) for name, content in files.items()),
        ("terms.csv", b"source,target\na,b\n", lambda path: list(read_table(path, ["source"]))),
        ("vectors.txt", b"2 2\ndog 1 2\n. . 3 4e-1\n", lambda path: read_vectors(str(path))),
        (
            "old.json",
            scores,
            lambda p: read_baseline(p, ["m"], ["demo"]),
        ),
    ]


def damaged(content, rng):
    data = bytearray(content)
    for _ in range(rng.choice([1, 1, 2, 5])):
        start = rng.randint(0, len(data))
        end = start + rng.choice([0, 0, 1, 1, 8, 80])
        piece = rng.choice([b"", rng.randbytes(1), data[start:end] * 2, *rng.sample(TOKENS, 4)])
        data[start:end] = (piece * rng.choices([1, 2, 900, 100_000], [90, 5, 4, 1])[0])[:2_000_000]
    return bytes(data)


def damaged_inside(workbook, rng):
    """Damage to the zip itself would seldom get past its checksums."""
    with (
        zipfile.ZipFile(io.BytesIO(workbook)) as old,
        zipfile.ZipFile(out := io.BytesIO(), "w") as new,
    ):
        for name in old.namelist():
            new.writestr(name, damaged(old.read(name), rng) if "sheet1" in name else old.read(name))
    return out.getvalue()


def main(cases=20_000, seed=0):
    def out_of_time(*_):
        raise OutOfTime

    logging.disable(logging.WARNING)
    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    signal.signal(signal.SIGPROF, out_of_time)
    outcomes = Counter()
    with tempfile.TemporaryDirectory() as folder:
        good = samples(Path(folder))
        for case in range(cases):
            rng = random.Random(f"{seed} {case}")
            name, content, read = good[case % len(good)]
            content = (damaged_inside if name.endswith("xlsx") else damaged)(content, rng)
            if rng.random() < 0.1:
                content = gzip.compress(content, mtime=0)
                content = damaged(content, rng) if rng.random() < 0.5 else content
            (path := Path(folder, name)).write_bytes(content)
            signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
            try:
                try:
                    read(path)
                    outcomes["read"] += 1
                except InputError as error:
                    if str(path) not in str(error) or isinstance(error.__context__, MemoryError):
                        raise
                    outcomes["refused"] += 1
            except (Exception, OutOfTime):
                kept = Path(tempfile.mkdtemp(prefix="fuzz-"), name)
                kept.write_bytes(content)
                print(f"Case {case}, kept as {kept}:\n{traceback.format_exc(limit=-2)[-700:]}")
                outcomes["failed"] += 1
            signal.setitimer(signal.ITIMER_PROF, 0)
    print(json.dumps(outcomes))
    return bool(outcomes["failed"])


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
