"""Loading an archive runs no code that the archive names.

AllenNLP evaluates its config as Jsonnet, which reads files and the environment, and imports any
`type` with a dot in it. torch itself refuses weights that are more than tensors.
"""

import json
import os
import re
import sys
from typing import Any

from allennlp.common import Params, Registrable
from allennlp.common.params import parse_overrides, with_overrides
from allennlp.models import archival

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import read_text
from adventure_allennlp.repairs.configs import with_leaves

# Options by which registered parts run code, each with its harmless values.
_HARMLESS = {
    "trust_remote_code": "False",
    "weights_only": "True",
    "attn_implementation": r"\w+",  # Not a repository of kernels.
    "language": r"[a-z]{2,3}(_\w+_(sm|md|lg|trf))?",  # spaCy imports any package that is named.
    "srl_eval_path": "",
    "evalb_directory_path": "",
}
_stock_resolve = Registrable.resolve_class_name.__func__
# Every text in a config that has been loaded. Parts such as a data loader are built only later.
_archived_texts: set[str] = set()


class _ArchivedParams(Params):
    @classmethod
    def from_file(cls, path: str, overrides: str | dict[str, Any] = "") -> Params:
        given = overrides if isinstance(overrides, dict) else parse_overrides(overrides)

        def checked(key: str, value: Any) -> Any:
            _archived_texts.add(str(value))
            for option in _HARMLESS.keys() & {name.lstrip("_") for name in key.split(".")}:
                is_harmless = value is None or re.fullmatch(_HARMLESS[option], str(value))
                if not is_harmless and key not in given:
                    raise InputError(
                        f"The archive's config would run code: `{key}` is {value!r}. If you trust "
                        f"that, allow it with --overrides '{json.dumps({key: value})}'."
                    )
            return os.path.expanduser(value) if str(value).startswith("~/") else value

        def noted(items: list[tuple[str, Any]]) -> dict[str, Any]:
            # A key can name a part too, as in the reader's `augmenters`.
            _archived_texts.update(key for key, _ in items)
            return dict(items)

        try:
            config = json.loads(read_text(path), object_pairs_hook=noted)
        except json.JSONDecodeError as error:
            raise InputError(
                f"The archive's config.json is not plain JSON ({error}). Get the model again."
            ) from None
        return Params(with_overrides(with_leaves(config, checked), given))


def _resolve_class_name(cls: type, name: str) -> tuple[type, str | None]:
    """An archive may name a class by its module only if that is imported, and of the right kind."""
    module, _, attribute = name.rpartition(".")
    if module and name in _archived_texts and name not in Registrable._registry[cls]:
        found = getattr(sys.modules.get(module), "__dict__", {}).get(attribute)
        if not (isinstance(found, type) and issubclass(found, cls)):
            raise InputError(
                f"The archive's config names {name}, which is no registered {cls.__name__}. If you "
                f"trust that module, add --include-package {module}."
            )
    return _stock_resolve(cls, name)


archival.Params = _ArchivedParams
Registrable.resolve_class_name = classmethod(_resolve_class_name)
