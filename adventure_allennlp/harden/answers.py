"""The user's documents and answers: reading them, and holding some answers out."""

import logging
import os
import random
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from more_itertools import always_iterable, partition, unique_everseen
from sklearn.metrics import roc_auc_score

from adventure_allennlp.check.checker import Checker
from adventure_allennlp.check.cut import LEAST, MANY_SOURCES
from adventure_allennlp.errors import InputError
from adventure_allennlp.generation.documents import reading
from adventure_allennlp.harden.data import path_of, sources_of
from adventure_allennlp.harden.settings import Settings
from adventure_allennlp.pairs import Label, Pair, as_pairs
from adventure_allennlp.pairs.logs import ROWS_TO_TELL, are_answers

logger = logging.getLogger(__name__)

_HELD_OUT_SHARE, _MOST_LABELLED, _MOST_LOGGED = 0.3, 300, 60
# Labels that rank answers the other way round from the model, with an AUC under this, are suspect.
_BACKWARDS = 0.3
_LONGEST_PATH = 1000


def holds_answers(train: Any, settings: Settings) -> bool:
    """Whether --train is for a checker. A pipe can be read only once, so it is not tried."""
    if settings.sentences or settings.rules or settings.lexicon:
        return False
    for source in sources_of(train, sentences=False):
        if not path_of(source) or os.path.isfile(path_of(source)):
            rows = list(islice(_rows(source, settings), ROWS_TO_TELL))
            if any(pair.passages or (pair.rule and "evidence" in pair.extras) for pair in rows):
                return True
            if are_answers(rows) and all(p.label is not Label.CONTRADICTION for p in rows):
                return True
    return False


def read_texts_and_answers(train: Any, settings: Settings) -> tuple[list[str], list[Pair]]:
    """The answers in a log lose any labels, and give way to those of --train."""
    paths = list(always_iterable(settings.documents, (str, os.PathLike, dict)))
    if not all(isinstance(p, os.PathLike | str) and len(str(p)) < _LONGEST_PATH for p in paths):
        raise InputError("`documents` takes paths. Save the texts to files, or give a log's file.")
    columns = {k: v for k, v in (settings.columns or {}).items() if k != "label"}
    files, logs = partition(reading.is_log, reading.files_in(paths))
    texts = [each.text for each in reading.read_documents(files, encoding=settings.encoding)]
    labelled = [] if train is None else sources_of(train, False)
    given = [_whole(_rows(each, settings), path_of(each) or "--train") for each in labelled]
    logged = (
        p for log in logs for p in _whole(reading.read_log(log, columns, settings.encoding), log)
    )
    answers = (
        # The other columns would reach the report, which is published with the model.
        replace(each, pair_id=None, category=None, extras={})
        for each in chain(*given, (replace(pair, label=None) for pair in logged))
    )
    return texts, list(unique_everseen(answers, lambda each: (each.premise, *_said(each))))


def split(answers: list[Pair], rng: random.Random) -> tuple[list[Pair], list[Pair]]:
    """Answers to train on, and others to judge by, which have other sources if there are many."""
    answers = rng.sample(answers, len(answers))
    fair = [each for each in answers if not each.rule]  # An attack's failures are no fair sample.
    held: list[Pair] = []
    sources: set[str] = set()
    logged, labelled = map(list, partition(lambda each: each.label, fair))
    for among, most in ((labelled, _MOST_LABELLED), (logged, _MOST_LOGGED)):
        by_source = len({each.premise for each in among}) >= MANY_SOURCES
        keys = [each.premise if by_source else _said(each) for each in among]
        sizes, chosen = Counter(keys), Counter[Any]()
        for key in rng.sample(list(sizes), len(sizes)):
            is_free = among is labelled or not any(key == each.premise for each in labelled)
            if is_free and chosen.total() + sizes[key] <= min(most, _HELD_OUT_SHARE * len(among)):
                chosen[key] = sizes[key]
        held += [each for each, key in zip(among, keys, strict=True) if key in chosen]
        sources.update(chosen if by_source else ())
    # A question that is asked again brings the same answer, from sources that differ a little.
    said = set(map(_said, held))
    return [a for a in answers if a.premise not in sources and _said(a) not in said], held


def require_labels_in_order(checker: Checker, answers: list[Pair], settings: Settings) -> None:
    """Hard cases can look the same, so it only warns of labels that the file spells itself."""
    sample = [each for each in answers if each.label and not each.rule][:ROWS_TO_TELL]
    good = [each.label is Label.ENTAILMENT for each in sample]
    if not LEAST <= sum(good) <= len(good) - LEAST:
        return
    if roc_auc_score(good, [each.score for each in checker.check(sample)]) < _BACKWARDS:
        finding = "The model scores the bad answers in --train above the good ones"
        if settings.label_names:
            raise InputError(f"{finding}. Correct --label-names, or spell the labels in the file.")
        logger.warning("%s. Unless they were chosen to be hard, check their labels.", finding)


def _rows(source: Any, settings: Settings) -> Any:
    return as_pairs(path_of(source) or source, labelled=False, answers=True, **settings.reading)


def _whole(answers: Iterable[Pair], name: object) -> list[Pair]:
    lacking, whole = map(
        list, partition(lambda a: a.premise.strip() and a.hypothesis.strip(), answers)
    )
    if lacking and not whole:
        raise InputError(f"No row of {name} has both an answer and a source. Add what is missing.")
    if lacking:
        logger.warning("%s: left out %d row(s) with no answer or no source.", name, len(lacking))
    return whole


def _said(answer: Pair) -> tuple[str | None, str]:
    return answer.question, answer.hypothesis
