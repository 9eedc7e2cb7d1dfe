"""How many pairs `explain` answers and gets right, and what it costs beside parsing.

python benchmarks/explain.py data [--misses 10]
"""

import argparse
import random
import time
from dataclasses import replace
from pathlib import Path

from adventure_allennlp import Label, Pair, read_pairs
from adventure_allennlp.display import text_table
from adventure_allennlp.language.parsing import parse
from adventure_allennlp.logic.explaining import explain_pairs

SETS = [
    *(f"logic/{name}" for name in ("monotonicity", "fracas", "quantities", "veridicality")),
    *(f"logic/{name}" for name in ("help", "conjnli", "glue_diagnostic")),
    *("snli/dev", "mnli/dev"),
]
BY_SIGN = {"+": Label.ENTAILMENT, "-": Label.CONTRADICTION, "o": Label.NEUTRAL}


def parts(name: str, pairs: list[Pair]) -> dict[str, list[Pair]]:
    """Veridicality is scored against the signature in a category such as "+/o neg"."""
    if not name.endswith("veridicality"):
        return {name: pairs}
    return {
        f"{name}, {title}": [
            replace(pair, label=BY_SIGN[category[2 * place]])
            for pair in pairs
            if (category := str(pair.category)).endswith(ending)
        ]
        for place, (title, ending) in enumerate([("plain", "pos"), ("negated", "neg")])
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--misses", type=int, default=0, help="wrong answers to show for each set")
    args = parser.parse_args()
    list(explain_pairs([Pair("No dog barked.", "No poodle barked.")]))  # Loads everything.
    rows = [["set", "pairs", "answered", "right", "three-way only", "right", "cost"]]
    for file in SETS:
        for name, pairs in parts(file, list(read_pairs(args.data / f"{file}.jsonl.gz"))).items():
            start = time.process_time()
            found = list(explain_pairs(pairs, strict="fracas" in name))
            middle = time.process_time()
            # The first 500 pairs' sentences, each parsed once as spaCy would.
            some = pairs[:500]
            list(parse((text for p in some for text in (p.premise, p.hypothesis)), literally=True))
            parsing = (time.process_time() - middle) * len(pairs) / len(some)
            answered = [each for each in found if each.label]
            row = [name, f"{len(pairs):,}"]
            for chosen in (answered, [e for e in answered if e.label != Label.NOT_ENTAILMENT]):
                right = sum(each.label in each.pair.right_labels for each in chosen)
                row += [f"{len(chosen) / len(pairs):.1%}", f"{right / len(chosen):.1%}"]
            rows.append([*row, f"{(middle - start) / parsing:.2f}"])
            wrong = [each for each in answered if each.label not in each.pair.right_labels]
            for pair, label, steps, _ in random.Random(0).sample(
                wrong, min(args.misses, len(wrong))
            ):
                print(f"{name}:{pair.line} {pair.label}, not {label}\n    {pair.premise}")
                print(f"    {pair.hypothesis}\n    {' / '.join(step.reason for step in steps)}")
    print(text_table(rows))
    print("cost: explain's CPU time, its own parsing included, over that of parsing both sentences")


if __name__ == "__main__":
    main()
