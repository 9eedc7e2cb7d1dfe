"""`check` on answers that people labelled.

python benchmarks/check.py fit data        # Fits check/weights.json on the dev files.
python benchmarks/check.py test data --model NAME --rows 300
python benchmarks/check.py scale data      # A hundred pages against one.
python benchmarks/check.py memory data
"""

import argparse
import gzip
import json
import random
import resource
import time
import zlib
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from adventure_allennlp import Pair, api
from adventure_allennlp.check import signals
from adventure_allennlp.check.cut import Labelled
from adventure_allennlp.check.differences import difference
from adventure_allennlp.display import text_table
from adventure_allennlp.language.evidence import Sources
from adventure_allennlp.language.terms import share_found, terms_of

SETS = ("ragtruth_qa", "ragtruth_summary", "summedits", "qags", "wice")
# Rows to fit on, and each set's weight. The last two keep small edits and short claims in view.
DEV = {f"answers/{name}_dev": (500, 1) for name in SETS}
DEV |= {"answers/bump_dev": (150, 0.5), "mnli/dev": (400, 0.5)}
SHARPNESS = 3  # Of the soft minimum that stands in for the weakest claim while fitting.


def sample(data, name, size):
    with gzip.open(data / f"{name}.jsonl.gz", "rt", encoding="utf-8") as file:
        rows = [json.loads(line) for line in file]
    random.Random(0).shuffle(rows)
    for row in rows:
        if "sentence1" in row:
            row.update(
                premise=row["sentence1"], hypothesis=row["sentence2"], label=row["gold_label"]
            )
        row["pair"] = Pair(row["premise"], row["hypothesis"], question=row.get("question"))
        row["good"] = row["label"] == "entailment"
        row["document"] = zlib.crc32(row.get("group", row["premise"]).encode())
    return rows[:size]


def column(rows, key):
    return np.array([row[key] for row in rows])


def fit_weights(rows, names):
    """Logistic regression on an answer's weakest claim. Each set and label weighs the same."""
    x = np.array(
        [[claim[name] for name in names] for row in rows for claim in row["claims"]], float
    )
    sizes = [len(row["claims"]) for row in rows]
    starts, owner = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(rows)), sizes)
    good, weight = column(rows, "good"), column(rows, "weight")
    decay = 0.01 * (np.array(names) != "bias")

    def loss(w):
        z = x @ w
        share = np.exp(-SHARPNESS * (z - np.minimum.reduceat(z, starts)[owner]))
        share /= np.add.reduceat(share, starts)[owner]
        weakest = np.add.reduceat(share * z, starts)
        error = weight * (1 / (1 + np.exp(-weakest)) - good)
        slope = error[owner] * share * (1 - SHARPNESS * (z - weakest[owner]))
        value = weight @ (np.logaddexp(0, weakest) - good * weakest) + decay @ w**2 / 2
        return value, x.T @ slope + decay * w

    # The small model doubts most claims that draw on several passages, and the fit would ignore it
    # there. A better model must count, so it keeps the weight of a fit to it and the base model.
    bounds = [(0.03 if name == "entailment" else None, None) for name in names]
    found = minimize(loss, np.zeros(len(names)), jac=True, bounds=bounds).x
    return dict(zip(names, found.round(3).tolist(), strict=True))


def fit(checker, args):
    rows, proofs = [], []
    for name, (size, weight) in DEV.items():
        some = sample(args.data, name, size)
        for row, readings in zip(some, checker.read([row["pair"] for row in some]), strict=True):
            asked = [each for each in readings if each.probabilities]
            row["claims"] = [
                signals.signals(q.claim.text, row["pair"].question or "", q.evidence, texts, said)
                for q, texts, said in asked
            ]
            row["set"], row["weight"] = name, weight / (column(some, "good") == row["good"]).sum()
            if any(difference(q.claim.text, q.evidence) for q, _, _ in asked):
                proofs.append(not row["good"])
        rows += [row for row in some if row["claims"]]
    names = list(rows[0]["claims"][0])
    table = [["signals", "AUC", "balanced accuracy"]]
    choices = {"all": names, "the model alone": names[:2]}
    choices |= {f"without {name}": [n for n in names if n != name] for name in names[2:]}
    for title, chosen in choices.items():
        for fold in range(4):
            weights = fit_weights([row for row in rows if row["document"] % 4 != fold], chosen)
            for row in (row for row in rows if row["document"] % 4 == fold):
                row["z"] = min(
                    sum(weights[n] * claim[n] for n in chosen) for claim in row["claims"]
                )
        sets = [[row for row in rows if row["set"] == name] for name in list(DEV)[: len(SETS)]]
        both = [(column(each, "good"), column(each, "z")) for each in sets]
        found = [(roc_auc_score(good, z), balanced_accuracy_score(good, z > 0)) for good, z in both]
        table.append([title, *(f"{100 * value:.1f}" for value in np.mean(found, axis=0))])
    print(text_table(table), "Means of five sets, on folds by document.", sep="\n")
    print(f"The logic gave a reason in {len(proofs)} answers, of which {sum(proofs)} are bad.")
    path = Path(signals.__file__).with_name("weights.json")
    path.write_text(json.dumps(fit_weights(rows, names), indent=2) + "\n")


def overlap(rows):
    return np.array([share_found(row["hypothesis"], row["premise"]) for row in rows])


def overlap_cut(data):
    """The control's one cut: the best for the mean of the five dev files."""
    sets = [sample(data, f"answers/{name}_dev", 500) for name in SETS]
    both = [(column(rows, "good"), overlap(rows)) for rows in sets]
    return max(
        np.arange(0.5, 1, 0.01),
        key=lambda cut: sum(balanced_accuracy_score(good, share >= cut) for good, share in both),
    )


def marked_words(row, spans):
    return {
        (row["id"], term.start)
        for term in terms_of(row["hypothesis"])
        if any(start < term.end and term.start < end for start, end in spans)
    }


def test(checker, args):
    cut, table, means, marks = overlap_cut(args.data), [], [], [set(), set(), set()]
    for name in SETS:
        rows = sample(args.data, f"answers/{name}_{args.split}", args.rows)
        start = time.process_time()
        found = checker.check([row["pair"] for row in rows])
        cost = (time.process_time() - start) / len(rows)
        scores, control = np.array([each.score for each in found]), overlap(rows)
        cells, values = [], []
        for given, passed in ((scores, scores >= checker.threshold), (control, control >= cut)):
            figures = Labelled(column(rows, "good"), given, column(rows, "document")).figures(
                passed
            )
            for key in ("auc", "balanced_accuracy"):
                low, high = figures["intervals"][key]
                cells.append(f"{100 * figures[key]:.1f} ({100 * low:.0f}-{100 * high:.0f})")
                values.append(100 * figures[key])
        table.append([name, len(rows), *cells, f"{cost:.3f}"])
        means.append([*values, cost])
        hits = []
        for row, answer in zip(rows, found, strict=True):
            row["score"] = answer.score
            if "spans" in row:
                unseen = [
                    t[:2] for t in signals.unseen(row["hypothesis"], Sources([row["premise"]]))
                ]
                for words, spans in zip(marks, (row["spans"], answer.spans, unseen), strict=True):
                    words |= marked_words(row, spans)
            if row["good"] and "evidence" in row:
                places = [
                    (at := row["premise"].find(text), at + len(text)) for text in row["evidence"]
                ]
                shown = [each for claim in answer.claims for each in claim.evidence[:3]]
                hits.append(any(e.start < b and a < e.end for e in shown for a, b in places))
        if hits:
            print(f"{name}: marked evidence is shown for {np.mean(hits):.1%} of supported claims.")
        if args.scores:
            with args.scores.open("a") as file:
                print(json.dumps({name: {row["id"]: row["score"] for row in rows}}), file=file)
    header = ["set", "rows", "AUC", "balanced", "overlap AUC", "balanced", "CPU s an answer"]
    print(text_table([header, *table, ["mean", "", *np.mean(means, axis=0).round(3)]]))
    gold, *ours = marks
    for title, words in zip(("check's marks", "every unseen word"), ours, strict=True):
        f1 = 200 * len(words & gold) / (len(words) + len(gold))
        print(f"RAGTruth, F1 by word of {title}: {f1:.1f}")


def scale(checker, args):
    rows = sample(args.data, "answers/ragtruth_summary_dev", 10)
    pages = " ".join(row["premise"] for row in sample(args.data, "answers/qags_dev", 300)).split()
    checker(rows[-1]["hypothesis"], "Everything is loaded now.")
    costs = []
    for size in (0, 99):
        start = time.process_time()
        for i, row in enumerate(rows):  # Each has other pages, so that none is analysed already.
            checker(
                row["hypothesis"],
                [row["premise"] + " " * (i + size), " ".join(pages[i : i + 500 * size])],
            )
        costs.append(time.process_time() - start)
    print(f"A hundred pages cost {costs[1] / costs[0]:.2f} times what one does.")


def memory(args):
    def stand_in(pairs):
        return [{"entailment": 0.2, "not_entailment": 0.8}] * len(pairs)

    for count in (10_000, 100_000):
        answers = (
            (f"Order {i} left Leeds.", f"Order {i} left York.", "neutral") for i in range(count)
        )
        api.check(stand_in, answers, each=lambda answer: None)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
        print(f"After {count:,} answers, with a stand-in model, peak memory is {peak} MB.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=("fit", "test", "scale", "memory"))
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", default="cross-encoder/nli-deberta-v3-xsmall")
    parser.add_argument("--rows", type=int, help="a seeded sample of each file")
    parser.add_argument("--split", default="test", choices=("dev", "test"))
    parser.add_argument("--scores", type=Path, help="add each answer's score to this file")
    args = parser.parse_args()
    if args.job == "memory":  # A real model's peak would hide any growth.
        return memory(args)
    {"fit": fit, "test": test, "scale": scale}[args.job](api.Checker(args.model), args)


if __name__ == "__main__":
    main()
