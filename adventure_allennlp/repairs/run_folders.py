"""A run replaces an old one only once it has finished.

AllenNLP's --force deletes whatever folder it is given before it reads anything, and a run that
fails to start leaves a folder that the corrected command then refuses.
"""

import secrets
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from allennlp.commands import train
from allennlp.common import Params

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath
from adventure_allennlp.repairs.configs import named_files

_stock_train_model = train.train_model


def _train_model(
    params: Params,
    serialization_dir: StrPath,
    recover: bool = False,
    force: bool = False,
    *args: Any,
    **rest: Any,
) -> Any:
    folder, old = Path(serialization_dir).resolve(), None
    if folder.is_file():
        raise InputError(f"{serialization_dir} is a file. Name a folder for the run.")
    if recover:
        return _stock_train_model(params, serialization_dir, recover, force, *args, **rest)
    existed = folder.exists()
    if existed and any(folder.iterdir()):
        if not all((folder / name).exists() for name in ("config.json", "meta.json")):
            raise InputError(f"{folder} holds files, and is not a training run. Name a new folder.")
        if not force:
            raise InputError(
                f"{folder} already holds a run. Name a new folder, or add --recover to continue "
                "the run or --force to replace it."
            )
        require_outside(folder, [Path.cwd(), *(path for _, path in named_files(params.params))])
        old = folder.rename(folder.with_name(f"{folder.name}.old-{secrets.token_hex(3)}"))
    try:
        return _stock_train_model(params, serialization_dir, False, False, *args, **rest)
    finally:
        if old and (folder / "model.tar.gz").exists():
            shutil.rmtree(old)
        elif any(folder.glob("*.th")):
            if old:
                print(f"The new run is unfinished, so the old one is kept: {old}", file=sys.stderr)
        elif old or sys.exception():
            shutil.rmtree(folder, ignore_errors=True)
            if old:
                old.rename(folder)
            elif existed:
                folder.mkdir(exist_ok=True)


def require_outside(folder: Path, needed: Iterable[Path]) -> None:
    """Refuse to replace a folder that holds one of these: as a file, through a link, or as one."""
    for path in needed:
        if any(each.resolve().is_relative_to(folder.resolve()) for each in (path, *path.parents)):
            raise InputError(
                f"--force would delete {path}, which this run needs. Move it out of {folder} first."
            )


train.train_model = _train_model
