"""Making a report: the work of `adventure report`."""

import os
from collections.abc import Mapping
from typing import Any

from adventure_allennlp.attack.attacking import attack_sample, probe_pairs
from adventure_allennlp.classifiers import (
    Classifier,
    display_name,
    load_classifier,
    local_files,
    require_label_order,
)
from adventure_allennlp.classifiers.naming import Kind, kind_of
from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Pair
from adventure_allennlp.report.answers import Answers, answer, can_answer
from adventure_allennlp.report.findings import TABLE_1, Findings, Trial
from adventure_allennlp.report.gate import Gate
from adventure_allennlp.report.names import by_name, for_each
from adventure_allennlp.report.result import Report
from adventure_allennlp.report.sets import read_sets
from adventure_allennlp.report.settings import Settings


def report(models: Any, data: Any = None, **options: Any) -> Report:
    """Score models on labelled pairs, and hold them to the gate's limits.

    `models` is anything that `load_classifier` takes, or a list of such, or a dict of them by
    name. `data` is likewise one or several paths, DataFrames, Datasets, or lists of `Pair`s or
    dicts; None is the known sets under data/. `options` are the fields of `Settings`.
    A gate that fails raises nothing: see `Report.passed`.
    """
    return Plan(models, data, Settings(**options)).run()


class Plan:
    """A report whose sets are read, and whose options are checked, before any model is loaded."""

    def __init__(self, models: Any, data: Any, settings: Settings) -> None:
        self._settings = settings
        is_several = isinstance(models, list | tuple | Mapping)
        self._models = by_name(models if is_several else [models], display_name)
        if not self._models:
            raise InputError("A report needs a model, and was given none.")
        self._sets = read_sets(data, settings)
        self._gate = Gate(list(self._models), self._sets, settings)
        archives = self._of_kind(Kind.ARCHIVE)
        if settings.overrides and not archives:
            raise InputError("--overrides changes an archive's config, and no model here is one.")
        self._overrides = for_each(archives, settings.overrides, "--overrides", "archive")
        # The files that no output may replace.
        paths = [settings.baseline, *(each.path for each in self._sets)]
        paths += [file for model in self._models.values() for file in local_files(model)]
        self.inputs = [path for path in paths if isinstance(path, str | os.PathLike) and path]
        self._rules = []
        if settings.probe or settings.attack or settings.include_package:
            from adventure_allennlp.generation.rules import choose_rules  # It takes seconds.

            self._rules = choose_rules(include_package=settings.include_package)

    def run(self) -> Report:
        # So that a mistyped name shows now, and not once the models before it have been scored.
        for name in set(self._of_kind(Kind.HUB)) & set(list(self._models)[1:]):
            from adventure_allennlp.classifiers.checkpoint import Checkpoint

            Checkpoint(self._models[name])
        size = self._settings.probe
        probe = probe_pairs(self._sets[0].pairs, size, self._rules) if size else []
        trials = {name: self._trial(name, self._load(name), probe) for name in self._models}
        findings = Findings(self._sets, trials)
        return Report(findings, self._gate.check(findings.scores), self.inputs)

    def _load(self, name: str) -> Classifier:
        return load_classifier(
            self._models[name],
            **self._settings.loading,
            overrides=self._overrides.get(name, ""),
            # With several models, `labels` is meant for those that have no names of their own.
            keep_own_labels=len(self._models) > 1,
        )

    def _trial(self, name: str, model: Classifier, probe: list[Pair]) -> Trial:
        settings = self._settings
        trial = Trial(Answers(TABLE_1, model.labels, model.probabilities(TABLE_1)))
        for each in self._sets:
            answers = answer(
                model, each.pairs, f"{name} on {each.name}", progress=settings.progress
            )
            order = require_label_order(
                model, each.pairs, answers.probabilities, name, renamed=bool(settings.label_names)
            )
            trial.answers[each.name] = answers
            trial.caveats[each.name] = {
                "revision": model.revision,
                "windowed": sum(not model.fits(pair) for pair in each.pairs),
                "better_label_order": order and list(map(str, order)),
            }
        # These pairs are ours, so a label that the model lacks is no mistake of the user's.
        probe = [pair for pair in probe if can_answer(model, pair)]
        by_rule = answer(model, probe, progress=settings.progress).by("rule")
        trial.probe = dict(sorted(by_rule.items(), key=lambda item: item[1].accuracy))
        if size := settings.attack:
            first = self._sets[0]
            trial.attack = attack_sample(
                model,
                first.pairs,
                size,
                self._rules,
                model=name,
                data=first.name,
                progress=settings.progress,
            )
        return trial

    def _of_kind(self, kind: Kind) -> list[str]:
        return [
            name
            for name, model in self._models.items()
            if isinstance(model, str | os.PathLike) and kind_of(model) is kind
        ]
