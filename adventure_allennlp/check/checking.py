"""Checking a file of answers: the work of `adventure check`."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

from more_itertools import chunked, side_effect

from adventure_allennlp.check.checker import Checker
from adventure_allennlp.check.result import CheckResult, FittedCut
from adventure_allennlp.check.settings import Settings
from adventure_allennlp.check.tally import Tally, fingerprint
from adventure_allennlp.check.verdicts import CheckedAnswer
from adventure_allennlp.classifiers import display_name, require_label_order
from adventure_allennlp.display import progress_bar
from adventure_allennlp.pairs import Label, Pair, as_pairs
from adventure_allennlp.pairs.two_class import settled

# Enough to fill a model's batches, and little to lose.
_ANSWERS_AT_ONCE = 16
# Enough labelled answers to show that classes are out of order.
_SAMPLE = 100


def check(
    model: Any, data: Any, *, each: Callable[[CheckedAnswer], object] | None = None, **options: Any
) -> CheckResult:
    """Say which claims of each answer its sources support. `options` are those of `Settings`.

    With `each`, an answer is handed to that as soon as it is checked, and is not kept.
    """
    settings = Settings(**options)
    answers = _read(data, settings, labelled=False)
    dev = None if settings.dev is None else list(_read(settings.dev, settings, labelled=True))
    checker = Checker(model, threshold=settings.threshold, **settings.loading)
    kept, cut = list[CheckedAnswer](), None
    if dev is not None:
        labelled = Tally({}, _checked(checker, dev, settings)).labelled()
        checker.threshold, cuts = labelled.fit(settings.false_alarms)
        held_out = dict(zip(map(fingerprint, dev), cuts.tolist(), strict=True))
        cut = FittedCut(checker.threshold, labelled.figures(labelled.scores >= cuts), held_out)
    checked = side_effect(each or kept.append, _checked(checker, answers, settings))
    tally = Tally(cut.held_out if cut else {}, checked)
    return CheckResult(display_name(model), checker.threshold, cut, tally, kept, settings)


def _read(data: Any, settings: Settings, *, labelled: bool) -> Iterator[Pair]:
    pairs = as_pairs(data, labelled=labelled, answers=True, **settings.reading)
    return chain([next(pairs)], pairs)  # A bad file should fail before the model is loaded.


def _checked(checker: Checker, pairs: Any, settings: Settings) -> Iterator[CheckedAnswer]:
    sample: list[CheckedAnswer] = []
    with progress_bar(pairs, unit="answers", show=settings.progress) as bar:
        for answers in map(checker.check, chunked(bar, _ANSWERS_AT_ONCE)):
            yield from answers
            sample += [each for each in answers if each.pair.label][: _SAMPLE - len(sample)]
    # Scoring the sample again is worth it only if the verdicts were little better than a guess.
    wrong = sum(each.supported != (each.pair.label is Label.ENTAILMENT) for each in sample)
    if wrong > 0.4 * len(sample):
        gold, renamed = settled([each.pair for each in sample]), bool(settings.label_names)
        require_label_order(checker.model, gold, checker.model.probabilities(gold), renamed=renamed)
