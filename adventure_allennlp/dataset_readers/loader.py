"""The data loader that adds fresh generated pairs to each mini-batch."""

import math
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count

import torch
from allennlp.data import DataLoader, DatasetReader, Instance, TensorDict, Vocabulary
from allennlp.nn.util import move_to_device
from more_itertools import chunked

from adventure_allennlp.dataset_readers.batching import collate
from adventure_allennlp.dataset_readers.nli import NliReader, PairInstance
from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Label, Pair
from adventure_allennlp.pairs.two_class import meanings

_BATCHES_SORTED = 30


@dataclass(frozen=True)
class Schedule:
    """What a loader needs to know to serve training."""

    seed: int
    # Takes a batch's originals, the epoch and a random generator, and gives the pairs to add.
    generate: Callable[[list[Pair], int, random.Random], list[Pair]]
    worker: int = 0
    workers: int = 1
    # The epoch and batch at which a recovered run takes up training.
    resume_at: tuple[int, int] = (0, 0)


@DataLoader.register("augmenting")
class AugmentingLoader(DataLoader):
    """Yields a file's pairs in order, until the `adventure` callback calls `start_training`.

    From then on it yields this worker's share of the reader's `fraction`, shuffled, with generated
    pairs after the originals of each batch. So validation and test data are clean, and whole on
    every worker, whichever reader and loader they inherit. Registered as `augmenting`.
    `batch_size` counts original pairs.
    """

    def __init__(self, reader: DatasetReader, data_path: str, batch_size: int = 64) -> None:
        if not isinstance(reader, NliReader):
            raise InputError(
                f"The `augmenting` data loader needs the `nli` reader, not {type(reader).__name__}."
            )
        if batch_size < 1:
            raise InputError(f"`batch_size` is {batch_size}. Give a number of 1 or more.")
        self.reader = reader
        self._path = data_path
        self._batch_size = batch_size
        pairs = reader.labelled_pairs(data_path)
        self.pairs = list(reader.whole_pairs(pairs, data_path))
        self.too_long = len(pairs) - len(self.pairs)
        self._batches: int | None = None
        self._device = torch.device("cpu")
        self._schedule: Schedule | None = None
        self._epochs = count()

    def plan_training(self, workers: int) -> None:
        """From now on, the loader's length is that of a training epoch."""
        # Workers wait for one another at every batch, so all must have as many.
        size = len(self.reader.training_sample(self.pairs))
        self._batches = math.ceil(size / (workers * self._batch_size))

    def start_training(self, schedule: Schedule) -> list[Pair]:
        """Returns the training pairs of all workers."""
        sample = self.reader.training_sample(self.pairs)
        if len(sample) < schedule.workers:
            raise InputError(
                f"{self._path} gives {len(sample)} training pairs for {schedule.workers} workers. "
                "Use fewer workers."
            )
        self.plan_training(schedule.workers)
        self._schedule = schedule
        self.reader.is_training = True
        self.pairs = sample[schedule.worker :: schedule.workers]
        self.reader.augmenter.prepare(self.pairs)
        return sample

    def __len__(self) -> int:
        return self._batches or math.ceil(len(self.pairs) / self._batch_size)

    def __iter__(self) -> Iterator[TensorDict]:
        batches = self._clean_batches if self._schedule is None else self._epoch(self._schedule)
        return (move_to_device(batch, self._device) for batch in batches)

    def iter_instances(self) -> Iterator[Instance]:
        return self.reader.vocabulary_instances(self._path, self.pairs)

    def index_with(self, vocab: Vocabulary) -> None:
        self._vocab = vocab
        names = vocab.get_index_to_token_vocabulary("labels")
        self.classes = [Label(names[index]) for index in range(len(names))]
        self._meanings = meanings(self.classes)
        for pair in self.pairs:
            if pair.label and not any(self._right(pair, pair.label)):
                raise InputError(
                    f"{self._path}, line {pair.line}: the label is {pair.label}, but the model's "
                    f"training pairs have only {' and '.join(sorted(self.classes))}. Train on "
                    "pairs of every label, or leave these pairs out."
                )

    def set_target_device(self, device: torch.device) -> None:
        self._device = device

    @cached_property
    def _instances(self) -> list[PairInstance]:
        return self.reader.to_training_instances(self.pairs)

    @cached_property
    def _clean_batches(self) -> list[TensorDict]:
        instances = self.reader.to_instances(self.pairs)
        if self.reader.is_training:  # Validation wants only totals, so it can pad less.
            instances.sort(key=lambda each: len(each.pair.premise))
        return [self._tensors(batch) for batch in chunked(instances, self._batch_size)]

    def _order(self, schedule: Schedule, epoch: int) -> list[int]:
        order = list(range(len(self.pairs)))
        rng = random.Random(f"{schedule.seed} {schedule.worker} {epoch}")
        rng.shuffle(order)
        return self._by_length(order, rng) if self.reader.logic else order

    def _by_length(self, order: list[int], rng: random.Random) -> list[int]:
        """Premises of like length share a batch, since every padded word pair has many links."""
        whole = len(order) - len(order) % self._batch_size
        batches: list[list[int]] = []
        for rows in chunked(order[:whole], _BATCHES_SORTED * self._batch_size):
            rows.sort(key=lambda row: len(self.pairs[row].premise))
            batches += chunked(rows, self._batch_size)
        rng.shuffle(batches)
        return [*chain.from_iterable(batches), *order[whole:]]

    def _epoch(self, schedule: Schedule) -> Iterator[TensorDict]:
        epoch = next(self._epochs)
        order = self._order(schedule, epoch)
        for number in range(len(self)):
            if (epoch, number) < schedule.resume_at:
                yield {}  # The trainer counts the batches that it replays, and looks at none.
                continue
            rng = random.Random(f"{schedule.seed} {schedule.worker} {epoch} {number}")
            torch.manual_seed(rng.getrandbits(63))
            start = number * self._batch_size
            # A shard that is one pair short can run out a batch early.
            rows = order[start : start + self._batch_size] or order[:1]
            originals = [self._instances[row] for row in rows]
            generated = schedule.generate([instance.pair for instance in originals], epoch, rng)
            yield self._tensors(originals + self.reader.to_training_instances(generated))

    def _tensors(self, instances: list[PairInstance]) -> TensorDict:
        batch = collate(instances, self._vocab, without=["label"])
        right = torch.tensor([self._right(each.pair, each["label"].label) for each in instances])
        # An edit can take a pair past `max_tokens`. It then teaches nothing: any answer is right.
        right[[bool(each.pair.rule) and not self.reader.fits(each.pair) for each in instances]] = (
            True
        )
        own = torch.tensor([[each["label"].label == c for c in self.classes] for each in instances])
        batch["label"] = (right.byte() + own).argmax(1)
        # The callback vouches for the model: only a `PairClassifier` takes this.
        if self.reader.has_callback and right.sum(1).max() > 1:
            batch["right"] = right
        return batch

    def _right(self, pair: Pair, label: str) -> list[bool]:
        """Which of the model's classes are right."""
        answers = pair.right_labels or {label}
        return [meaning in answers for meaning in self._meanings]
