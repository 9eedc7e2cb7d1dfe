"""Breaking NLI in two parts: the pairs whose swap is in our word lists, and the others.

python benchmarks/breaking_nli.py MODEL... [--data data/challenge/breaking_nli.jsonl.gz]
"""

import argparse
import re

import numpy as np
from more_itertools import ilen, longest_common_prefix

from adventure_allennlp import Label, Pair
from adventure_allennlp.classifiers import load_classifier
from adventure_allennlp.display import text_table
from adventure_allennlp.evaluation.scoring import answer
from adventure_allennlp.evaluation.sets import read_set
from adventure_allennlp.knowledge import everyday, prose
from adventure_allennlp.language.grammar import lemma_of

LISTED = {
    (word.lower(), other.lower())
    for tables in (everyday.TABLES, prose.TABLES)
    for table in tables.values()
    for (_, word), others in table.items()
    for other in others
}
RECALLS = (Label.ENTAILMENT, Label.CONTRADICTION)


def swap_in(pair: Pair) -> tuple[str, str]:
    """The stretch in which the two sentences differ, articles aside."""
    old, new = (
        [word for word in re.findall(r"[\w'-]+", text.lower()) if word not in ("a", "an")]
        for text in (pair.premise, pair.hypothesis)
    )
    for _ in ("start", "end"):
        shared = ilen(longest_common_prefix([old, new]))
        old, new = old[shared:][::-1], new[shared:][::-1]
    return " ".join(old), " ".join(new)


def is_covered(pair: Pair) -> bool:
    """As written, or as the plurals or verb forms that the rules make of listed words."""
    old, new = swap_in(pair)
    if not (old and new):
        return False
    forms = [(lemma_of(old, tag), lemma_of(new, tag)) for tag in ("NNS", "VBG")]
    return not LISTED.isdisjoint([(old, new), *forms])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="+", metavar="MODEL")
    parser.add_argument("--data", default="data/challenge/breaking_nli.jsonl.gz")
    parser.add_argument("--model-labels", help="the classes' names, where a model lacks them")
    args = parser.parse_args()
    data = read_set("breaking_nli", args.data)
    covered = np.array([is_covered(pair) for pair in data.pairs])
    gold = np.array([pair.label for pair in data.pairs])
    parts = {"all": np.ones_like(covered), "covered": covered, "uncovered": ~covered}
    rows = [["model", "part", "pairs", "accuracy", *(f"{label} recall" for label in RECALLS)]]
    for name in args.models:
        [answers] = answer(name, load_classifier(name, labels=args.model_labels), [data])
        for part, chosen in parts.items():
            groups = [chosen, *(chosen & (gold == label.value) for label in RECALLS)]
            scores = [f"{answers.correct[g].mean():.1%}" if g.any() else "-" for g in groups]
            rows.append([name, part, f"{chosen.sum():,}", *scores])
    print(text_table(rows, left=2))


if __name__ == "__main__":
    main()
