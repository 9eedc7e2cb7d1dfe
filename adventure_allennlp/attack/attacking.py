"""Attacking a model: the work of `adventure attack`, and of a report's --attack and --probe.

The rules take seconds to import and `api` is imported for other work too, so these import them.
"""

import os
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from more_itertools import always_iterable, map_reduce

from adventure_allennlp.attack.result import AttackResult, Findings, Stop
from adventure_allennlp.attack.settings import Settings
from adventure_allennlp.check.checker import Checker
from adventure_allennlp.classifiers import Classifier, display_name, load_classifier, local_files
from adventure_allennlp.errors import InputError
from adventure_allennlp.generation.inputs import Item, items_in, read_sentences, sentences_of
from adventure_allennlp.pairs import Label, Pair, as_pairs
from adventure_allennlp.pairs.logs import are_answers
from adventure_allennlp.pairs.two_class import settled

if TYPE_CHECKING:
    from adventure_allennlp.generation.rules import Rule


class AttackStopped(InputError):
    """The model failed during an attack. `result` holds what had been found."""

    result: Findings


def attack(model: Any, data: Any = None, **options: Any) -> Any:
    """Search for pairs that `model` gets wrong. The options are the fields of `Settings`.

    `model` is anything that `load_classifier` takes, or a `Checker`. `data` is pairs, labelled or
    not, or a list of sentences; with `sentences`, a path names a file of one a line. Given
    `documents`, or answers and their sources, it attacks the model as a checker. After Ctrl-C it
    returns what it has found, with `stopped` set.
    """
    from adventure_allennlp.attack.search import Search
    from adventure_allennlp.generation.rules import choose_rules

    settings = Settings(**options)
    path = os.path.expanduser(data) if isinstance(data, str | os.PathLike) else ""
    data = path or (list(data) if isinstance(data, Iterator) else data)
    if (data is None) == (not settings.documents):
        raise InputError("Give a FILE or --documents PATH, but not both.")
    if settings.documents or isinstance(model, Checker) or _holds_answers(data, settings):
        return _attack_checker(model, data, settings)
    if settings.threshold is not None:
        raise InputError("--threshold is a checker's. Give your sources with --documents.")
    items = _read(path, data, settings)
    lexicons = list(always_iterable(settings.lexicon, (str, os.PathLike)))
    rules = choose_rules(settings.rules, include_package=settings.include_package, lexicon=lexicons)
    classifier = load_classifier(model, **settings.loading)
    search = Search(classifier, items, rules, settings)
    about = display_name(model), Path(path).name or "the data"
    inputs = [*local_files(model), *filter(None, [path]), *lexicons]

    def run() -> None:
        search.check_label_order(about[0])
        search.run()

    return _even_if_stopped(run, lambda stop: AttackResult(search, *about, inputs, stopped=stop))


def _attack_checker(model: Any, data: Any, settings: Settings) -> Findings:
    from adventure_allennlp.attack.checkers import CheckerResult
    from adventure_allennlp.generation.documents.reading import Document, files_in, read_documents
    from adventure_allennlp.generation.rules import choose_rules

    if settings.sentences or settings.lexicon or settings.keep_columns:
        raise InputError("--sentences, --lexicon and --keep-columns are not for documents.")
    paths = list(always_iterable(settings.documents, (str, os.PathLike)))
    if paths:
        found = read_documents(paths, columns=settings.columns, encoding=settings.encoding)
        documents: dict[Document, list[str]] = {each: [] for each in found}
    else:
        paths = [data] if isinstance(data, str) else []
        rows = map_reduce(_answers(data, settings), lambda pair: pair.premise)
        documents = {
            Document(f"line {pairs[0].line}", text): [
                pair.hypothesis for pair in pairs if pair.label is Label.ENTAILMENT
            ]
            for text, pairs in rows.items()
        }
    inputs = paths if data is not None else files_in(paths)
    if isinstance(model, Checker):
        checker, name = model, "the model"
    else:
        choose_rules([], include_package=settings.include_package)  # An archive may need them.
        checker = Checker(model, threshold=settings.threshold, **settings.loading)
        name, inputs = display_name(model), [*inputs, *local_files(model)]
    about = ", ".join(Path(path).name or str(path) for path in paths[:3]) + ", …" * bool(paths[3:])
    result = CheckerResult(name, about or "the data", inputs, settings)

    def found_by(stop: Stop | None) -> Findings:
        result.stopped = stop
        return result

    return _even_if_stopped(lambda: result.run(checker, documents), found_by)


def _even_if_stopped(run: Callable[[], None], result: Callable[[Stop | None], Findings]) -> Any:
    try:
        run()
    except KeyboardInterrupt:
        return result("interrupted")
    except Exception as error:
        found = result("error")
        if not found.summary["n"]:
            raise
        reason = error if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        queries = found.summary["queries"]
        stop = AttackStopped(f"The attack stopped after {queries:,} queries. {reason}")
        stop.result = found
        raise stop from error
    return result(None)


def _holds_answers(data: Any, settings: Settings) -> bool:
    """Unless the options are for sentences. A pipe can be read only once, so it is not tried."""
    is_pipe = isinstance(data, str) and not (os.path.isfile(data) or os.path.isdir(data))
    if is_pipe or settings.sentences or _is_texts(data) or settings.rules or settings.lexicon:
        return False
    return are_answers(_answers(data, settings))


def _answers(data: Any, settings: Settings) -> Iterator[Pair]:
    return as_pairs(data, labelled=False, answers=True, **settings.reading)


def _is_texts(data: Any) -> bool:
    return isinstance(data, list | tuple) and bool(data) and isinstance(data[0], str)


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
    if settings.sentences or _is_texts(data):
        items = list(items_in(data))
        if not any(text.strip() for text in sentences_of(items)):
            raise InputError("the data holds no sentences. Check that it is the right one.")
        return items
    return settled(as_pairs(data, labelled=False, **settings.reading))
