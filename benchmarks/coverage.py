"""How many premises the default rules give a pair, and all three labels.

    python benchmarks/coverage.py data/mnli/dev.jsonl.gz data/contracts/dev.jsonl.gz

Each distinct premise counts once. A pair counts if its premise is the input itself, and its rule
does more than wrap the whole sentence, which would fit anything.
"""

import argparse
import gzip
import json
import random
from collections import Counter, defaultdict

from adventure_allennlp import Augmenter


def premises(path: str, most: int) -> list[str]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        distinct = sorted({json.loads(line)["sentence1"] for line in lines})
    return random.Random(0).sample(distinct, min(most, len(distinct)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="+", help="gzipped JSON lines, with `sentence1`")
    parser.add_argument("--premises", type=int, default=1500, help="at most this many of each")
    parser.add_argument("--rules", action="store_true", help="also print each rule's share")
    args = parser.parse_args()
    augmenter = Augmenter([rule for rule in Augmenter().rules if not rule.wraps])
    print("| File | Premises | A pair | All three labels | Entailment | Neutral | Contradiction |")
    print("| --- | ---: | ---: | ---: | ---: | ---: | ---: |")
    for path in args.files:
        texts = premises(path, args.premises)
        labels, rules = defaultdict(set), defaultdict(set)
        for pair in augmenter.stream(texts, balanced=False):
            if pair.premise == texts[pair.line - 1]:
                labels[pair.line].add(pair.label.value)
                rules[pair.rule].add(pair.line)
        each = Counter(label for found in labels.values() for label in found)
        counts = [len(labels), sum(len(found) == 3 for found in labels.values())]
        counts += [each[label] for label in ("entailment", "neutral", "contradiction")]
        shares = " | ".join(f"{count / len(texts):.0%}" for count in counts)
        print(f"| {path} | {len(texts):,} | {shares} |")
        if args.rules:
            print(
                ", ".join(
                    f"{r} {len(found) / len(texts):.1%}" for r, found in sorted(rules.items())
                )
            )


if __name__ == "__main__":
    main()
