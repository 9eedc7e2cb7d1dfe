"""How fast a Hugging Face model is scored here, beside transformers and sentence-transformers.

    pip install --no-deps --target runs/peers 'sentence-transformers<6'
    python benchmarks/score.py speed data/mnli/test.jsonl.gz --peers runs/peers
    python benchmarks/score.py memory data/mnli/test.jsonl.gz

`speed` leaves out loading and the one-off export. The scorers take turns, a part of the pairs at a
time, so that a machine's changing load falls on all alike. Set OMP_NUM_THREADS for all of them.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

from more_itertools import divide

from adventure_allennlp import Pair, read_pairs, write_pairs
from adventure_allennlp.classifiers import load_classifier

Scorer = Callable[[list[Pair]], list[str]]
BASELINE = "`transformers.pipeline`"


def scorers(model: str, peers: str | None) -> dict[str, Scorer]:
    from transformers import pipeline

    stock = pipeline("text-classification", model=model, device="cpu")

    def piped(pairs: list[Pair]) -> list[str]:
        inputs = [{"text": pair.premise, "text_pair": pair.hypothesis} for pair in pairs]
        return [answer["label"].lower() for answer in stock(inputs)]

    found = {BASELINE: piped}
    if peers:
        sys.path.append(peers)
        from sentence_transformers import CrossEncoder

        encoder, names = CrossEncoder(model, device="cpu"), stock.model.config.id2label
        found["`CrossEncoder.predict`"] = lambda pairs: [
            names[row.argmax()].lower()
            for row in encoder.predict([(pair.premise, pair.hypothesis) for pair in pairs])
        ]
    for backend in ("torch", "onnx"):
        ours = load_classifier(model, backend=backend)
        found[f"`--backend {backend}`"] = lambda pairs, ours=ours: [
            ours.labels[row.argmax()] for row in ours.probabilities(pairs)
        ]
    return found


def speed(args: argparse.Namespace) -> None:
    pairs = list(islice(read_pairs(args.file), args.pairs))
    seconds: Counter[str] = Counter()
    labels = defaultdict(list)
    contenders = scorers(args.model, args.peers)
    for score in contenders.values():
        score(pairs[:4])  # The first call pays for setting up.
    for part in map(list, divide(args.turns, pairs)):
        for name, score in contenders.items():
            start = time.process_time()
            labels[name] += score(part)
            seconds[name] += time.process_time() - start
    print("| Scorer | Pairs a CPU-second | Ratio | Same label |\n| --- | ---: | ---: | ---: |")
    for name, spent in seconds.items():
        same = sum(a == b for a, b in zip(labels[name], labels[BASELINE], strict=True))
        ratio = seconds[BASELINE] / spent
        print(f"| {name} | {len(pairs) / spent:.1f} | {ratio:.2f} | {same:,} of {len(pairs):,} |")


def memory(args: argparse.Namespace) -> None:
    print("| Pairs | Peak memory of `adventure predict`, MB |\n| ---: | ---: |")
    with tempfile.TemporaryDirectory() as folder:
        for size in (args.pairs, 10 * args.pairs):
            file = Path(folder, "pairs.jsonl")
            write_pairs(islice(cycle(read_pairs(args.file)), size), file)
            command = [sys.executable, "-m", "adventure_allennlp", "predict", args.model, file]
            process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
            if status:
                sys.exit("adventure predict failed.")
            print(f"| {size:,} | {usage.ru_maxrss / 1024:.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=("speed", "memory"))
    parser.add_argument("file")
    parser.add_argument("--model", default="cross-encoder/nli-deberta-v3-xsmall")
    parser.add_argument("--pairs", type=int, default=1000)
    parser.add_argument("--turns", type=int, default=2)
    parser.add_argument("--peers", help="a folder that holds sentence-transformers")
    args = parser.parse_args()
    {"speed": speed, "memory": memory}[args.measure](args)


if __name__ == "__main__":
    main()
