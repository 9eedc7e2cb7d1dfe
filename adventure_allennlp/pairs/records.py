"""Turning one record, a JSON object or a table's row, into a `Pair`."""

import re
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any
from unicodedata import normalize

from adventure_allennlp.errors import InputError
from adventure_allennlp.pairs.cells import NO_VALUE, simplify
from adventure_allennlp.pairs.labels import (
    WITHDRAWN,
    LabelNames,
    LabelParser,
    label_text,
    spelled_label,
)
from adventure_allennlp.pairs.logs import LOG_NAMES, at_path, passages_in
from adventure_allennlp.pairs.pair import PASSAGE_BREAK, Label, Pair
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
    "question": ("question",),
}
LABEL_NAMES = set(map(simplify, USUAL_NAMES["label"]))
# Beside one of these, `label` is what a model answered.
_PREDICTED = {"probs", "probentailment", "probsentailment"}
_LIKE_A_SENTENCE = re.compile(r"\w[.!?]$|\w \S+ \S+ \S")
_AGGREFACT = ("doc", "claim")
_AGGREFACT_LABELS = LabelParser([Label.NOT_ENTAILMENT, Label.ENTAILMENT])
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
        labelled: bool = True,
        columns: Mapping[str, str] | None = None,
        label_names: LabelNames | None = None,
        strict_labels: bool = True,
        answers: bool = False,
    ) -> None:
        columns = columns or {}
        if unknown := [field for field in columns if field not in USUAL_NAMES]:
            raise InputError(f"{unknown[0]!r} in the columns is none of {', '.join(USUAL_NAMES)}.")
        self.labelled = labelled
        self.labels = LabelParser(label_names)
        # By column, the names that a data set's own metadata gives to 0, 1, 2 and so on.
        self.class_names: dict[str, Sequence[str]] = {}
        self.in_table = False
        self.answers = answers
        # A log leaves out what a record lacks, which is a mistake only if every record does.
        self.never_found: dict[str, InputError | None] = dict.fromkeys(SENTENCES)
        self._strict_labels = strict_labels
        given = {field: (name,) for field, name in columns.items()}
        self._names = USUAL_NAMES | given
        in_logs = {field: names + USUAL_NAMES[field] for field, names in LOG_NAMES.items()}
        self._log_names = USUAL_NAMES | in_logs | given
        self._paths = [name for name in columns.values() if "." in name]
        self._sentence_names = [
            {simplify(part) for name in self._log_names[f] for part in (name, name.split(".")[0])}
            for f in SENTENCES
        ]
        self._required = [*SENTENCES, *["label"] * labelled, *columns]
        self._fields = lru_cache(16)(self._find_fields)

    def is_header(self, cells: Iterable[str]) -> bool:
        """Whether these cells name both sentences."""
        present = set(map(simplify, cells))
        return not any(map(present.isdisjoint, self._sentence_names))

    def __call__(self, record: object, line: int | None = None) -> Pair:
        if isinstance(record, Pair):
            texts = {"premise": record.premise, "hypothesis": record.hypothesis}
            premise, hypothesis = self._sentences(texts, dict(zip(texts, texts, strict=True)))
            label = self.labels(record.label)
            return replace(record, premise=premise, hypothesis=hypothesis, label=label)
        if not isinstance(record, Mapping):
            raise InputError(
                f"expected an object with a premise and a hypothesis, not {reprlib.repr(record)}."
            )
        record = dict(record)
        for path in self._paths:
            record |= at_path(record, path)
        unset = "" if self.in_table else None
        if record.get("retrieval_context", ...) == unset and record.get("context"):
            del record["retrieval_context"]  # DeepEval writes both, filled or not.
        fields = self._fields(tuple(record))
        record |= self._named_classes(record, fields.get("label"))
        values = {field: record[key] for field, key in fields.items()}
        # pandas writes its index in a column with no name.
        taken = {"", *fields.values()} - {"question"}
        extras = {key: value for key, value in record.items() if key not in taken}
        if self.in_table:
            self._check_cells(values)
        is_aggrefact = tuple(map(fields.get, SENTENCES)) == _AGGREFACT and not self.labels.named
        try:
            label = (_AGGREFACT_LABELS if is_aggrefact else self.labels)(values.get("label"))
        except InputError:
            if self._strict_labels:
                raise
            label, extras[fields["label"]] = None, values["label"]
        is_withdrawn = label is None and label_text(values.get("label")) in WITHDRAWN
        if is_withdrawn and not self.answers and not all(_text(values[f]) for f in SENTENCES):
            raise WithdrawnPairError("a sentence is empty. Fill it in, or remove the pair.")
        passages = passages_in(values.get("premise"), fields.get("hypothesis", ""))
        if passages is not None:
            if not self.answers:
                passages = tuple(normalize("NFC", text) for text in map(_text, passages) if text)
            values["premise"] = PASSAGE_BREAK.join(passages)
        premise, hypothesis = self._sentences(values, fields)
        pair_id = values.get("pair_id")
        return Pair(
            premise,
            hypothesis,
            label,
            pair_id=pair_id if isinstance(pair_id, int) else _text(pair_id),
            category=_text(values.get("category")),
            question=_text(values.get("question")),
            passages=passages or (),
            extras=extras,
            **{"line": line, **take_provenance(extras, label)},
        )

    def _sentences(self, values: Mapping[str, Any], fields: Mapping[str, str]) -> list[str]:
        return [_sentence(values.get(f), f, fields.get(f), self.answers) for f in SENTENCES]

    def _check_cells(self, values: Mapping[str, str]) -> None:
        if NO_VALUE in map(values.get, (*SENTENCES, "label")):
            raise InputError(
                "a formula has failed, or has no saved value. Open the file in a spreadsheet "
                "program, check the row, and save it."
            )
        label, hypothesis = values.get("label"), values.get("hypothesis", "")
        if label and simplify(label) in LABEL_NAMES and not self.labels.recognises(label):
            raise InputError("this seems to be another header. Give it the first one's names.")
        went_right = label and _LIKE_A_SENTENCE.search(label) and not self.labels.recognises(label)
        if went_right or (label == "" and not self.answers and spelled_label(hypothesis)):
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
        fields, simple = {}, set(map(simplify, keys))
        is_usual = all(_key_for(field, self._names[field], keys) for field in SENTENCES)
        for field, names in (self._names if is_usual else self._log_names).items():
            is_predicted = len(names) > 1 and "label" in names and _PREDICTED & simple
            key = _key_for(field, [n for n in names if not (is_predicted and n == "label")], keys)
            if key:
                fields[field] = key
                self.never_found.pop(field, None)
            elif is_predicted and "label" in simple and self.labelled:
                raise InputError(
                    "`label` stands beside probabilities, so it is a model's answer. Add a "
                    "gold_label column or, if people gave these, say --columns label=label."
                )
            elif field in self._required:
                shown = ", ".join(map(reprlib.repr, keys[:20])) or "no fields at all"
                usual = " or ".join(self._names[field][:2])
                error = InputError(
                    f"found no {field} among {shown}. Call it {usual}, or name it with "
                    f"--columns {field}=NAME (`columns` in a config)."
                )
                if not self.answers or field not in SENTENCES:
                    raise error
                if field in self.never_found:
                    self.never_found[field] = error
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


def _sentence(value: object, field: str, key: str | None, as_it_is: bool) -> str:
    if as_it_is and isinstance(value, str | int | float | None):
        _text(value)  # For its check.
        return "" if value is None else str(value)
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
