"""Looking through a config, whatever its parts are."""

import glob
import os
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

# Under another key, a word such as "paper" names no folder, even if there is one.
_PATH_KEY = re.compile(r"(path|file|directory|model|model_name|tagger)$")


def with_leaves(config: Any, change: Callable[[str, Any], Any], key: str = "") -> Any:
    """A copy, in which each plain value has gone through `change(dotted key, value)`."""
    if isinstance(config, dict):
        return {name: with_leaves(each, change, f"{key}.{name}") for name, each in config.items()}
    if isinstance(config, list):
        return [with_leaves(each, change, f"{key}.{i}") for i, each in enumerate(config)]
    return change(key[1:], config)


def named_files(config: dict[str, Any]) -> Iterator[tuple[str, Path]]:
    """Each file that a config names, alone or by its folder or a pattern, after its dotted key."""
    leaves: dict[str, Any] = {}
    with_leaves(config, leaves.__setitem__)
    for key, value in sorted(leaves.items()):
        if isinstance(value, str) and value:
            path = os.path.expanduser(value)
            found = {path}
            if _PATH_KEY.search(key):
                found |= {*glob.glob(path), *glob.glob(f"{glob.escape(path)}/**", recursive=True)}
            yield from ((key, Path(each)) for each in sorted(found) if os.path.isfile(each))
