"""How often `adventure attack` breaks a model, what its policy adds, and whether its labels hold.

    python benchmarks/attack.py floors data/mnli/test.jsonl.gz --pairs 500 -o runs/attack/xsmall
    python benchmarks/attack.py policy data/mnli/test.jsonl.gz --pairs 150
    python benchmarks/attack.py transfer runs/attack/xsmall/failures.jsonl --model OTHER
    python benchmarks/attack.py blind A.jsonl B.jsonl --size 100 -o runs/attack/both
    python benchmarks/attack.py read runs/attack/xsmall

A smaller --pairs takes the first of the same shuffled pairs. Runs share scores through --cache,
which also keeps the CPU time that each score took, so a cached run reports the same times. Loading
is left out of them. Set OMP_NUM_THREADS=1.

`floors` and `blind` write `blind.jsonl`, without labels, and `key.jsonl`. A reader who has seen
neither the key nor the rules writes `read.jsonl`, with `id`, `label` and `natural` (true or false)
on each line. `read` then scores it.
"""

import argparse
import json
import random
import sqlite3
import statistics
import time
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from unittest.mock import patch

import numpy as np
from more_itertools import map_reduce

from adventure_allennlp import Augmenter, Label, Pair, read_pairs, write_pairs
from adventure_allennlp.attack.answers import Examiner
from adventure_allennlp.attack.policy import Policy
from adventure_allennlp.attack.result import AttackResult
from adventure_allennlp.attack.search import Search
from adventure_allennlp.attack.settings import Settings
from adventure_allennlp.attack.target import MAX_EDITS
from adventure_allennlp.classifiers import Classifier, load_classifier
from adventure_allennlp.pairs.two_class import settled
from adventure_allennlp.pairs.writing import write_records


class Cached:
    """A classifier that remembers. `seconds` is what its answers cost when they were first given,
    and `spent` is what it has used in this run.
    """

    revision = None
    windowed = 0

    def __init__(self, args: argparse.Namespace) -> None:
        self.seconds = self.spent = 0.0
        self._args = args
        self._name = f"{args.model} {args.backend}"
        Path(args.cache).parent.mkdir(parents=True, exist_ok=True)
        self._store = sqlite3.connect(args.cache, timeout=60)
        self._store.execute("CREATE TABLE IF NOT EXISTS scores (pair PRIMARY KEY, probs, seconds)")

    @cached_property
    def _model(self) -> Classifier:
        model = load_classifier(self._args.model, backend=self._args.backend)
        model.probabilities([Pair("It rains.", "It is wet.")])  # The first call pays for set-up.
        return model

    def probabilities(self, pairs: Sequence[Pair]) -> np.ndarray:
        began = time.process_time()
        keys = [json.dumps([self._name, pair.premise, pair.hypothesis]) for pair in pairs]
        if new := {k: pair for k, pair in zip(keys, pairs, strict=True) if not self._get(k)}:
            model = self._model
            start = time.process_time()
            rows = model.probabilities(list(new.values())).tolist()
            each = (time.process_time() - start) / len(new)
            probs = (json.dumps(dict(zip(model.labels, row, strict=True))) for row in rows)
            with self._store:
                self._store.executemany(
                    "REPLACE INTO scores VALUES (?, ?, ?)",
                    [(key, text, each) for key, text in zip(new, probs, strict=True)],
                )
        found = [self._get(key) for key in keys]
        answers = [json.loads(probs) for probs, _ in found]
        self.labels = [Label(label) for label in answers[0]]
        self.seconds += sum(seconds for _, seconds in found)
        self.spent += time.process_time() - began
        return np.array([list(answer.values()) for answer in answers])

    def _get(self, key: str) -> tuple[str, float]:
        query = "SELECT probs, seconds FROM scores WHERE pair = ?"
        return self._store.execute(query, [key]).fetchone()


def inputs(args: argparse.Namespace) -> list[Pair]:
    pairs = list(read_pairs(args.file))
    random.Random(0).shuffle(pairs)
    return pairs[: args.pairs]


def searched(args: argparse.Namespace, model: Cached, rules, draw="uniform", seed=13) -> Search:
    policy = "learned" if draw in ("learned", "untrained") else "uniform"
    settings = Settings(budget=args.budget, policy=policy, seed=seed)
    search = Search(model, settled(inputs(args)), rules, settings)
    if draw == "untrained":
        search.policy = Policy(learning_rate=0)
    with patch("adventure_allennlp.attack.target.MAX_EDITS", 1 if "single" in draw else MAX_EDITS):
        search.run()
    return search


def floors(args: argparse.Namespace) -> None:
    model, augmenter = Cached(args), Augmenter()
    augmenter([pair.premise for pair in inputs(args)[-5:]])  # Loads spaCy and WordNet.
    start = time.process_time()
    search = searched(args, model, augmenter.rules)
    ours = time.process_time() - start - model.spent
    result = AttackResult(search, args.model, Path(args.file).name)
    folder = Path(args.output)
    result.write(folder / "failures.jsonl")
    result.to_html(folder / "attack.html")
    write_pairs(inputs(args), folder / "inputs.jsonl")
    write_blind({"ours": result.failures}, args.size, folder)

    summary, best = result.summary, result.weaknesses[0].name
    left_out = {rule.name for rule in augmenter.rules if rule.family == best}
    others = sum(
        any(
            left_out.isdisjoint(move.rule for move in failure.moves)
            for failure in target.failures.values()
        )
        for target in search.targets
    )
    lengths = Counter(len(f.moves) for target in search.targets for f in target.failures.values())
    minutes = (ours + model.seconds) / 60
    rows = {
        "Inputs that the model gets right": f"{result.attacked} of {summary['n']}",
        "Broken": f"{summary['success_rate']:.1%}",
        f"Broken, with templates but without `{best}`": f"{others / result.attacked:.1%}",
    }
    if args.rerun:
        rest = [rule for rule in augmenter.rules if rule.name not in left_out]
        again = AttackResult(searched(args, Cached(args), rest), "", "").summary["success_rate"]
        rows[f"Broken by a second attack, without `{best}`"] = f"{again:.1%}"
    rows |= {
        "Rules with five or more failures": sum(
            r["broken"] >= 5 for r in summary["rules"].values()
        ),
        "Failures of one, two and three edits": ", ".join(str(lengths[n]) for n in (1, 2, 3)),
        "Queries": f"{summary['queries']:,}",
        "CPU-minutes": f"{minutes:.1f}",
        "The model's share of them": f"{model.seconds / 60 / minutes:.1%}",
        "Failures a CPU-minute": f"{len(result.failures) / minutes:.1f}",
        "Inputs broken a CPU-minute": f"{summary['broken'] / minutes:.1f}",
    }
    print(result, "\n\n| Measure | Result |\n| --- | ---: |")
    print("\n".join(f"| {name} | {value} |" for name, value in rows.items()))


def policy(args: argparse.Namespace) -> None:
    """All keep the search's own economy: a rule that has broken an input is not tried again."""
    model, rules = Cached(args), Augmenter().rules
    print("| Draw | (Input, rule) failures, by seed | Ratio | Inputs broken | Queries |")
    print("| --- | --- | ---: | ---: | ---: |")
    first = None
    for name in args.draws.split(","):
        runs = [searched(args, model, rules, name, seed) for seed in range(13, 13 + args.seeds)]
        found = [sum(len(target.failures) for target in run.targets) for run in runs]
        broken = statistics.mean(sum(bool(t.failures) for t in run.targets) for run in runs)
        queries = statistics.mean(run.examiner.queries for run in runs)
        first = first or sum(found)
        cells = ", ".join(map(str, found)), f"{sum(found) / first:.2f}", f"{broken:.1f}"
        print(f"| {name} | {' | '.join(cells)} | {queries:,.0f} |", flush=True)


def transfer(args: argparse.Namespace) -> None:
    pairs = inputs(args)
    answers = Examiner(Cached(args)).ask(pairs)
    wrong = {pair: answer.is_wrong for pair, answer in zip(pairs, answers, strict=True)}
    groups = map_reduce(pairs, lambda pair: pair.extras.get("family", "other"), wrong.get)
    print(f"| Family | Failures | {args.model} fails too |\n| --- | ---: | ---: |")
    for name, fails in [*sorted(groups.items()), ("all", list(wrong.values()))]:
        print(f"| {name} | {len(fails)} | {statistics.mean(fails):.1%} |")


def write_blind(sources: dict[str, list[Pair]], size: int, folder: Path) -> None:
    rng = random.Random(0)
    drawn = [
        (name, pair)
        for name, pairs in sources.items()
        for pair in rng.sample(pairs, min(size, len(pairs)))
    ]
    rng.shuffle(drawn)
    texts = [{"premise": pair.premise, "hypothesis": pair.hypothesis} for _, pair in drawn]
    key = [
        {"source": name, "right": sorted(p.right_labels), "rule": p.rule, "order": p.order}
        for name, p in drawn
    ]
    for records, name in ((texts, "blind.jsonl"), (key, "key.jsonl")):
        write_records([{"id": i} | record for i, record in enumerate(records, 1)], folder / name)


def blind(args: argparse.Namespace) -> None:
    write_blind({path: list(read_pairs(path)) for path in args.files}, args.size, Path(args.output))


def read(args: argparse.Namespace) -> None:
    key, reading = (
        {
            row["id"]: row
            for row in map(json.loads, Path(args.folder, name).read_text().splitlines())
        }
        for name in ("key.jsonl", "read.jsonl")
    )
    print("| Failures | Read | Right label | Natural |\n| --- | ---: | ---: | ---: |")
    for field in ("source", "order", "rule"):
        for value, ids in map_reduce(key, lambda i, field=field: key[i][field]).items():
            right = statistics.mean(reading[i]["label"] in key[i]["right"] for i in ids)
            natural = statistics.mean(reading[i]["natural"] for i in ids)
            print(f"| {field} {value} | {len(ids)} | {right:.1%} | {natural:.1%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    subparsers = parser.add_subparsers(required=True)
    commands = {
        run: subparsers.add_parser(run.__name__) for run in (floors, policy, transfer, blind, read)
    }
    for run, command in commands.items():
        command.set_defaults(run=run)
    for run, pairs in ((floors, 500), (policy, 150), (transfer, 200)):
        commands[run].add_argument("file")
        commands[run].add_argument("--pairs", type=int, default=pairs)
        commands[run].add_argument("--model", default="cross-encoder/nli-deberta-v3-xsmall")
        commands[run].add_argument("--backend", default="onnx")
        commands[run].add_argument("--cache", default="runs/attack/scores.sqlite")
    for run in (floors, policy):
        commands[run].add_argument("--budget", type=int, default=50)
    for run in (floors, blind):
        commands[run].add_argument("-o", "--output", required=True, metavar="FOLDER")
        commands[run].add_argument("--size", type=int, default=200, help="to read, of each file")
    commands[floors].add_argument(
        "--rerun", action="store_true", help="attack again without the most productive family"
    )
    commands[policy].add_argument("--seeds", type=int, default=3)
    commands[policy].add_argument("--draws", default="uniform,uniform-single-edits,learned")
    commands[blind].add_argument("files", nargs="+")
    commands[read].add_argument("folder")
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
