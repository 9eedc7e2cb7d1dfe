"""The plan of a run on documents, logged answers and labelled ones."""

import random
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

from more_itertools import chunked, partition, unique_everseen

from adventure_allennlp.check.checker import Checker
from adventure_allennlp.display import progress_bar
from adventure_allennlp.errors import InputError
from adventure_allennlp.generation.augmenter import Augmenter
from adventure_allennlp.generation.composition import H
from adventure_allennlp.generation.documents import reading
from adventure_allennlp.generation.pairing import Candidate, Move
from adventure_allennlp.generation.rules import choose_rules
from adventure_allennlp.harden import data
from adventure_allennlp.harden.lessons import Lesson, Teaching
from adventure_allennlp.harden.plan import PASSES, Batch, Plan, endless, everyday, load_teacher
from adventure_allennlp.harden.settings import DEFAULT_PAIRS, DOCUMENT_PAIRS, Settings
from adventure_allennlp.harden.source import Source
from adventure_allennlp.language.parsing import parse
from adventure_allennlp.language.passages import passages_of
from adventure_allennlp.language.statements import is_editable
from adventure_allennlp.pairs import Label, Pair, as_pairs

# Real claims teach more than generated ones, so they take up to this share of the lessons.
_REAL_SHARE = 0.75
_HELD_OUT_SHARE, _MOST_LABELLED, _MOST_LOGGED, _MOST_GENERATED = 0.3, 300, 80, 160
# With fewer sources than this, later answers will draw on the same ones.
_MANY_SOURCES = 10
# One passage in this many gives no generated claim to training.
_UNSEEN = 5
_LEAST_FROM_A_DOCUMENT = 6
_SENTENCES = 300


@dataclass(frozen=True)
class DocumentPlan(Plan):
    """`originals` and `held_out` are sentence pairs, which only hold the model in place."""

    lessons: list[Lesson]
    # How many lessons came from each kind of input.
    taught: dict[str, int]
    # Answers that training never sees, and generated claims with their whole documents.
    answers: list[Pair]
    unseen: list[Pair]
    # All that was read, for `request`.
    inputs: dict[str, Any]

    @property
    def pairs(self) -> int:  # type: ignore[override]
        most = _wanted(self.settings, self.taught["labelled"])
        return self.settings.pairs or 2 * min(most, PASSES * len(self.lessons))

    @property
    def decay_steps(self) -> int:
        return self.steps

    def batches(self) -> list[Batch]:
        rng = random.Random(self.settings.seed)
        lessons = chunked(endless(self.lessons, rng), self.batch_size)
        originals = chunked(endless(self.originals, rng), -(-self.batch_size // 2))
        return list(islice(map(Batch, originals, lessons), self.steps * self.settings.workers))

    def prepare(self) -> None:
        """The twins are made already."""

    def offer(self, batch: Batch, rng: random.Random) -> tuple[list[Candidate], dict[Label, int]]:
        """As many unsupported twins as there are claims that have any."""
        twins = dict.fromkeys(twin for lesson in batch.lessons for twin in lesson.twins)
        kinds = Counter(rng.choice(each.twins).label for each in batch.lessons if each.twins)
        return list(map(_candidate, twins)), {label: n for label, n in kinds.items() if label}

    def generate(self) -> list[Pair]:
        return self.unseen

    def _data(self) -> dict[str, Any]:
        return self.inputs


def plan_for_documents(model: Any, train: Any, settings: Settings) -> DocumentPlan:
    if settings.sentences or settings.rules or settings.lexicon:
        raise InputError("--sentences, --rules and --lexicon are not for --documents.")
    texts, answers = _read(train, settings)
    inputs = {
        "--documents": texts[:],
        "--train": [(a.premise, a.hypothesis, a.label) for a in answers],
    }
    rng = random.Random(settings.seed)
    trained, held = _split(answers, rng)
    texts = list(dict.fromkeys([*texts, *(answer.premise for answer in trained)]))
    rng.shuffle(texts)

    source = Source.named(model, settings.labels, settings.device)
    classifier, teacher = source.classifier(), load_teacher(settings)
    dev = [] if settings.dev is None else data.read_pairs_for(classifier, settings.dev, settings)
    anchors, general = everyday(classifier)
    teaching = Teaching(Checker(classifier), teacher and Checker(teacher), settings, rng)
    taught, unseen = _lessons(teaching, texts, trained, settings)
    if unseen and settings.draw == "none" and not any(taught.values()):
        raise InputError("With --draw none, give labels in --train, or a log and a --teacher.")
    if not unseen or not any(taught.values()):
        raise InputError(
            "These documents give too few claims to train on some and test on the rest. Give more, "
            "in whole English sentences; `adventure augment --documents` shows their claims."
        )
    own, held_out = _sentence_pairs(texts, source.labels, rng)
    held_out = held_out or _bare(general)
    return DocumentPlan(
        *(source, settings, [*anchors, *filter(classifier.fits, own)], held_out, dev, general, 0),
        lessons=list(chain.from_iterable(taught.values())),
        taught={kind: len(lessons) for kind, lessons in taught.items()},
        answers=held,
        unseen=unseen,
        inputs=inputs,
    )


def _read(train: Any, settings: Settings) -> tuple[list[str], list[Pair]]:
    """The documents and the answers. Those in a log lose any labels, and give way to --train's."""
    options = settings.model_dump(include={"columns", "encoding"})
    files, logs = partition(reading.is_log, reading.files_in(settings.documents or ()))
    texts = [each.text for each in reading.read_documents(files, **options)]
    sources = [] if train is None else data.sources_of(train, sentences=False)
    given = (
        as_pairs(data.path_of(each) or each, labelled=False, answers=True, **settings.reading)
        for each in sources
    )
    logged = (
        replace(pair, label=None) for log in logs for pair in reading.read_log(log, **options)
    )
    answers = (a for a in chain(*given, logged) if a.premise.strip() and a.hypothesis.strip())
    return texts, list(unique_everseen(answers, lambda each: (each.premise, each.hypothesis)))


def _split(answers: list[Pair], rng: random.Random) -> tuple[list[Pair], list[Pair]]:
    """Answers to train on, and others to judge by: labelled ones if there are any."""
    answers = rng.sample(answers, len(answers))
    fair = [each for each in answers if not each.rule]  # An attack's failures are no fair sample.
    labelled = [each for each in fair if each.label]
    among, most = (labelled, _MOST_LABELLED) if labelled else (fair, _MOST_LOGGED)
    by_source = len({each.premise for each in among}) >= _MANY_SOURCES

    def key(answer: Pair) -> str:
        return answer.premise if by_source else answer.hypothesis

    sizes, held = Counter(map(key, among)), Counter[str]()
    for each in rng.sample(list(sizes), len(sizes)):
        if held.total() + sizes[each] <= min(most, _HELD_OUT_SHARE * len(among)):
            held[each] = sizes[each]
    return [a for a in answers if key(a) not in held], [a for a in among if key(a) in held]


def _lessons(
    teaching: Teaching, texts: list[str], answers: list[Pair], settings: Settings
) -> tuple[dict[str, list[Lesson]], list[Pair]]:
    """No more is read than the run has use for."""
    logged, labelled = map(list, partition(lambda answer: answer.label, answers))
    taught = {"labelled": list(teaching.from_labels(labelled))}
    wanted = _wanted(settings, len(taught["labelled"]))
    generates = settings.draw != "none"
    room = max(0, round((_REAL_SHARE if generates else 1) * wanted) - len(taught["labelled"]))
    with progress_bar(total=wanted, unit="claims", show=settings.progress) as bar:
        taught["logged"] = _take(teaching.from_log(logged), room, bar)
        room = max(wanted - sum(map(len, taught.values())), round((1 - _REAL_SHARE) * wanted))
        room, unseen, made = room * generates, list[Pair](), list[Lesson]()
        for number, text in enumerate(texts):
            if len(made) >= room and len(unseen) >= _MOST_GENERATED:
                break
            most = max(_LEAST_FROM_A_DOCUMENT, -(-(room - len(made)) // (len(texts) - number)))
            lessons, claims = _held_out_by_passage(
                teaching.from_document(text), text, settings.seed
            )
            made += _take(lessons, min(most, room - len(made)), bar)
            unseen += claims[: 2 * max(2, _MOST_GENERATED // (2 * len(texts)))]
    return taught | {"generated": made}, unseen[:_MOST_GENERATED]


def _wanted(settings: Settings, labelled: int) -> int:
    """How many lessons a run has room for. By default, that is at least all the labelled ones."""
    usual = min(DEFAULT_PAIRS, max(DOCUMENT_PAIRS, round(2 * labelled / _REAL_SHARE)))
    return max(1, (settings.pairs or usual) // 2)


def _take(lessons: Iterable[Lesson], most: int, bar: Any) -> list[Lesson]:
    taken = []
    for lesson in islice(lessons, most):
        taken.append(lesson)
        bar.update()
    return taken


def _held_out_by_passage(
    lessons: Sequence[Lesson], text: str, seed: int
) -> tuple[list[Lesson], list[Pair]]:
    trained, unseen = [], []
    for lesson in lessons:
        twins = (*lesson.claims, *lesson.twins)
        passages = (text[start:end] for start, end in twins[0].extras["evidence"])
        held = [not zlib.crc32(ascii((seed, each.split())).encode()) % _UNSEEN for each in passages]
        if held[0]:
            unseen += [replace(each, premise=text, extras={}) for each in twins]
        elif not any(held):
            trained.append(lesson)
    return trained, unseen


def _sentence_pairs(
    texts: list[str], labels: list[Label], rng: random.Random
) -> tuple[list[Pair], list[Pair]]:
    """The documents' sentences, with their nearest neighbours and with small edits of all kinds."""

    def sentences() -> Iterator[str]:
        for text in texts:
            whole = [each.text for each in passages_of(text) if 4 < len(each.text.split()) < 30]
            yield from rng.sample(whole, min(len(whole), 3 + _SENTENCES // len(texts)))

    plain = (each.text for each in parse(unique_everseen(sentences())) if is_editable(each))
    sample = list(islice(plain, _SENTENCES))
    if len(sample) < 4:
        return [], []
    augmenter = Augmenter(choose_rules(), alpha=2, seed=rng.getrandbits(32))
    trained, held = (
        near + augmenter.draw([pair.premise for pair in near], rng, labels=labels).pairs
        for near in data.split_sentences(sample, _SENTENCES, _SENTENCES, rng)
    )
    return _bare(trained), _bare(held)


def _bare(pairs: Iterable[Pair]) -> list[Pair]:
    return [Pair(pair.premise, pair.hypothesis) for pair in pairs]


def _candidate(twin: Pair) -> Candidate:
    move = Move(H, str(twin.rule), *(twin.edit or ("", "")))
    texts = twin.premise, twin.hypothesis
    return Candidate(twin, texts, twin.label, moves=(move,), family=twin.extras["family"])
