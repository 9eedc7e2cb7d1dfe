"""How good sound mode's pairs are: their reach, a blind reading, and what a hypothesis gives away.

    python benchmarks/labels.py coverage data/mnli/dev.jsonl.gz
    python benchmarks/labels.py draw data/mnli/dev.jsonl.gz -o blind.jsonl --key key.jsonl
    python benchmarks/labels.py score answers.jsonl --key key.jsonl
    python benchmarks/labels.py leak data/mnli/dev.jsonl.gz

The reader of `draw`'s pairs writes one JSON line for each: {"id", "label", "natural"}.
"""

import argparse
import json
import random
from collections import Counter, defaultdict
from pathlib import Path

from more_itertools import chunked, map_reduce

from adventure_allennlp import Augmenter, Label, read_pairs
from adventure_allennlp.display import text_table

LABELS = (Label.ENTAILMENT, Label.NEUTRAL, Label.CONTRADICTION)
BATCH = 32
FOLDS = 5


def premises(args):
    texts = list(dict.fromkeys(pair.premise for pair in read_pairs(args.file)))
    return random.Random(args.seed).sample(texts, min(args.inputs, len(texts)))


def as_in_training(items, seed):
    """One epoch's pairs, through the calls that the data loader makes."""
    augmenter, rng = Augmenter(seed=seed), random.Random(seed)
    augmenter.prepare(items)
    for batch in chunked(items, BATCH):
        for pair in augmenter.draw(batch, rng, labels=LABELS).pairs:
            yield pair, batch[pair.line - 1] if isinstance(batch[0], str) else None


def coverage(args):
    texts, augmenter = premises(args), Augmenter(seed=args.seed)
    wrapping = {rule.name for rule in augmenter.rules if rule.wraps}
    labels = defaultdict(set)
    for pair in augmenter.stream(texts, balanced=False):
        if pair.premise == texts[pair.line - 1] and pair.rule not in wrapping:
            labels[pair.line].add(pair.label)
    counts = {"a pair": len(labels), "all three": sum(len(each) == 3 for each in labels.values())}
    counts |= {label: sum(label in each for each in labels.values()) for label in LABELS}
    shares = ", ".join(f"{name} {count / len(texts):.0%}" for name, count in counts.items())
    print(f"Of {len(texts):,} premises: {shares}")


def draw(args):
    # Files that share a seed must not share an order of labels, which a reader would notice.
    rng = random.Random(f"{args.seed} {Path(args.file).parent.name}")
    if args.pairs:
        items = list(read_pairs(args.file))
        items = rng.sample(items, min(args.inputs, len(items)))
    else:
        items = premises(args)
    pairs = rng.sample([pair for pair, _ in as_in_training(items, args.seed)], args.n)
    ids = [f"{args.prefix}{number}" for number in range(1, args.n + 1)]
    drawn = list(zip(ids, pairs, strict=True))
    write(
        args.output, [{"id": i, "premise": p.premise, "hypothesis": p.hypothesis} for i, p in drawn]
    )
    write(
        args.key, [{"id": i, "label": p.label, "rule": p.rule, "order": p.order} for i, p in drawn]
    )


def score(args):
    key = read(args.key)
    answers = {str(answer["id"]): answer for answer in read(args.answers)}
    if missing := [each["id"] for each in key if each["id"] not in answers]:
        raise SystemExit(f"{args.answers} has no answer for {', '.join(missing)}.")
    if odd := [i for i, answer in answers.items() if not isinstance(answer["natural"], bool)]:
        raise SystemExit(f"{args.answers}: `natural` must be true or false in {', '.join(odd)}.")
    rows = [["rule", "pairs", "right", "natural"]]
    for rule, group in [*sorted(map_reduce(key, lambda each: each["rule"]).items()), ("all", key)]:
        right = sum(answers[each["id"]]["label"].lower() == each["label"] for each in group)
        natural = sum(answers[each["id"]]["natural"] for each in group)
        rows.append([rule, len(group), f"{right / len(group):.0%}", f"{natural / len(group):.0%}"])
    print(text_table(rows))
    for each in key:
        if (answer := answers[each["id"]]["label"].lower()) != each["label"]:
            print(f"{each['id']}: {each['rule']} gave {each['label']}, and the reader {answer}")


def leak(args):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import GroupKFold, cross_val_predict
    from sklearn.pipeline import make_pipeline

    rng = random.Random(args.seed)
    drawn = list(as_in_training(premises(args), args.seed))
    by_label = map_reduce(drawn, lambda each: each[0].label).values()
    size = min(map(len, by_label))
    pairs, sources = zip(
        *(each for group in by_label for each in rng.sample(group, size)), strict=True
    )
    model = make_pipeline(
        TfidfVectorizer(ngram_range=(1, 2), token_pattern=r"\w+|[^\w\s]", sublinear_tf=True),
        LogisticRegression(C=10, max_iter=1000),
    )
    # No source text has pairs on both sides of a split.
    guesses = cross_val_predict(
        model,
        [pair.hypothesis for pair in pairs],
        [str(pair.label) for pair in pairs],
        groups=sources,
        cv=GroupKFold(FOLDS),
    )
    results = list(zip(pairs, guesses, strict=True))
    rows = [["rule", "pairs", "guessed", "its commonest label"]]
    by_rule = sorted(map_reduce(results, lambda each: each[0].rule).items())
    for rule, group in [*by_rule, ("all", results)]:
        right = sum(pair.label == guess for pair, guess in group)
        commonest = max(Counter(pair.label for pair, _ in group).values())
        rows.append(
            [rule, len(group), f"{right / len(group):.1%}", f"{commonest / len(group):.0%}"]
        )
    print(text_table(rows))


def read(path):
    return [json.loads(line) for line in Path(path).read_text("utf-8").split("\n") if line.strip()]


def write(path, records):
    Path(path).write_text(
        "".join(json.dumps(r, ensure_ascii=False) + "\n" for r in records), "utf-8"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    commands = parser.add_subparsers(required=True)
    made = {}
    for run, inputs in ((coverage, 500), (draw, 500), (leak, 3000)):
        command = made[run] = commands.add_parser(run.__name__)
        command.add_argument("file", help="pairs, of which the distinct premises are rewritten")
        command.add_argument("--inputs", type=int, default=inputs, help="how many to sample")
        command.add_argument("--seed", type=int, default=13)
        command.set_defaults(run=run)
    made[draw].add_argument("-n", type=int, default=100, help="pairs to draw")
    made[draw].add_argument("-o", "--output", required=True, help="the pairs, without labels")
    made[draw].add_argument("--key", required=True, help="their labels and rules")
    made[draw].add_argument("--prefix", default="", help="starts each id")
    made[draw].add_argument(
        "--pairs",
        action="store_true",
        help="rewrite whole pairs, so that labels follow the file's and some are second-order",
    )
    command = commands.add_parser("score")
    command.add_argument("answers")
    command.add_argument("--key", required=True)
    command.set_defaults(run=score)
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
