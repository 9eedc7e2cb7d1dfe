"""Running an AllenNLP semantic role labeller over many sentences."""

import hashlib
import logging
from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib import import_module
from pathlib import Path

import torch
from allennlp.data import Batch, Instance, Token
from allennlp.models.archival import Archive, load_archive
from allennlp.nn.util import move_to_device
from allennlp_models.structured_prediction.dataset_readers.srl import SrlReader
from more_itertools import chunked

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath
from adventure_allennlp.resources import PARSER, load_spacy
from adventure_allennlp.srl.decoding import best_bio_paths
from adventure_allennlp.srl.frames import OUTSIDE, TaggedSentence, find_predicates

logger = logging.getLogger(__name__)

# The work grows with words times predicates. Later words get no role.
MAX_WORDS = 250
HOW_TO_NAME = """--overrides '{"dataset_reader.tokenizer.tagger": "PATH"}'"""
_UNUSED_PIPES = ["parser", "senter", "attribute_ruler", "lemmatizer", "ner"]


class Tagger:
    """An archive of allennlp-models' `srl` or `srl_bert` model, or its run. It loads lazily."""

    def __init__(self, path: StrPath, *, batch_size: int = 128, cuda_device: int = -1) -> None:
        self.archive = Path(path, "model.tar.gz") if Path(path).is_dir() else Path(path)
        self._batch_size, self._cuda_device = batch_size, cuda_device

    def __str__(self) -> str:
        return f"{self.archive} (SHA-256 {self.sha256!s:.12})"

    @cached_property
    def sha256(self) -> str | None:
        """What a tagger is known by, so that it can be moved. None if it is missing."""
        if not self.archive.is_file():
            return None
        with open(self.archive, "rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def tag(self, sentences: Sequence[str]) -> dict[str, TaggedSentence]:
        """Tag each distinct sentence once. A batch is of predicates."""
        reader, texts = self._loaded.validation_dataset_reader, list(dict.fromkeys(sentences))
        nlp = load_spacy(PARSER, exclude=_UNUSED_PIPES)
        tagged, jobs = {}, []
        docs = nlp.pipe(" ".join(text.replace("’", "'").split()) for text in texts)
        for text, doc in zip(texts, docs, strict=True):
            tagged[text] = sentence = TaggedSentence([token.text for token in doc], frames=[])
            if len(doc) > MAX_WORDS:
                logger.warning("%.30r... has roles on only its first %d words.", text, MAX_WORDS)
            tokens = [Token(word) for word in sentence.words[:MAX_WORDS]]
            for predicate in find_predicates(sentence.words, [t.tag_ for t in doc[:MAX_WORDS]]):
                indicator = [int(position == predicate) for position in range(len(tokens))]
                jobs.append((sentence, reader.text_to_instance(tokens, indicator)))

        # The sort is stable, so a sentence's frames stay in order.
        jobs.sort(key=lambda job: len(job[0].words))
        for batch in chunked(jobs, self._batch_size):
            frames = self._frames([instance for _, instance in batch])
            for (sentence, _), frame in zip(batch, frames, strict=True):
                sentence.frames.append(frame + [OUTSIDE] * (len(sentence.words) - len(frame)))
        return tagged

    @cached_property
    def _loaded(self) -> Archive:
        if self.sha256 is None:
            raise InputError(
                f"The SRL tagger is not at {self.archive} (relative to {Path.cwd()}). Put it "
                f"there, or name a model's own with {HOW_TO_NAME}. To train one: `adventure "
                "train training_configs/srl/tagger.jsonnet -s runs/srl/tagger`."
            )
        import_module("adventure_allennlp.plugin")
        # Building a model draws random weights. A training run must not depend on whether it
        # happened to need the tagger.
        with torch.random.fork_rng(devices=[]):
            loaded = load_archive(self.archive, cuda_device=self._cuda_device)
        if not isinstance(loaded.validation_dataset_reader, SrlReader):
            raise InputError(
                f"{self.archive} is not an SRL tagger: its model is a {type(loaded.model).__name__}"
                ". Name an archive of allennlp-models' `srl` or `srl_bert` model."
            )
        return loaded

    @torch.no_grad()
    def _frames(self, instances: list[Instance]) -> Iterator[list[str]]:
        model, batch = self._loaded.model.eval(), Batch(instances)
        batch.index_instances(model.vocab)
        output = model(**move_to_device(batch.as_tensor_dict(), self._cuda_device))
        tags = list(model.vocab.get_index_to_token_vocabulary("labels").values())
        # Probabilities, not their logarithms, as the models' own decoders have it.
        scores = output["class_probabilities"] * output["mask"].unsqueeze(-1)
        for instance, path in zip(
            instances, best_bio_paths(scores.cpu().numpy(), tags), strict=True
        ):
            metadata = instance["metadata"]
            # BERT tags word pieces, and a word takes the tag of its first.
            yield [tags[path[i]] for i in metadata.get("offsets", range(len(metadata["words"])))]
