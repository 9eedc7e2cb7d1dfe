"""Tables of related phrases: a user's own, PPDB, and the SICK rules."""

import logging
import re
from typing import NamedTuple
from unicodedata import normalize

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath, read_lines
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.pairs.tables import read_table

logger = logging.getLogger(__name__)

# Two parties that can change places. Neither is a kind of the other, and both may hold.
SWAP = Relation.INDEPENDENT

RELATIONS = {
    "synonym": Relation.EQUIVALENT,
    "hypernym": Relation.ENTAILED,
    "hyponym": Relation.ENTAILING,
    "antonym": Relation.EXCLUSIVE,
    "cohyponym": Relation.EXCLUSIVE,
    "swap": SWAP,
}
_PPDB_RELATIONS = {
    "Equivalence": Relation.EQUIVALENT,
    "ForwardEntailment": Relation.ENTAILED,
    "ReverseEntailment": Relation.ENTAILING,
    "Exclusion": Relation.EXCLUSIVE,
    "OtherRelated": Relation.INDEPENDENT,
    "Independent": Relation.INDEPENDENT,
}
_SICK_RELATIONS = {"1": Relation.ENTAILED, "0": Relation.INDEPENDENT, "-1": Relation.EXCLUSIVE}
_PPDB_LAYOUT = "[TAG] ||| phrase ||| paraphrase ||| features ||| alignment"
_NONTERMINAL = re.compile(r"\[\S+,\d\]")
_POSITION = re.compile(r"-\d+(?=\s|$)")


class Entry(NamedTuple):
    source: str
    target: str
    relation: Relation
    # The Penn Treebank tag that a one-word source must have.
    tag: str | None = None


def read_lexicon(path: StrPath) -> list[Entry]:
    """Read a table with the columns `source`, `target` and `relation`."""
    entries = []
    for line, row in read_table(path, ("source", "target", "relation")):
        source, target = (_spaced(row[side].replace("_", " ")) for side in ("source", "target"))
        if not (source and target):
            side = "target" if source else "source"
            raise InputError(f"{path}, line {line}: the {side} is empty. Fill it in.")
        relation = _relation(row["relation"].lower().replace("-", ""), RELATIONS, path, line)
        entries.append(Entry(source, target, relation))
    return _usable(entries, len(entries), path, "rules, such as: sofa, couch, synonym")


def read_ppdb(path: StrPath) -> list[Entry]:
    """PPDB 1.0 (Ganitkevitch et al. 2013), all equivalences, or 2.0 (Pavlick et al. 2015)."""
    entries = []
    for line, text in read_lines(path):
        fields = _spaced(text).split("|||")
        if fields == [""]:
            continue
        if len(fields) not in (5, 6) or not all(map(str.strip, fields[:3])):
            raise InputError(
                f"{path}, line {line}: {text[:80]!r} is not a PPDB rule. Expected "
                f"`{_PPDB_LAYOUT}`, and in PPDB 2.0 `||| relation` after it. "
                "A table of your own is a lexicon."
            )
        tag, source, target, _, _, name = map(str.strip, [*fields, "Equivalence"][:6])
        relation = _relation(name, _PPDB_RELATIONS, path, line)
        entries.append(Entry(source, target, relation, tag.strip("[]")))
    lexical = [each for each in entries if not _NONTERMINAL.search(each.source + each.target)]
    return _usable(lexical, len(entries), path, "lexical or phrasal PPDB rules")


def read_sick_rules(path: StrPath) -> list[Entry]:
    """The rules that Beltagy et al. (2016) took from SICK, without their word positions."""
    entries = []
    for line, row in read_table(path, ("annotation", "ruleLhs", "ruleRhs")):
        relation = _relation(row["annotation"].removesuffix(".0"), _SICK_RELATIONS, path, line)
        source, target = (_POSITION.sub("", _spaced(row[side])) for side in ("ruleLhs", "ruleRhs"))
        entries.append(Entry(source, target, relation))
    two_sided = [each for each in entries if each.source and each.target]
    return _usable(two_sided, len(entries), path, "SICK rules with two sides")


def _spaced(text: str) -> str:
    return " ".join(normalize("NFC", text).split())


def _relation(name: str, known: dict[str, Relation], path: StrPath, line: int) -> Relation:
    if name not in known:
        names = ", ".join(known)
        raise InputError(f"{path}, line {line}: {name!r} is not a relation. Use one of {names}.")
    return known[name]


def _usable(entries: list[Entry], total: int, path: StrPath, what: str) -> list[Entry]:
    if not entries:
        raise InputError(f"{path} holds no {what}. Use a file that does.")
    if len(entries) < total:
        logger.warning(
            "%s: left out %d rule(s), and kept the %s.", path, total - len(entries), what
        )
    return entries
