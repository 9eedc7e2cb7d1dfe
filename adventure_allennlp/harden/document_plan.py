"""The plan of a run on documents, logged answers and labelled ones."""

import random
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
from adventure_allennlp.generation.pairing import Candidate, Move
from adventure_allennlp.generation.rules import choose_rules
from adventure_allennlp.harden import data
from adventure_allennlp.harden.answers import read_texts_and_answers, require_labels_in_order, split
from adventure_allennlp.harden.lessons import Lesson, Teaching
from adventure_allennlp.harden.plan import PASSES, Batch, Plan, endless, everyday, load_teacher
from adventure_allennlp.harden.rewording import doubtful_rewordings
from adventure_allennlp.harden.settings import DEFAULT_PAIRS, DOCUMENT_PAIRS, Settings
from adventure_allennlp.harden.source import Source
from adventure_allennlp.language.parsing import parse
from adventure_allennlp.language.passages import passages_of
from adventure_allennlp.language.statements import is_editable
from adventure_allennlp.pairs import Label, Pair

# Real claims teach more than generated ones, so they take up to this share of the lessons.
_REAL_SHARE = 0.75
_MOST_GENERATED = 120
# One passage in this many gives no generated claim to training.
_UNSEEN = 5
_LEAST_FROM_A_DOCUMENT = 6
_SENTENCES = 150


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
        held = -(-self.batch_size // 4) if _has_real_claims(self.taught) else self.batch_size
        originals = chunked(endless(self.originals, rng), held)
        return list(islice(map(Batch, originals, lessons), self.steps * self.settings.workers))

    def prepare(self) -> None:
        """The twins are made already."""

    def offer(self, batch: Batch, rng: random.Random) -> tuple[list[Candidate], dict[Label, int]]:
        """As many unsupported twins as there are claims that have any."""
        twins = dict.fromkeys(twin for lesson in batch.lessons for twin in lesson.twins)
        wanted = sum(bool(lesson.twins) for lesson in batch.lessons)
        return list(map(_candidate, twins)), {Label.NOT_ENTAILMENT: wanted}

    def generate(self) -> list[Pair]:
        return self.unseen

    def _data(self) -> dict[str, Any]:
        return self.inputs


def plan_for_documents(model: Any, train: Any, settings: Settings) -> DocumentPlan:
    if settings.sentences or settings.rules or settings.lexicon:
        raise InputError("--sentences, --rules and --lexicon are not for --documents.")
    if settings.max_drop < 0 and settings.dev is None:
        raise InputError("A --max-drop below 0 demands a gain on sentence pairs. Add --dev FILE.")
    texts, answers = read_texts_and_answers(train, settings)
    inputs = {
        "--documents": texts[:],
        "--train": [(a.premise, a.hypothesis, a.question, a.label) for a in answers],
    }
    rng = random.Random(settings.seed)
    trained, held = split(answers, rng)
    texts = list(dict.fromkeys([*texts, *(answer.premise for answer in trained)]))
    rng.shuffle(texts)

    source = Source.named(model, settings.labels, settings.device)
    classifier, teacher = source.classifier(), load_teacher(settings)
    dev = [] if settings.dev is None else data.read_pairs_for(classifier, settings.dev, settings)
    data.require_apart(dev, answers, [])
    anchors, general = everyday(classifier)
    teaching = Teaching(Checker(classifier), Checker(teacher) if teacher else None, settings, rng)
    require_labels_in_order(teaching.source, [*trained, *held], settings)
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
    counts = {kind: len(lessons) for kind, lessons in taught.items()}
    if own and not _has_real_claims(counts):
        sentences = dict.fromkeys(pair.premise for pair in own)
        own += doubtful_rewordings(islice(sentences, _SENTENCES), classifier, rng)
    return DocumentPlan(
        *(source, settings, [*anchors, *filter(classifier.fits, own)], held_out, dev, general, 0),
        lessons=list(chain.from_iterable(taught.values())),
        taught=counts,
        answers=held,
        unseen=unseen,
        inputs=inputs,
    )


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
            lessons, claims = _held_out_by_passage(teaching.from_document(text), text, teaching.rng)
            made += _take(lessons, min(most, room - len(made)), bar)
            unseen += claims[: 2 * max(2, _MOST_GENERATED // (2 * len(texts)))]
    return taught | {"generated": made}, unseen[:_MOST_GENERATED]


def _has_real_claims(taught: dict[str, int]) -> bool:
    return bool(taught["labelled"] or taught["logged"])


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
    lessons: Sequence[Lesson], text: str, rng: random.Random
) -> tuple[list[Lesson], list[Pair]]:
    starts = [[start for start, _ in each.claims[0].extras["evidence"]] for each in lessons]
    firsts = sorted({each[0] for each in starts})
    held = set(rng.sample(firsts, max(len(firsts) > 1, len(firsts) // _UNSEEN)))
    trained, unseen = [], []
    for lesson, places in zip(lessons, starts, strict=True):
        if places[0] in held:
            unseen += [replace(p, premise=text, extras={}) for p in lesson.claims + lesson.twins]
        elif held.isdisjoint(places):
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
    # A model that is pushed towards contradiction does worse on real answers.
    pair = replace(twin, label=Label.NOT_ENTAILMENT, also_right=frozenset())
    texts = twin.premise, twin.hypothesis
    return Candidate(pair, texts, pair.label, moves=(move,), family=twin.extras["family"])
