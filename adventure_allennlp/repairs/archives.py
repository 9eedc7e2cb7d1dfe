"""An archive stays inside its folder as it is unpacked, and a damaged one is named as such."""

import gzip
import shutil
import tarfile
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

from allennlp.models import archival
from allennlp.nn import util

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath

_stock_read_state_dict = util.read_state_dict


@contextmanager
def _extracted_archive(path: StrPath, cleanup: bool = True) -> Iterator[str]:
    folder = tempfile.mkdtemp()
    with ExitStack() as removal:
        removal.callback(shutil.rmtree, folder, ignore_errors=True)
        try:
            _extract(path, folder)
        except (tarfile.TarError, EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(
                f"{path} is not a sound model archive: it is damaged, or another kind of file "
                f"({error}). Use a run's model.tar.gz, or get it again."
            ) from None
        for name in ("config.json", "vocabulary"):
            if not Path(folder, name).exists():
                raise InputError(
                    f"{path} is not a model archive: it has no {name}. Use a run's model.tar.gz, "
                    "or unpack a Hugging Face model and name its folder."
                )
        if not cleanup:
            removal.pop_all()
        yield folder


def _extract(path: StrPath, folder: str) -> None:
    """AllenNLP follows `../` names and links, and tarfile has no filters before Python 3.11.4."""
    with gzip.open(path) as stream, tarfile.open(fileobj=stream, mode="r:") as archive:
        for member in (member for member in archive if not member.isdir()):
            name = Path(member.name)
            if not member.isfile() or name.anchor or ".." in name.parts:
                raise tarfile.TarError(f"{member.name!r} is not a plain file inside the archive")
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            archive.makefile(member, folder / name)
        # gzip's checksum is at the very end, past where tarfile stops reading.
        while stream.read(1 << 20):
            pass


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


archival.extracted_archive = _extracted_archive
util.read_state_dict = _read_state_dict
