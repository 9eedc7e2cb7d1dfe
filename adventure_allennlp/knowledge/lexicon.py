"""Tables of related phrases, and the reader for a user's own."""

from typing import NamedTuple
from unicodedata import normalize

from adventure_allennlp.errors import InputError
from adventure_allennlp.files import StrPath
from adventure_allennlp.knowledge.relation import Relation
from adventure_allennlp.pairs.tables import read_table

# Two parties that can change places. Neither is a kind of the other, and both may hold.
SWAP = Relation.INDEPENDENT

_RELATIONS = {
    "synonym": Relation.EQUIVALENT,
    "hypernym": Relation.ENTAILED,
    "hyponym": Relation.ENTAILING,
    "antonym": Relation.EXCLUSIVE,
    "cohyponym": Relation.EXCLUSIVE,
    "swap": SWAP,
}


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
        phrases = [_phrase(row[side]) for side in ("source", "target")]
        if not all(phrases):
            side = "target" if phrases[0] else "source"
            raise InputError(f"{path}, line {line}: the {side} is empty. Fill it in.")
        relation = _RELATIONS.get(row["relation"].lower().replace("-", ""))
        if relation is None:
            raise InputError(
                f"{path}, line {line}: {row['relation']!r} is not a relation. "
                f"Use one of {', '.join(_RELATIONS)}."
            )
        entries.append(Entry(phrases[0], phrases[1], relation))
    if not entries:
        raise InputError(f"{path} holds no rules. Add a row such as: sofa, couch, synonym.")
    return entries


def _phrase(cell: str) -> str:
    return " ".join(normalize("NFC", cell).replace("_", " ").split())
