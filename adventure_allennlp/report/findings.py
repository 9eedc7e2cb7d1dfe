"""Everything that a report says, worked out once for the table, the JSON and the page."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, permutations
from typing import Any

import numpy as np
from more_itertools import map_reduce, unique_everseen

from adventure_allennlp.attack.result import AttackResult
from adventure_allennlp.classifiers import Classifier, warn_of_label_order
from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.pairs.two_class import scorable_labels
from adventure_allennlp.report.metrics import accuracy, compare, scores
from adventure_allennlp.report.scoring import Answers, answer
from adventure_allennlp.report.sets import PairSet

MISTAKES_SHOWN = 10

# The two failures that open Kang et al. (2018).
TABLE_1 = [
    Pair(
        "The dog did not eat all of the chickens.",
        "The dog ate all of the chickens.",
        Label.CONTRADICTION,
    ),
    Pair("The red box is in the blue box.", "The blue box is in the red box.", Label.CONTRADICTION),
]


@dataclass(frozen=True)
class Findings:
    sets: Sequence[PairSet]
    # These five are keyed by model. `scores` is the report's JSON.
    labels: dict[str, list[Label]]
    scores: dict[str, dict[str, dict[str, Any]]]
    table_1: dict[str, list[dict[str, Any]]]
    answers: dict[str, list[Answers]]
    attacks: dict[str, AttackResult]

    @property
    def probes(self) -> dict[str, dict[str, dict[str, Any]]]:
        """By rule, with the first model's worst first, and then by model."""
        by_rule: dict[str, dict[str, dict[str, Any]]] = {}
        for model, by_set in self.scores.items():
            for rule, result in by_set[self.sets[0].name].get("probe", {}).items():
                by_rule.setdefault(rule, {})[model] = result
        return by_rule


def find(
    models: Iterable[tuple[str, Classifier]],
    sets: Sequence[PairSet],
    probe: Sequence[Pair] = (),
    *,
    attack: Callable[[str, Classifier], AttackResult] | None = None,
    progress: bool = False,
) -> Findings:
    """Score each named model. `probe` holds pairs that rules made from the first set."""
    findings = Findings(sets, {}, {}, {}, {}, {})
    answers = findings.answers
    for name, model in models:
        # These pairs are ours, so a label that the model lacks is no mistake of the user's.
        known = scorable_labels(model.labels)
        probe_set, table_1 = (
            PairSet("", [pair for pair in pairs if pair.label in known])
            for pairs in (probe, TABLE_1)
        )
        *answers[name], on_probe, on_table_1 = answer(
            name, model, [*sets, probe_set, table_1], progress=progress
        )
        findings.labels[name] = list(model.labels)
        findings.table_1[name] = [
            _example(table_1, on_table_1, row) for row in range(len(table_1.pairs))
        ]
        findings.scores[name] = {
            pair_set.name: _set_scores(pair_set, answered)
            | _caveats(name, model, pair_set, answered)
            for pair_set, answered in zip(sets, answers[name], strict=True)
        }
        if probe_set.pairs:
            findings.scores[name][sets[0].name]["probe"] = _failures(probe_set, on_probe)
        if attack:
            findings.attacks[name] = attack(name, model)
            findings.scores[name][sets[0].name]["attack"] = findings.attacks[name].summary
        del model  # Before the next one is loaded.

    for name, other in permutations(answers, 2):
        for pair_set, ours, theirs in zip(sets, answers[name], answers[other], strict=True):
            findings.scores[name][pair_set.name]["versus"][other] = compare(ours, theirs)
    return findings


def _set_scores(pair_set: PairSet, answers: Answers) -> dict[str, Any]:
    slices = {
        field: {value: accuracy(answers.only(rows)) for value, rows in groups.items()}
        for field in ("category", "rule")
        if (groups := _rows_by(field, pair_set))
    }
    mistakes = _mistakes(pair_set, answers, np.arange(len(pair_set.pairs)), MISTAKES_SHOWN)
    return scores(answers) | {"slices": slices, "mistakes": mistakes, "versus": {}}


def _caveats(name: str, model: Classifier, pair_set: PairSet, answers: Answers) -> dict[str, Any]:
    # On what an attack found, a model is wrong by design, and any other order would do better.
    is_failures = all(pair.rule and "predicted" in pair.extras for pair in pair_set.pairs)
    better_order = not is_failures and warn_of_label_order(
        model.labels,
        answers.probabilities,
        [pair.label for pair in pair_set.pairs],
        model=f"{name}, on {pair_set.name},",
        two_class=pair_set.two_class,
    )
    return {
        "revision": model.revision,
        "windowed": answers.windowed,
        "better_label_order": list(map(str, better_order)) if better_order else None,
    }


def _failures(probe: PairSet, answers: Answers) -> dict[str, dict[str, Any]]:
    failures = {}
    for rule, rows in _rows_by("rule", probe).items():
        result = accuracy(answers.only(rows))
        failures[rule] = {
            "n": result["n"],
            "failure_rate": 1 - result["accuracy"],
            "interval": [1 - end for end in reversed(result["interval"])],
            "two_way": answers.two_way,
            "mistakes": _mistakes(probe, answers, rows, 1),
        }
    return dict(sorted(failures.items(), key=lambda item: -item[1]["failure_rate"]))


def _rows_by(field: str, pair_set: PairSet) -> dict[str, np.ndarray]:
    """The rows that have each value of a field, commonest value first."""
    values = [getattr(pair, field) for pair in pair_set.pairs]
    groups = map_reduce((row for row, value in enumerate(values) if value), values.__getitem__)
    ordered = sorted(groups, key=lambda value: (-len(groups[value]), value))
    return {value: np.array(groups[value]) for value in ordered}


def _mistakes(
    pair_set: PairSet, answers: Answers, rows: np.ndarray, limit: int
) -> list[dict[str, Any]]:
    wrong = rows[~answers.correct[rows]]
    surest_first = wrong[np.argsort(-answers.confidence[wrong], kind="stable")]
    distinct = unique_everseen(surest_first, key=pair_set.pairs.__getitem__)
    return [_example(pair_set, answers, row) for row in islice(distinct, limit)]


def _example(pair_set: PairSet, answers: Answers, row: int) -> dict[str, Any]:
    pair = pair_set.pairs[row]
    example = {
        "premise": pair.premise,
        "hypothesis": pair.hypothesis,
        "gold": str(answers.gold[row]),
        "predicted": str(answers.predicted[row]),
        "confidence": float(answers.confidence[row]),
        "line": pair.line,
    }
    return example | {"steps": [step.to_record() for step in pair.steps]} if pair.steps else example
