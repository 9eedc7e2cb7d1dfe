"""Making a report: the work of `adventure report`."""

import os
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from adventure_allennlp.attack.attacking import attack_sample, probe_pairs
from adventure_allennlp.classifiers import load_classifier, local_files
from adventure_allennlp.classifiers.naming import Kind, kind_of
from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath
from adventure_allennlp.pairs.labels import LabelNames
from adventure_allennlp.pairs.two_class import fold
from adventure_allennlp.report.gate import Floors, Gate, Scores
from adventure_allennlp.report.inputs import name_models, read_sets
from adventure_allennlp.report.result import Report


def report(
    models: Any,
    data: Any = None,
    *,
    two_class: Collection[str] = (),
    probe: int = 300,
    include_package: Collection[str] = (),
    attack: int = 0,
    fail_under: Floors | None = None,
    baseline: StrPath | Scores | Report | None = None,
    max_drop: float | None = None,
    labels: LabelNames | str | None = None,
    device: str = "cpu",
    backend: str = "torch",
    overrides: str | Mapping[str | None, str] = "",
    columns: Mapping[str, str] | None = None,
    label_names: LabelNames | None = None,
    encoding: str = "utf-8",
    progress: bool = False,
) -> Report:
    """Score models on labelled pairs, and hold them to the gate's limits.

    `models` is anything that `load_classifier` takes, or a list of such, or a dict of them by
    name. `data` is likewise one or several paths, DataFrames, Datasets, or lists of `Pair`s or
    dicts; None is the known sets under data/. The other arguments are the command's options.
    `fail_under` and `overrides` may be dicts by name, where the key None stands for the rest.
    A gate that fails raises nothing: see `Report.passed`.
    """
    # scikit-learn and the rules take seconds to import, and `api` is imported for other work too.
    from adventure_allennlp.generation.rules import choose_rules
    from adventure_allennlp.report.findings import find

    rules = choose_rules(include_package=include_package)
    if not isinstance(probe, int) or probe < 0:
        raise InputError(f"probe is {probe!r}. Give a number of sentences, or 0 for no probe.")
    if not isinstance(attack, int) or attack < 0:
        raise InputError(f"attack is {attack!r}. Give a number of pairs, or 0 for no attack.")
    named = name_models(models)
    sets = read_sets(data, two_class, columns=columns, label_names=label_names, encoding=encoding)
    gate = Gate(
        list(named),
        [pair_set.name for pair_set in sets],
        fail_under=fail_under,
        baseline=baseline.scores if isinstance(baseline, Report) else baseline,
        max_drop=max_drop,
    )
    changes = _overrides_by_archive(overrides, named)
    _find_on_the_hub(named)
    options: dict[str, Any] = {"labels": labels, "device": device, "backend": backend}
    # With several models, `labels` is meant for those that have no names of their own.
    options["keep_own_labels"] = len(named) > 1
    loaded = (  # One at a time, to spare memory.
        (name, load_classifier(model, overrides=changes.get(name, ""), **options))
        for name, model in named.items()
    )
    pairs = [replace(p, label=fold(p.label)) if sets[0].two_class else p for p in sets[0].pairs]

    def search(name: str, model: Any) -> Any:
        about = {"model": name, "data": sets[0].name}
        return attack_sample(model, pairs, attack, rules, progress=progress, **about)

    probes = probe_pairs(pairs, probe, rules)
    findings = find(loaded, sets, probes, attack=search if attack else None, progress=progress)
    paths = [pair_set.path for pair_set in sets]
    return Report(findings, gate.check(findings.scores), input_files(named, paths, baseline))


def input_files(models: Mapping[str, Any], paths: list[str], baseline: object) -> list[StrPath]:
    """The files that none of a report's outputs may replace."""
    files: list[StrPath] = [file for model in models.values() for file in local_files(model)]
    if isinstance(baseline, str | os.PathLike):
        files.append(os.path.expanduser(baseline))
    return [*files, *filter(None, paths)]


def _of_kind(kind: Kind, models: Mapping[str, Any]) -> list[str]:
    return [
        name
        for name, model in models.items()
        if isinstance(model, str | os.PathLike) and kind_of(model) is kind
    ]


def _overrides_by_archive(
    overrides: str | Mapping[str | None, str], models: Mapping[str, Any]
) -> dict[str, str]:
    by_name: Mapping[str | None, str]
    by_name = overrides if isinstance(overrides, Mapping) else {None: overrides}
    archives = _of_kind(Kind.ARCHIVE, models)
    for name, changes in by_name.items():
        if changes and not archives:
            raise InputError("--overrides changes an archive's config, and no model here is one.")
        if name is not None and name not in archives:
            raise InputError(
                f"--overrides {name}: no such archive. The archives are {', '.join(archives)}."
            )
    return {name: by_name.get(name, by_name.get(None, "")) for name in archives}


def _find_on_the_hub(models: Mapping[str, Any]) -> None:
    """So that a mistyped name shows now, and not once the models before it have been scored."""
    for name in _of_kind(Kind.HUB, dict(list(models.items())[1:])):
        from adventure_allennlp.classifiers.checkpoint import Checkpoint

        Checkpoint(models[name])
