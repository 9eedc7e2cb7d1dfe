"""Turning one record, a JSON object or a table's row, into a `Pair`."""

import json
import re
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any
from unicodedata import normalize

from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs.labels import LabelNames, LabelParser
from adventure_allennlp.pairs.pair import Label, Pair
from adventure_allennlp.pairs.step import steps_in
from adventure_allennlp.pairs.tables import simplify

# SciTail's training set has premises of over 10,000 characters.
MAX_SENTENCE_LENGTH = 100_000

_REQUIRED = ("premise", "hypothesis", "label")
# Where a record has several names for one field, the earliest here is taken.
_USUAL_NAMES = {
    "premise": ("sentence1", "premise", "sentence_A", "text_a", "text1", "text"),
    "hypothesis": ("sentence2", "hypothesis", "sentence_B", "text_b", "text2"),
    "label": ("gold_label", "entailment_judgment", "label_text", "label", "labels", "gold"),
    "pair_id": ("pairID", "id", "uid", "idx", "index"),
    "category": ("category", "heuristic"),
}
_PROVENANCE = ("rule", "order", "edit", "edit_from", "edit_to", "line", "steps", "right_labels")
# Files that lack `right_labels` have these rules' neutral pairs, which many read as contradictions.
_RIVAL_RULES = re.compile(r"\b(other_name|swap_parties)\b")
_SURROGATE = re.compile("[\ud800-\udfff]")


class WithdrawnPairError(InputError):
    """A sentence is empty, in a record that its data set has marked as having no label."""


def pair_from_record(record: Mapping[str, Any]) -> Pair:
    """The pair in one JSON object, checked as in a file. The label is optional."""
    return RecordParser(labelled=False)(record)


class RecordParser:
    """Finds a pair's fields under their usual names, or under those in `columns`."""

    def __init__(
        self,
        labelled: bool,
        columns: Mapping[str, str] | None = None,
        label_names: LabelNames | None = None,
        strict_labels: bool = True,
    ) -> None:
        self.labelled = labelled
        self._strict_labels = strict_labels
        self.labels = LabelParser(label_names)
        # By column, the names that a data set's own metadata gives to 0, 1, 2 and so on.
        self.class_names: Mapping[str, Sequence[str]] = {}
        self._names = {**_USUAL_NAMES, **{name: (name,) for name in _PROVENANCE}}
        columns = columns or {}
        for field, name in columns.items():
            if field not in _USUAL_NAMES:
                raise InputError(
                    f"{field!r} in the columns is not one of {', '.join(_USUAL_NAMES)}."
                )
            self._names[field] = (name,)
        self._required = [*_REQUIRED[: 3 if labelled else 2], *columns]
        self._last_keys: tuple[str, ...] | None = None
        self._last_fields: dict[str, str] = {}

    def is_header(self, cells: Iterable[str]) -> bool:
        """Whether these cells name both sentences."""
        present = {simplify(cell) for cell in cells}
        return all(present & set(map(simplify, self._names[field])) for field in _REQUIRED[:2])

    def __call__(self, record: object, line: int | None = None) -> Pair:
        if isinstance(record, Pair):
            return self._checked(record)
        if not isinstance(record, Mapping):
            raise InputError(
                f"expected an object with a premise and a hypothesis, not {reprlib.repr(record)}."
            )
        keys = tuple(record)
        if keys != self._last_keys:
            self._last_keys, self._last_fields = keys, self._find_fields(record)
        fields = self._last_fields
        rest = self._with_class_names(record) if self.class_names else dict(record)
        rest.pop("", None)  # The nameless column that pandas writes its index in.
        values = {field: rest.get(key) for field, key in fields.items()}
        found = _provenance(values)
        for field, key in fields.items():
            if field in _USUAL_NAMES or field in found or _is_blank(values[field]):
                rest.pop(key, None)
        try:
            label = self.labels(values.get("label"))
        except InputError:
            if self._strict_labels:
                raise
            label, rest[fields["label"]] = None, values["label"]
        if label is None and self.labels.marks_none(values.get("label")):
            for field in _REQUIRED[:2]:
                if _optional_text(values[field]) is None:
                    raise WithdrawnPairError(
                        f"the {field} is empty. Fill it in, or remove the pair."
                    )
        pair_id = values.get("pair_id")
        return Pair(
            _sentence(values["premise"], "premise", fields["premise"]),
            _sentence(values["hypothesis"], "hypothesis", fields["hypothesis"]),
            label,
            line=found.get("line", line),
            pair_id=pair_id if isinstance(pair_id, int) else _optional_text(pair_id),
            category=_optional_text(values.get("category")),
            rule=found.get("rule"),
            order=found.get("order"),
            edit=found.get("edit"),
            steps=found.get("steps"),
            also_right=_also_right(label, found),
            extras=dict(rest.items()),  # A copy gives back the room of what was popped.
        )

    def _checked(self, pair: Pair) -> Pair:
        premise = _sentence(pair.premise, "premise", "premise")
        hypothesis = _sentence(pair.hypothesis, "hypothesis", "hypothesis")
        label = self.labels(pair.label)
        if label is pair.label and (premise, hypothesis) == (pair.premise, pair.hypothesis):
            return pair
        return replace(pair, premise=premise, hypothesis=hypothesis, label=label)

    def _with_class_names(self, record: Mapping[str, Any]) -> dict[str, Any]:
        named = dict(record)
        for key, names in self.class_names.items():
            value = named.get(key)
            renamed = key == self._last_fields.get("label") and self.labels.has_name_for(value)
            if isinstance(value, int) and 0 <= value < len(names) and not renamed:
                named[key] = names[value]
        return named

    def _find_fields(self, record: Mapping[str, Any]) -> dict[str, str]:
        """Map each of our fields to the key that holds it."""
        simplified = [(simplify(key), key) for key in record]
        fields = {}
        for field, names in self._names.items():
            for name in names:
                found = [key for simple, key in simplified if simple == simplify(name)]
                if len(found) > 1 and name not in found:
                    raise InputError(
                        f"both {found[0]!r} and {found[1]!r} could be the {field}. "
                        "Rename one of them."
                    )
                if found:
                    fields[field] = name if name in found else found[0]
                    break
        for field in self._required:
            if field not in fields and (nested := self._nested_pairs(record)):
                raise InputError(
                    f"the pairs are in a list under {nested!r}. Save that list by itself, or call "
                    'it "data" in a file of one object.'
                )
            if field not in fields:
                raise InputError(
                    f"found no {field} among {_shorten(tuple(record))}. Call it "
                    f"{' or '.join(self._names[field][:2])}, or name it with "
                    f"--columns {field}=NAME (`columns` in a config)."
                )
        return fields

    def _nested_pairs(self, record: Mapping[str, Any]) -> str | None:
        firsts = {key: v[0] for key, v in record.items() if isinstance(v, list) and v}
        return next(
            (k for k, v in firsts.items() if isinstance(v, dict) and self.is_header(v)), None
        )


def _sentence(value: object, field: str, key: str) -> str:
    name = field if simplify(key) == field else f"{field} ({key})"
    if not isinstance(value, str | int | None) or isinstance(value, bool):
        raise InputError(f"the {name} is {reprlib.repr(value)}, not text. Make it a string.")
    text = _optional_text(value)
    if text is None:
        raise InputError(f"the {name} is empty. Fill it in, or remove the pair.")
    if len(text) > MAX_SENTENCE_LENGTH:
        raise InputError(
            f"the {name} has {len(text):,} characters, and the limit is {MAX_SENTENCE_LENGTH:,}. "
            "Shorten it, or remove the pair."
        )
    return normalize("NFC", text)  # An accent may be saved apart from its letter.


def _optional_text(value: object) -> str | None:
    text = "" if value is None else str(value).strip()
    if not text.isascii() and _SURROGATE.search(text):
        raise InputError(f"{reprlib.repr(text)} holds half of a Unicode character. Remove it.")
    return text or None


def _provenance(values: Mapping[str, Any]) -> dict[str, Any]:
    """Those of `values` that say how a pair was made. Users' columns may share their names."""
    found: dict[str, Any] = {
        "steps": steps_in(values.get("steps")),
        "right_labels": _labels_in(values.get("right_labels")),
    }
    if rule := _optional_text(values.get("rule")):
        edit = values.get("edit")
        if not isinstance(edit, Mapping):
            edit = {"from": values.get("edit_from"), "to": values.get("edit_to")}
        old, new = str(edit.get("from") or ""), str(edit.get("to") or "")
        found |= dict.fromkeys(("edit", "edit_from", "edit_to"), (old, new) if old or new else None)
        found |= {
            "rule": rule,
            "order": _optional_number(values.get("order")),
            "line": _optional_number(values.get("line")) or None,
        }
    return {field: value for field, value in found.items() if value is not None}


def _labels_in(value: Any) -> frozenset[Label] | None:
    try:
        return frozenset(map(Label, json.loads(value) if isinstance(value, str) else value))
    except (ValueError, TypeError, RecursionError):
        return None


def _also_right(label: Label | None, found: Mapping[str, Any]) -> frozenset[Label]:
    if (right := found.get("right_labels")) is not None:
        return right - {label} if label in right else frozenset()  # The label was corrected.
    is_rival = label is Label.NEUTRAL and _RIVAL_RULES.search(found.get("rule", ""))
    return frozenset([Label.CONTRADICTION] if is_rival else [])


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value)


def _optional_number(value: object) -> int | None:
    return int(str(value)) if re.fullmatch(r"\d{1,18}", str(value)) else None


def _shorten(keys: tuple[str, ...]) -> str:
    return ", ".join(map(reprlib.repr, keys[:20])) or "no fields at all"
