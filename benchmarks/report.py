"""How much longer `adventure report` takes than predicting the same pairs.

    python benchmarks/report.py ARCHIVE

Uses the known sets under data/. Each step is a fresh process, so all of them pay for start-up.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
from statistics import median

# The least that any scorer must do: each distinct pair is predicted once, and nothing is written.
PREDICT = """
import sys
from adventure_allennlp import Pair, load_predictor
from adventure_allennlp.report.sets import read_known_sets
pairs = {Pair(p.premise, p.hypothesis): None for each in read_known_sets() for p in each.pairs}
load_predictor(sys.argv[1]).probabilities(list(pairs))
"""


def cpu_seconds(command: list[str]) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    process = subprocess.run(command, capture_output=True, text=True)
    if process.returncode:
        sys.exit(process.stderr)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive")
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        report = [sys.executable, "-m", "adventure_allennlp", "report", args.archive]
        report += ["-o", f"{folder}/report.html", "--json", f"{folder}/report.json"]
        steps = {
            "predicting alone": [sys.executable, "-c", PREDICT, args.archive],
            "report, `--probe 0`": [*report, "--probe", "0"],
            "report": report,
        }
        rounds = [[cpu_seconds(step) for step in steps.values()] for _ in range(args.repeats)]
    times = [median(column) for column in zip(*rounds, strict=True)]
    print("| Step | CPU-seconds | Ratio |\n| --- | ---: | ---: |")
    for name, seconds in zip(steps, times, strict=True):
        print(f"| {name} | {seconds:.1f} | {seconds / times[0]:.2f} |")


if __name__ == "__main__":
    main()
