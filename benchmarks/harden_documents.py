"""What `adventure harden --documents` gains on answers that people labelled, beside its controls.

    python benchmarks/harden_documents.py -o runs/documents
    python benchmarks/harden_documents.py source default teacher -o runs/documents

Every row trains for the same number of steps, on the dev files of data/answers. Their labels are
read only where a row's name says so. Repeat a command to go on where it stopped.
"""

import argparse
import json
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
from check import SETS, column, sample
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from adventure_allennlp import api, read_pairs
from adventure_allennlp.display import text_table
from adventure_allennlp.harden.settings import DOCUMENT_PAIRS
from adventure_allennlp.language.passages import passages_of
from adventure_allennlp.report.answers import answer

MODEL = "cross-encoder/nli-deberta-v3-xsmall"
TEACHER = "--teacher=MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
GENERAL = {"MultiNLI": "mnli/test.jsonl.gz", "Breaking NLI": "challenge/breaking_nli.jsonl.gz"}
ROWS = {
    "source": None,
    "default": "--documents {logs}",
    "second_seed": "--documents {logs} --seed=14",
    "sources_only": "--documents {output}/sources",
    "sentences": "--train {output}/sentences.txt --sentences --attack=0",
    "mistakes": "--documents {logs} --draw=mistakes",
    "learned": "--documents {logs} --draw=learned",
    "teacher": "--documents {logs} " + TEACHER,
    "teacher_alone": "--documents {logs} --draw=none " + TEACHER,
    "labels": "--documents {logs} --train {output}/labels.jsonl",
    "labels_alone": "--documents {output}/labels.jsonl --train {output}/labels.jsonl --draw=none",
}


def prepare(data, output):
    """The dev files' sources without their answers, their sentences, and 100 labelled answers."""
    (output / "sources").mkdir(parents=True, exist_ok=True)
    sets = [sample(data, f"answers/{name}_dev", None) for name in SETS]
    texts = dict.fromkeys(row["premise"] for rows in sets for row in rows)
    for number, text in enumerate(texts):
        (output / f"sources/{number}.txt").write_text(text, "utf-8")
    sentences = (each.text for text in texts for each in passages_of(text))
    (output / "sentences.txt").write_text("\n".join(s for s in sentences if len(s) < 300), "utf-8")
    keys = ("premise", "hypothesis", "question", "label")
    labelled = ({k: row[k] for k in keys if k in row} for rows in sets for row in rows[:20])
    (output / "labels.jsonl").write_text("".join(json.dumps(row) + "\n" for row in labelled))


def train(name, args):
    logs = " ".join(f"{args.data}/answers/{each}_dev.jsonl.gz" for each in SETS)
    options = ROWS[name].format(logs=logs, output=args.output).split()
    command = [sys.executable, "-m", "adventure_allennlp", "harden", MODEL, *options, "--recover"]
    subprocess.run([*command, f"--pairs={DOCUMENT_PAIRS}", "-o", args.output / name], check=True)
    return args.output / name


def measure(model, args):
    checker, aucs, accuracies = api.Checker(model), [], []
    for name in SETS:
        rows = sample(args.data, f"answers/{name}_test", args.rows)
        scores = np.array([each.score for each in checker.check([row["pair"] for row in rows])])
        aucs.append(roc_auc_score(column(rows, "good"), scores))
        accuracies.append(
            balanced_accuracy_score(column(rows, "good"), scores >= checker.threshold)
        )
    figures = [*aucs, np.mean(aucs), np.mean(accuracies)]
    for file in GENERAL.values():
        pairs = list(read_pairs(args.data / file))
        pairs = random.Random(0).sample(pairs, len(pairs))[: args.pairs]
        figures.append(answer(checker.model, pairs).accuracy)
    return [f"{100 * figure:.1f}" for figure in figures]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="ROW", help=f"of {', '.join(ROWS)} (all)")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--rows", type=int, default=300, help="of each file of answers")
    parser.add_argument("--pairs", type=int, default=2000, help="of each general set")
    args = parser.parse_args()
    prepare(args.data, args.output)
    table = [["", *SETS, "mean AUC", "balanced accuracy", *GENERAL]]
    for name in args.names or ROWS:
        table.append([name, *measure(train(name, args) if ROWS[name] else MODEL, args)])
        print(text_table(table), "\n", flush=True)


if __name__ == "__main__":
    main()
