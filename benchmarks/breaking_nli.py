"""Breaking NLI in two parts: the pairs whose swap is in our word lists, and the others.

python benchmarks/breaking_nli.py MODEL... [--data data/challenge/breaking_nli.jsonl.gz]
"""

import argparse
import re
from difflib import SequenceMatcher
from itertools import permutations

import numpy as np

from adventure_allennlp import Label, Pair
from adventure_allennlp.classifiers import load_classifier
from adventure_allennlp.display import text_table
from adventure_allennlp.knowledge import everyday
from adventure_allennlp.language.grammar import lemma_of
from adventure_allennlp.language.quantities.numerals import ORDINALS, SMALL, write_ordinal
from adventure_allennlp.report.answers import answer
from adventure_allennlp.report.sets import read_set

LISTED = {
    (word.lower(), other.lower())
    for tables in (everyday.TABLES, everyday.PROSE)
    for table in tables.values()
    for (_, word), others in table.items()
    for other in others
}
LISTED.update(
    permutations([*SMALL[2:13], *map(str, range(2, 13))], 2),
    permutations([*ORDINALS[:10], *(write_ordinal(n, in_digits=True) for n in range(1, 11))], 2),
)
RECALLS = (Label.ENTAILMENT, Label.CONTRADICTION)


def swaps_in(pair: Pair) -> list[tuple[str, str]]:
    """The stretches in which the two sentences differ, articles aside."""
    old, new = (
        [word for word in re.findall(r"[\w'-]+", text.lower()) if word not in ("a", "an")]
        for text in (pair.premise, pair.hypothesis)
    )
    return [
        (" ".join(old[i:j]), " ".join(new[k:m]))
        for change, i, j, k, m in SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        if change != "equal"
    ]


def is_listed(old: str, new: str) -> bool:
    """As written, or as the plurals or verb forms that the rules make of listed words."""
    forms = [(lemma_of(old, tag), lemma_of(new, tag)) for tag in ("NNS", "VBG") if old and new]
    return not LISTED.isdisjoint([(old, new), *forms])


def is_covered(pair: Pair) -> bool:
    return any(is_listed(*swap) for swap in swaps_in(pair))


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
        answers = answer(load_classifier(name, labels=args.model_labels), data.pairs, args.data)
        for part, chosen in parts.items():
            groups = [chosen, *(chosen & (gold == label.value) for label in RECALLS)]
            scores = [f"{answers.correct[g].mean():.1%}" if g.any() else "-" for g in groups]
            rows.append([name, part, f"{chosen.sum():,}", *scores])
    print(text_table(rows, left=2))


if __name__ == "__main__":
    main()
