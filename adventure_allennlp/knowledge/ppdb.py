"""The Paraphrase Database's official formats (Ganitkevitch et al. 2013; Pavlick et al. 2015)."""

import logging
import re
from unicodedata import normalize

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath, read_lines
from adventure_allennlp.knowledge.lexicon import Entry
from adventure_allennlp.knowledge.relation import Relation

logger = logging.getLogger(__name__)

_LAYOUT = "[TAG] ||| phrase ||| paraphrase ||| features ||| alignment"
_RELATIONS = {
    "Equivalence": Relation.EQUIVALENT,
    "ForwardEntailment": Relation.ENTAILED,
    "ReverseEntailment": Relation.ENTAILING,
    "Exclusion": Relation.EXCLUSIVE,
    "OtherRelated": Relation.INDEPENDENT,
    "Independent": Relation.INDEPENDENT,
}
_NONTERMINAL = re.compile(r"\[\S+,\d\]")


def read_ppdb(path: StrPath) -> list[Entry]:
    """Read PPDB 1.0, whose rules are all equivalences, or 2.0. Syntactic rules are left out."""
    entries, syntactic = [], 0
    for number, line in read_lines(path):
        if not line.strip():
            continue
        fields = [" ".join(field.split()) for field in normalize("NFC", line).split("|||")]
        if len(fields) not in (5, 6) or not all(fields[:3]):
            raise InputError(
                f"{path}, line {number}: {line[:80]!r} is not a PPDB rule. Expected `{_LAYOUT}`, "
                "and in PPDB 2.0 `||| relation` after it. A table of your own is a lexicon."
            )
        tag, source, target = fields[:3]
        name = fields[5] if len(fields) == 6 else "Equivalence"
        if name not in _RELATIONS:
            raise InputError(
                f"{path}, line {number}: {name!r} is not a PPDB relation. "
                f"Expected one of {', '.join(_RELATIONS)}."
            )
        if _NONTERMINAL.search(source + target):
            syntactic += 1
        else:
            entries.append(Entry(source, target, _RELATIONS[name], tag.strip("[]")))
    if not entries:
        raise InputError(f"{path} holds no lexical or phrasal PPDB rules. Use a file that does.")
    if syntactic:
        logger.warning("%s: left out %d syntactic rule(s).", path, syntactic)
    return entries
