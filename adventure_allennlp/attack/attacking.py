"""Attacking a model: the work of `adventure attack`, and of a report's --attack and --probe.

The rules take seconds to import and `api` is imported for other work too, so these import them.
"""

import os
import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from more_itertools import always_iterable, map_reduce

from adventure_allennlp.attack.result import AttackResult
from adventure_allennlp.attack.settings import Settings
from adventure_allennlp.classifiers import Classifier, display_name, load_classifier, local_files
from adventure_allennlp.errors import InputError
from adventure_allennlp.generation.inputs import Item, items_in, read_sentences, sentences_of
from adventure_allennlp.pairs import Label, Pair, as_pairs
from adventure_allennlp.pairs.two_class import settled

if TYPE_CHECKING:
    from adventure_allennlp.generation.rules import Rule


class AttackStopped(InputError):
    """The model failed during an attack. `result` holds what had been found."""

    result: AttackResult


def attack(model: Any, data: Any, **options: Any) -> AttackResult:
    """Search for pairs that `model` gets wrong. The options are the fields of `Settings`.

    `model` is anything that `load_classifier` takes. `data` is pairs, labelled or not, or a list
    of sentences; with `sentences`, a path names a file of one a line. After Ctrl-C it returns what
    it has found, with `stopped` set.
    """
    from adventure_allennlp.attack.search import Search
    from adventure_allennlp.generation.rules import choose_rules

    settings = Settings(**options)
    path = os.path.expanduser(data) if isinstance(data, str | os.PathLike) else ""
    items = _read(path, data, settings)
    lexicons = list(always_iterable(settings.lexicon, (str, os.PathLike)))
    rules = choose_rules(settings.rules, include_package=settings.include_package, lexicon=lexicons)
    classifier = load_classifier(
        model, labels=settings.labels, device=settings.device, backend=settings.backend
    )
    search = Search(classifier, items, rules, settings)
    about = display_name(model), Path(path).name or "the data"
    inputs = [*local_files(model), *filter(None, [path]), *lexicons]
    try:
        search.check_label_order(about[0])
        search.run()
    except KeyboardInterrupt:
        return AttackResult(search, *about, inputs, stopped="interrupted")
    except Exception as error:
        if not search.targets:
            raise
        reason = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        queries = search.examiner.queries
        stop = AttackStopped(f"The attack stopped after {queries:,} queries. {reason}")
        stop.result = AttackResult(search, *about, inputs, stopped="error")
        raise stop from error
    return AttackResult(search, *about, inputs)


def attack_sample(
    classifier: Classifier,
    pairs: Sequence[Pair],
    size: int,
    rules: Sequence["Rule"],
    *,
    model: str,
    data: str,
    progress: bool = False,
) -> AttackResult:
    """An attack on `size` of a `settled` set's pairs, which are the same for every model."""
    from adventure_allennlp.attack.search import Search

    rows = random.Random(0).sample(range(len(pairs)), min(size, len(pairs)))
    sample = [pairs[row] for row in sorted(rows)]
    search = Search(classifier, sample, rules, Settings(progress=progress))
    search.run()
    return AttackResult(search, model, data)


def probe_pairs(pairs: Sequence[Pair], size: int, rules: Sequence["Rule"]) -> list[Pair]:
    """An attack with no search: of `size` sentences, one first proposal from each rule."""
    from adventure_allennlp.generation.augmenter import Augmenter

    rng, sentences = random.Random(0), sentences_of(pairs)
    sample = rng.sample(sentences, min(size, len(sentences)))
    labels = Label.ENTAILMENT, Label.NEUTRAL, Label.CONTRADICTION
    proposed = (each.pair for each in Augmenter(rules).candidates(sample, labels))
    groups = map_reduce(proposed, lambda pair: (pair.line, pair.rule))
    return [replace(rng.choice(group), line=None) for group in groups.values()]


def _read(path: str, data: Any, settings: Settings) -> Sequence[Item]:
    if path and settings.sentences:
        return list(read_sentences(path, settings.encoding))
    if settings.sentences or (isinstance(data, list | tuple) and data and isinstance(data[0], str)):
        items = list(items_in(data))
        if not any(text.strip() for text in sentences_of(items)):
            raise InputError("the data holds no sentences. Check that it is the right one.")
        return items
    reading = {name: getattr(settings, name) for name in ("columns", "label_names", "encoding")}
    return settled(as_pairs(path or data, labelled=False, **reading))
