"""What `adventure harden --documents` gains on answers that people labelled, beside its controls.

    python benchmarks/harden_documents.py -o runs/documents
    python benchmarks/harden_documents.py source default teacher -o runs/documents

Every row trains for the same number of steps, on the dev files of data/answers. Their labels are
read only where a row's name says so. Repeat a command to go on where it stopped.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
from check import SETS, column, sample
from harden import shuffled
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

from adventure_allennlp import api
from adventure_allennlp.display import text_table
from adventure_allennlp.harden.folder import read_json, write_json
from adventure_allennlp.harden.settings import DOCUMENT_PAIRS
from adventure_allennlp.language.passages import passages_of
from adventure_allennlp.report.answers import answer

MODEL = "cross-encoder/nli-deberta-v3-xsmall"
BASE = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
UNHARDENED = {"source": MODEL, "base": BASE}
GENERAL = {"MultiNLI": "mnli/test.jsonl.gz", "Breaking NLI": "challenge/breaking_nli.jsonl.gz"}
DRAWS = 500
ROWS = {
    "default": "--documents {logs}",
    "second_seed": "--documents {logs} --seed=14",
    "sources_only": "--documents {output}/sources",
    "sentences": "--train {output}/sentences.txt --sentences --attack=0",
    "mistakes": "--documents {logs} --draw=mistakes",
    "learned": "--documents {logs} --draw=learned",
    "teacher": "--documents {logs} --teacher=" + BASE,
    "teacher_alone": "--documents {logs} --draw=none --teacher=" + BASE,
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


def measure(name, sets, args):
    path = args.output / f"{name}.{args.rows}.{args.pairs}.json"
    if not path.exists():
        checker = api.Checker(UNHARDENED.get(name) or train(name, args))
        found = {"cut": checker.threshold}
        for title, rows in sets.items():
            found[title] = [each.score for each in checker.check([row["pair"] for row in rows])]
        for title, file in ({} if name == "base" else GENERAL).items():
            pairs = shuffled(args.data / file)[: args.pairs]
            found[title] = answer(checker.model, pairs).accuracy
        write_json(found, path)
    return read_json(path)


def gains(rows, scores, source, rng):
    """Over the source, in AUC, on resampled documents."""
    good = column(rows, "good")
    _, document = np.unique(column(rows, "document"), return_inverse=True)
    count = document.max() + 1
    for weights in rng.multinomial(count, np.full(count, 1 / count), DRAWS)[:, document]:
        after, before = (roc_auc_score(good, s, sample_weight=weights) for s in (scores, source))
        yield after - before


def line(found, source, sets):
    good = {title: column(rows, "good") for title, rows in sets.items()}
    aucs = [roc_auc_score(good[title], found[title]) for title in sets]
    rng = np.random.default_rng(0)
    draws = np.mean([list(gains(sets[t], found[t], source[t], rng)) for t in sets], axis=0)
    balanced = [balanced_accuracy_score(good[t], np.array(found[t]) >= found["cut"]) for t in sets]
    figures = [*aucs, np.mean(aucs), *np.quantile(draws, [0.025, 0.975]), np.mean(balanced)]
    return [f"{100 * each:.1f}" for each in figures + [found.get(t, np.nan) for t in GENERAL]]


def main():
    names = [*UNHARDENED, *ROWS]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="ROW", help=f"of {', '.join(names)} (all)")
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--rows", type=int, default=300, help="of each file of answers")
    parser.add_argument("--pairs", type=int, default=2000, help="of each general set")
    args = parser.parse_args()
    if not (args.output / "labels.jsonl").exists():
        prepare(args.data, args.output)
    sets = {name: sample(args.data, f"answers/{name}_test", args.rows) for name in SETS}
    table = [["", *SETS, "mean AUC", "gain from", "to", "balanced accuracy", *GENERAL]]
    source = measure("source", sets, args)
    for name in args.names or names:
        table.append([name, *line(measure(name, sets, args), source, sets)])
        print(text_table(table), "\n", flush=True)


if __name__ == "__main__":
    main()
