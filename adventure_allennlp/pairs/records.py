"""Turning one record, a JSON object or a table's row, into a `Pair`."""

import re
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any
from unicodedata import normalize

from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs.cells import NO_VALUE, as_list, simplify
from adventure_allennlp.pairs.labels import (
    WITHDRAWN,
    LabelNames,
    LabelParser,
    label_text,
    spelled_label,
)
from adventure_allennlp.pairs.pair import Pair
from adventure_allennlp.pairs.provenance import take_provenance

# SciTail's training set has premises of over 10,000 characters.
MAX_SENTENCE_LENGTH = 100_000

SENTENCES = ("premise", "hypothesis")
# Where a record has several names for one field, the earliest here is taken.
USUAL_NAMES = {
    "premise": ("sentence1", "premise", "sentence_A", "text_a", "text1", "text"),
    "hypothesis": ("sentence2", "hypothesis", "sentence_B", "text_b", "text2"),
    "label": ("gold_label", "entailment_judgment", "label_text", "label", "labels", "gold"),
    "pair_id": ("pairID", "id", "uid", "idx", "index"),
    "category": ("category", "heuristic"),
}
# Beside one of these, `label` is what a model answered.
_PREDICTED = ("probs", "prob_entailment")
_LIKE_A_SENTENCE = re.compile(r"\w[.!?]$|\w \S+ \S+ \S")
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
        columns = columns or {}
        if unknown := [field for field in columns if field not in USUAL_NAMES]:
            raise InputError(f"{unknown[0]!r} in the columns is none of {', '.join(USUAL_NAMES)}.")
        self.labelled = labelled
        self.labels = LabelParser(label_names)
        # By column, the names that a data set's own metadata gives to 0, 1, 2 and so on.
        self.class_names: dict[str, Sequence[str]] = {}
        self.in_table = False
        self._strict_labels = strict_labels
        self._names = USUAL_NAMES | {field: (name,) for field, name in columns.items()}
        self._sentence_names = [set(map(simplify, self._names[field])) for field in SENTENCES]
        self._required = [*SENTENCES, *["label"] * labelled, *columns]
        self._fields = lru_cache(16)(self._find_fields)

    def is_header(self, cells: Iterable[str]) -> bool:
        """Whether these cells name both sentences."""
        present = set(map(simplify, cells))
        return not any(map(present.isdisjoint, self._sentence_names))

    def __call__(self, record: object, line: int | None = None) -> Pair:
        if isinstance(record, Pair):
            premise, hypothesis = (_sentence(getattr(record, each), each) for each in SENTENCES)
            label = self.labels(record.label)
            return replace(record, premise=premise, hypothesis=hypothesis, label=label)
        if not isinstance(record, Mapping):
            raise InputError(
                f"expected an object with a premise and a hypothesis, not {reprlib.repr(record)}."
            )
        fields = self._fields(tuple(record))
        record = {**record, **self._named_classes(record, fields.get("label"))}
        values = {field: record[key] for field, key in fields.items()}
        taken = {"", *fields.values()}  # pandas writes its index in a column with no name.
        extras = {key: value for key, value in record.items() if key not in taken}
        if self.in_table:
            self._check_cells(values)
        try:
            label = self.labels(values.get("label"))
        except InputError:
            if self._strict_labels:
                raise
            label, extras[fields["label"]] = None, values["label"]
        is_withdrawn = label is None and label_text(values.get("label")) in WITHDRAWN
        if is_withdrawn and not all(_text(values[field]) for field in SENTENCES):
            raise WithdrawnPairError("a sentence is empty. Fill it in, or remove the pair.")
        pair_id = values.get("pair_id")
        return Pair(
            _sentence(values["premise"], "premise", fields["premise"]),
            _sentence(values["hypothesis"], "hypothesis", fields["hypothesis"]),
            label,
            pair_id=pair_id if isinstance(pair_id, int) else _text(pair_id),
            category=_text(values.get("category")),
            extras=extras,
            **{"line": line, **take_provenance(extras, label)},
        )

    def _check_cells(self, values: Mapping[str, str]) -> None:
        if NO_VALUE in map(values.get, (*SENTENCES, "label")):
            raise InputError(
                "a formula has failed, or has no saved value. Open the file in a spreadsheet "
                "program, check the row, and save it."
            )
        label, hypothesis = values.get("label"), values["hypothesis"]
        went_right = label and _LIKE_A_SENTENCE.search(label) and not self.labels.recognises(label)
        if went_right or (label == "" and spelled_label(hypothesis)):
            raise InputError(
                f"the cells seem to have slipped: the hypothesis is {reprlib.repr(hypothesis)}, "
                f"and the label {reprlib.repr(label)}. Give the row one cell for each column, with "
                "double quotes round one that holds a comma."
            )

    def _named_classes(self, record: Mapping[str, Any], label_key: str | None) -> dict[str, str]:
        return {
            key: names[value]
            for key, names in self.class_names.items()
            if isinstance(value := record.get(key), int) and 0 <= value < len(names)
            if not (key == label_key and str(value) in self.labels.named)
        }

    def _find_fields(self, keys: tuple[str, ...]) -> dict[str, str]:
        """Map each of our fields to the key that holds it."""
        fields = {}
        for field, names in self._names.items():
            key = _key_for(field, names, keys)
            if key == "label" and len(names) > 1 and any(each in keys for each in _PREDICTED):
                if self.labelled:
                    raise InputError(
                        "`label` stands beside probabilities, so it is a model's answer. Add a "
                        "gold_label column or, if people gave these, say --columns label=label."
                    )
            elif key:
                fields[field] = key
            elif field in self._required:
                shown = ", ".join(map(reprlib.repr, keys[:20])) or "no fields at all"
                raise InputError(
                    f"found no {field} among {shown}. Call it {' or '.join(names[:2])}, or name "
                    f"it with --columns {field}=NAME (`columns` in a config)."
                )
        return fields


def _key_for(field: str, names: Iterable[str], keys: Sequence[str]) -> str | None:
    for name in names:
        found = [name] if name in keys else [key for key in keys if simplify(key) == simplify(name)]
        if len(found) > 1:
            raise InputError(
                f"both {found[0]!r} and {found[1]!r} could be the {field}. Rename one."
            )
        if found:
            return found[0]
    return None


def _sentence(value: object, field: str, key: str | None = None) -> str:
    listed = as_list(value) if field == "premise" else None
    if isinstance(listed, list | tuple) and all(isinstance(each, str) for each in listed):
        value = "\n\n".join(filter(None, map(str.strip, listed)))
    if not isinstance(value, str | int | None) or isinstance(value, bool):
        problem = f"is {reprlib.repr(value)}, not text. Make it a string."
    elif (text := _text(value)) is None:
        problem = "is empty. Fill it in, or remove the pair."
    elif len(text) > MAX_SENTENCE_LENGTH:
        problem = (
            f"has {len(text):,} characters, and the limit is {MAX_SENTENCE_LENGTH:,}. "
            "Shorten it, or remove the pair."
        )
    else:
        return normalize("NFC", text)  # An accent may be saved apart from its letter.
    name = field if simplify(key or field) == field else f"{field} ({key})"
    raise InputError(f"the {name} {problem}")


def _text(value: object) -> str | None:
    text = "" if value is None else str(value).strip()
    if not text.isascii() and _SURROGATE.search(text):
        raise InputError(f"{reprlib.repr(text)} holds half of a Unicode character. Remove it.")
    return text or None
