"""Running an AllenNLP semantic role labeller over many sentences."""

from collections.abc import Iterator, Sequence
from importlib import import_module

import torch
from allennlp.common.util import lazy_groups_of
from allennlp.data import Batch, Instance, Token
from allennlp.models.archival import load_archive
from allennlp.nn.util import move_to_device
from allennlp_models.structured_prediction.dataset_readers.srl import SrlReader

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath
from adventure_allennlp.srl.decoding import best_bio_paths
from adventure_allennlp.srl.frames import OUTSIDE, TaggedSentence
from adventure_allennlp.srl.predicates import words_and_predicates

# The work grows with words times predicates. Later words get no role.
MAX_WORDS = 250


class Tagger:
    """An archive of allennlp-models' `srl` or `srl_bert` model. A batch is of predicates."""

    def __init__(self, archive: StrPath, *, batch_size: int = 128, cuda_device: int = -1) -> None:
        import_module("adventure_allennlp.plugin")
        # Building a model draws random weights. A training run must not depend on whether it
        # happened to need the tagger.
        with torch.random.fork_rng(devices=[]):
            loaded = load_archive(archive, cuda_device=cuda_device)
        if not isinstance(loaded.validation_dataset_reader, SrlReader):
            raise InputError(
                f"{archive} is not an SRL tagger: its model is a {type(loaded.model).__name__}. "
                "Name an archive of allennlp-models' `srl` or `srl_bert` model."
            )
        self._reader = loaded.validation_dataset_reader
        self._model = loaded.model.eval()
        tags = self._model.vocab.get_index_to_token_vocabulary("labels")
        self._tags = [tags[index] for index in range(len(tags))]
        self._batch_size = batch_size
        self._cuda_device = cuda_device

    def tag(self, sentences: Sequence[str]) -> dict[str, TaggedSentence]:
        """Tag each distinct sentence once."""
        distinct = list(dict.fromkeys(sentences))
        tagged = {}
        jobs: list[tuple[TaggedSentence, int]] = []
        for text, (words, predicates) in zip(distinct, words_and_predicates(distinct), strict=True):
            tagged[text] = TaggedSentence(words, frames=[])
            jobs.extend(
                (tagged[text], predicate) for predicate in predicates if predicate < MAX_WORDS
            )

        # The sort is stable, so a sentence's frames stay in order.
        jobs.sort(key=lambda job: len(job[0].words))
        for batch in lazy_groups_of(jobs, self._batch_size):
            instances = [self._instance(sentence.words, predicate) for sentence, predicate in batch]
            for (sentence, _), frame in zip(batch, self._frames(instances), strict=True):
                sentence.frames.append(frame + [OUTSIDE] * (len(sentence.words) - len(frame)))
        return tagged

    def _instance(self, words: list[str], predicate: int) -> Instance:
        words = words[:MAX_WORDS]
        indicator = [int(position == predicate) for position in range(len(words))]
        return self._reader.text_to_instance([Token(word) for word in words], indicator)

    def _frames(self, instances: list[Instance]) -> Iterator[list[str]]:
        batch = Batch(instances)
        batch.index_instances(self._model.vocab)
        with torch.no_grad():
            output = self._model(**move_to_device(batch.as_tensor_dict(), self._cuda_device))
        # Probabilities, not their logarithms, as the models' own decoders have it.
        scores = output["class_probabilities"] * output["mask"].unsqueeze(-1)
        paths = best_bio_paths(scores.cpu().numpy(), self._tags)
        for instance, path in zip(instances, paths.tolist(), strict=True):
            metadata = instance["metadata"]
            # BERT tags word pieces, and a word takes the tag of its first.
            positions = metadata.get("offsets", range(len(metadata["words"])))
            yield [self._tags[path[position]] for position in positions]
