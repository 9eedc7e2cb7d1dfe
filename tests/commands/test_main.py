import json
import os
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from adventure_allennlp.commands import main

ROOT = Path(__file__).parents[2]
# A command that writes pairs for ever, once it has said that it started.
ENDLESS = """
import itertools, sys
from adventure_allennlp import Pair, write_pairs
from adventure_allennlp.commands import init, main

def pairs():
    print(file=sys.stderr, flush=True)
    yield from itertools.repeat(Pair("caf\\xe9", "H"))

init.run = lambda _: write_pairs(pairs(), *sys.argv[1:])
sys.exit(main(["init", "unused"]))
"""


def start_endless(*output, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    process = subprocess.Popen([sys.executable, "-c", ENDLESS, *output], **pipes, **options)
    process.stderr.readline()
    return process


def python(code):
    return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)


def test_output_is_utf8_in_any_locale_and_a_closed_pipe_ends_quietly():
    with start_endless(env=os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0"}) as process:
        assert json.loads(process.stdout.readline())["sentence1"] == "café"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interruption_ends_quietly_and_leaves_no_file(tmp_path, number):
    # A shell ignores Ctrl-C in a background job, and the child would inherit that.
    restore = {"preexec_fn": lambda: signal.signal(number, signal.SIG_DFL)}
    with start_endless(tmp_path / "out.jsonl", **restore) as process:
        process.send_signal(number)
        assert (process.stderr.read(), process.wait()) == (b"", 128 + number)
    assert list(tmp_path.iterdir()) == []


def test_nohup_still_keeps_a_command_going():
    with start_endless(preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN)) as process:
        process.send_signal(signal.SIGHUP)
        assert len(process.stdout.read(1_000_000)) == 1_000_000
        process.kill()


def test_a_write_that_finds_no_room_names_the_file(tmp_path):
    limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10**6, 10**6))}
    with start_endless(tmp_path / "out.jsonl", **limit) as process:
        assert process.stderr.read().decode() == (
            f"adventure: error: {tmp_path / 'out.jsonl'}: cannot be written: File too large. "
            "Make room, and try again.\n"
        )
    assert list(tmp_path.iterdir()) == []


def test_help_imports_nothing_slow():
    result = python(
        "import atexit, sys\n"
        "atexit.register(lambda: print({'allennlp', 'torch', 'spacy'} & set(sys.modules)))\n"
        "from adventure_allennlp.commands import main\n"
        "main(['--help'])"
    )
    assert "retrofit" in result.stdout
    assert result.stdout.endswith("set()\n")


def test_before_setup_a_command_says_to_run_it():
    result = python(
        "import sys\n"
        "class Absent:\n"
        "    def find_spec(name, *_):\n"
        "        if name == 'allennlp':\n"
        "            raise ModuleNotFoundError(name=name)\n"
        "sys.meta_path.insert(0, Absent)\n"
        "from adventure_allennlp.commands import main\n"
        "sys.exit(main(['train', 'config', '-s', 'run']))"
    )
    assert result.returncode == 1
    assert result.stderr == "adventure: error: AllenNLP is not installed. Run `adventure setup`.\n"


def test_init_writes_every_config_and_the_corpus_and_keeps_changes(tmp_path, capsys):
    assert main(["init", str(tmp_path)]) == 0
    corpus = [*ROOT.glob("fixtures/demo/**/*.jsonl"), *ROOT.glob("fixtures/demo/**/*.md")]
    for source in [*ROOT.glob("training_configs/**/*sonnet"), *corpus]:
        assert (tmp_path / source.relative_to(ROOT)).read_bytes() == source.read_bytes()
    assert not list(tmp_path.rglob("*.py*"))

    (tmp_path / "fixtures/demo/train.jsonl").write_text("mine")
    assert main(["init", str(tmp_path)]) == 0
    assert (tmp_path / "fixtures/demo/train.jsonl").read_text() == "mine"
    assert "train.jsonl, which differs" in capsys.readouterr().err
