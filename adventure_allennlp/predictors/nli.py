"""The predictor for sentence pairs."""

import json
import reprlib
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, List

import numpy as np
import torch
from allennlp.common.util import JsonDict
from allennlp.data import DatasetReader, Instance
from allennlp.models import Model, load_archive
from allennlp.nn.util import move_to_device
from allennlp.predictors import Predictor
from more_itertools import chunked

from adventure_allennlp.classifiers.classifier import Classifier, answer_of
from adventure_allennlp.classifiers.devices import torch_device
from adventure_allennlp.dataset_readers.batching import collate
from adventure_allennlp.dataset_readers.nli import NliReader, PairInstance
from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath, missing_file
from adventure_allennlp.models.pair_classifier import PairClassifier
from adventure_allennlp.pairs import Label, Pair, pair_from_record
from adventure_allennlp.pairs.writing import pair_to_record

_BATCH_SIZE = 64
_ECHOED = ("pairID", "gold_label")


@Predictor.register("nli")
class NliPredictor(Predictor, Classifier):
    """Gives `label`, `probs` by label name, and the input's `pairID` and `gold_label`.

    Registered as `nli`. It is also the `Classifier` for an archive.
    """

    # Its classes are named by its vocabulary, so they cannot be out of order.
    learned_its_labels = True

    def __init__(self, model: Model, dataset_reader: DatasetReader, frozen: bool = True) -> None:
        if not (isinstance(model, PairClassifier) and isinstance(dataset_reader, NliReader)):
            raise InputError(
                f"This archive holds a {type(model).__name__} with a "
                f"{type(dataset_reader).__name__}. The `nli` predictor needs one of this "
                "plugin's entailment models, with the `nli` reader. For another, use AllenNLP's "
                "own commands."
            )
        super().__init__(model, dataset_reader, frozen)
        dataset_reader.serves_predictor = True
        names = model.vocab.get_index_to_token_vocabulary("labels")
        self.labels = [Label(names[index]) for index in range(len(names))]

    def fits(self, pair: Pair) -> bool:
        return self._dataset_reader.fits(pair)

    def predict(self, premise: str, hypothesis: str) -> JsonDict:
        return self.predict_json({"premise": premise, "hypothesis": hypothesis})

    def load_line(self, line: str) -> JsonDict:
        try:
            return json.loads(line.removeprefix("\ufeff"))
        except ValueError:
            raise InputError(
                f"The line {line.strip()[:60]!r} is not JSON. Give one JSON object on each line, "
                "or add --use-dataset-reader to read other formats."
            ) from None

    def predict_json(self, inputs: JsonDict) -> JsonDict:
        return self.predict_batch_json([inputs])[0]

    def predict_batch_json(self, inputs: List[JsonDict]) -> List[JsonDict]:
        return self._answers(inputs, self.probabilities(map(_unlabelled_pair, inputs)))

    def predict_instance(self, instance: Instance) -> JsonDict:
        return self.predict_batch_instance([instance])[0]

    def predict_batch_instance(self, instances: List[PairInstance]) -> List[JsonDict]:
        pairs = [instance.pair for instance in instances]
        are_whole = all(map(self.fits, pairs))
        rows = self._probabilities(instances) if are_whole else self.probabilities(pairs)
        return self._answers(list(map(pair_to_record, pairs)), rows)

    def _answers(self, records: Sequence[JsonDict], rows: np.ndarray) -> List[JsonDict]:
        return [
            answer_of(self.labels, row) | {key: record[key] for key in _ECHOED if key in record}
            for record, row in zip(records, rows, strict=True)
        ]

    def _json_to_instance(self, json_dict: JsonDict) -> Instance:
        return self._dataset_reader.to_instances([_unlabelled_pair(json_dict)])[0]

    def _score(self, pairs: Sequence[Pair]) -> np.ndarray:
        return self._probabilities(self._dataset_reader.to_instances(pairs))

    @torch.no_grad()
    def _probabilities(self, instances: Sequence[Instance]) -> np.ndarray:
        rows = np.empty((len(instances), len(self.labels)), dtype=np.float32)
        by_length = sorted(range(len(instances)), key=lambda i: _length(instances[i]))
        for chosen in chunked(by_length, _BATCH_SIZE):
            batch = collate([instances[i] for i in chosen], self._model.vocab, without=["label"])
            rows[chosen] = self._model(**move_to_device(batch, self.cuda_device))["probs"].cpu()
        return rows


def load_predictor(
    archive: StrPath, *, overrides: str | dict[str, Any] = "", cuda_device: int = -1
) -> NliPredictor:
    """Load a `model.tar.gz`, or a run's folder. Load only archives that you trust."""
    return load_on_device(archive, "cpu" if cuda_device < 0 else f"cuda:{cuda_device}", overrides)


def load_on_device(archive: StrPath, device: str, overrides: str | dict[str, Any]) -> NliPredictor:
    import_module("adventure_allennlp.plugin")
    path = Path(archive).expanduser()
    for needed in [path / "config.json", path / "vocabulary"] if path.is_dir() else [path]:
        if not needed.exists():
            raise missing_file(needed)
    if (found := torch_device(device)).type not in ("cpu", "cuda"):
        raise InputError(f"An archive cannot run on the device {device}. Use cpu or cuda:N.")
    cuda_device = -1 if found.type == "cpu" else found.index or 0
    loaded = load_archive(str(path), cuda_device=cuda_device, overrides=overrides)
    return NliPredictor(loaded.model, loaded.validation_dataset_reader)


def _unlabelled_pair(record: JsonDict) -> Pair:
    """A prediction needs no label, so one that cannot be read must not stop it."""
    if isinstance(record, dict):
        record = {key: value for key, value in record.items() if "label" not in key.lower()}
    try:
        return pair_from_record(record)
    except InputError as error:
        raise InputError(f"In {reprlib.repr(record)}: {error}") from None


def _length(instance: Instance) -> int:
    return len(instance["premise" if "premise" in instance else "tokens"])
