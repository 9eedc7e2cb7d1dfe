"""Attacking a model: the work of `adventure attack`."""

import os
import random
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any
from unicodedata import normalize

import numpy as np

from adventure_allennlp.attack.result import AttackResult
from adventure_allennlp.classifiers import (
    Classifier,
    display_name,
    load_classifier,
    local_files,
    warn_of_label_order,
)
from adventure_allennlp.display import progress_bar
from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath, read_lines
from adventure_allennlp.pairs import Pair, as_pairs
from adventure_allennlp.pairs.labels import LabelNames
from adventure_allennlp.pairs.two_class import is_two_class_set

if TYPE_CHECKING:
    from adventure_allennlp.attack.search import Search
    from adventure_allennlp.generation.rules import Rule

_BAR = (
    "{percentage:3.0f}%|{bar}| {n:.0f}/{total} inputs [{elapsed} gone, {remaining} left{postfix}]"
)


class AttackStopped(InputError):
    """The model failed during an attack. `result` holds what had been found."""

    result: AttackResult


def attack(
    model: Any,
    data: Any,
    *,
    sentences: bool = False,
    budget: int = 50,
    policy: str = "uniform",
    rules: "Iterable[str | Rule] | str | None" = None,
    lexicon: StrPath | Sequence[StrPath] = (),
    include_package: Sequence[str] = (),
    seed: int = 13,
    two_class: bool = False,
    timeout: float | None = None,
    labels: LabelNames | str | None = None,
    device: str = "cpu",
    backend: str = "torch",
    columns: Mapping[str, str] | None = None,
    label_names: LabelNames | None = None,
    encoding: str = "utf-8",
    progress: bool = False,
) -> AttackResult:
    """Search for pairs that `model` gets wrong, with at most `budget` queries for each input.

    `model` is anything that `load_classifier` takes. `data` is pairs, labelled or not, or a list
    of sentences; with `sentences`, a path names a file of one a line. The other arguments are the
    command's options. After Ctrl-C it returns what it has found, with `stopped` set.
    """
    # The rules take seconds to import, and `api` is imported for other work too.
    from adventure_allennlp.attack.policy import policy_named
    from adventure_allennlp.attack.search import Search, check_limits
    from adventure_allennlp.generation.rules.packages import rules_in

    check_limits(budget, timeout)
    chooser = policy_named(policy)
    path = os.path.expanduser(data) if isinstance(data, str | os.PathLike) else ""
    items: Sequence[Pair | str]
    if sentences or (isinstance(data, list | tuple) and data and isinstance(data[0], str)):
        items = _sentences(path, data, encoding)
    else:
        reading: dict[str, Any] = {"columns": columns, "label_names": label_names}
        items = pairs = list(as_pairs(path or data, labelled=False, encoding=encoding, **reading))
        gold = [pair.label for pair in pairs]
        two_class = two_class or is_two_class_set(gold, " ".join(Path(path).parts[-2:]))
    lexicons = [lexicon] if isinstance(lexicon, str | os.PathLike) else list(lexicon or ())
    own = rules_in([include_package] if isinstance(include_package, str) else include_package)
    chosen = _rules(rules, lexicons, own)
    classifier = load_classifier(model, labels=labels, device=device, backend=backend)
    search = Search(
        classifier,
        chosen,
        budget=budget,
        seed=seed,
        two_class=two_class,
        timeout=timeout,
        policy=chooser,
    )
    names = display_name(model), Path(path).name or "the data"
    inputs = [*local_files(model), *filter(None, [path]), *lexicons]
    try:
        _run(search, items, progress)
    except KeyboardInterrupt:
        return AttackResult(search, *names, inputs, stopped="interrupted")
    except Exception as error:
        if not search.examiner.queries:
            raise
        reason = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        stop = AttackStopped(
            f"The attack stopped after {search.examiner.queries:,} queries. {reason}"
        )
        stop.result = AttackResult(search, *names, inputs, stopped="error")
        raise stop from error
    _check_label_order(search, classifier, names[0], two_class)
    return AttackResult(search, *names, inputs)


def attack_sample(
    pair_set: Any,
    size: int,
    own: "list[Rule]",
    progress: bool,
    name: str,
    classifier: Classifier,
) -> AttackResult:
    """For a report. Every model meets the same pairs."""
    from adventure_allennlp.attack.search import Search

    rows = random.Random(0).sample(range(len(pair_set.pairs)), min(size, len(pair_set.pairs)))
    search = Search(classifier, _rules(None, [], own), two_class=pair_set.two_class)
    _run(search, [pair_set.pairs[row] for row in sorted(rows)], progress)
    return AttackResult(search, name, pair_set.name)


def _run(search: "Search", items: Sequence[Pair | str], progress: bool) -> None:
    with progress_bar(unit="inputs", total=sum(map(bool, items)), show=progress) as bar:
        # Blocks start slowly and end quickly, so the estimate goes by the mean rate.
        bar.bar_format, bar.smoothing = _BAR, 0

        def advance(inputs: float) -> None:
            broken = sum(bool(target.failures) for target in search.targets)
            bar.set_postfix_str(f"{broken:,} broken", refresh=False)
            bar.update(min(inputs, bar.total - bar.n))

        search.run(items, advance)


def _sentences(path: str, data: Any, encoding: str) -> list[str]:
    """With the blank ones, so that the others keep their numbers."""
    texts = [line for _, line in read_lines(path, encoding)] if path else list(data)
    for number, text in enumerate(texts, 1):
        if not isinstance(text, str):
            raise InputError(
                f"the data, row {number}: {reprlib.repr(text)} is not a sentence. Give only "
                "sentences, or only pairs."
            )
    if not any(text.strip() for text in texts):
        raise InputError(
            f"{path or 'the data'} holds no sentences. Check that it is the right one."
        )
    return [normalize("NFC", text.strip()) for text in texts]


def _rules(
    chosen: "Iterable[str | Rule] | str | None", lexicons: list[StrPath], own: "list[Rule]"
) -> list["Rule"]:
    from adventure_allennlp.generation.augmenter import Augmenter
    from adventure_allennlp.generation.rules import build_rules, default_rule_names

    by_name: dict[str | Rule, Rule] = {rule.name: rule for rule in own}
    if chosen is None:
        chosen = [*default_rule_names("sound"), *by_name]
    elif isinstance(chosen, str):
        chosen = [name.strip() for name in chosen.split(",")]
    named = [by_name.get(r, r) for r in dict.fromkeys(chosen) if not (lexicons and r == "lexicon")]
    tables = [rule for path in lexicons for rule in build_rules("lexicon", "sound", path)]
    return Augmenter([*named, *tables]).rules


def _check_label_order(search: "Search", model: Classifier, name: str, two_class: bool) -> None:
    answered = [(t.item, t.answer) for t in search.targets if isinstance(t.item, Pair) and t.answer]
    if answered:
        rows = np.array([list(answer.probs.values()) for _, answer in answered])
        gold = [pair.label for pair, _ in answered]
        warn_of_label_order(model.labels, rows, gold, model=name, two_class=two_class)
