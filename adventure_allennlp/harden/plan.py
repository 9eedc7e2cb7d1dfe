"""What a run will do. It follows from the user's arguments alone, so a recovered run has it too."""

import hashlib
import os
import random
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, islice
from pathlib import Path
from typing import Any, TypeVar

from more_itertools import always_iterable, chunked
from tqdm import tqdm

from adventure_allennlp.classifiers import Classifier, display_name, load_classifier, local_files
from adventure_allennlp.errors import InputError
from adventure_allennlp.generation.augmenter import Augmenter
from adventure_allennlp.generation.balancing import quotas
from adventure_allennlp.generation.pairing import Candidate
from adventure_allennlp.generation.rules import choose_rules
from adventure_allennlp.harden import data
from adventure_allennlp.harden.lessons import Lesson
from adventure_allennlp.harden.settings import DEFAULT_PAIRS, Settings, option_for
from adventure_allennlp.harden.source import Source
from adventure_allennlp.pairs import Label, Pair

T = TypeVar("T")

ROUNDS = 4
# The learning rate reaches zero no sooner than after this many passes over the originals.
PASSES = 4
_HELD_OUT, _HELD_OUT_BESIDE_DEV = 1000, 200
_GENERATED = 400
# This many originals show how much can be generated from all.
_COUNTED = 64
# Up to this many of our everyday pairs join the originals. The rest are for the check.
_GENERAL_TRAINED = 150
_SETTINGS_OF_TRAINING = {
    *("pairs", "seed", "workers", "device"),
    *("learning_rate", "frozen_share", "batch_size"),
}


@dataclass(frozen=True)
class Batch:
    """A worker's step. The `originals` are held to the source's answers, or to their labels."""

    originals: list[Pair]
    lessons: Sequence[Lesson] = ()


@dataclass(frozen=True)
class Plan:
    source: Source
    settings: Settings
    originals: list[Pair]
    # A part of the training data, with premises that training never sees.
    held_out: list[Pair]
    dev: list[Pair]
    # Everyday pairs of ours, on which any model has something to forget.
    general: list[Pair]
    # How many of the user's pairs the model cannot read whole.
    too_long: int

    @cached_property
    def augmenter(self) -> Augmenter:
        rules = choose_rules(self.settings.rules, lexicon=self.settings.lexicon)
        return Augmenter(rules, seed=self.settings.seed)

    def candidates(self, originals: Sequence[Pair]) -> list[Candidate]:
        """Every pair that a step could train on. None would be cut, and so lose its edit."""
        every = self.augmenter.candidates(originals, self.source.labels)
        return [each for each in every if self.source.checkpoint.fits(each.pair)]

    def prepare(self) -> None:
        """Parse all at once, so that the augmenter says once what it leaves out."""
        self.augmenter.prepare(self.originals)

    def offer(self, batch: Batch, rng: random.Random) -> tuple[list[Candidate], dict[Label, int]]:
        """A step's candidates, and how many of each label to train on."""
        wanted = quotas(Counter(self.source.labels), len(batch.originals), rng)
        return self.candidates(batch.originals), wanted

    @cached_property
    def pairs(self) -> int:
        """How many to train on. By default, the generated half is as many as can be made."""
        if self.settings.pairs:
            return self.settings.pairs
        sample = self.originals[:: 1 + len(self.originals) // _COUNTED]
        possible = len(self.candidates(sample)) * len(self.originals) // len(sample)
        return min(DEFAULT_PAIRS, 2 * possible)

    @cached_property
    def checked(self) -> list[Pair]:
        """The user's pairs to check forgetting on. A gain on generated ones would hide a loss."""
        dev, held_out = ([p for p in pairs if not p.rule] for pairs in (self.dev, self.held_out))
        return dev or held_out or data.with_nearest(data.sentences_of(self.held_out))

    @property
    def draw(self) -> str:
        return self.settings.draw or "learned"

    @property
    def batch_size(self) -> int:
        in_a_round = self.pairs // (2 * ROUNDS * self.settings.workers)
        return max(1, min(self.settings.batch_size, len(self.originals), in_a_round))

    @property
    def steps(self) -> int:
        in_a_step = 2 * self.batch_size * self.settings.workers
        return ROUNDS * max(1, round(self.pairs / (ROUNDS * in_a_step)))

    @property
    def decay_steps(self) -> int:
        return PASSES * len(self.originals) // (self.batch_size * self.settings.workers)

    def batches(self) -> list[Batch]:
        """The originals of each step on each worker. Like lengths go together, to spare padding."""
        rng = random.Random(self.settings.seed)

        def one_pass() -> list[list[Pair]]:
            rough = {p: len(p.premise + p.hypothesis) * rng.uniform(1, 1.3) for p in self.originals}
            batches = list(chunked(sorted(rough, key=rough.__getitem__), self.batch_size))
            return rng.sample(batches, len(batches))

        passes = chain.from_iterable(one_pass() for _ in count())
        return list(islice(map(Batch, passes), self.steps * self.settings.workers))

    def generate(self) -> list[Pair]:
        """Pairs from held-out sentences, drawn evenly by label and rule."""
        seen = set(data.sentences_of(self.originals))
        unseen = [t for t in data.sentences_of(self.held_out) if t not in seen][: 2 * _GENERATED]
        seed, alpha = self.settings.seed, _GENERATED / max(len(unseen), 1)
        augmenter = Augmenter(self.augmenter.rules, alpha=alpha, seed=seed)
        drawn = augmenter.draw(unseen, random.Random(seed), labels=self.source.labels).pairs
        if not drawn:
            raise InputError(
                f"The rules make no pair of the {len(unseen):,} held-out sentences. Give more "
                "data, in whole English sentences; `adventure augment` shows what they can edit."
            )
        return drawn

    def request(self) -> dict[str, str]:
        """Digests of what may not change between a run and its recovery, by the user's names."""
        checkpoint, lexicons = self.source.checkpoint, self.settings.lexicon
        teacher = self.settings.teacher
        fixed = self.settings.model_dump(include=_SETTINGS_OF_TRAINING)
        values = {option_for(name): value for name, value in fixed.items()} | {
            "MODEL": checkpoint.revision or list(map(_digest_of, local_files(self.source.pinned))),
            "--draw": self.draw,
            "--model-labels": self.source.labels,
            "--teacher": teacher
            and [display_name(teacher), *map(_digest_of, local_files(teacher))],
            **self._data(),
            "--dev": [(p.premise, p.hypothesis, p.label) for p in self.dev],
            "--rules": [rule.name for rule in self.augmenter.rules],
            "--lexicon": list(map(_digest_of, always_iterable(lexicons))),
        }
        return {name: hashlib.sha256(ascii(v).encode()).hexdigest() for name, v in values.items()}

    def _data(self) -> dict[str, Any]:
        pairs = self.originals + self.held_out
        return {"--train": [(p.premise, p.hypothesis, p.label) for p in pairs]}

    def say(self, text: str) -> None:
        if self.settings.progress:
            tqdm.write(text, sys.stderr)

    def say_time(self, sentence: str, seconds: float) -> None:
        self.say(sentence.format("a minute" if seconds < 90 else f"{seconds / 60:.0f} minutes"))


def make_plan(model: Any, train: Any, settings: Settings) -> Plan:
    source = Source.named(model, settings.labels, settings.device)
    classifier = source.classifier()

    def read(each: Any) -> list[Pair]:
        return data.read_pairs_for(classifier, each, settings)

    general = data.general_pairs(classifier)
    load_teacher(settings)  # So that a wrong name fails before anything is written.
    sources = data.sources_of(train, settings.sentences)
    dev = [] if settings.dev is None else read(settings.dev)
    most_trained = max(1, (settings.pairs or DEFAULT_PAIRS) // 2)
    sizes = _HELD_OUT_BESIDE_DEV if dev else _HELD_OUT, most_trained, random.Random(settings.seed)
    if settings.sentences:
        texts = [text for each in sources for text in data.read_sentences(each, settings.encoding)]
        data.require_apart(dev, [], texts)
        own, held_out = data.split_sentences(texts, *sizes)
    else:
        pairs = [pair for each in sources for pair in read(each)]
        data.require_apart(dev, pairs, data.sentences_of([pair for pair in pairs if pair.rule]))
        own, held_out = data.split_pairs(pairs, *sizes)
    originals = [part for pair in own for part in data.parts_that_fit(pair, classifier.fits)]
    if not originals:
        raise InputError(f"No training pair fits in {source.name}'s window. Give shorter texts.")
    seen = {pair.premise for pair in dev + held_out}
    anchors = general[: min(len(originals), _GENERAL_TRAINED)]
    originals += [pair for pair in anchors if pair.premise not in seen]
    too_long = sum(not classifier.fits(pair) for pair in own)
    return Plan(source, settings, originals, held_out, dev, general[len(anchors) :], too_long)


def everyday(model: Classifier) -> tuple[list[Pair], list[Pair]]:
    """Our general pairs: some to train on, and the rest to check on."""
    general = data.general_pairs(model)
    return general[:_GENERAL_TRAINED], general[_GENERAL_TRAINED:]


def load_teacher(settings: Settings, device: str | None = None) -> Classifier | None:
    if settings.teacher is None:
        return None
    if settings.workers > 1 and not isinstance(settings.teacher, str | os.PathLike):
        raise InputError("Each worker loads the teacher itself. Give its name, or module:function.")
    return load_classifier(settings.teacher, device=device or settings.device)


def endless(items: Sequence[T], rng: random.Random) -> Iterator[T]:
    return chain.from_iterable(rng.sample(items, len(items)) for _ in count())


def _digest_of(path: Any) -> str:
    with Path(path).expanduser().open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
