"""TextAttack's PWWS (Ren et al. 2019) on the inputs and model that benchmarks/attack.py used.

    python benchmarks/attack.py floors data/mnli/test.jsonl.gz --pairs 100 -o runs/attack/ours
    PEER/bin/python benchmarks/pwws.py runs/attack/ours/inputs.jsonl -o runs/attack/pwws.jsonl

PEER is an environment with textattack 0.3.10, this package, and NLTK's wordnet, omw-1.4 and
stopwords. The recipe is as published, with no limit on queries unless --budget sets one. It scores
through our classifier, so both attacks have the same backend and batching. Loading is not timed.
"""

import argparse
import time
from collections import OrderedDict
from dataclasses import replace
from itertools import islice

import nltk

from adventure_allennlp import read_pairs, write_pairs
from adventure_allennlp.classifiers import load_classifier

# TextAttack would download its corpora again on import, and once more for the recipe.
nltk.download = lambda *_, **__: True

from textattack.attack_recipes import PWWSRen2019  # noqa: E402
from textattack.attack_results import SkippedAttackResult, SuccessfulAttackResult  # noqa: E402
from textattack.models.wrappers import ModelWrapper  # noqa: E402


class Wrapper(ModelWrapper):
    def __init__(self, model) -> None:
        self.model = model

    def __call__(self, texts):
        # An edit can make TextAttack lose the border of the two texts, and hand over one string.
        return self.model.probabilities([(t, t) if isinstance(t, str) else t for t in texts])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("-o", "--output", required=True)
    parser.add_argument("--pairs", type=int, default=100)
    parser.add_argument("--budget", type=int)
    parser.add_argument("--model", default="cross-encoder/nli-deberta-v3-xsmall")
    parser.add_argument("--backend", default="onnx")
    args = parser.parse_args()

    model = load_classifier(args.model, backend=args.backend)
    recipe = PWWSRen2019.build(Wrapper(model))
    if args.budget:
        recipe.goal_function.query_budget = args.budget
    model.probabilities([("It rains.", "It is wet.")])  # The first call pays for setting up.
    failures, attacked, queries = [], 0, 0
    start = time.process_time()
    for pair in islice(read_pairs(args.file), args.pairs):
        texts = OrderedDict(premise=pair.premise, hypothesis=pair.hypothesis)
        result = recipe.attack(texts, model.labels.index(pair.label))
        attacked += not isinstance(result, SkippedAttackResult)
        queries += result.num_queries
        texts = result.perturbed_result.attacked_text.tokenizer_input
        if isinstance(result, SuccessfulAttackResult) and isinstance(texts, str):
            print(f"Line {pair.line} is left out: its two texts ran together.")
        elif isinstance(result, SuccessfulAttackResult):
            premise, hypothesis = texts
            failures.append(replace(pair, premise=premise, hypothesis=hypothesis, rule="pwws"))
    minutes = (time.process_time() - start) / 60
    write_pairs(failures, args.output, inputs=[args.file])
    print(
        "| Broken | Queries | CPU-minutes | Failures a CPU-minute |\n| ---: | ---: | ---: | ---: |"
    )
    cells = f"{len(failures)} of {attacked}", f"{queries:,}", f"{minutes:.1f}"
    print(f"| {' | '.join(cells)} | {len(failures) / minutes:.1f} |")


if __name__ == "__main__":
    main()
