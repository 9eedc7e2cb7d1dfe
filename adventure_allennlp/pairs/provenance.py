"""The columns that say how a pair was made. A user's own columns may share their names."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from adventure_allennlp.pairs.pair import Label
from adventure_allennlp.pairs.step import Step

_NAMES = ("rule", "order", "edit", "edit_from", "edit_to", "line", "steps", "right_labels")
# Many read these rules' neutral pairs as contradictions. Stored files may not say so themselves.
_RIVAL_RULES = ("other_name", "swap_parties")


def take_provenance(record: dict[str, Any], label: Label | None) -> dict[str, Any]:
    """Move what is ours out of `record`, and into arguments for `Pair`."""
    if record.keys().isdisjoint(_NAMES):
        return {}
    for name in _NAMES:
        if record.get(name) in (None, ""):
            record.pop(name, None)
    found: dict[str, Any] = {"steps": _take_list(record, "steps", Step.from_record)}
    if "rule" in record:
        found["rule"] = str(record.pop("rule")).strip() or None
        for name in ("order", "line"):
            if re.fullmatch(r"\d{1,18}", str(record.get(name))):
                found[name] = int(record.pop(name))
        edit = record.pop("edit") if isinstance(record.get("edit"), dict) else {}
        texts = tuple(str(edit.get(end) or record.pop(f"edit_{end}", "")) for end in ("from", "to"))
        found["edit"] = texts if any(texts) else None
    right = _take_list(record, "right_labels", Label)
    if right is None and found.get("rule") in _RIVAL_RULES and label is Label.NEUTRAL:
        right = (Label.NEUTRAL, Label.CONTRADICTION)
    if right and label in right:  # Or else someone has corrected the label.
        found["also_right"] = frozenset(right) - {label}
    return found


def _take_list(record: dict[str, Any], name: str, parse: Callable[[Any], Any]) -> tuple | None:
    with suppress(KeyError, TypeError, ValueError, RecursionError):
        value = record[name]  # A table's cell holds it as JSON.
        if isinstance(items := json.loads(value) if isinstance(value, str) else value, list):
            parsed = tuple(map(parse, items))
            del record[name]
            return parsed
    return None
