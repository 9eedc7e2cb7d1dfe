"""Resolving Jsonnet and overrides as AllenNLP does, without the seconds that its import takes."""

import copy
import json
import os
from collections.abc import Mapping
from typing import Any

import _jsonnet

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import read_lines


def read_jsonnet(path: str) -> dict[str, Any]:
    text = "\n".join(line for _, line in read_lines(path))
    variables = {name: value for name, value in os.environ.items() if value.isprintable()}
    try:
        content = json.loads(_jsonnet.evaluate_snippet(path, text, ext_vars=variables))
    except RuntimeError as error:
        raise InputError(f"{path} is not valid Jsonnet. {str(error).strip()}") from None
    if not isinstance(content, dict):
        raise InputError(f"{path} does not hold an object. Write it as {{ key: value, ... }}.")
    return content


def with_overrides(config: dict[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """A copy of `config` with each dotted key set. A key's parent must be there already."""
    config = copy.deepcopy(config)
    for key, value in overrides.items():
        *parents, last = key.split(".")
        block: Any = config
        try:
            for part in parents:
                block = block[int(part) if isinstance(block, list) else part]
            block[int(last) if isinstance(block, list) else last] = copy.deepcopy(value)
        except (LookupError, TypeError, ValueError):
            raise InputError(
                f"the override {key!r} names no place in the config. Check its spelling."
            ) from None
    return config
