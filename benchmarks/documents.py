"""Claims from documents: how many, how telling their words are, how right, and what they predict.

    generate                            yield, speed, and what gives a label away
    draw -o BLIND --key KEY [--model M] claims to read blind; with a model, its failures
    score ANSWERS --key KEY             from JSON lines of {"id", "supported", "natural"}
    order MODEL...                      the models' order by the attack, and by people's labels

The documents are the first 300 words or so of sources in the dev files of --data.
"""

import argparse
import json
import time
from collections import Counter
from itertools import accumulate
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
from more_itertools import constrained_batches, map_reduce
from scipy.stats import spearmanr
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_score
from sklearn.pipeline import make_pipeline

from adventure_allennlp import Label, Pair, api, read_pairs
from adventure_allennlp.display import text_table
from adventure_allennlp.generation.documents import Document, claims_about, read_documents
from adventure_allennlp.language.passages import passages_of
from adventure_allennlp.language.terms import share_found

SORTS = ("ragtruth_qa", "ragtruth_summary", "summedits", "wice", "contracts")
LABELLED = ("ragtruth_qa", "ragtruth_summary", "summedits", "qags", "wice")
WORDS = 300


def documents(args: argparse.Namespace) -> list[Document]:
    """As many of each sort. The contracts are in clauses, so those in a row are put together."""
    found = []
    for sort in SORTS:
        if sort == "contracts":
            clauses = [each.text for each in read_documents(args.data / "contracts/dev.jsonl.gz")]
            batches = constrained_batches(clauses, 400, get_len=words_in, strict=False)
            texts = ["\n\n".join(batch) for batch in batches]
        else:
            texts = [e.text for e in read_documents(args.data / f"answers/{sort}_dev.jsonl.gz")]
        texts = [opening(text) for text in texts if words_in(text) >= 0.8 * WORDS]
        chosen = Random(args.seed).sample(texts, min(args.documents, len(texts)))
        found += [Document(sort, text) for text in chosen]
    return found


def words_in(text: str) -> int:
    return len(text.split())


def opening(text: str) -> str:
    passages = passages_of(text)
    sizes = accumulate(words_in(each.text) for each in passages)
    ends = (each.end for each, size in zip(passages, sizes, strict=True) if size >= WORDS)
    return text[: next(ends, None)]


def is_supported(pair: Pair) -> bool:
    return pair.label is Label.ENTAILMENT


def generate(args: argparse.Namespace) -> None:
    chosen = documents(args)
    claims_about(chosen[0], seed=0)  # Loads the parser.
    start = time.process_time()
    made = {each: claims_about(each) for each in chosen}
    print(f"{len(made)} documents, {60 * len(made) / (time.process_time() - start):.0f} a minute")
    rows = [["sort", "documents", "median claims", "with ten of each"]]
    sorts = map_reduce(made, lambda each: each.name, lambda each: len(made[each]))
    for sort, sizes in (sorts | {"all": list(map(len, made.values()))}).items():
        rows.append([sort, len(sizes), np.median(sizes), f"{np.mean(np.array(sizes) >= 20):.0%}"])
    print(text_table(rows))
    sources, pairs = zip(*((d.text, p) for d, each in made.items() for p in each), strict=True)
    labels, claims = list(map(is_supported, pairs)), [pair.hypothesis for pair in pairs]
    model = make_pipeline(CountVectorizer(binary=True), LogisticRegression(max_iter=1000))
    leak = cross_val_score(model, claims, labels, groups=sources, cv=GroupKFold(5)).mean()
    print(f"{len(pairs)} claims. From the claim's words alone: {leak:.1%}")
    for name, texts in (("document", sources), ("evidence", [pair.premise for pair in pairs])):
        overlap = list(map(share_found, claims, texts))
        print(f"Overlap with the {name}, as AUC: {100 * roc_auc_score(labels, overlap):.1f}")
    print(text_table([["kind", "claims"], *Counter(pair.rule for pair in pairs).most_common()]))


def attacked(checker: api.Checker, chosen: list[Document], budget: int):
    with TemporaryDirectory() as folder:
        for number, each in enumerate(chosen):
            Path(folder, f"{number:04}.txt").write_bytes(each.text.encode())
        return api.attack(checker, documents=folder, budget=budget)


def draw(args: argparse.Namespace) -> None:
    rng, chosen = Random(args.seed), documents(args)
    if args.model:
        result = attacked(api.Checker(args.model), chosen, args.budget)
        pool = [(pair.premise, pair) for pair in result.failures]
        kind, count = Counter(pair.rule for _, pair in pool).most_common(1)[0]
        print(result.text(examples=0), f"\n{kind} has {count} of the {len(pool)} failures")
    else:
        # One twin would give the other away.
        made = ((each.text, claims_about(each)) for each in chosen)
        pool = [(t, p[i + rng.randrange(2)]) for t, p in made for i in range(0, len(p), 2)]
    sample = rng.sample(pool, min(args.size, len(pool)))
    key, lines = [], []
    for text, pairs in map_reduce(sample, lambda both: both[0], lambda both: both[1]).items():
        lines.append(f"\nDOCUMENT: {' '.join(text.split())}")
        for pair in pairs:
            # A claim whose evidence was removed needs its own source, and so must not be alone.
            is_apart = str(pair.rule).endswith("_removed") or (
                not args.model and rng.random() < 0.1
            )
            lines.append(
                f"{len(key)}. {pair.hypothesis}" + f" ONLY FROM: {pair.premise}" * is_apart
            )
            key.append({"supported": is_supported(pair), "rule": pair.rule})
    args.output.write_text("\n".join(lines))
    args.key.write_text(json.dumps(key))


def score(args: argparse.Namespace) -> None:
    key = json.loads(args.key.read_text())
    answers = [json.loads(line) for line in args.answers.read_text().splitlines()]
    rows = [["kind", "read", "right", "natural"]]
    kinds = map_reduce(answers, lambda each: key[each["id"]]["rule"])
    for kind, read in [*sorted(kinds.items()), ("all", answers)]:
        right = sum(each["supported"] == key[each["id"]]["supported"] for each in read)
        rows.append([kind, len(read), right, sum(each["natural"] for each in read)])
    print(text_table(rows))
    print("Wrong:", *(a["id"] for a in answers if a["supported"] != key[a["id"]]["supported"]))


def order(args: argparse.Namespace) -> None:
    chosen, sets = documents(args), []
    for name in LABELLED:
        pairs = list(read_pairs(args.data / f"answers/{name}_dev.jsonl.gz", answers=True))
        sets.append(Random(args.seed).sample(pairs, args.answers))
    table = []
    for model in args.models:
        checker = api.Checker(model)
        summary = attacked(checker, chosen, args.budget).summary
        rates = [summary[side]["rate"] for side in ("missed", "false_alarms")]
        people = []
        for pairs in sets:
            labels, found = list(map(is_supported, pairs)), checker.check(pairs)
            auc = roc_auc_score(labels, [each.score for each in found])
            people.append((balanced_accuracy_score(labels, [e.supported for e in found]), auc))
        table.append([*rates, 1 - np.mean(rates), *np.mean(people, axis=0)])
        print(model, summary["queries"], "claims", np.round(table[-1], 3), flush=True)
    print("Columns: missed, false alarms, balanced accuracy; on people's labels, that and AUC")
    *_, ours, accuracy, auc = zip(*table, strict=True)
    print(f"Spearman: {spearmanr(ours, accuracy)[0]:.2f}; with AUC: {spearmanr(ours, auc)[0]:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--documents", type=int, default=20, help="of each sort")
    parser.add_argument("--budget", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    commands = parser.add_subparsers(required=True)
    parsers = {run: commands.add_parser(run.__name__) for run in (generate, draw, score, order)}
    for run, each in parsers.items():
        each.set_defaults(run=run)
    parsers[draw].add_argument("-o", "--output", type=Path, required=True)
    parsers[draw].add_argument("--model")
    parsers[draw].add_argument("--size", type=int, default=200)
    parsers[score].add_argument("answers", type=Path)
    for run in (draw, score):
        parsers[run].add_argument("--key", type=Path, required=True)
    parsers[order].add_argument("models", nargs="+")
    parsers[order].add_argument("--answers", type=int, default=25, help="of each set")
    args = parser.parse_args()
    args.run(args)


if __name__ == "__main__":
    main()
