"""What `adventure fetch` can download, as catalogue.toml lists it."""

import tomllib
from pathlib import Path
from typing import Any

DATASETS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def files_of(dataset: dict[str, Any]) -> list[str]:
    """A data set's paths in the data folder."""
    downloaded = [name for download in dataset["downloads"] for name in download["files"]]
    return [*downloaded, *dataset.get("derived", ())]
