"""The data loader for a fixed budget of training, whatever the size of the data."""

import random
from itertools import chain, count, islice

from allennlp.data import DataLoader, DatasetReader
from more_itertools import chunked

from adventure_allennlp.dataset_readers.loader import AugmentingLoader, Schedule
from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs import Label, Pair


@DataLoader.register("rounds")
class RoundsLoader(AugmentingLoader):
    """Like `augmenting`, but an epoch is `batches_per_round` on each worker, and takes up the data
    where the last left off. Pairs are generated for every label of the model's, in the data or not.

    Registered as `rounds`. It is for training alone: validation needs a loader of its own.
    """

    def __init__(
        self, reader: DatasetReader, data_path: str, batches_per_round: int, batch_size: int = 16
    ) -> None:
        if batches_per_round < 1:
            raise InputError(f"`batches_per_round` is {batches_per_round}. Give 1 or more.")
        super().__init__(reader, data_path, batch_size)
        self._batches = batches_per_round

    def plan_training(self, workers: int) -> None:
        """A round's length depends on neither the data nor the workers."""

    def labels_to_generate(self, pairs: list[Pair]) -> frozenset[Label]:
        assert self._vocab is not None
        return frozenset(map(Label, self._vocab.get_token_to_index_vocabulary("labels")))

    def _order(self, schedule: Schedule, epoch: int) -> list[int]:
        """Pairs of like length share a batch, so that there is little to pad."""
        rng = random.Random(f"{schedule.seed} {schedule.worker}")
        every = range(len(self._pairs))
        passes = chain.from_iterable(rng.sample(every, len(every)) for _ in count())
        size = self._batches * self._batch_size
        rows = sorted(
            islice(passes, epoch * size, (epoch + 1) * size),
            key=lambda row: len(self._pairs[row].premise) + len(self._pairs[row].hypothesis),
        )
        batches = list(chunked(rows, self._batch_size))
        random.Random(f"{schedule.seed} {epoch}").shuffle(batches)
        return list(chain.from_iterable(batches))
