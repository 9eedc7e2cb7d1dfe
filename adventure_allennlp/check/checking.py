"""Checking a file of answers: the work of `adventure check`."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

from more_itertools import chunked

from adventure_allennlp.check.checker import Checker
from adventure_allennlp.check.result import CheckResult, FittedCut
from adventure_allennlp.check.settings import Settings
from adventure_allennlp.check.tally import Tally, fingerprint
from adventure_allennlp.check.verdicts import CheckedAnswer
from adventure_allennlp.classifiers import display_name
from adventure_allennlp.display import progress_bar
from adventure_allennlp.pairs import Pair, as_pairs

# Enough to fill a model's batches, and little to lose.
_ANSWERS_AT_ONCE = 16


def check(
    model: Any, data: Any, *, each: Callable[[CheckedAnswer], object] | None = None, **options: Any
) -> CheckResult:
    """Say which claims of each answer its sources support. `options` are those of `Settings`.

    With `each`, an answer is handed to that as soon as it is checked, and is not kept.
    """
    settings = Settings(**options)
    answers = _read(data, settings, labelled=False)
    dev = None if settings.dev is None else list(_read(settings.dev, settings, labelled=True))
    running = {name: getattr(settings, name) for name in ("labels", "device", "backend")}
    checker = Checker(model, threshold=settings.threshold, **running)
    cut = None
    if dev is not None:
        cut = _fit(checker, dev, settings)
        checker.threshold = cut.threshold
    tally = Tally(cut.held_out if cut else {})
    kept: list[CheckedAnswer] = []
    for answer in _checked(checker, answers, settings):
        tally.add(answer)
        (each or kept.append)(answer)
    return CheckResult(display_name(model), checker.threshold, cut, tally, kept, settings)


def _read(data: Any, settings: Settings, *, labelled: bool) -> Iterator[Pair]:
    reading = {name: getattr(settings, name) for name in ("columns", "label_names", "encoding")}
    pairs = as_pairs(data, labelled=labelled, answers=True, **reading)
    return chain([next(pairs)], pairs)  # A bad file should fail before the model is loaded.


def _checked(checker: Checker, pairs: Any, settings: Settings) -> Iterator[CheckedAnswer]:
    with progress_bar(pairs, unit="answers", show=settings.progress) as bar:
        for batch in chunked(bar, _ANSWERS_AT_ONCE):
            yield from checker.check(batch)


def _fit(checker: Checker, dev: list[Pair], settings: Settings) -> FittedCut:
    tally = Tally({})
    for answer in _checked(checker, dev, settings):
        tally.add(answer)
    labelled = tally.labelled()
    threshold, cuts = labelled.fit(settings.false_alarms)
    held_out = dict(zip(map(fingerprint, dev), cuts.tolist(), strict=True))
    return FittedCut(threshold, labelled.figures(labelled.scores >= cuts), held_out)
