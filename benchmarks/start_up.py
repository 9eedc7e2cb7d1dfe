"""What one sentence costs in a fresh process, beside the least that any user of spaCy pays.

    python benchmarks/start_up.py

Use the Python of a light install: where torch is installed, spaCy alone imports that too.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median

from adventure_allennlp.display import text_table

PREMISE = "The Buyer must pay the Seller $12,500 for two red cars by 3 March 2025."
HYPOTHESIS = "The Buyer must pay the Seller more than $10,000 for two red cars by 3 March 2025."
SPACY = "import spacy, sys; spacy.load('en_core_web_sm')(sys.argv[1])"


def cost(arguments: list[str]) -> tuple[float, float]:
    """CPU-seconds and peak megabytes."""
    with tempfile.TemporaryFile() as output:
        process = subprocess.Popen([sys.executable, *arguments], stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            output.seek(0)
            sys.exit(output.read().decode())
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * bytes_per_unit / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5)
    repeats = parser.parse_args().repeats
    with tempfile.TemporaryDirectory() as folder:
        sentence, pair = Path(folder, "sentence.txt"), Path(folder, "pair.jsonl")
        sentence.write_text(PREMISE)
        pair.write_text(json.dumps({"premise": PREMISE, "hypothesis": HYPOTHESIS}))
        steps = {
            "spaCy alone": ["-c", SPACY, PREMISE],
            "augment": ["-m", "adventure_allennlp", "augment", str(sentence), "--sentences"],
            "explain": ["-m", "adventure_allennlp", "explain", str(pair)],
        }
        # In turns, so that a busy spell slows all of them.
        rounds = [{name: cost(step) for name, step in steps.items()} for _ in range(repeats)]
    rows = [["", "CPU-seconds", "ratio", "peak MB"]]
    for name in steps:
        seconds = median(each[name][0] for each in rounds)
        ratio = median(each[name][0] / each["spaCy alone"][0] for each in rounds)
        memory = max(each[name][1] for each in rounds)
        rows.append([name, f"{seconds:.1f}", f"{ratio:.2f}", f"{memory:.0f}"])
    print(text_table(rows))


if __name__ == "__main__":
    main()
