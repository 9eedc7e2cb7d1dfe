"""How the logs of Ragas, DeepEval, Phoenix and LLM-AggreFact hold an answer and its sources."""

import json
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import islice
from statistics import median
from typing import Any

from adventure_allennlp.pairs.cells import as_list, simplify
from adventure_allennlp.pairs.pair import Pair

LOG_NAMES = {
    "premise": ("retrieved_contexts", "retrieval_context", "contexts", "context", "sources", "doc"),
    "hypothesis": ("response", "actual_output", "answer", "output", "claim"),
    "question": ("user_input", "input", "query"),
}
# Premises of more words than this are documents.
_DOCUMENT, ROWS_TO_TELL = 150, 50
# DeepEval joins passages with a bar, which must be told from those of a Markdown table.
_TABLE_ROW = r"^ *\|(?:[^|\n]+\|)+(?=\|| *\r?$)|^[-:| ]+$"
_TABLE_ROW_OR_JOINT = re.compile(rf"({_TABLE_ROW})|(?:(?<=[^ |-])|(?<= \|))\|", re.MULTILINE)


def passages_in(value: Any, answer_key: str) -> tuple[str, ...] | None:
    """The passages of a premise that is a list. `answer_key` tells which tool wrote it."""
    listed = as_list(value)
    if isinstance(listed, str) and listed and simplify(answer_key) == "actualoutput":
        listed = _TABLE_ROW_OR_JOINT.sub(lambda found: found[1] or "\0", value).split("\0")
    if not isinstance(listed, list | tuple):
        return None
    # LangChain's documents are objects. A gap keeps its place, since passages go by number.
    texts = [one.get("page_content", one) if isinstance(one, Mapping) else one for one in listed]
    if not all(isinstance(text, str | None) for text in texts):
        return None
    return tuple(text or "" for text in texts)


def are_answers(pairs: Iterable[Pair]) -> bool:
    """Whether the first rows are answers and their sources, and not pairs of sentences."""
    rows = list(islice(pairs, ROWS_TO_TELL))
    lengths = [len(pair.premise.split()) for pair in rows] or [0]
    return any(pair.passages or pair.question for pair in rows) or median(lengths) > _DOCUMENT


def at_path(record: Mapping[str, Any], path: str) -> dict[str, Any]:
    """What a dotted path such as `outputs.documents.0` leads to, under that name, if anything."""
    value: Any = record
    with suppress(LookupError, TypeError, ValueError, RecursionError):
        for step in path.split("."):
            value = json.loads(value) if isinstance(value, str) else value  # A table's cell.
            if isinstance(value, list):
                value = value[int(step)] if step.isdecimal() else [each[step] for each in value]
            else:
                value = value[step]
        return {path: value}
    return {}
