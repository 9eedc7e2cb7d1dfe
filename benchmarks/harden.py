"""What `adventure harden` gains and loses, row by row, on fixed samples.

    python benchmarks/harden.py -o runs/harden
    python benchmarks/harden.py default --pairs 4000 --sample 500 --attack 100 -o runs/small

Repeat a command to go on where it stopped: models and scores are kept in the output folder, and a
killed run is recovered. A smaller sample takes the first of the same shuffled pairs. Ablations get
a quarter of --pairs, and `learned` is the default at that size.

The most productive family is the one that breaks the source model on most inputs. "Without" it is
a second attack, with the other rules. `family_left_out` trains without that family, and is attacked
with it alone. Only `default` pays for the report's own attack. Memory is the largest single
process's, and costs leave out work before a recovery.
"""

import argparse
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from adventure_allennlp import Augmenter, Pair, api, read_pairs, write_pairs
from adventure_allennlp.commands import GATE_FAILED
from adventure_allennlp.display import text_table
from adventure_allennlp.harden.folder import read_json, write_json
from adventure_allennlp.harden.settings import DEFAULT_PAIRS
from adventure_allennlp.report.answers import answer

XSMALL = "cross-encoder/nli-deberta-v3-xsmall"
TRAIN = ("mnli/train_10k.jsonl.gz", "snli/train_1pct.jsonl.gz")
SETS = {
    "mnli": "mnli/test.jsonl.gz",
    "snli": "snli/test.jsonl.gz",
    "breaking_nli": "challenge/breaking_nli.jsonl.gz",
    "negation_snli": "challenge/negation_snli.txt",
    "nmonli": "challenge/nmonli_test.jsonl",
    "nmonli_train": "challenge/nmonli_train.jsonl",
}
CONTRACT_RULES = ("amount", "date", "modal", "swap_parties")


class Row(NamedTuple):
    model: str = XSMALL
    # Of --pairs. None leaves the size to the command.
    share: float | None = 1
    seed: int = 13
    draw: str = "learned"


ROWS = {
    "default": Row(),
    "second_seed": Row(seed=14),
    "learned": Row(share=0.25),
    "even": Row(share=0.25, draw="even"),
    "mistakes": Row(share=0.25, draw="mistakes"),
    "originals_only": Row(share=0.25, draw="none"),
    "family_left_out": Row(share=0.25),
    "contracts": Row(share=0.1),
    "contracts_plain": Row(share=0.1, draw="none"),
    "minilm": Row(model="cross-encoder/nli-MiniLM2-L6-H768"),
    "sixty_pairs": Row(share=None),
}


class Benchmark:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args
        self.family_of = {rule.name: rule.family for rule in Augmenter().rules}
        self.path = args.output / "results.json"
        self.results = read_json(self.path) if self.path.exists() else {}

    def measure(self, name: str) -> list[list[str]]:
        """The lines of the table for one row: a measure, before, and after."""
        row, folder = ROWS[name], self.args.output / name
        cost = self.once(f"{name} with --pairs {self.args.pairs}", lambda: self.train(name))
        lines = [[measure, "", str(value)] for measure, value in cost.items()]
        if cost["exit status"] == GATE_FAILED:
            return lines
        models = row.model, str(folder)
        for set_name in self.args.sets:
            pairs = self.sample(set_name, self.size(set_name))
            figures = [f"{100 * self.accuracy(model, set_name, pairs):.1f}" for model in models]
            lines.append([f"{set_name} ({len(pairs)})", *figures])
        if name.startswith("contracts"):
            pairs = self.contracts()[1]
            figures = [f"{100 * self.accuracy(model, 'contracts', pairs):.1f}" for model in models]
            lines.append([f"other contracts ({len(pairs)})", *figures])
        for title, (pairs, rules) in self.attacks(name).items():
            found = [self.attack(model, title, pairs, rules) for model in models]
            lines.append(
                [f"broken: {title}", *(f"{f['broken']} of {f['attacked']}" for f in found)]
            )
        return lines

    def train(self, name: str) -> dict[str, Any]:
        row, output = ROWS[name], self.args.output
        files = [self.args.data / file for file in TRAIN]
        if name.startswith("contracts") or name == "sixty_pairs":
            own = list(read_pairs(files[0]))[:60] if name == "sixty_pairs" else self.contracts()[0]
            files = [output / f"{name}.jsonl"]
            write_pairs(own, files[0])
        command = [sys.executable, "-m", "adventure_allennlp", "harden", row.model, "--recover"]
        command += ["--train", *map(str, files), "-o", str(output / name), f"--seed={row.seed}"]
        if row.share:
            command.append(f"--pairs={round(row.share * self.args.pairs)}")
        if name != "default":
            command.append("--attack=0")
        command.append(f"--draw={row.draw}")
        if name == "family_left_out":
            command.append(f"--rules={','.join(self.by_family(row.model)[2])}")
        start = time.monotonic()
        _, ended, usage = os.wait4(subprocess.Popen(command).pid, 0)
        if (status := os.waitstatus_to_exitcode(ended)) not in (0, GATE_FAILED):
            raise SystemExit(f"{name} failed.")
        return {
            "exit status": status,
            "minutes": round((time.monotonic() - start) / 60, 1),
            "CPU-minutes": round((usage.ru_utime + usage.ru_stime) / 60, 1),
            "memory (MB)": round(usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)),
        }

    def attacks(self, name: str) -> dict[str, tuple[list[Pair], list[str]]]:
        if not self.args.attack:
            return {}
        if name.startswith("contracts"):
            return {"contracts": (self.contracts()[1][: self.args.attack], [*CONTRACT_RULES])}
        pairs = self.sample("mnli", self.args.attack)
        family, within, others = self.by_family(ROWS[name].model)
        if name == "family_left_out":
            return {f"mnli, {family} alone": (pairs, within)}
        return {"mnli": (pairs, [*self.family_of]), f"mnli without {family}": (pairs, others)}

    def by_family(self, model: str) -> tuple[str, list[str], list[str]]:
        """The most productive family, its rules, and the other rules."""
        pairs = self.sample("mnli", self.args.attack or 100)
        broken = self.attack(model, "mnli", pairs, [*self.family_of])["families"]
        family = max(broken, key=broken.get)
        within = [rule for rule in self.family_of if self.family_of[rule] == family]
        return family, within, [rule for rule in self.family_of if rule not in within]

    def attack(self, model: str, title: str, pairs: list[Pair], rules: list[str]) -> dict[str, Any]:
        def run() -> dict[str, Any]:
            found = api.attack(model, pairs, rules=rules, progress=True)
            families = {each.name: each.broken for each in found.weaknesses}
            return found.summary | {"attacked": found.attacked, "families": families}

        return self.once(f"{model} attacked on {title} ({len(pairs)})", run)

    def accuracy(self, model: str, name: str, pairs: list[Pair]) -> float:
        def run() -> float:
            return answer(api.load_classifier(model), pairs, name).accuracy

        return self.once(f"{model} on {name} ({len(pairs)})", run)

    def size(self, name: str) -> int:
        return (name == "mnli" and self.args.mnli_sample) or self.args.sample

    def sample(self, name: str, size: int) -> list[Pair]:
        return shuffled(self.args.data / SETS[name])[:size]

    def contracts(self) -> tuple[list[Pair], list[Pair]]:
        """Two halves with no premise in common."""
        pairs = shuffled(self.args.data / "contracts/dev.jsonl.gz")
        first = set(list(dict.fromkeys(pair.premise for pair in pairs))[::2])
        return [p for p in pairs if p.premise in first], [
            p for p in pairs if p.premise not in first
        ]

    def once(self, key: str, run: Callable[[], Any]) -> Any:
        if key not in self.results:
            self.results[key] = run()
            write_json(self.results, self.path)
        return self.results[key]


@cache
def shuffled(path: Path) -> list[Pair]:
    pairs = list(read_pairs(path))
    return random.Random(0).sample(pairs, len(pairs))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"of {', '.join(ROWS)} (all)")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--pairs", type=int, default=DEFAULT_PAIRS)
    parser.add_argument("--sets", nargs="*", choices=SETS, default=list(SETS))
    parser.add_argument("--sample", type=int, default=2000, help="the most pairs of each set")
    parser.add_argument("--mnli-sample", type=int, help="another size for MultiNLI")
    parser.add_argument("--attack", type=int, default=500, help="the inputs of each attack")
    args = parser.parse_args()
    if unknown := set(args.rows) - set(ROWS):
        parser.error(f"no such row: {', '.join(unknown)}")
    benchmark = Benchmark(args)
    for name in args.rows or ROWS:
        print(text_table([[name, "before", "after"], *benchmark.measure(name)]), "\n", flush=True)


if __name__ == "__main__":
    main()
