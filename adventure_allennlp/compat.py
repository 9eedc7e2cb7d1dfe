"""Repairs to AllenNLP 2.10.1, which has had its last release. Importing this applies them."""

import gzip
import io
import shutil
import sys
import tarfile
import tempfile
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stderr
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import torch
from allennlp.commands import train
from allennlp.common import cached_transformers
from allennlp.common import logging as allennlp_logging
from allennlp.common.tqdm import TqdmToLogsWriter
from allennlp.models import archival
from allennlp.modules.token_embedders import PretrainedTransformerEmbedder
from allennlp.nn import util
from allennlp.training import Checkpointer, GradientDescentTrainer
from allennlp.training.moving_average import MovingAverage

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath, safe_binary_output

_stock_save_checkpoint = Checkpointer.save_checkpoint
_stock_read_state_dict = util.read_state_dict
_stock_write_progress = TqdmToLogsWriter.write
_stock_get_tokenizer = cached_transformers.get_tokenizer
_stock_embed = PretrainedTransformerEmbedder.forward


@contextmanager
def _extracted_archive(path: StrPath, cleanup: bool = True) -> Iterator[str]:
    """AllenNLP follows `../` names and links, so an archive could write anywhere."""
    folder = tempfile.mkdtemp()
    try:
        _extract(path, folder)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    try:
        yield folder
    finally:
        if cleanup:
            shutil.rmtree(folder, ignore_errors=True)


def _extract(path: StrPath, folder: str) -> None:
    try:
        with gzip.open(path) as stream, tarfile.open(fileobj=stream, mode="r:") as archive:
            if hasattr(tarfile, "data_filter"):
                archive.extractall(folder, filter="data")
            else:
                archive.extractall(folder, _plain_members(archive))
            # gzip's checksum is at the very end, past where tarfile stops reading.
            while stream.read(1 << 20):
                pass
    except (tarfile.TarError, EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise InputError(
            f"{path} is not a sound model archive: it is damaged, or another kind of file "
            f"({error}). Use a run's model.tar.gz, or get it again."
        ) from None
    for name in ("config.json", "vocabulary"):
        if not Path(folder, name).exists():
            raise InputError(
                f"{path} is not a model archive: it has no {name}. Use a run's model.tar.gz, or "
                "unpack a Hugging Face model and name its folder."
            )


def _plain_members(archive: tarfile.TarFile) -> Iterator[tarfile.TarInfo]:
    """For Python before 3.11.4, which has no filters: files and folders, inside the archive."""
    for member in archive:
        path = Path(member.name)
        if not (member.isfile() or member.isdir()) or path.anchor or ".." in path.parts:
            raise tarfile.TarError(f"{member.name!r} is not a plain file inside the archive")
        member.mode = 0o700 if member.isdir() else 0o600
        yield member


def _read_state_dict(path: StrPath, *args: Any, **options: Any) -> Any:
    """torch raises one of several errors at a damaged file, and none names it."""
    if not Path(path).exists():
        raise InputError(
            f"The model has no weights: there is no {path}. Use a finished run or its archive."
        )
    try:
        return _stock_read_state_dict(path, *args, **options)
    except (RuntimeError, OSError, EOFError, ValueError, LookupError, UnpicklingError) as error:
        if "memory" in str(error) or "CUDA" in str(error):
            raise
        raise InputError(
            f"The model's weights, {path}, are damaged or cut short, or hold more than tensors. "
            "Get the model again."
        ) from error


def _write_progress(self: TqdmToLogsWriter, message: str) -> None:
    """AllenNLP redraws its bars into a log too. A run's out.log still gets a line now and then."""
    wanted = sys.stderr.isatty() or allennlp_logging.FILE_FRIENDLY_LOGGING
    with nullcontext() if wanted else redirect_stderr(io.StringIO()):
        _stock_write_progress(self, message)


def _archive_model(serialization_dir: StrPath, **options: Any) -> str:
    """AllenNLP writes the archive in place, so a kill would leave half of one."""
    draft = Path(serialization_dir, ".model.tar.gz.part")
    try:
        archival.archive_model(serialization_dir, archive_path=draft, **options)
        return str(draft.replace(draft.with_name("model.tar.gz")))
    finally:
        draft.unlink(missing_ok=True)


def _save_whole(state: Any, path: StrPath) -> None:
    with safe_binary_output(path) as file:
        torch.save(state, file)


def _save_checkpoint(self: Checkpointer, trainer: GradientDescentTrainer) -> None:
    """AllenNLP takes a model file, even half of one, for a complete checkpoint.

    So that file comes last, and whole. The stock method then finds both files, and only prunes.
    """
    if (checkpoint := trainer.get_checkpoint_state()) is not None:
        weights, state = checkpoint
        moment = state["epochs_completed"], state["batches_in_epoch_completed"]
        _save_whole(state, self._training_state_path(*moment))
        _save_whole(weights, self._model_state_path(*moment))
    _stock_save_checkpoint(self, trainer)


def _save_model_state(self: GradientDescentTrainer, path: str) -> None:
    """AllenNLP writes `best.th` in place too."""
    _save_whole((self._ddp_wrapped_model or self.model).state_dict(), path)


def _load_moving_average(self: MovingAverage, state: dict[str, Any]) -> None:
    """AllenNLP rebinds to copies of the parameters, so a recovered run would not average."""
    for name, shadow in self._shadows.items():
        shadow.copy_(state["shadows"][name])


def _get_tokenizer(model_name: str, **options: Any) -> Any:
    """AllenNLP passes an option that transformers used to ignore, and now refuses."""
    options.pop("add_special_tokens", None)
    return _stock_get_tokenizer(model_name, **options)


def _embed(
    self: PretrainedTransformerEmbedder,
    token_ids: torch.Tensor,
    mask: torch.Tensor,
    type_ids: torch.Tensor | None = None,
    segment_concat_mask: torch.Tensor | None = None,
) -> torch.Tensor:
    """DeBERTa-v3's tokenizer marks the second sentence, but its model has no embedding for that."""
    if self._number_of_token_type_embeddings() <= 1:
        type_ids = None
    return _stock_embed(self, token_ids, mask, type_ids, segment_concat_mask)


# AllenNLP's trainer calls this at every step, and users can do nothing about it.
warnings.filterwarnings("ignore", "`torch.cuda.amp.autocast", FutureWarning)
archival.extracted_archive = _extracted_archive
util.read_state_dict = _read_state_dict
TqdmToLogsWriter.write = _write_progress
train.archive_model = _archive_model
Checkpointer.save_checkpoint = _save_checkpoint
GradientDescentTrainer._save_model_state = _save_model_state
MovingAverage.load_state_dict = _load_moving_average
cached_transformers.get_tokenizer = _get_tokenizer
PretrainedTransformerEmbedder.forward = _embed
