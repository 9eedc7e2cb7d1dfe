import json
import subprocess
import sys
from pathlib import Path

FUZZER = Path(__file__).parents[1] / "harness/fuzz_readers.py"


def test_a_damaged_file_gives_its_result_or_a_message_that_names_it():
    done = subprocess.run([sys.executable, FUZZER, "600"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    outcomes = json.loads(done.stdout)
    assert min(outcomes["read"], outcomes["refused"]) > 50
