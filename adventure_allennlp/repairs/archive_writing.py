"""An archive appears whole, and tells nothing of the machine or of the training sentences."""

import json
import os
import re
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from allennlp.commands import train
from allennlp.data import Vocabulary

from adventure_allennlp.files import StrPath, safe_binary_output
from adventure_allennlp.repairs.configs import with_leaves

# The keys of a config that are read when its archive is loaded.
_LOADED = re.compile(
    r"(model|(validation_)?dataset_reader)\.(?!.*\b(pretrained_file|initializer|augmenters)\b)"
)
_stock_extend = Vocabulary._extend


def _archive_model(serialization_dir: StrPath, include_in_archive: list[str] | None = None) -> None:
    folder = Path(serialization_dir)
    patterns = ["vocabulary", "meta.json", *(include_in_archive or ())]
    with (
        TemporaryDirectory() as scratch,
        safe_binary_output(folder / "model.tar.gz") as file,
        tarfile.open(fileobj=file, mode="w|") as archive,
    ):
        config = with_leaves(json.loads((folder / "config.json").read_bytes()), _without_place)
        Path(scratch, "config.json").write_text(json.dumps(config, indent=4))
        members = {"config.json": Path(scratch, "config.json"), "weights.th": folder / "best.th"}
        members |= {str(p.relative_to(folder)): p for each in patterns for p in folder.glob(each)}
        for name, path in members.items():
            archive.add(path, name, filter=_without_owner)


def _without_place(key: str, value: Any) -> Any:
    """An absolute path becomes a file's name. One that loading needs loses only the home folder."""
    if not isinstance(value, str) or not os.path.isabs(os.path.expanduser(value)):
        return value
    path = Path(value)
    if not _LOADED.match(key):
        return path.name
    return f"~/{path.relative_to(Path.home())}" if path.is_relative_to(Path.home()) else value


def _without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member


def _extend(self: Vocabulary, counter: dict | None = None, *args: Any, **options: Any) -> None:
    """Equally rare words are listed in the order in which they came, which spells out sentences."""
    for namespace, counts in (counter or {}).items():
        if not namespace.endswith(("labels", "tags")):
            counter[namespace] = dict(sorted(counts.items()))  # type: ignore[index]
    _stock_extend(self, counter, *args, **options)


train.archive_model = _archive_model
Vocabulary._extend = _extend
